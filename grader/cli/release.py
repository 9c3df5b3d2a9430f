"""`course release`."""

from grader.basics.wording import count
from grader.cli.opening import opened
from grader.cli.terminal import progress, say, shown
from grader.course.folder import Course
from grader.course.term import start_term_file
from grader.publish.release import release


def run(course: Course, only: str | None = None) -> None:
    assignments = course.assignments(only)
    with opened(course, is_writable=True) as record:
        for assignment in assignments:
            with progress(f"Checking {assignment}", None):
                released = release(record, assignment)
            say(
                f"Released {shown(released.folder)}: {released.automatic_points:g} automatic "
                f"and {released.manual_points:g} manual points."
            )
            for name in released.misstated:
                say(f"The opening of {name} states other points than it has.", "yellow")
            for cell, marked in released.unused_marks.items():
                say(
                    f"The cell {cell} is gone, so its {count(marked, 'mark')} will not count. "
                    "They are kept, and count again if a cell with that id comes back.",
                    "yellow",
                )
        start_term_file(course)
