"""Students run cells in any order, and grading runs them from the top. This bridges the two."""

from collections import Counter
from collections.abc import Sequence

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.notebook.annotations import about
from grader.notebook.cells import grade_id, is_skipped, is_test
from grader.notebook.names import names_in


def in_working_order(cells: Sequence[NotebookNode], notes: list[str]) -> list[NotebookNode]:
    """The cells, with a copy of a student's own cell wherever it is needed and would come late."""
    own = [cell for cell in cells if _runs(cell) and about(cell).theirs]
    asked = Counter(name for cell in cells for name in about(cell).asks_for)
    ordered: list[NotebookNode] = []
    bound: set[str] = set()

    def add(cell: NotebookNode, waiting: frozenset[int] = frozenset()) -> None:
        if _runs(cell) and names_in(cell.source).has_star:
            bound.update(name for each in own for name in names_in(each.source).bound)
        if _runs(cell) and about(cell).theirs:
            for name in sorted(names_in(cell.source).needed - bound):
                helpers = [c for c in _binding(own, name) if about(c).added]
                if name not in bound and helpers and id(helpers[0]) not in waiting:
                    notes.append(f"The added cell that defines {name} was also run before its use.")
                    add(_copy_of(helpers[0]), waiting | {id(helpers[0])})
        if _runs(cell):
            bound.update(names_in(cell.source).bound)
        ordered.append(cell)

    for position, cell in enumerate(cells):
        add(cell)
        if is_solution(cell) and _runs(cell):
            names = [name for name in about(cell).asks_for if asked[name] == 1]
            for stray in _answers_elsewhere(names, cells[position:], own, notes):
                add(_copy_of(stray))
    return ordered


def _answers_elsewhere(
    names: list[str], onwards: Sequence[NotebookNode], own: list[NotebookNode], notes: list[str]
) -> list[NotebookNode]:
    """The student's cells that define what the exercise asks for, if none does before its test."""
    answer = onwards[0]
    end = next((n for n, cell in enumerate(onwards) if is_test(cell)), len(onwards))
    in_time = [cell for cell in onwards[:end] if _runs(cell) and about(cell).theirs]
    strays: dict[str, NotebookNode] = {}
    for name in names:
        rivals = [cell for cell in own if name in names_in(cell.source).defined]
        if _binding(in_time, name) or not rivals:
            continue
        strays[rivals[-1].source] = rivals[-1]
        if len({cell.source for cell in rivals}) > 1:
            about(answer).has_versions = True
    if strays:
        notes.append(f"The answer to {grade_id(answer)} was in another cell, and was run in time.")
    return list(strays.values())


def _binding(cells: Sequence[NotebookNode], name: str) -> list[NotebookNode]:
    return [cell for cell in cells if name in names_in(cell.source).bound]


def _runs(cell: NotebookNode) -> bool:
    return bool(cell.cell_type == "code" and not is_skipped(cell))


def _copy_of(cell: NotebookNode) -> NotebookNode:
    made = NotebookNode({**cell, "metadata": NotebookNode(), "outputs": []})
    made.pop("id", None)
    about(made).theirs = about(made).added = about(made).is_repeat = True
    return made
