"""What a student is told about a failure.

Their code has seen the hidden inputs, so none of its output or messages may be repeated. A hint
is made of the instructor's fixed words, a built-in error's name and the student's own source.
"""

from collections.abc import Sequence

from nbformat import NotebookNode

from grader.engine.limits import Limits
from grader.notebook.annotations import Hint, about
from grader.notebook.cells import is_test, leading_blank_lines
from grader.sandbox.kernel import Error
from grader.sandbox.meter import Stop
from helpers.checks import Check, Failure, Fault


def from_failures(failures: Sequence[Failure]) -> Hint:
    """The first named mistake or, without one, the first failure."""
    failure = next((f for f in failures if f.fault is Fault.MISTAKE), failures[0])
    text = failure.hint or "The result is not the expected one."
    return Hint(kind=str(failure.fault), label=failure.label, text=text, code="")


def from_error(
    error: Error, check: Check | None, cells: Sequence[NotebookNode], limits: Limits
) -> Hint:
    if error.is_stub:
        return Hint(kind=str(Fault.NOT_ATTEMPTED), label="", text="Not attempted.", code="")
    memory = f"This needed more than the {limits.memory_gb:g} GB of memory allowed"
    what = {
        Stop.CELL_TIME: f"This ran past the limit of {limits.cell_seconds:g} s, and was stopped",
        Stop.NOTEBOOK_TIME: f"The notebook had used up its {limits.notebook_seconds:g} s",
        Stop.CRASH: "Python crashed, or was shut down, while running this",
        Stop.MEMORY: memory,
        "MemoryError": memory,
        Stop.PROCESSES: f"This started more than {limits.processes} processes and threads",
        Stop.DISK: f"This wrote more than the {limits.disk_mb:g} MB of files allowed",
        "PermissionError": "This was denied something, such as the network or an outside file",
    }.get(error.kind, f"This stopped with {_with_article(error.kind)}")
    where, code = _place(error, cells)
    label, advice = (check.label, check.hint) if check else ("", "")
    return Hint(kind="error", label=label, text=f"{what}{where}. {advice}".strip(), code=code)


def _with_article(name: str) -> str:
    return f"{'an' if name[0] in 'AEIO' else 'a'} {name}"


def _place(error: Error, cells: Sequence[NotebookNode]) -> tuple[str, str]:
    """The innermost line that the student wrote, or failing that one that they were shown."""
    lines = []
    for position, number in reversed(error.lines):
        if 0 <= position < len(cells):
            source = cells[position].source
            number += leading_blank_lines(source)
            if 1 <= number <= source.count("\n") + 1:
                lines.append((cells[position], number, source.split("\n")[number - 1].strip()))
    for cell, number, line in lines:
        if about(cell).theirs:
            return f" at line {number} of your cell", line
    for cell, _, line in lines:
        shown = map(str.strip, (about(cell).released or "").split("\n"))
        if is_test(cell) and not about(cell).has_checks and line in shown:
            return " at this line of the test", line
    return "", ""
