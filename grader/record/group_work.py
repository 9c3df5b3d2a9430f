"""Which work counts for a group. It may have come under the group's name, or from any member."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.basics.errors import CourseError
from grader.basics.wording import TERM_FILE, some
from grader.course.term import Term
from grader.record.facts import Mark, Result
from grader.record.roll import Group, Roll
from grader.record.scoresheets import why_back
from grader.record.shared_uploads import replaced_by_copies

OTHER_WORK, OTHER_MARKS = "handed in different work", "different marks for the same work"


@dataclass(frozen=True)
class CountedWork:
    copies: tuple[str, ...] = ()
    """The ids that it is filed under. The first has the result that counts."""
    to_grade: tuple[str, ...] = ()
    """One id for each different set of files. Grading tells whether their answers differ too."""
    marks: dict[str, Mark] = field(default_factory=dict)
    """The latest of each cell."""
    doubt: str = ""
    """Why nothing counts yet, although there is work."""


class GroupWork:
    def __init__(self, roll: Roll, term: Term, grading_digest: str) -> None:
        self._roll, self._history, self._digest = roll, roll.history, grading_digest
        self._maxima = self._history.release.points
        choices = term.group_uploads.get(self._history.name, {}).items()
        self._chosen = dict(self._choice(*each) for each in choices if self._history.attempts)
        self._found: dict[Group, CountedWork] = {}

    def of(self, student: str) -> CountedWork:
        if (group := self._roll.group_of(student)) is None:
            own = (student,) if self._has_work(student) else ()
            return CountedWork(own, own, self._history.known_of(student).latest_marks)
        if group not in self._found:
            self._found[group] = self._counted(group)
        return self._found[group]

    def _counted(self, group: Group) -> CountedWork:
        chosen = self._chosen.get(group)
        # Unless the instructor has chosen, a copy that has been graded stays the one.
        everywhere = sorted(
            filter(self._has_work, group.places),
            key=lambda place: (place != chosen, not self._history.known_of(place).scored),
        )
        replaced = replaced_by_copies(self._roll, group.members[0]) - {chosen}
        current = {self._files(place) for place in everywhere if place not in replaced}
        if not (places := [p for p in everywhere if self._files(p) in current or not current]):
            return CountedWork()
        by_files: dict[str, str] = {}
        graded_as = {p: by_files.setdefault(self._files(p), p) for p in places}
        first, different = places[0], tuple(by_files.values())
        copies = tuple(p for p in places if self._have_the_same_answers(first, graded_as[p]))
        if chosen is None and len(copies) < len(places):
            return CountedWork(to_grade=different, doubt=self._choose(group, different, OTHER_WORK))
        if chosen is None and self._have_other_marks(places):
            return CountedWork(to_grade=different, doubt=self._choose(group, places, OTHER_MARKS))
        to_grade = (first, *(place for place in different[1:] if not self._is_unreadable(place)))
        return CountedWork(copies, to_grade, self._marks(everywhere, copies))

    def _marks(self, places: Sequence[str], copies: Sequence[str]) -> dict[str, Mark]:
        """A mark counts under whichever id it was given, if it is for the answer that counts."""
        marks = ((place, self._history.known_of(place).latest_marks) for place in reversed(places))
        latest = [(place, mark) for place, own in marks for mark in own.values()]
        of_copies = {mark.cell: mark for place, mark in latest if place in copies}
        return of_copies | {mark.cell: mark for _, mark in latest if self._holds(mark, copies[0])}

    def _files(self, place: str) -> str:
        attempt = self._history.known_of(place).attempt
        return attempt.digest if attempt and not attempt.trouble else place

    def _is_unreadable(self, place: str) -> bool:
        attempt, result = self._history.known_of(place).attempt, self._result(place)
        return bool((attempt and attempt.trouble) or (result and result.refusal))

    def _have_the_same_answers(self, one: str, other: str) -> bool:
        """Two saves of one notebook are seldom the same file."""
        if one == other:
            return True
        first, second = self._result(one), self._result(other)
        return bool(first and second and first.parts and first.parts == second.parts)

    def _have_other_marks(self, places: Sequence[str]) -> bool:
        given = defaultdict(set)
        for place in places:
            for mark in self._history.known_of(place).latest_marks.values():
                if self._holds(mark, places[0]):
                    given[mark.cell].add((mark.points, mark.extra_credit or 0))
        return any(len(scores) > 1 for scores in given.values())

    def _result(self, place: str) -> Result | None:
        return self._history.known_of(place).result_for(self._digest)

    def _holds(self, mark: Mark, place: str) -> bool:
        result, maximum = self._history.known_of(place).scored, self._maxima.get(mark.cell)
        part = result.parts.get(mark.cell) if result else None
        if part is None or maximum is None:
            return False
        return mark.sets_a_score and not why_back(mark, maximum, part)

    def _choose(self, group: Group, places: Sequence[str], cause: str) -> str:
        line = "{}.{} = {}".format(
            *map(quoted, (self._history.name, group.name, "one of those ids"))
        )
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
        return bool((dossier := self._history.known_of(place)).attempt or dossier.scored)


def quoted(text: str) -> str:
    """As term.toml needs it."""
    return json.dumps(text, ensure_ascii=False)
