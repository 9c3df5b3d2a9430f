"""Whether handed-in cells come from a notebook. Ids prove little, as assignments share them."""

from collections.abc import Sequence

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.engine.handin import HandedCell
from grader.engine.matching import SIMILAR_ENOUGH, is_changed, match_cells, similarity
from grader.notebook.annotations import about
from grader.notebook.cells import as_released, is_test
from grader.notebook.names import names_in

STUB_LINES = {"# YOUR CODE HERE", "raise NotImplementedError()", "YOUR ANSWER HERE", ""}
# An answer or a test counts 1. Prose may be a header that all assignments share.
OWN_PROSE, REPLACED_PROSE = 0.25, -1.5


def resemblance(master: NotebookNode, handed: Sequence[HandedCell]) -> float:
    """How strongly the cells match this notebook. Above 0 means that they belong to it.

    The student's own cells, however many, count against nothing.
    """
    originals = {cell: master.cells[i] for cell, i in match_cells(master.cells, handed).items()}
    asked = {name for cell in master.cells for name in about(cell).asks_for}
    votes = [vote for c in handed if (vote := _vote(originals.get(c), c, asked)) is not None]
    if max(votes, default=-1) < 0 and any(map(_is_graded, master.cells)):
        return 0
    prose = [c for c in handed if c.cell_type == "markdown" and not _is_graded(originals.get(c))]
    own = sum(_is_version_of(originals.get(cell), cell) for cell in prose)
    given = sum(cell.cell_type == "markdown" and not _is_graded(cell) for cell in master.cells)
    replaced = max(min(len(prose), given) - own, 0)
    exercises = sum(bool(about(cell).asks_for) for cell in master.cells)
    has_other_tests = any(is_test(o) and not _is_version_of(o, c) for c, o in originals.items())
    is_in_doubt = has_other_tests or -1 in votes or sum(votes) < exercises / 2
    return 0.1 + sum(votes) + OWN_PROSE * own + REPLACED_PROSE * replaced * is_in_doubt


def _vote(original: NotebookNode | None, cell: HandedCell, asked: set[str]) -> int | None:
    """For, against, or 0 for a graded cell that could be from anywhere."""
    if original is None:
        if cell.grade_id:
            return -1
        return 1 if cell.cell_type == "code" and asked & names_in(cell.source).defined else None
    if not _is_graded(original):
        return None
    is_bare = STUB_LINES.issuperset(map(str.strip, as_released(original).split("\n")))
    if not is_bare and _is_version_of(original, cell):
        return 1
    names = names_in(cell.source)
    if is_test(original):  # one that asks about the same names may be from before it was mended
        return -1 if cell.source.strip() and not asked & names.needed else 0
    return int(bool(asked & names.defined))


def _is_graded(cell: NotebookNode | None) -> bool:
    return cell is not None and (is_solution(cell) or is_test(cell))


def _is_version_of(original: NotebookNode | None, cell: HandedCell) -> bool:
    return original is not None and (
        not is_changed(original, cell)
        or cell.checksum == about(original).released_checksum
        or similarity(original, cell) >= SIMILAR_ENOUGH
    )
