"""A handed-in notebook, moved into the current release from the one that the student had."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from nbformat import NotebookNode
from nbgrader.utils import is_solution, is_task

from grader.engine.editions import Editions
from grader.engine.handin import HandedCell
from grader.engine.parts import Part, answers_in
from grader.engine.rebuild import rebuild
from grader.notebook.annotations import about, about_notebook
from grader.notebook.cells import grade_id, is_answered, is_scored, is_test, points


@dataclass(frozen=True)
class Rebuilt:
    notebook: NotebookNode
    answers: dict[str | None, str]
    unseen: set[str | None]
    releases: set[int]
    """The numbers of the releases that the student may have worked from."""
    in_own_release: NotebookNode | None = None
    """The same work in the earlier release that the student had, if that can still be run."""
    tests_on_other_code: frozenset[str | None] = frozenset()

    def may_have_lost_by_the_change(self) -> bool:
        """Once the notebook is scored: whether it is worth running in their own release too."""
        shares = _shares(self.notebook)
        return any(shares[test] < 1 for test in self.tests_on_other_code - self.unseen)

    @property
    def is_untouched(self) -> bool:
        cells = self.notebook.cells
        has_own_text = any(about(cell).theirs and cell.source.strip() for cell in cells)
        return any(map(is_solution, cells)) and not has_own_text

    def parts(self) -> Iterator[tuple[str | None, Part]]:
        """By grade id, with their scores once the notebook has been run."""
        has_rivals, now = False, _shares(self.notebook)
        before = _shares(self.in_own_release) if self.in_own_release else {}
        for cell in self.notebook.cells:
            if is_solution(cell):
                has_rivals = about(cell).has_versions
            if is_solution(cell) or is_scored(cell):
                name = grade_id(cell)
                part = Part(
                    self.answers.get(name, ""),
                    about(cell).score,
                    is_blank=is_solution(cell) and not is_answered(cell),
                    has_rivals=has_rivals and is_test(cell),
                    is_unseen=name in self.unseen,
                    passed_before=name in self.tests_on_other_code and before[name] > now[name],
                )
                yield name, part


def bring_up_to_date(
    editions: Editions, handed: Sequence[HandedCell], files: Mapping[str, bytes]
) -> Rebuilt:
    """What the student did is judged by their own release, so no later one changes that."""
    own, current = editions.worked_from(handed), editions.current
    theirs = rebuild(own.notebook, editions.cells_for(own, handed))
    if own is current:
        return Rebuilt(theirs, answers_in(theirs, files), set(), own.releases)
    notebook = rebuild(current.notebook, editions.cells_for(current, handed))
    about_notebook(notebook).notes = about_notebook(theirs).notes
    earlier_names = {
        grade_id(current.notebook.cells[position]): grade_id(cell)
        for position, cell in own.counterparts.items()
    }
    earlier = {grade_id(cell): cell for cell in theirs.cells if grade_id(cell)}
    for cell in (cell for cell in notebook.cells if is_solution(cell) or is_task(cell)):
        same = earlier.get(earlier_names.get(grade_id(cell)))
        about(cell).added_below = about(same).added_below if same else []
    answers = answers_in(notebook, files)
    by_place = {grade_id(cell) for cell in notebook.cells if is_test(cell) or is_task(cell)}
    answers |= {name: each for name, each in answers_in(theirs, files).items() if name in by_place}
    rebuilt = Rebuilt(notebook, answers, editions.unseen_cells(own), own.releases)
    if not own.can_be_run:
        return rebuilt
    changed = frozenset(editions.tests_on_other_code(own))
    return replace(rebuilt, in_own_release=theirs, tests_on_other_code=changed)


def _shares(notebook: NotebookNode) -> dict[str | None, float]:
    """Of each test's points, the share that was earned. It is 0 until the notebook is run."""
    tests = filter(is_test, notebook.cells)
    return {grade_id(c): (about(c).score or 0) / (points(c) or 1) for c in tests}
