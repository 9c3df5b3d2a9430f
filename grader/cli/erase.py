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
from grader.record.group_work import GroupWork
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
    group, dossier = roll.group_of(student), roll.history.of(student)
    partners = [member for member in group.members if member != student] if group else []
    if not (partners and student in roll.people and dossier.attempt):
        return
    work = GroupWork(roll, record.term, record.grading_digest(assignment)).of(student)
    if work.doubt or student in work.copies or set(dossier.marks) & set(work.marks.values()):
        command = shlex.join(["course", "reassign", assignment, student, partners[0], "--all"])
        raise CourseError(
            f"Their group has work or marks on {assignment} that are filed under {student}, and "
            f"would lose them. First run `{command}`."
        )
