"""The kinds of cell, and what this grader notes in their metadata."""

import ast
import contextlib
import threading
from collections.abc import Callable, Iterable

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked, is_solution, is_task

from grader.notebook.annotations import about

# Jobs run in threads, and Python 3.11 can raise SystemError if two parse at once.
_parsing = threading.Lock()


def grade_id(cell: NotebookNode) -> str | None:
    name: str | None = cell.metadata.get("nbgrader", {}).get("grade_id")
    return name


def cell_key(file: str, name: str | None) -> str:
    """Names a cell within its assignment, as in "lab/why" for the grade id why in lab.ipynb."""
    return f"{file.removesuffix('.ipynb')}/{name}"


def points(cell: NotebookNode) -> float:
    return float(cell.metadata.nbgrader.points)


def is_scored(cell: NotebookNode) -> bool:
    return bool(is_grade(cell) or is_task(cell))


def total_points(
    notebooks: Iterable[NotebookNode], which: Callable[[NotebookNode], bool] = is_scored
) -> float:
    return sum(points(c) for each in notebooks for c in each.cells if is_scored(c) and which(c))


def is_test(cell: NotebookNode) -> bool:
    return bool(cell.cell_type == "code" and is_grade(cell) and not is_solution(cell))


def is_protected(cell: NotebookNode) -> bool:
    """Whether the cell's text is the instructor's alone, whatever a student does to it."""
    return bool(is_locked(cell) or is_task(cell))


def is_plain(cell: NotebookNode) -> bool:
    """Whether nbgrader knows nothing of it, as with most prose."""
    return not (is_solution(cell) or is_protected(cell))


def is_skipped(cell: NotebookNode) -> bool:
    return "skip-execution" in cell.metadata.get("tags", [])


def is_for_distinction(cell: NotebookNode) -> bool:
    return "distinction" in cell.metadata.get("tags", [])


def as_released(cell: NotebookNode) -> str:
    """A master cell's text as students got it, without hidden tests or a mark scheme."""
    released = about(cell).released
    return str(cell.source) if released is None else released


def instructors_texts(cell: NotebookNode) -> list[str]:
    """All that this cell has said in any release."""
    return [as_released(cell).strip(), *about(cell).other_texts]


def is_answered(cell: NotebookNode) -> bool:
    """Whether the student changed an answer cell, or wrote in a cell of their own below it."""
    return bool(about(cell).theirs or about(cell).added_below)


def leading_blank_lines(source: str) -> int:
    """IPython drops these before it runs a cell, and so leaves them out of its line numbers."""
    return source.removesuffix(source.lstrip()).count("\n")


def as_python(source: str) -> str:
    """A cell's source with IPython's magics spelt as Python."""
    return TransformerManager().transform_cell(source)


def parse(python: str | bytes) -> list[ast.stmt]:
    with _parsing:
        return ast.parse(python).body


def statements(source: str) -> list[ast.stmt]:
    """The statements at the top level of a cell, if it parses at all."""
    for spelling in (str, as_python):  # the second is slow, and most cells have no magics
        with contextlib.suppress(MemoryError, RuntimeError, SyntaxError, ValueError):
            return parse(spelling(source))
    return []
