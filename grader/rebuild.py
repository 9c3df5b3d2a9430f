"""A student's work, moved into a fresh copy of the instructor's notebook."""

import ast
import copy
from collections import defaultdict
from collections.abc import Sequence

from nbformat import NotebookNode, from_dict
from nbgrader.utils import is_solution, is_task

from grader.cells import (
    as_released,
    grade_id,
    is_protected,
    is_skipped,
    is_test,
    note,
    noted,
    statements,
)
from grader.errors import UngradableError
from grader.handin import HandedCell
from grader.matching import match_cells
from grader.outputs import stream

DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
SAVED_OUTPUT_LABEL = "[Not run in grading. Below is the output that the student saved.]"


def rebuild(name: str, master: NotebookNode, handed: Sequence[HandedCell]) -> NotebookNode:
    """The master's cells in the master's order, with the student's answers, edits and additions."""
    matches = match_cells(master.cells, handed)
    graded = {i for i, cell in enumerate(master.cells) if is_solution(cell) or is_test(cell)}
    if graded and graded.isdisjoint(matches.values()):
        raise UngradableError(f"{name} has none of the exercises. Is it another assignment?")
    copies = defaultdict(list)
    for handed_cell in filter(matches.__contains__, handed):
        copies[matches[handed_cell]].append(handed_cell)
    versions = {i: _choose_version(master.cells[i], cells) for i, cells in copies.items()}
    additions = _place_additions(master.cells, matches, versions, handed)

    notebook = copy.deepcopy(master)
    originals, notebook.cells = notebook.cells, list(additions[-1])
    notes = []
    for position, cell in enumerate(originals):
        label = grade_id(cell) or cell.get("id")
        if version := versions.get(position):
            if definitions := _added_definitions(cell, version):
                notebook.cells.append(_own_cell("code", definitions))
                notes.append(f"Imports or definitions added to the cell {label} were run apart.")
            _move_in(cell, version)
        elif position in graded:
            notes.append(f"The cell {label} was missing, and has been put back.")
        if is_solution(cell) and len(copies[position]) > 1:
            notes.append(f"The cell {label} was copied. Edited copies count as added cells.")
        if is_solution(cell) or is_task(cell):
            below = [added.source for added in additions[position] if added.source.strip()]
            note(cell, added_below=below)
        notebook.cells += [cell, *additions[position]]
    _number_cells(notebook)
    note(notebook, notes=notes)
    return notebook


def _is_changed(original: NotebookNode, cell: HandedCell) -> bool:
    return cell.source.strip() != as_released(original).strip()


def _choose_version(original: NotebookNode, copies: Sequence[HandedCell]) -> HandedCell:
    """Among copies of a cell: one that the student worked on, then the original, then the first."""

    def merit(cell: HandedCell) -> tuple[bool, bool]:
        is_work = not is_protected(original) and _is_changed(original, cell)
        return is_work, cell.cell_id == original.get("id")

    return max(copies, key=merit)


def _place_additions(
    master: Sequence[NotebookNode],
    matches: dict[HandedCell, int],
    versions: dict[int, HandedCell],
    handed: Sequence[HandedCell],
) -> dict[int, list[NotebookNode]]:
    """The student's own cells, by the position of the master's cell that they come after."""
    additions = defaultdict(list)
    anchor = -1
    for cell in handed:
        position = matches.get(cell)
        if position is not None and versions[position] is cell:
            anchor = position
        elif position is None or _is_changed(master[position], cell):
            # Go after any restored cells, or their stubs would undo what this one defines.
            while (
                anchor + 1 < len(master)
                and anchor + 1 not in versions
                and not is_test(master[anchor + 1])
            ):
                anchor += 1
            addition = _own_cell(cell.cell_type, cell.source)
            _move_in(addition, cell)
            additions[anchor].append(addition)
    return additions


def _own_cell(cell_type: str, source: str) -> NotebookNode:
    cell = NotebookNode(cell_type=cell_type, source=source, metadata=NotebookNode())
    if cell_type == "code":
        cell.update(outputs=[], execution_count=None)
    note(cell, theirs=True, added=True)
    return cell


def _move_in(cell: NotebookNode, version: HandedCell) -> None:
    if is_protected(cell) and not is_skipped(cell):
        return
    if not is_protected(cell) and _is_changed(cell, version):
        cell.source = version.source
        note(cell, theirs=True)
    if cell.cell_type == "markdown" and version.attachments and noted(cell, "theirs"):
        cell.attachments = from_dict(version.attachments)
    if cell.cell_type == "code" and version.outputs:
        note(cell, saved_outputs=version.outputs)
        if is_skipped(cell):
            cell.outputs = [stream(SAVED_OUTPUT_LABEL), *version.outputs]


def _added_definitions(cell: NotebookNode, version: HandedCell) -> str:
    """Imports, functions and classes that the student put where their code does not run."""
    is_run = not is_protected(cell) and not is_skipped(cell)
    if cell.cell_type != "code" or is_run or not _is_changed(cell, version):
        return ""
    known = set(map(ast.unparse, statements(cell.source)))
    theirs = (ast.unparse(s) for s in statements(version.source) if isinstance(s, DEFINITIONS))
    return "\n".join(definition for definition in theirs if definition not in known)


def _number_cells(notebook: NotebookNode) -> None:
    """Give every cell an id, the same in each regrade."""
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    for position, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"rebuilt-{position}")
