"""Running a rebuilt notebook within its time limits, and judging its checks."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from grader import outputs
from grader.cells import is_skipped, is_test
from grader.limits import Limits
from grader.sandbox.kernel import Error, Kernel, Mode, Reply, Stop
from grader.sandbox.launcher import Launcher
from grader.steps import Step, steps_of
from helpers.checks import Check, Failure, Fault
from helpers.plain import Plain


@dataclass
class Outcome:
    """How one cell went."""

    outputs: list[NotebookNode] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    error: Error | None = None
    interrupted_check: Check | None = None
    last_value: Plain = None


def execute(
    notebook: NotebookNode, launcher: Launcher, folder: Path, limits: Limits
) -> dict[int, Outcome]:
    """The outcome of each code cell that grading runs, by its position."""
    run = Run(launcher, folder, limits)
    outcomes = {}
    try:
        for position, cell in enumerate(notebook.cells):
            if cell.cell_type == "code" and (is_test(cell) or not is_skipped(cell)):
                outcomes[position] = run.cell(position, steps_of(cell))
    finally:
        run.close()
    return outcomes


class Run:
    """A student's process. If a cell kills it, a new one catches up on the cells before."""

    def __init__(self, launcher: Launcher, folder: Path, limits: Limits) -> None:
        self._start = lambda: Kernel(launcher, folder, int(limits.memory_gb * 2**30))
        self._kernel = self._start()
        self._cell_seconds = limits.cell_seconds
        self._deadline = time.monotonic() + limits.notebook_seconds
        self._history: list[tuple[int, Step]] = []

    def cell(self, position: int, steps: Sequence[Step]) -> Outcome:
        self._revive()
        outcome = Outcome()
        deadline = time.monotonic() + self._cell_seconds
        for step in steps:
            reply = self._send(position, step, deadline)
            outcome.outputs += outputs.safe_outputs(reply.outputs)
            outcome.error = reply.error
            outcome.last_value = None if step.check else reply.value
            is_slow = reply.error and reply.error.kind == Stop.CELL_TIME
            if self._kernel.alive and (step.mode is Mode.CELL or not is_slow):
                self._history.append((position, step))
            if reply.error:
                outcome.interrupted_check = step.check
                break
            # A failed check does not end the cell: a later one may be able to name the mistake.
            if step.check:
                _judge(step.check, reply.value, outcome)
        return outcome

    def close(self) -> None:
        self._kernel.close()

    def _send(self, position: int, step: Step, deadline: float) -> Reply:
        now = time.monotonic()
        if now >= self._deadline:
            return Reply(error=Error(Stop.NOTEBOOK_TIME))
        seconds = max(min(deadline, self._deadline) - now, 1e-3)
        reply = self._kernel.run(position, step.code, step.mode, seconds)
        if reply.error and reply.error.kind == Stop.CELL_TIME and deadline > self._deadline:
            return Reply(error=Error(Stop.NOTEBOOK_TIME), outputs=reply.outputs)
        return reply

    def _revive(self) -> None:
        while not self._kernel.alive and time.monotonic() < self._deadline:
            self._kernel = self._start()
            for index, (position, step) in enumerate(self._history):
                self._send(position, step, time.monotonic() + self._cell_seconds)
                if not self._kernel.alive:
                    del self._history[index]
                    break


def _judge(check: Check, got: Plain, outcome: Outcome) -> None:
    try:
        failure = check.judge(got)
    except RecursionError:
        failure = Failure(Fault.FORM, check.label, "The result is nested far too deeply.")
    if failure:
        outcome.failures.append(failure)
        outcome.outputs.append(outputs.error("CheckFailed", str(failure)))
    else:
        outcome.outputs.append(outputs.stream(f"✓ {check.label}\n"))
