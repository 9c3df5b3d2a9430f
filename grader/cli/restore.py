"""`course restore`."""

from grader.basics.wording import some
from grader.cli.opening import opened
from grader.cli.terminal import say
from grader.course.folder import Course
from grader.record.corrections import restore


def run(course: Course, only: str | None = None, without_gradebook: bool = False) -> None:
    with opened(course, is_writable=True, may_be_lost=without_gradebook) as record:
        restored = {name: restore(record, record.history(name)) for name in record.handed_in(only)}
    for name, students in restored.items():
        if students:
            say(f"{name}: put back the work of {some(students)}.")
    if without_gradebook:
        say(
            "The course can be used again. Run `course release`, collect each download again for "
            "the names and the times of hand-in, and then grade and mark. Earlier releases are "
            "lost too, so check by hand any exercise that you added or changed in mid-term."
        )
    elif not any(restored.values()):
        say("No hand-in is missing from submitted/.")
