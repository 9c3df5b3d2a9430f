"""Working out which of the instructor's cells each handed-in cell is."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from nbformat import NotebookNode

from grader.engine.handin import HandedCell
from grader.notebook.annotations import about
from grader.notebook.cells import as_released, grade_id, instructors_texts
from grader.notebook.names import names_in

SIMILAR_ENOUGH = 0.6
# Comparing texts takes quadratic time, and an edited cell is recognisable by its start.
COMPARED_WORDS = 300


def match_cells(
    master: Sequence[NotebookNode], handed: Sequence[HandedCell]
) -> dict[HandedCell, int]:
    """Each recognised cell's position in the master: by grade id, then cell id, then content.

    Copies of one cell share a position.
    """
    by_grade_id = {name: i for i, cell in enumerate(master) if (name := grade_id(cell))}
    by_cell_id = {cell.id: i for i, cell in enumerate(master) if "id" in cell}
    matches = {}
    for cell in handed:
        position = by_grade_id.get(cell.grade_id, by_cell_id.get(cell.cell_id))
        if position is None:
            continue
        # Prose that has been turned into code is no longer the instructor's cell.
        if cell.cell_type == "markdown" or master[position].cell_type == "code" or cell.grade_id:
            matches[cell] = position
    if len(matches) < len(handed):
        _match_by_content(master, handed, matches, _sameness)
        _match_moved(master, handed, matches)
        _match_by_content(master, handed, matches, similarity)
    return matches


def is_changed(original: NotebookNode, cell: HandedCell) -> bool:
    return cell.source.strip() not in instructors_texts(original)


def _match_moved(
    master: Sequence[NotebookNode], handed: Sequence[HandedCell], matches: dict[HandedCell, int]
) -> None:
    """Unchanged cells and their copies, wherever they stand."""
    by_text = {text: n for n, cell in enumerate(master) for text in instructors_texts(cell)}
    for cell in handed:
        if cell not in matches and (position := by_text.get(cell.source.strip())) is not None:
            matches[cell] = position


def _match_by_content(
    master: Sequence[NotebookNode],
    handed: Sequence[HandedCell],
    matches: dict[HandedCell, int],
    likeness: Callable[[NotebookNode, HandedCell], float],
) -> None:
    """Pair up cells that lie between the same two recognised neighbours."""
    taken = set(matches.values())
    previous = -1
    for cell in handed:
        if cell not in matches:
            scores = {}
            position = previous + 1
            while position < len(master) and position not in taken:
                if master[position].cell_type == cell.cell_type:
                    scores[position] = likeness(master[position], cell)
                position += 1
            if max(scores.values(), default=0) >= SIMILAR_ENOUGH:
                matches[cell] = max(scores, key=scores.__getitem__)
                taken.add(matches[cell])
        previous = matches.get(cell, previous)


def _sameness(original: NotebookNode, cell: HandedCell) -> float:
    return not is_changed(original, cell)


def similarity(original: NotebookNode, cell: HandedCell) -> float:
    """Answers to different exercises can look much alike, so theirs goes by the names defined."""
    if asked := about(original).asks_for:
        if not (defined := names_in(cell.source).defined).isdisjoint(asked):
            return 1
        if defined:
            return 0
    first, second = (text.split()[:COMPARED_WORDS] for text in (as_released(original), cell.source))
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    return matcher.ratio() if matcher.quick_ratio() >= SIMILAR_ENOUGH else 0
