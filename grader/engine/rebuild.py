"""A student's work, moved into a fresh copy of the instructor's notebook."""

import ast
from collections import defaultdict
from collections.abc import Sequence

from nbformat import NotebookNode, from_dict
from nbgrader.utils import is_grade, is_solution, is_task

from grader.engine.handin import HandedCell
from grader.engine.matching import is_changed, match_cells
from grader.engine.ordering import in_working_order
from grader.notebook.annotations import about, about_notebook, annotatable_copy
from grader.notebook.cells import (
    as_released,
    grade_id,
    is_answered,
    is_protected,
    is_skipped,
    is_test,
    statements,
)
from grader.notebook.names import names_in
from grader.notebook.outputs import stream

DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
SAVED_OUTPUT_LABEL = "[Not run in grading. Below is the output that the student saved.]"


def rebuild(master: NotebookNode, handed: Sequence[HandedCell]) -> NotebookNode:
    """The master's cells in the master's order, with the student's answers, edits and additions."""
    matches = match_cells(master.cells, handed)
    copies = defaultdict(list)
    for handed_cell in filter(matches.__contains__, handed):
        copies[matches[handed_cell]].append(handed_cell)
    versions = {i: _choose_version(master.cells[i], cells) for i, cells in copies.items()}
    additions = _place_additions(master.cells, matches, versions, handed)

    notebook, originals = annotatable_copy(master), list(map(annotatable_copy, master.cells))
    notebook.cells = list(additions[-1])
    notes: list[str] = []
    if _are_moved(matches, versions, handed):
        notes.append("Cells had been moved, and were put back in order.")
    if any(grade_id(originals[i]) and not cell.grade_id for i, cell in versions.items()):
        notes.append("Cells had lost their metadata, and were recognised without it.")
    for position, cell in enumerate(originals):
        label, apart = grade_id(cell) or cell.get("id"), []
        if version := versions.get(position):
            if carried := _carried_over(cell, version):
                apart = [_own_cell(cell.cell_type, carried)]
                about(apart[0]).is_apart = True
                notes.append(
                    f"Text, imports or definitions added to the cell {label} were kept apart."
                )
            elif is_protected(cell) and is_changed(cell, version):
                notes.append(f"The read-only cell {label} differed, and has been put back.")
            _move_in(cell, version)
        elif is_solution(cell) or is_test(cell):
            notes.append(f"The cell {label} was missing, and has been put back.")
        if is_solution(cell) and len(copies[position]) > 1:
            notes.append(f"The cell {label} was copied. Edited copies count as added cells.")
            worked = [c for c in copies[position] if is_changed(master.cells[position], c)]
            if len({each.source.strip() for each in worked}) > 1:
                about(cell).has_versions = True
        if is_solution(cell) or is_task(cell):
            below = [added.source for added in additions[position] if added.source.strip()]
            about(cell).added_below = below
        notebook.cells += [*apart, cell] if is_test(cell) else [cell, *apart]
        notebook.cells += additions[position]
    _refer_stray_prose(notebook.cells, notes)
    notebook.cells = in_working_order(notebook.cells, notes)
    _number_cells(notebook)
    about_notebook(notebook).notes = notes
    return notebook


def _are_moved(
    matches: dict[HandedCell, int], versions: dict[int, HandedCell], handed: Sequence[HandedCell]
) -> bool:
    order = [matches[cell] for cell in handed if versions.get(matches.get(cell, -1)) is cell]
    return order != sorted(order)


def _refer_stray_prose(cells: Sequence[NotebookNode], notes: list[str]) -> None:
    """A blank written answer is no zero while the student's own text could be the answer."""
    prose = [cell for cell in cells if cell.cell_type == "markdown" and about(cell).theirs]
    strays = [c.source for c in prose if about(c).added and c.source.strip()]
    for above, cell in zip([None, *cells], cells, strict=False):
        is_written = cell.cell_type == "markdown" and is_solution(cell) and is_grade(cell)
        if is_written and not is_answered(cell):
            texts = list(strays)
            if above and not is_solution(above) and any(above is each for each in prose):
                texts.append(above.source)
            if texts:
                about(cell).added_below = texts
                notes.append(f"The cell {grade_id(cell)} is blank. Its answer may be in another.")


def _choose_version(original: NotebookNode, copies: Sequence[HandedCell]) -> HandedCell:
    """Among copies of a cell: one that the student worked on, then the original, then the first."""

    def merit(cell: HandedCell) -> tuple[bool, bool]:
        is_work = not is_protected(original) and is_changed(original, cell)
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
        elif position is None or is_changed(master[position], cell):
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
    about(cell).theirs = about(cell).added = True
    return cell


def _move_in(cell: NotebookNode, version: HandedCell) -> None:
    if is_protected(cell) and not is_skipped(cell):
        return
    if not is_protected(cell) and is_changed(cell, version):
        cell.source = version.source
        about(cell).theirs = True
    if cell.cell_type == "markdown" and version.attachments and about(cell).theirs:
        cell.attachments = from_dict(version.attachments)
    if cell.cell_type == "code" and version.outputs:
        about(cell).saved_outputs = version.outputs
        if is_skipped(cell):
            cell.outputs = [stream(SAVED_OUTPUT_LABEL), *version.outputs]


def _carried_over(cell: NotebookNode, version: HandedCell) -> str:
    """What the student added to a cell in which their text would not be run, or not be shown."""
    if not (is_protected(cell) or is_skipped(cell)) or not is_changed(cell, version):
        return ""
    if cell.cell_type != "code":
        given = set("\n".join([as_released(cell), *about(cell).other_texts]).split("\n"))
        return "\n".join(line for line in version.source.split("\n") if line not in given).strip()
    taken = names_in(cell.source).bound
    known = {ast.unparse(s) for t in (cell.source, *about(cell).other_texts) for s in statements(t)}
    added = [s for s in statements(version.source) if ast.unparse(s) not in known]
    imports = [ast.unparse(s) for s in added if isinstance(s, ast.Import | ast.ImportFrom)]
    others = (ast.unparse(s) for s in added if _is_a_definition(s))
    return "\n".join([*imports, *(text for text in others if names_in(text).defined - taken)])


def _is_a_definition(statement: ast.stmt) -> bool:
    """An import, a function, a class, or a constant that takes no time to work out."""
    if isinstance(statement, ast.Assign):
        return not any(isinstance(n, ast.Call | ast.comprehension) for n in ast.walk(statement))
    return isinstance(statement, DEFINITIONS)


def _number_cells(notebook: NotebookNode) -> None:
    """Give every cell an id, the same in each regrade."""
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    for position, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"rebuilt-{position}")
