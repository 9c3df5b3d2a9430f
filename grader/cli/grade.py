"""`course grade`."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec

from grader.basics.errors import CourseError
from grader.basics.wording import points
from grader.cli.opening import opened, say_if_unreleased, say_what_was_withdrawn
from grader.cli.tables import show_remarks, show_table
from grader.cli.terminal import progress, say, shown
from grader.course.folder import Course
from grader.engine.master import Master
from grader.engine.notes import Note
from grader.feedback.outdated import withdraw_outdated
from grader.grade.pool import LocalPool, Pool
from grader.grade.run import Run, grade_class, vouch_for
from grader.record.session import Record
from grader.record.standings import Standing, Standings, Status


def run(
    course: Course,
    only: str | None = None,
    student: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    accept: bool = False,
) -> bool:
    """Returns whether every submission has a score."""
    if accept and not (only and student):
        raise CourseError("--accept is for one hand-in. Name the assignment, and give --student.")
    open_pool, runs = _pools(jobs, scheduler), []
    with opened(course, is_writable=True) as record:
        for assignment in record.handed_in(only):
            students = [name for name in students_of(record, assignment) if student in (None, name)]
            if accept and students:
                vouch_for(record, assignment, students[0])
            if students:
                runs.append(grade_and_show(record, assignment, students, open_pool, force))
    if not runs:
        example = course.folder("submitted", only or "<assignment>", student or "<student id>")
        raise CourseError(
            f"There is nothing to grade. Put each hand-in in {shown(example)}/, as "
            "`course collect` does."
        )
    return not any(each.ungradable for each in runs)


def students_of(record: Record, assignment: str) -> list[str]:
    return sorted(record.history(assignment).attempts.keys() - record.course.excluded)


def grade_and_show(
    record: Record,
    assignment: str,
    students: Sequence[str],
    open_pool: Callable[[Master], Pool] = LocalPool,
    force: bool = False,
) -> Run:
    with progress(f"Grading {assignment}", len(students)) as advance:
        done, standings = grade_class(
            record, assignment, students, open_pool=open_pool, force=force, on_done=advance
        )
    chosen = set(students)
    each = [standing for standing in standings.each if standing.student.id in chosen]
    say(f"\n{assignment}", "bold")
    header = ["Student", "Score", "Out of", "To mark", "Status"]
    show_table([header, *([s.student.label, *_cells(s, standings, done)] for s in each)])
    notes = {s.student.id: done.notes.get(s.student.id, []) + _reasons(s) for s in each}
    show_remarks({s.student.id: s.student for s in each}, notes, done.ungradable, "was not graded")
    say(
        f"{len(done.graded)} graded, {len(done.unchanged)} unchanged, "
        f"{len(done.ungradable)} not graded."
    )
    say_what_was_withdrawn(withdraw_outdated(record.course, standings))
    say_if_unreleased(record, assignment)
    return done


def _cells(standing: Standing, standings: Standings, done: Run) -> list[str]:
    if standing.status not in (Status.GRADED, Status.AWAITING_MARKING):
        return ["", "", "", standing.status]
    score, remarks = points(standing.score), [standing.status, str(standing.lateness)]
    earned = standing.earned - sum(sheet.credited_points for sheet in standing.sheets.values())
    if (before := points(done.earned_before.get(standing.student.id, earned))) != points(earned):
        is_penalised = standing.score < standing.earned
        remarks.append(f"changed from {before}{' before the penalty' * is_penalised}")
    figures = [score, points(standings.maximum), points(standing.unmarked_points)]
    return [*figures, ", ".join(filter(None, remarks))]


def _reasons(standing: Standing) -> list[Note]:
    held = [f"On hold. {standing.note}"] if standing.status is Status.ON_HOLD else []
    return list(map(Note, held + standing.marks_sent_back))


def _pools(jobs: int | None, scheduler: str | None) -> Callable[[Master], Pool]:
    if scheduler is None:
        return partial(LocalPool, size=jobs)
    if jobs:
        raise CourseError("With --scheduler, the workers' threads set the pace. Leave out --jobs.")
    if not find_spec("distributed"):
        raise CourseError("--scheduler needs Dask. Install it with `pip install distributed`.")
    from grader.grade.cluster import ClusterPool

    return partial(ClusterPool, address=scheduler)
