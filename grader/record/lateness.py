"""How late each hand-in is, from term.toml, the gradebook and what the LMS said."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from grader.basics.errors import CourseError
from grader.basics.wording import TERM_FILE, duration
from grader.course.students import Student
from grader.course.term import Term, in_utc
from grader.lms.model import Timing
from grader.lms.table import folded
from grader.record.facts import Attempt


@dataclass(frozen=True)
class Lateness:
    due: datetime | None = None
    handed_in: datetime | None = None
    is_late: bool | None = False
    seconds: float | None = 0
    """None, like `is_late`, where it is not known."""
    is_extended: bool = False
    typed_time: datetime | None = None
    """The time of hand-in, if it is from term.toml."""

    def __str__(self) -> str:
        if self.seconds:
            return f"{duration(self.seconds)} late"
        return "late" if self.is_late else ""


class Deadlines:
    """Those of one assignment. `due` and `extra_time` are what nbgrader's own tables have."""

    def __init__(
        self,
        assignment: str,
        term: Term,
        students: Mapping[str, Student],
        due: datetime | None,
        extra_time: Mapping[str, timedelta],
    ) -> None:
        self._zone, self._extra_time = term.time_zone, extra_time
        self.due = term.due.get(assignment, due)
        extensions, times = (each.get(assignment, {}) for each in (term.extensions, term.handed_in))
        ids = _ids(students, [*extensions, *times])
        self._extensions = {ids[name]: date for name, date in extensions.items() if name in ids}
        self._times = {ids[name]: date for name, date in times.items() if name in ids}
        # An extension may be granted before its student is known to the course.
        self._strangers = sorted(extensions.keys() - ids)
        if unknown := times.keys() - ids:
            raise CourseError(_is_nobody(min(unknown)))
        if self._times.keys() - self._extensions and not self.due:
            raise CourseError(
                f"In {TERM_FILE}, [handed_in] needs a date for {assignment} under [due]."
            )

    def lateness(self, student: str, attempt: Attempt) -> Lateness:
        """An extension never leaves a student worse off than they would be without it."""
        timing = attempt.receipt.timing if attempt.receipt else Timing()
        timing = None if attempt.has_lost_its_time else timing
        said, extra = timing or Timing(), self._extra_time.get(student, timedelta())
        handed_in = self._times.get(student) or attempt.timestamp or self._utc(said.handed_in)
        granted = [self._extensions.get(student), self._utc(said.extended_to)]
        due = max(filter(None, [*granted, self.due and self.due + extra]), default=None)
        if handed_in and due:
            seconds = max((handed_in - due).total_seconds(), 0)
            is_only_extended = student in self._extensions and student not in self._times
            if timing and not self.due and is_only_extended:
                seconds = min(seconds, _at_most(timing, attempt))
            return Lateness(
                due, handed_in, seconds > 0, seconds, typed_time=self._times.get(student)
            )
        if timing and timing.is_late is False:
            return Lateness(due, handed_in)
        is_extended = bool(student in self._extensions or extra)
        late_by = None if is_extended else said.seconds_late
        return Lateness(due, handed_in, timing.is_late if timing else None, late_by, is_extended)

    def doubt(self, attempt: Attempt, lateness: Lateness, needs_the_time: bool) -> str:
        """What keeps a late rule from being applied, if anything does."""
        if attempt.outdated_time and attempt.outdated_time == lateness.typed_time:
            return (
                "They have handed in again since their time was put under [handed_in] in "
                f"{TERM_FILE}. Change it to the time of the new upload, or remove the line."
            )
        if lateness.is_late is None:
            return (
                "Is it late? Collect again with --roster, and a worksheet that is as new as the "
                f"download and has the column Status. Or set [due] and [handed_in] in {TERM_FILE}."
            )
        if lateness.seconds is None and (needs_the_time or lateness.is_extended):
            needed = [] if lateness.due else ["the due date under [due]"]
            needed += [] if lateness.handed_in else ["its time under [handed_in]"]
            return f"It is late, but by how much? In {TERM_FILE}, put {' and '.join(needed)}."
        if lateness.is_late and self._strangers:
            return f"It is late. {_is_nobody(self._strangers[0])}"
        return ""

    def _utc(self, local: str | None) -> datetime | None:
        return in_utc(datetime.fromisoformat(local), self._zone) if local else None


def by_student(
    dates: Mapping[str, datetime], students: Mapping[str, Student]
) -> dict[str, datetime]:
    """term.toml may name a student by their id or by their name."""
    ids = _ids(students, list(dates))
    return {ids[name]: date for name, date in dates.items() if name in ids}


def _at_most(timing: Timing, attempt: Attempt) -> float:
    """Without a due date of ours, work is no later than the LMS says."""
    if attempt.receipt and timing.is_late is False:
        return 0
    return timing.seconds_late or math.inf


def _ids(students: Mapping[str, Student], names: list[str]) -> dict[str, str]:
    """The id for each name that fits exactly one student."""
    fitting = defaultdict(set)
    for each in students.values() if set(names) - set(students) else ():
        for key in (each.label, each.name, each.last_name + each.first_name, each.email):
            fitting[folded(key)].add(each.id)
    found = {name: {name} if name in students else fitting[folded(name)] for name in names}
    return {name: min(ids) for name, ids in found.items() if len(ids) == 1}


def _is_nobody(name: str) -> str:
    return (
        f"{TERM_FILE} has a date for {name!r}, which fits no student or several. Write the id that "
        "`course grade` shows, or remove the line."
    )
