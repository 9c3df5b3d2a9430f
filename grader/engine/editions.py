"""One notebook across an assignment's releases. A student may have worked from any of them."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.engine.handin import HandedCell
from grader.engine.matching import is_changed, match_cells
from grader.engine.preparation import note_what_is_asked
from grader.notebook.annotations import about
from grader.notebook.cells import (
    as_released,
    grade_id,
    is_protected,
    is_scored,
    is_skipped,
    is_test,
    statements,
)
from grader.notebook.names import names_in


@dataclass
class Edition:
    """A notebook as one release had it."""

    notebook: NotebookNode
    releases: set[int] = field(default_factory=set)
    """The numbers of all the releases in which it looked like this."""
    foreign: dict[str, NotebookNode] = field(default_factory=dict)
    """By text, the cells of other releases that have no counterpart in this one."""
    can_be_run: bool = True
    """False if its checks no longer work with today's `helpers`."""
    counterparts: dict[int, NotebookNode] = field(default_factory=dict)
    """For each position in the current release, the same cell in this one."""

    def likeness(self, handed: Sequence[HandedCell]) -> tuple[int, int, int]:
        """How much of a hand-in it accounts for.

        A tie goes to the edition with fewer cells, and then to the one with the same cells locked.
        """
        cells = self.notebook.cells
        texts, names = {as_released(c).strip() for c in cells}, set(map(grade_id, cells))
        found = sum((c.source.strip() in texts) + (c.grade_id in names) for c in handed)
        checksums = {c.metadata.get("nbgrader", {}).get("checksum") for c in cells}
        checksums |= {about(c).released_checksum for c in cells}
        return found, -len(cells), sum(c.checksum in checksums for c in handed)


class Editions:
    def __init__(self, notebooks: Sequence[NotebookNode | None]) -> None:
        """`notebooks` has one for each release that had it, oldest first. They get our notes."""
        by_look: dict[object, Edition] = {}
        for number, notebook in enumerate(notebooks):
            if notebook is not None:
                self.current = by_look.setdefault(_look(notebook), Edition(notebook))
                self.current.notebook = notebook
                self.current.releases.add(number)
        self.all = list(by_look.values())
        self.releases_without_it = {n for n, notebook in enumerate(notebooks) if notebook is None}
        for edition in self.all:
            note_what_is_asked(edition.notebook)
        pairs = [(one, other) for one in self.all for other in self.all if one is not other]
        # All are matched first, since the notes that follow would change what matches.
        for (one, other), places in [(pair, _places(*pair)) for pair in pairs]:
            self._relate(one, other, places)

    def worked_from(self, handed: Sequence[HandedCell]) -> Edition:
        if len(self.all) == 1:
            return self.current
        return max(self.all, key=lambda edition: edition.likeness(handed))

    def is_worked_on(self, handed: Sequence[HandedCell]) -> bool:
        given = {as_released(c).strip() for edition in self.all for c in edition.notebook.cells}
        return any(text and text not in given for text in (c.source.strip() for c in handed))

    def cells_for(self, target: Edition, handed: Sequence[HandedCell]) -> list[HandedCell]:
        """The hand-in, without the instructor's cells that have no place in the target.

        Given code stays if the student's own code needs it, and the target has nothing instead.
        """
        if len(self.all) == 1:
            return list(handed)
        own = self.worked_from(handed)
        cells = own.notebook.cells
        originals = {cell: cells[n] for cell, n in match_cells(cells, handed).items()}
        answers = {c: is_changed(o, c) for c, o in originals.items() if is_solution(o)}
        wanted = _names_without_a_source(target, handed)

        def stays(cell: HandedCell) -> bool:
            if cell in answers:
                is_answered = answers[cell]
                return is_answered or target is own
            if (given := target.foreign.get(cell.source.strip())) is None:
                return True
            return _is_given_code(given) and not names_in(cell.source).bound.isdisjoint(wanted)

        successors = {id(c): self.current.notebook.cells[n] for n, c in own.counterparts.items()}

        def relabelled(cell: HandedCell) -> HandedCell:
            """An answer goes where its own release says, whatever ids it has kept."""
            now = (
                successors.get(id(originals[cell]))
                if cell in answers and target is not own
                else None
            )
            return cell if now is None else replace(cell, grade_id=grade_id(now) or "")

        return list(map(relabelled, filter(stays, handed)))

    def unseen_cells(self, own: Edition) -> set[str | None]:
        """The grade ids of the scored cells in exercises that this edition did not have."""
        if own is self.current:
            return set()
        known = {name for cell in own.notebook.cells for name in about(cell).asks_for}
        cells = self.current.notebook.cells
        new_names = {name for cell in cells for name in about(cell).asks_for} - known
        unseen: set[str | None] = set()
        new_answer = None
        for position, cell in enumerate(cells):
            is_new = position not in own.counterparts
            if is_solution(cell):
                new_answer = cell if is_new else None
            if is_test(cell):
                needed = names_in(cell.source).needed
                # Exercises may share a name, such as `answer`, or a test may name none of them.
                is_about_it = new_answer is not None and (
                    needed.isdisjoint(known) or not needed.isdisjoint(about(new_answer).asks_for)
                )
                is_new = (is_new and is_about_it) or not needed.isdisjoint(new_names)
            if is_scored(cell) and is_new:
                unseen.add(grade_id(cell))
        return unseen

    def tests_on_other_code(self, own: Edition) -> set[str | None]:
        """The tests above which the current release has changed, moved or dropped some code.

        Code that is only added does not count, and nor does an exercise that is withdrawn.
        """
        kept = set(map(id, own.counterparts.values()))
        before = _code_above_tests(
            c for c in own.notebook.cells if id(c) in kept or not is_solution(c)
        )
        now = _code_above_tests(self.current.notebook.cells)
        return {test for test in before.keys() & now if not _is_within(before[test], now[test])}

    def _relate(self, one: Edition, other: Edition, places: list[int | None]) -> None:
        for cell, position in zip(other.notebook.cells, places, strict=True):
            text = as_released(cell).strip()
            if position is None:
                one.foreign[text] = cell
                continue
            same = one.notebook.cells[position]
            if one is self.current:
                other.counterparts[position] = cell
            # In an answer cell, whatever differs from the student's own stub is their work.
            if not is_solution(same) and text != as_released(same).strip():
                about(same).other_texts = sorted({*about(same).other_texts, text})


def _look(notebook: NotebookNode) -> object:
    """Releases that differ only in hidden tests or points look the same to students."""
    return tuple(
        (grade_id(c), as_released(c), is_skipped(c), is_protected(c)) for c in notebook.cells
    )


def _code_above_tests(cells: Iterable[NotebookNode]) -> dict[str | None, list[object]]:
    above: list[object] = []
    found = {}
    for cell in cells:
        if is_test(cell):
            found[grade_id(cell)] = list(above)
        elif _is_given_code(cell):
            above.append((list(map(ast.dump, statements(as_released(cell)))), is_protected(cell)))
    return found


def _is_within(part: list[object], whole: list[object]) -> bool:
    """Whether all of the part is in the whole, in the same order."""
    rest = iter(whole)
    return all(item in rest for item in part)


def _places(one: Edition, other: Edition) -> list[int | None]:
    """For each of the other's cells, its position in the one."""
    cells, theirs = one.notebook.cells, other.notebook.cells
    handed = [
        HandedCell(c.cell_type, as_released(c), c.get("id", ""), grade_id(c) or "", "", [], {})
        for c in theirs
    ]
    positions = map(match_cells(cells, handed).get, handed)
    return [
        n if n is not None and _may_become(cell, cells[n]) else None
        for n, cell in zip(positions, theirs, strict=True)
    ]


def _may_become(cell: NotebookNode, other: NotebookNode) -> bool:
    """Stubs and tests read much alike, so such cells are the same only if they share an id."""
    has_same_id = grade_id(cell) == grade_id(other) or cell.get("id", 0) == other.get("id")
    if is_solution(cell):
        return has_same_id
    return not is_solution(other) and (has_same_id or not is_scored(cell))


def _is_given_code(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and not (is_test(cell) or is_skipped(cell))


def _names_without_a_source(target: Edition, handed: Sequence[HandedCell]) -> set[str]:
    needed = {name for c in handed if c.cell_type == "code" for name in names_in(c.source).needed}
    given = filter(_is_given_code, target.notebook.cells)
    return needed - {name for cell in given for name in names_in(cell.source).bound}
