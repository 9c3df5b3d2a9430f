"""`course grade`."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec

from grader.basics.errors import CourseError
from grader.basics.wording import TERM_FILE, points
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

ONLY_IN_GROUPS = Note(f"Only [groups] in {TERM_FILE} has this id. Check its spelling.")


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
    open_pool, outcomes = _pools(jobs, scheduler), []
    with opened(course, is_writable=True) as record:
        for assignment in record.handed_in(only):
            try:
                students = _chosen(record, assignment, student)
                for name in students if accept else ():
                    vouch_for(record, assignment, name)
                if students:
                    done = grade_and_show(record, assignment, students, open_pool, force)
                    outcomes.append(not done.ungradable)
            except CourseError as error:  # it does not stop the other assignments
                record.gradebook.db.rollback()
                say(f"{assignment}: {error}", "red")
                outcomes.append(False)
    if not outcomes:
        example = course.folder("submitted", only or "<assignment>", student or "<student id>")
        raise CourseError(
            f"There is nothing to grade. Put each hand-in in {shown(example)}/, as "
            "`course collect` does."
        )
    return all(outcomes)


def _chosen(record: Record, assignment: str, student: str | None) -> list[str]:
    everyone = students_of(record, assignment)
    if student is None:
        return everyone
    return [name for name in record.roll(assignment).places_of(student) if name in everyone]


def students_of(record: Record, assignment: str) -> list[str]:
    return list(record.history(assignment).attempts)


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
    each = [s for s in standings.each if not chosen.isdisjoint([s.student.id, s.filed_under])]
    say(f"\n{assignment}", "bold")
    header = ["Student", "Score", "Out of", "To mark", "Status"]
    show_table([header, *([_who(s), *_cells(s, standings, done)] for s in each)])
    notes = {name: list(own) for name, own in done.notes.items()}
    for standing in each:
        name = standing.student.id
        notes.setdefault(name, []).extend(_reasons(standing))
        if name in standings.roll.only_in_groups:
            notes[name].append(ONLY_IN_GROUPS)
    show_remarks(record.students(), notes, done.ungradable, "was not graded")
    say(
        f"{len(done.graded)} graded, {len(done.unchanged)} unchanged, "
        f"{len(done.ungradable)} not graded."
    )
    say_what_was_withdrawn(withdraw_outdated(record.course, standings))
    say_if_unreleased(record, assignment)
    return done


def _who(standing: Standing) -> str:
    label = standing.student.label
    return f"{label}, in {standing.group.name}" if standing.group else label


def _cells(standing: Standing, standings: Standings, done: Run) -> list[str]:
    if standing.status not in (Status.GRADED, Status.AWAITING_MARKING):
        return ["", "", "", standing.status]
    score, remarks = points(standing.score), [standing.status, str(standing.lateness)]
    if standing.adjustment:
        remarks.append(f"adjusted by {points(standing.adjustment)}")
    earned = standing.earned - sum(sheet.credited_points for sheet in standing.sheets.values())
    if (before := points(done.earned_before.get(standing.filed_under, earned))) != points(earned):
        change = "the penalty" if standing.late_penalty else "the adjustment"
        remarks.append(
            f"changed from {before}" + f" before {change}" * (score != points(standing.earned))
        )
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
