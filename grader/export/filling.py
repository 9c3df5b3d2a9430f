"""Writing final grades into the LMS's own file. Every other cell is left as it is."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.basics.errors import CourseError
from grader.basics.wording import points
from grader.collect.receipts import read_receipts
from grader.course.folder import Course
from grader.course.students import Student, read_students
from grader.feedback.writing import withdraw_outdated_zip
from grader.lms.model import Roster, System, Timing
from grader.record.identities import Identities, require_agreement
from grader.record.standings import Status, read_standings


@dataclass
class Filled:
    assignment: str
    column: str
    written: int = 0
    maximum: float = 0
    left: dict[str, str] = field(default_factory=dict)
    """Why each other student's cell was left alone."""
    absent: list[str] = field(default_factory=list)
    """Students who handed in, and have no row in the file."""


def fill(course: Course, roster: Roster, assignments: Sequence[str]) -> list[Filled]:
    """An assignment for which Canvas's file has no column is passed over, if there are others."""
    if roster.system is System.MOODLE and len(assignments) > 1:
        assignments = [_assignment_of(course, roster, assignments)]
    columns = roster.grade_columns(assignments)
    return [_fill_column(course, roster, name, column) for name, column in columns.items()]


def _assignment_of(course: Course, worksheet: Roster, assignments: Sequence[str]) -> str:
    numbers = {person.number for person in worksheet.people}
    fitting = [
        name
        for name in assignments
        if any(receipt.number in numbers for receipt in read_receipts(course, name).values())
    ]
    if len(fitting) != 1:
        raise CourseError(
            f"Which assignment is {worksheet.table.file} for? Name it: `course export "
            f"{(fitting or assignments)[0]} ...`."
        )
    return fitting[0]


def _fill_column(course: Course, roster: Roster, assignment: str, column: int) -> Filled:
    with course.gradebook() as gradebook:
        standings = read_standings(course, gradebook, assignment)
        students = read_students(course, gradebook)
    withdraw_outdated_zip(course, standings)
    receipts = read_receipts(course, assignment)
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
        if person.is_preview:
            continue
        if why := roster.why_closed(person, column):
            filled.left[label] = why
        elif now and (standing is None or now > (times.get(person.number) or now)):
            filled.left[label] = "handed in since the download, so collect a new one"
        elif standing is None or standing.status is not Status.GRADED:
            filled.left[label] = standing.status if standing else Status.MISSING
        else:
            filled.maximum = roster.maximum(person, column)
            # Moodle would skip a grade that extra credit has put above the maximum.
            share = min(max(standing.score / (standings.maximum or 1), 0), 1)
            person.row[column] = points(share * filled.maximum)
            filled.written += 1
    filled.absent = [standing.student.label for standing in unplaced.values()]
    if unplaced and len(unplaced) == sum(s.status is not Status.MISSING for s in standings.each):
        raise CourseError(
            f"Nobody who handed in {assignment} is in {roster.table.file}. Is it another "
            "assignment's file?"
        )
    return filled
