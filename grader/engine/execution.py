"""Running a rebuilt notebook within its time limits, and judging its checks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from nbformat import NotebookNode

from grader.engine.limits import Limits
from grader.engine.steps import Step, steps_of
from grader.notebook import outputs
from grader.notebook.annotations import about_notebook
from grader.notebook.cells import is_skipped, is_test
from grader.sandbox.kernel import Error, Kernel, Mode, Reply
from grader.sandbox.launcher import Launcher
from grader.sandbox.meter import Stop
from grader.sandbox.scratch import Scratch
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
    notebook: NotebookNode, launcher: Launcher, scratch: Scratch, limits: Limits
) -> dict[int, Outcome]:
    """The outcome of each code cell that grading runs, by its position."""
    run = Session(launcher, scratch, limits, about_notebook(notebook).left_to_students)
    outcomes = {}
    try:
        for position, cell in enumerate(notebook.cells):
            if cell.cell_type == "code" and (is_test(cell) or not is_skipped(cell)):
                outcomes[position] = run.cell(position, steps_of(cell))
    finally:
        run.close()
    return outcomes


class Session:
    """A student's process. If a cell kills it, a new one catches up on the cells before."""

    def __init__(
        self, launcher: Launcher, scratch: Scratch, limits: Limits, left_to_students: Sequence[str]
    ) -> None:
        self._start = partial(Kernel, launcher, scratch, limits.allowance, left_to_students)
        self._kernel = self._start()
        self._cell_seconds, self._seconds_left = limits.cell_seconds, limits.notebook_seconds
        self._room = outputs.Room(limits.output_mb)
        self._history: list[tuple[int, Step]] = []

    def cell(self, position: int, steps: Sequence[Step]) -> Outcome:
        self._revive()
        outcome = Outcome()
        left_at_the_start = self._seconds_left
        for step in steps:
            used = left_at_the_start - self._seconds_left
            reply = self._send(position, step, self._cell_seconds - used)
            outcome.outputs += self._room.take(reply.outputs)
            outcome.error = reply.error
            outcome.last_value = None if step.check else reply.value
            is_slow = reply.error and reply.error.kind == Stop.CELL_TIME
            if self._kernel.alive and (step.request.mode in (Mode.CELL, Mode.GIVEN) or not is_slow):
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

    def _send(self, position: int, step: Step, seconds: float) -> Reply:
        if self._seconds_left <= 0:
            return Reply(error=Error(Stop.NOTEBOOK_TIME))
        is_last, before = self._seconds_left < seconds, self._kernel.meter.seconds
        allowed = max(min(seconds, self._seconds_left), 1e-3)
        reply = self._kernel.run(position, step.request, allowed)
        self._seconds_left -= self._kernel.meter.seconds - before
        if reply.error and reply.error.kind == Stop.CELL_TIME and is_last:
            return Reply(error=Error(Stop.NOTEBOOK_TIME), outputs=reply.outputs)
        return reply

    def _revive(self) -> None:
        while not self._kernel.alive and self._seconds_left > 0:
            self._kernel = self._start()
            for index, (position, step) in enumerate(self._history):
                self._send(position, step, self._cell_seconds)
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
