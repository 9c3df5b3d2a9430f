"""`course reassign`."""

from collections.abc import Collection

from grader.basics.errors import CourseError
from grader.cli.opening import opened, say_what_was_withdrawn, student_called
from grader.cli.terminal import say
from grader.course.folder import Course
from grader.feedback.outdated import withdraw_outdated
from grader.record.corrections import reassign
from grader.record.facts import Attempt, Dossier


def run(
    course: Course, name: str, old: str, new: str, numbers: Collection[int], all_of_them: bool
) -> None:
    with opened(course, is_writable=True) as record:
        (assignment,) = record.assignments(name)
        history = record.history(assignment)
        giver, taker = (student_called(record, each) for each in (old, new))
        if old == new:
            raise CourseError("FROM and TO are the same student.")
        moved = _chosen(history.of(old), old, numbers, all_of_them)
        own = history.of(new).attempt
        reassign(record, history, old, new, moved)
        removed = withdraw_outdated(course, record.standings([assignment])[assignment])
    if history.of(new).attempt is own:
        say(f"{taker.label} has the work now. Their own attempt is later, and still counts.")
    else:
        say(f"The work now counts for {taker.label}." + " Their own attempt is kept." * bool(own))
    if left := history.of(old).attempt:
        say(f"For {giver.label}, this one counts: {_described(left)}.")
    else:
        say(f"{giver.label} has now handed in nothing.")
    say_what_was_withdrawn(removed)
    say(f"Run `course grade {assignment}`.")


def _chosen(
    dossier: Dossier, old: str, numbers: Collection[int], all_of_them: bool
) -> list[Attempt]:
    """An attempt that is given away keeps its number, so the same command never takes another."""
    listed = [each for each in dossier.attempts if each.counts or each.is_given_away]
    own = {n: each for n, each in enumerate(listed, 1) if each.counts and not each.trouble}
    if not own:
        raise CourseError(f"{old} has no attempt that could be given away.")
    if all_of_them or (len(listed) == 1 and not numbers):
        return list(own.values())
    if numbers and own.keys() >= set(numbers):
        return [attempt for number, attempt in own.items() if number in numbers]
    lines = [f"  {number}: {_described(attempt)}" for number, attempt in own.items()]
    question = f"Which attempts of {old} are misfiled? Add --attempt N for each, or --all."
    raise CourseError("\n".join([question, *lines]))


def _described(attempt: Attempt) -> str:
    origin = (
        f"{attempt.upload} in downloaded/" if attempt.upload else "put in place or mended by hand"
    )
    return (
        f"{origin}, handed in {attempt.told_time.replace('T', ' ')}"
        if attempt.told_time
        else origin
    )
