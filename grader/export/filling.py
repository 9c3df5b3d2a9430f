"""Writing final grades into the LMS's own file. Every other cell is left as it is."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.basics.errors import CourseError
from grader.basics.wording import points
from grader.course.students import Student
from grader.lms.model import Roster, System, Timing
from grader.record.identities import Identities, require_agreement
from grader.record.session import Record
from grader.record.standings import Standings, Status


@dataclass
class Filled:
    assignment: str
    column: str
    written: set[str] = field(default_factory=set)
    """The students whose grade was filled in."""
    maximum: float = 0
    left: dict[str, str] = field(default_factory=dict)
    """Why each other student's cell was left alone."""
    absent: list[str] = field(default_factory=list)
    """Students who handed in, and have no row in the file."""


def columns_for(record: Record, roster: Roster, assignments: Sequence[str]) -> dict[str, int]:
    """An assignment for which Canvas's file has no column is passed over, if there are others."""
    if roster.system is System.MOODLE and len(assignments) > 1:
        assignments = [_assignment_of(record, roster, assignments)]
    return roster.grade_columns(assignments)


def _assignment_of(record: Record, worksheet: Roster, assignments: Sequence[str]) -> str:
    numbers = {person.number for person in worksheet.people}
    fitting = [
        name
        for name in assignments
        if any(receipt.number in numbers for receipt in record.history(name).receipts.values())
    ]
    if len(fitting) != 1:
        raise CourseError(
            f"Which assignment is {worksheet.table.file} for? Name it: `course export "
            f"{(fitting or assignments)[0]} ...`."
        )
    return fitting[0]


def fill(record: Record, roster: Roster, standings: Standings, column: int) -> Filled:
    assignment, students = standings.name, {s.student.id: s.student for s in standings.each}
    receipts = record.history(assignment).receipts
    require_agreement(
        roster, {r.number: students[s].name for s, r in receipts.items() if s in students}
    )
    identities = Identities(assignment, roster.system, students, receipts)
    ids = identities.in_roster(roster) | identities.earlier
    times = {receipt.number: receipt.latest_time for receipt in receipts.values()}
    timings = roster.timings() if any(times.values()) else {}
    unplaced = {s.student.id: s for s in standings.each if s.status is not Status.MISSING}
    filled = Filled(assignment, roster.table.header[column])
    for person in roster.people:
        standing = unplaced.pop(student := ids[person.number], None)
        label = Student(student, person.first_name, person.last_name).label
        now = timings.get(person.number, Timing()).handed_in
        is_collected = standing is not None or person.number in times
        if person.is_preview:
            continue
        if why := roster.why_closed(person, column):
            filled.left[label] = why
        elif now and (not is_collected or now > (times.get(person.number) or now)):
            filled.left[label] = "handed in since the download, so collect a new one"
        elif standing is None or standing.status is not Status.GRADED:
            filled.left[label] = standing.status if standing else Status.MISSING
        else:
            filled.maximum = roster.maximum(person, column)
            # Moodle would skip a grade that extra credit has put above the maximum.
            share = min(max(standing.score / (standings.maximum or 1), 0), 1)
            person.row[column] = points(share * filled.maximum)
            filled.written.add(student)
    filled.absent = [standing.student.label for standing in unplaced.values()]
    if unplaced and len(unplaced) == sum(s.status is not Status.MISSING for s in standings.each):
        raise CourseError(
            f"Nobody who handed in {assignment} is in {roster.table.file}. Is it another "
            "assignment's file?"
        )
    return filled
