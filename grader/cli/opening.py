"""How a subcommand opens the record, and what several of them say about it."""

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

from grader.basics.entries import is_safe
from grader.basics.errors import CourseError
from grader.basics.wording import count
from grader.cli.terminal import say, shown
from grader.course.folder import Course
from grader.course.students import Student
from grader.lms.model import Roster
from grader.lms.roster import read_roster
from grader.record.session import Record, open_record


@contextmanager
def opened(course: Course, *, is_writable: bool, may_be_lost: bool = False) -> Iterator[Record]:
    """Even a command that only reads the record takes the lock, as it writes files from it."""
    course.assignments()  # outside a course, no lock file is to be made
    with (
        course.lock(),
        open_record(course, is_writable=is_writable, may_be_lost=may_be_lost) as record,
    ):
        say_what_has_vanished(record)
        yield record


def handed_in(record: Record, only: str | None) -> list[str]:
    if not (assignments := record.assignments(only) if only else record.handed_in()):
        raise CourseError("Nothing has been handed in yet. Run `course collect` first.")
    return assignments


def roster_in(record: Record, path: Path) -> Roster:
    headers = record.term.worksheet.model_dump(exclude_none=True)
    return read_roster(path, record.assignments(), record.term.canvas, headers)


def say_what_has_vanished(record: Record) -> None:
    for name in record.vanished:
        say(
            f"{shown(record.course.folder('source', name))} is missing, though students' work and "
            f"marks are recorded under the name {name}. If you renamed it, give its folders that "
            "name again. Otherwise restore it from your backup.",
            "yellow",
        )


def say_if_unreleased(record: Record, assignment: str) -> None:
    if record.has_unreleased_changes(assignment):
        say(
            f"The source of {assignment} has changed since the release, and the release is what "
            f"counts. To use the changes, run `course release {assignment}`.",
            "yellow",
        )


def say_what_was_withdrawn(removed: list[Path]) -> None:
    names = [shown(path) for path in removed if path.suffix == ".zip"]
    if pages := len(removed) - len(names):
        names.append(count(pages, "feedback page"))
    if names:
        say(f"Removed as out of date: {' and '.join(names)}. Run `course feedback`.", "yellow")


def student_called(record: Record, student: str) -> Student:
    """A mistyped id must not make a new student."""
    students = record.students()
    for name in record.term.groups:  # its members may have handed in nothing under their own ids
        students = record.roll(name).people | students
    if student not in students:
        alike = get_close_matches(student, students)
        guess = f"Did you mean {' or '.join(alike)}?" if alike else "`course grade` shows the ids."
        advice = "To add a student, run `nbgrader db student add`."
        raise CourseError(f"There is no student with the id {student}. {guess} {advice}")
    if "/" in student or not is_safe((student,)):
        raise CourseError(f"The id {student} cannot be a folder's name, so it has no work.")
    return students[student]
