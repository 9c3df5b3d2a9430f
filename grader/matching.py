"""Working out which of the instructor's cells each handed-in cell is."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from nbformat import NotebookNode

from grader.cells import as_released, grade_id
from grader.handin import HandedCell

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
    for likeness in (_sameness, _similarity):
        _match_by_content(master, handed, matches, likeness)
    return matches


def _match_by_content(
    master: Sequence[NotebookNode],
    handed: Sequence[HandedCell],
    matches: dict[HandedCell, int],
    likeness: Callable[[str, str], float],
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
                    scores[position] = likeness(as_released(master[position]), cell.source)
                position += 1
            if max(scores.values(), default=0) >= SIMILAR_ENOUGH:
                matches[cell] = max(scores, key=scores.__getitem__)
                taken.add(matches[cell])
        previous = matches.get(cell, previous)


def _sameness(original: str, handed: str) -> float:
    return original.strip() == handed.strip()


def _similarity(original: str, handed: str) -> float:
    first, second = (source.split()[:COMPARED_WORDS] for source in (original, handed))
    return SequenceMatcher(None, first, second, autojunk=False).ratio()
