"""How late each hand-in is, from term.toml, the gradebook and what the LMS said."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from nbgrader.api import Gradebook, SubmittedAssignment
from sqlalchemy import select

from grader.course import Course
from grader.lms.model import Timing
from grader.lms.receipts import read_receipts
from grader.lms.table import folded
from grader.students import Student, read_students
from grader.term import TERM_FILE, Term, in_utc
from grader.wording import duration


@dataclass(frozen=True)
class Lateness:
    due: datetime | None = None
    handed_in: datetime | None = None
    is_late: bool | None = False
    seconds: float | None = 0
    """None, like `is_late`, where it is not known."""

    def __str__(self) -> str:
        return f"{duration(self.seconds)} late" if self.seconds else "late" * bool(self.is_late)


class Deadlines:
    """Those of one assignment."""

    def __init__(self, course: Course, gradebook: Gradebook, assignment: str, term: Term) -> None:
        entry, submissions = gradebook.find_assignment(assignment), SubmittedAssignment
        query = select(submissions.student_id, submissions.timestamp, submissions.extension)
        rows = gradebook.db.execute(query.filter_by(assignment_id=entry.id))
        self._recorded = {student: (time, extension) for student, time, extension in rows}
        self._receipts, self._zone = read_receipts(course, assignment), term.zone
        self.due: datetime | None = term.due.get(assignment, entry.duedate)
        self.strangers: list[str] = []
        """The names in term.toml that fit no student, or more than one."""
        extensions, times = (each.get(assignment, {}) for each in (term.extensions, term.handed_in))
        students = read_students(course, gradebook) if extensions or times else {}
        self._extensions = self._by_id(extensions, students)
        self._times = self._by_id(times, students)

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
        # With no time to hold against an extension, the student has the benefit of the doubt.
        if student in self._extensions or extra or (timing and not timing.is_late):
            return Lateness(due, handed_in)
        return Lateness(due, handed_in, True if timing else None, said.seconds_late)

    def doubt(self, lateness: Lateness, needs_the_time: bool) -> str:
        """What keeps a late rule from being applied, if anything does."""
        if lateness.is_late is None:
            return "Only Moodle's worksheet says whether it is late. Collect again with --roster."
        if lateness.seconds is None and needs_the_time:
            needed = [] if lateness.due else ["the due date under [due]"]
            needed += [] if lateness.handed_in else ["its time under [handed_in]"]
            return f"It is late, but by how much? In {TERM_FILE}, put {' and '.join(needed)}."
        if lateness.is_late and self.strangers:
            return (
                f"It is late, and {TERM_FILE} has a date for {self.strangers[0]!r}, which is not "
                "the id or the name of one student. Mend or remove that line."
            )
        return ""

    def _by_id(
        self, dates: Mapping[str, datetime], students: Mapping[str, Student]
    ) -> dict[str, datetime]:
        fitting = defaultdict(set)
        for student in students.values():
            for key in (student.name, student.last_name + student.first_name, student.email):
                fitting[folded(key)].add(student.id)
        found = {}
        for name, date in dates.items():
            ids = {name} if name in students else fitting[folded(name)]
            if len(ids) == 1:
                found[min(ids)] = date
            else:
                self.strangers.append(name)
        return found

    def _utc(self, local: str | None) -> datetime | None:
        return in_utc(datetime.fromisoformat(local), self._zone) if local else None
