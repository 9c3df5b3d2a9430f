"""`course report`."""

from pathlib import Path

from grader.cli.opening import handed_in, opened
from grader.cli.terminal import progress, say, shown
from grader.course.folder import Course
from grader.report.page import write_report


def run(course: Course, only: str | None = None) -> Path:
    with opened(course, is_writable=False) as record, progress("Reading the class's work", None):
        assignments = handed_in(record, only)
        path = course.exports / (f"{assignments[0]}-report.html" if only else "report.html")
        write_report(record, assignments, path)
    say(f"Wrote {shown(path)}.")
    return path
