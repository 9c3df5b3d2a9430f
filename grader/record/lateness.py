"""How late each hand-in is, from term.toml, the gradebook and what the LMS said."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from nbgrader.api import Gradebook, SubmittedAssignment
from sqlalchemy import select

from grader.basics.errors import CourseError
from grader.basics.wording import duration
from grader.collect.receipts import read_receipts
from grader.course.folder import Course
from grader.course.students import read_students
from grader.course.term import TERM_FILE, Term, in_utc
from grader.lms.model import Timing
from grader.lms.table import folded
from grader.record.identities import takes_part


@dataclass(frozen=True)
class Lateness:
    due: datetime | None = None
    handed_in: datetime | None = None
    is_late: bool | None = False
    seconds: float | None = 0
    """None, like `is_late`, where it is not known."""
    is_extended: bool = False

    def __str__(self) -> str:
        if self.seconds:
            return f"{duration(self.seconds)} late"
        return "late" if self.is_late else ""


def due_date(gradebook: Gradebook, assignment: str, term: Term) -> datetime | None:
    return term.due.get(assignment, gradebook.find_assignment(assignment).duedate)


class Deadlines:
    """Those of one assignment."""

    def __init__(self, course: Course, gradebook: Gradebook, assignment: str, term: Term) -> None:
        entry, submissions = gradebook.find_assignment(assignment), SubmittedAssignment
        query = select(submissions.student_id, submissions.timestamp, submissions.extension)
        rows = gradebook.db.execute(query.filter_by(assignment_id=entry.id))
        self._recorded = {student: (time, extension) for student, time, extension in rows}
        self._receipts, self._zone = read_receipts(course, assignment), term.zone
        self.due = due_date(gradebook, assignment, term)
        extensions, times = (each.get(assignment, {}) for each in (term.extensions, term.handed_in))
        ids = _ids(course, gradebook, assignment, [*extensions, *times])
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

    def lateness(self, student: str) -> Lateness:
        timestamp, extra = self._recorded.get(student, (None, None))
        timing = self._receipts[student].timing if student in self._receipts else Timing()
        said = timing or Timing()
        handed_in = self._times.get(student) or timestamp or self._utc(said.handed_in)
        granted = [self._utc(said.extended_to)]
        granted.append(self.due and self.due + (extra or timedelta()))
        due = self._extensions.get(student) or max(filter(None, granted), default=None)
        if handed_in and due:
            seconds = max((handed_in - due).total_seconds(), 0)
            return Lateness(due, handed_in, seconds > 0, seconds)
        if timing and timing.is_late is False:
            return Lateness(due, handed_in)
        is_extended = bool(student in self._extensions or extra)
        seconds = None if is_extended else said.seconds_late
        return Lateness(due, handed_in, timing.is_late if timing else None, seconds, is_extended)

    def doubt(self, lateness: Lateness, needs_the_time: bool) -> str:
        """What keeps a late rule from being applied, if anything does."""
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


def _ids(course: Course, gradebook: Gradebook, assignment: str, names: list[str]) -> dict[str, str]:
    """The id for each name that fits exactly one student."""
    if not names:
        return {}
    students, assignments = read_students(course, gradebook), course.assignments()
    fitting = defaultdict(set)
    for each in students.values():
        if takes_part(each.id, assignment, assignments):
            for key in (each.label, each.name, each.last_name + each.first_name, each.email):
                fitting[folded(key)].add(each.id)
    found = {name: {name} if name in students else fitting[folded(name)] for name in names}
    return {name: min(ids) for name, ids in found.items() if len(ids) == 1}


def _is_nobody(name: str) -> str:
    return (
        f"{TERM_FILE} has a date for {name!r}, which fits no student or several. Write the id that "
        "`course grade` shows, or remove the line."
    )
