"""Reading `--roster`: Moodle's grading worksheet, or Canvas's gradebook export."""

from collections import Counter
from pathlib import Path

from grader.course import Course
from grader.errors import CourseError
from grader.lms import canvas, moodle
from grader.lms.model import Roster
from grader.lms.table import read_table
from grader.term import read_term


def read_roster(course: Course, path: Path) -> Roster:
    term = read_term(course)
    roster: Roster
    if table := read_table(path, canvas.is_header):
        roster = canvas.GradebookFile(table, term, course.assignments())
    elif table := read_table(path, moodle.is_header):
        roster = moodle.Worksheet(table, term)
    else:
        raise CourseError(
            f"{path.name} is neither a Moodle assignment's grading worksheet, with a column "
            "Identifier, nor Canvas's gradebook export, with the columns Student and ID. If it is "
            "a workbook, save it as CSV."
        )
    if not roster.people:
        raise CourseError(f"{path.name} lists no students.")
    number, times = Counter(person.number for person in roster.people).most_common(1)[0]
    if times > 1:
        raise CourseError(f"{path.name} has {times} rows for the student {number}. Leave one.")
    return roster
