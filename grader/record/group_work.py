"""Which work counts for a group. It may have come under the group's name, or from any member."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grader.basics.errors import CourseError
from grader.basics.wording import TERM_FILE, some
from grader.course.term import Term
from grader.record.facts import Dossier, Mark
from grader.record.roll import Group, Roll
from grader.record.scoresheets import why_back

OTHER_WORK, OTHER_MARKS = "handed in different work", "different marks for the same work"


@dataclass(frozen=True)
class CountedWork:
    copies: tuple[str, ...] = ()
    """The ids that it is filed under. The first is the one that is graded and marked."""
    to_grade: tuple[str, ...] = ()
    """One id for each different set of files. Grading tells whether their answers differ too."""
    doubt: str = ""
    """Why nothing counts yet, although there is work."""


class GroupWork:
    def __init__(self, roll: Roll, term: Term, grading_digest: str) -> None:
        self._roll, self._history, self._digest = roll, roll.history, grading_digest
        choices = term.group_uploads.get(self._history.name, {}).items()
        self._chosen = dict(self._choice(*each) for each in choices if self._history.attempts)
        self._found: dict[Group, CountedWork] = {}

    def of(self, student: str) -> CountedWork:
        if (group := self._roll.group_of(student)) is None:
            own = (student,) if self._has_work(student) else ()
            return CountedWork(own, own)
        if group not in self._found:
            self._found[group] = self._counted(group)
        return self._found[group]

    def marks(self, work: CountedWork) -> dict[str, Mark]:
        """The latest of each cell. A mark on any copy counts, as they hold the same answers."""
        if len(work.copies) == 1:
            return self._dossier(work.copies[0]).latest_marks
        latest = [m for place in work.copies for m in self._dossier(place).latest_marks.values()]
        return {m.cell: m for m in sorted(latest, key=lambda m: self._holds(m, work.copies[0]))}

    def _counted(self, group: Group) -> CountedWork:
        places = [self._chosen[group]] if group in self._chosen else group.places
        # Once a copy has been graded, it stays the one.
        copies = sorted(filter(self._has_work, places), key=lambda p: not self._dossier(p).scored)
        by_files: dict[object, str] = {}
        for place in copies:
            attempt = self._dossier(place).attempt
            by_files.setdefault(attempt.digest if attempt and not attempt.trouble else place, place)
        different = tuple(by_files.values())
        if len(different) > 1 and not self._have_the_same_answers(different):
            return CountedWork(to_grade=different, doubt=self._choose(group, different, OTHER_WORK))
        if len(copies) > 1 and self._have_other_marks(copies):
            return CountedWork(to_grade=different, doubt=self._choose(group, copies, OTHER_MARKS))
        return CountedWork(tuple(copies), different)

    def _have_the_same_answers(self, places: tuple[str, ...]) -> bool:
        """Two saves of one notebook are seldom the same file."""
        first, *others = (self._dossier(place).result_for(self._digest) for place in places)
        return bool(first and first.parts) and all(
            first and other and other.parts == first.parts for other in others
        )

    def _have_other_marks(self, places: list[str]) -> bool:
        given = defaultdict(set)
        for place in places:
            for mark in self._dossier(place).latest_marks.values():
                if self._holds(mark, places[0]):
                    given[mark.cell].add((mark.points, mark.extra_credit or 0))
        return any(len(scores) > 1 for scores in given.values())

    def _holds(self, mark: Mark, place: str) -> bool:
        result, maxima = self._dossier(place).scored, self._history.release.points
        part, maximum = result.parts.get(mark.cell) if result else None, maxima.get(mark.cell)
        if part is None or maximum is None:
            return False
        return mark.sets_a_score and not why_back(mark, maximum, part)

    def _choose(self, group: Group, places: Sequence[str], cause: str) -> str:
        line = "{}.{} = {}".format(*map(quoted, (self._history.name, group.name, places[0])))
        return (
            f"{group.name} has {cause}, under {some(places)}. Say which counts under "
            f"[group_uploads] in {TERM_FILE}, with a line like {line}."
        )

    def _choice(self, name: str, uploader: str) -> tuple[Group, str]:
        where = f"[group_uploads] in {TERM_FILE}"
        if (group := self._roll.group_called(name)) is None:
            raise CourseError(f"{where} has {name!r}, which is no group in {self._history.name}.")
        if self._roll.group_called(uploader) is group and uploader not in group.members:
            meant = group.folders
        else:
            meant = (uploader,) if uploader in group.places else self._roll.meant_by(uploader)
        places = [place for place in meant if place in group.places and self._has_work(place)]
        if len(places) != 1:
            raise CourseError(f"{where} has {uploader!r}, who has handed in nothing for {name}.")
        return group, places[0]

    def _has_work(self, place: str) -> bool:
        return bool((dossier := self._dossier(place)).attempt or dossier.scored)

    def _dossier(self, place: str) -> Dossier:
        return self._history.dossiers.get(place) or Dossier()


def quoted(text: str) -> str:
    """As term.toml needs it."""
    return json.dumps(text, ensure_ascii=False)
