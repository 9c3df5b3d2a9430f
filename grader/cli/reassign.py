"""`course reassign`."""

from grader.basics.errors import CourseError
from grader.cli.opening import (
    opened,
    say_what_was_withdrawn,
    student_called,
)
from grader.cli.terminal import say
from grader.course.folder import Course
from grader.feedback.outdated import withdraw_outdated
from grader.record.corrections import reassign


def run(course: Course, name: str, old: str, new: str, all_of_them: bool = False) -> None:
    with opened(course, is_writable=True) as record:
        (assignment,) = record.assignments(name)
        history = record.history(assignment)
        giver, taker = (student_called(record, each) for each in (old, new))
        if old == new:
            raise CourseError("FROM and TO are the same student.")
        had_work = history.of(new).attempt is not None
        reassign(record, history, old, new, all_of_them=all_of_them)
        removed = withdraw_outdated(course, record.standings([assignment])[assignment])
    say(f"The work now counts for {taker.label}." + " Their earlier attempt is kept." * had_work)
    if history.of(old).attempt:
        say(f"For {giver.label}, the attempt before it counts again.")
    else:
        say(f"{giver.label} has now handed in nothing.")
    say_what_was_withdrawn(removed)
    say(f"Run `course grade {assignment}`.")
