"""Writing final grades into the LMS's own file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from grader.basics.errors import CourseError
from grader.basics.wording import points
from grader.course.late_rule import rule_in_force
from grader.course.students import Student
from grader.export.comparing import require_fitting, what_has_changed
from grader.lms import canvas
from grader.lms.model import Person, Roster, System
from grader.lms.table import folded
from grader.record.identities import Identities
from grader.record.roll import Roll
from grader.record.session import Record
from grader.record.shared_uploads import shared_uploads
from grader.record.standings import Standing, Standings, Status

NO_LONGER_EXCUSED = "no longer excused in Canvas, so collect again with this roster"
NEWLY_EXCUSED = "excused in Canvas, which the course will know once you collect with this roster"
EXCUSED_IN_MOODLE = "excused, so exclude this grade in Moodle's gradebook"
ONE_GRADE_FOR_ALL = (
    "Canvas would give their whole group one grade, and theirs differ. Tick `Assign grades to each "
    "student individually` in the assignment, then download and collect again"
)


@dataclass
class Filled:
    assignment: str
    column: int
    written: dict[str, str] = field(default_factory=dict)
    """The number of each student whose grade was filled in."""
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
        if not numbers.isdisjoint(record.history(name).numbers(System.MOODLE).values())
    ]
    if len(fitting) != 1:
        raise CourseError(
            f"Which assignment is {worksheet.table.file} for? Name it: `course export "
            f"{(fitting or assignments)[0]} ...`."
        )
    return fitting[0]


def fill(record: Record, roster: Roster, standings: Standings, column: int) -> Filled:
    roll, filled = standings.roll, Filled(standings.name, column)
    by_id = {standing.student.id: standing for standing in standings.each}
    students = {name: standing.student for name, standing in by_id.items()}
    groups = require_fitting(roster, roll.history, students)
    identities = Identities(roll.history, roster.system, students)
    ids = identities.in_roster(roster) | identities.earlier
    _note_the_absent(filled, standings, roster, {ids[p.number] for p in roster.people})

    people = {ids[p.number]: p for p in roster.people if not p.is_preview}
    has_a_late_rule = rule_in_force(record.course, record.term.late) is not None
    outdated = what_has_changed(roster, roll, people, groups, has_a_late_rule)
    grades, reasons = {}, {}
    for student, person in people.items():
        standing = by_id.get(student, Standing(Student(student), Status.MISSING))
        if why := _why_not(roster, roll, person, standing, column, outdated.get(student)):
            reasons[student] = why
        elif standing.status is Status.EXCUSED:
            grades[student] = canvas.EXCUSED
        else:
            filled.maximum = roster.maximum(person, column)
            # Moodle would skip a grade that extra credit has put above the maximum.
            share = min(max(standing.score / (standings.maximum or 1), 0), 1)
            grades[student] = points(share * filled.maximum)
    if roster.system is System.CANVAS:
        uneven = _in_uneven_groups(roll, people, grades, column)
        reasons |= dict.fromkeys(uneven & grades.keys(), ONE_GRADE_FOR_ALL)

    for student, person in people.items():
        if student in reasons:
            label = Student(student, person.first_name, person.last_name).label
            filled.left[label] = reasons[student]
        else:
            person.row[column], filled.written[student] = grades[student], person.number
    return filled


def _note_the_absent(
    filled: Filled, standings: Standings, roster: Roster, listed: set[str]
) -> None:
    handed_in = [standing.student for standing in standings.each if standing.filed_under]
    filled.absent = [student.label for student in handed_in if student.id not in listed]
    if handed_in and len(filled.absent) == len(handed_in):
        raise CourseError(
            f"Nobody who handed in {standings.name} is in {roster.table.file}. Is it another "
            "assignment's file?"
        )


def _why_not(
    roster: Roster, roll: Roll, person: Person, standing: Standing, column: int, news: str | None
) -> str | None:
    is_excused, closed = standing.status is Status.EXCUSED, roster.why_closed(person, column)
    if roster.system is System.CANVAS and closed:
        return closed if is_excused else NEWLY_EXCUSED
    if is_excused and roster.system is System.MOODLE:
        return EXCUSED_IN_MOODLE
    if is_excused:
        return None if standing.student.id in roll.excused_by_term else NO_LONGER_EXCUSED
    return closed or news or (None if standing.status is Status.GRADED else standing.status)


def _in_uneven_groups(
    roll: Roll, people: Mapping[str, Person], grades: Mapping[str, str], column: int
) -> set[str]:
    """Canvas copies one member's grade to all who are in their group today, unless excused."""
    shared = {student: shared_uploads(roll, student) for student in people}
    by_upload = defaultdict(set)
    for student, person in people.items() if any(shared.values()) else ():
        if grades.get(student) != canvas.EXCUSED and not canvas.is_excused(person.row[column]):
            listed = roll.history.known_of(student).listing.group
            for name in [listed] if listed else [each.group for each in shared[student].values()]:
                by_upload[folded(name)].add(student)
    uneven = (members for members in by_upload.values() if len(set(map(grades.get, members))) > 1)
    return {student for members in uneven for student in members}
