"""`course erase`."""

import shlex

import typer

from grader.basics.errors import CourseError
from grader.basics.wording import TERM_FILE
from grader.cli.opening import opened, student_called
from grader.cli.terminal import say
from grader.course.folder import Course
from grader.export.changes import LastExport
from grader.record.corrections import erase
from grader.record.session import Record


def run(course: Course, student: str, only: str | None = None, yes: bool = False) -> None:
    with opened(course, is_writable=True) as record:
        assignments = record.assignments(only) if only else [*record.handed_in(), *record.vanished]
        for name in assignments:
            record.history(name)
        label = student_called(record, student).label
        what = f"the work of {label} on {assignments[0]}" if only else f"{label} and all their work"
        for name in assignments:
            _require_no_partners(record, name, student)
        if not yes:
            typer.confirm(f"Erase {what}? This cannot be undone.", abort=True)
        last = LastExport(course)
        last.forget(student, assignments)
        last.save()
        erase(record, student, sorted(set(assignments)), altogether=not only)
    say(f"Erased {what}. Any feedback zip is gone too, so run `course feedback`.")
    say(
        f"Your downloads, exports, reports, backups and {TERM_FILE} are as they were. "
        "Collecting a download that has this work would add it again."
    )


def _require_no_partners(record: Record, assignment: str, student: str) -> None:
    roll = record.roll(assignment)
    others = [place for place in roll.places_of(student) if place != student]
    history = roll.history
    is_the_only_copy = student in history.attempts and history.attempts.keys().isdisjoint(others)
    if others and student in roll.people and is_the_only_copy:
        command = shlex.join(["course", "reassign", assignment, student, others[0], "--all"])
        raise CourseError(
            f"Their group's work on {assignment} is filed under {student}, and the others would "
            f"lose it. First run `{command}`."
        )
