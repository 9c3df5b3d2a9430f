"""`course release`."""

from collections.abc import Sequence

from grader.basics.errors import CourseError
from grader.basics.wording import count, some
from grader.cli.opening import opened
from grader.cli.terminal import progress, say, shown
from grader.course.folder import Course
from grader.course.term import start_term_file
from grader.publish.release import Released, release


def run(course: Course, only: str | None = None) -> None:
    release_each(course, course.assignments(only))


def release_each(course: Course, assignments: Sequence[str]) -> None:
    """One that is refused does not stop the others. The error comes at the end."""
    refused = []
    with opened(course, is_writable=True) as record:
        for assignment in assignments:
            try:
                with progress(f"Checking {assignment}", None):
                    released = release(record, assignment)
            except CourseError as error:
                record.gradebook.db.rollback()
                say(f"{assignment} was not released.\n{error}", "red")
                refused.append(assignment)
            else:
                _show(released)
        if len(refused) < len(assignments):
            start_term_file(course)
    for advice in course.gradebook_place.advice():
        say(advice, "yellow")
    if refused:
        raise CourseError(f"Not released: {', '.join(refused)}.")


def _show(released: Released) -> None:
    say(
        f"Released {shown(released.folder)}: {released.automatic_points:g} automatic "
        f"and {released.manual_points:g} manual points."
    )
    if released.kept_back:
        say(f"Kept for grading, and not handed out: {some(released.kept_back)}.")
    for warning in released.warnings:
        say(warning, "yellow")
    for cell, marked in released.unused_marks.items():
        say(
            f"The cell {cell} is gone, so its {count(marked, 'mark')} will not count. "
            "They are kept, and count again if a cell with that id comes back.",
            "yellow",
        )
