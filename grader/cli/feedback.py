"""`course feedback`."""

from collections.abc import Collection
from pathlib import Path

from grader.basics.errors import CourseError
from grader.basics.wording import count, some
from grader.cli.opening import opened, say_what_was_withdrawn
from grader.cli.terminal import progress, say, shown
from grader.cli.uploading import FEEDBACK_GOES_UP
from grader.course.folder import Course
from grader.feedback.writing import Written, write_feedback
from grader.record.session import Record


def run(course: Course, only: str | None = None) -> list[Path]:
    with opened(course, is_writable=False) as record:
        graded = [a for a in record.handed_in(only) if course.students("autograded", a)]
        pages = [page for assignment in graded for page in write_and_show(record, assignment)]
    if not pages:
        raise CourseError("Nothing has been graded yet. Run `course grade` first.")
    return pages


def write_and_show(
    record: Record, assignment: str, only: Collection[str] | None = None
) -> list[Path]:
    size = len(only or record.history(assignment).attempts)
    with progress(f"Feedback on {assignment}", size) as advance:
        written = write_feedback(record, assignment, only, advance)
    _show_feedback(shown(record.course.folder("feedback", assignment, "<student>")), written)
    if only is not None:
        say_what_was_withdrawn([path for path in written.withdrawn if not path.exists()])
    return written.pages


def _show_feedback(place: str, written: Written) -> None:
    say(f"Wrote {count(len(written.pages), 'feedback page')} to {place}/.")
    if written.archive and written.system:
        say(f"Wrote {shown(written.archive)}. {FEEDBACK_GOES_UP[written.system]}")
    if left := [f"{label} is {status}" for label, status in written.left_out.items()]:
        say(f"Left out, with no current grade: {some(left)}.", "yellow")
    if written.not_in_archive:
        say(
            f"Not in the zip, since {written.system} would not show it to the right students: "
            f"{some(written.not_in_archive)}. Send them their pages yourself."
        )
    if written.told_in_part:
        say(
            "A group's page in the zip leaves out what is true of one member only. Send these "
            f"students their own pages: {some(written.told_in_part)}.",
            "yellow",
        )
    if written.unfinished:
        say(f"Not yet final, as their feedback says: {some(written.unfinished)}.", "yellow")
