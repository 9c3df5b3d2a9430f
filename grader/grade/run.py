"""`course grade`: many jobs at once, and one writer for their results."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field
from itertools import compress, islice
from pathlib import Path

from grader.basics.errors import CourseError, UngradableError
from grader.basics.folders import recover
from grader.course.folder import Course
from grader.course.generation import registered_master
from grader.course.students import Student, enrolled
from grader.course.term import read_term
from grader.engine.job import Graded, fingerprint
from grader.engine.master import Master, has_unreleased_tests
from grader.engine.recognition import read_submitted
from grader.grade.pool import LocalPool, Pool
from grader.notebook.cells import noted
from grader.notebook.inert import LOOKALIKES
from grader.record.autograded import is_from, write_autograded
from grader.record.gradebook import Records
from grader.record.marks import Marks, read_marks
from grader.record.penalties import settle
from grader.record.standings import why_on_hold

CHECK_EVERY_SECONDS = 5


@dataclass
class Run:
    """What one run did to one assignment."""

    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    ungradable: dict[str, str] = field(default_factory=dict)
    on_hold: dict[str, str] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=dict)
    scores_before: dict[str, float] = field(default_factory=dict)
    marks: dict[str, dict[str, Marks]] = field(default_factory=dict)
    students: dict[str, Student] = field(default_factory=dict)
    has_unreleased_tests: bool = False


def grade_class(
    course: Course,
    assignment: str,
    students: Sequence[str],
    *,
    open_pool: Callable[[Master], Pool] = LocalPool,
    force: bool = False,
    on_done: Callable[[], object] = lambda: None,
) -> Run:
    read_term(course)  # a slip in it is better found before the work than after
    only = students[0] if len(students) == 1 else None
    with course.gradebook() as gradebook:
        master = registered_master(course, gradebook, assignment)
        records = Records(course, gradebook, assignment)
        known, marks = records.fingerprints(), read_marks(gradebook, assignment, only)
        run = Run(
            scores_before={s: sum(m.score for m in own.values()) for s, own in marks.items()},
            has_unreleased_tests=has_unreleased_tests(course, master),
        )
        for student in students:
            recover(course.folder("autograded", assignment, student))
        for student in [] if force else _unchanged(course, master, students, known):
            run.unchanged.append(student)
            on_done()
        if waiting := sorted(set(students) - set(run.unchanged)):
            with closing(open_pool(master)) as pool:
                for student, result in _results(course, master, waiting, pool):
                    _save(course, master, records, student, result, known.get(student), run)
                    on_done()
        run.marks = read_marks(gradebook, assignment, only) if run.graded else marks
        settle(course, gradebook, assignment, run.marks)
        run.students = enrolled(gradebook)
    for student in [*run.graded, *run.unchanged]:
        folder = course.folder("submitted", assignment, student)
        if why := why_on_hold(folder, run.marks.get(student, {})):
            run.on_hold[student] = why
    return run


def _unchanged(
    course: Course, master: Master, students: Sequence[str], known: Mapping[str, str]
) -> list[str]:
    def is_current(student: str) -> bool:
        if not is_from(course.folder("autograded", master.name, student), known[student]):
            return False
        try:
            return fingerprint(master, read_submitted(course, master, student)) == known[student]
        except (OSError, UngradableError):
            return False

    graded = [student for student in students if student in known]
    with ThreadPoolExecutor(2) as threads:  # reading and hashing leave the other thread free
        return list(compress(graded, threads.map(is_current, graded)))


def _results(
    course: Course, master: Master, students: Sequence[str], pool: Pool
) -> Iterator[tuple[str, Future[Graded]]]:
    """Jobs as they finish. Only a few are under way at a time, so memory stays flat."""

    def start(student: str) -> Future[Graded]:
        try:
            if student.translate(LOOKALIKES) != student:
                raise UngradableError('An id cannot hold <, " or \\. Rename the folder.')
            uploads = read_submitted(course, master, student)
        except (OSError, UngradableError) as error:
            refused: Future[Graded] = Future()
            refused.set_exception(error)
            return refused
        return pool.submit(uploads)

    queue = iter(students)
    running = {start(student): student for student in islice(queue, 2 * pool.size)}
    while running:
        done, _ = wait(running, CHECK_EVERY_SECONDS, FIRST_COMPLETED)
        if not done:
            pool.check()
        running |= {start(student): student for student in islice(queue, len(done))}
        for future in done:
            yield running.pop(future), future


def _save(
    course: Course,
    master: Master,
    records: Records,
    student: str,
    result: Future[Graded],
    known: str | None,
    run: Run,
) -> None:
    try:
        graded = _outcome(result)
        records.admit(student, graded)
        if graded.fingerprint != known:
            _withdraw_feedback(course, master, student)
        write_autograded(course.folder("autograded", master.name, student), graded)
    except (OSError, UngradableError) as error:
        earlier = "" if known is None else " The earlier result stands."
        run.ungradable[student] = f"{error}{earlier}"
    else:
        notes = [
            note for notebook in graded.notebooks.values() for note in noted(notebook, "notes")
        ]
        run.notes[student] = notes + records.save(student, graded)
        run.graded.append(student)


def _outcome(result: Future[Graded]) -> Graded:
    try:
        return result.result()
    except CourseError:
        raise
    except Exception as error:  # whatever one student hands in, the rest are graded
        raise UngradableError(f"Grading it failed with {error!r}.") from error


def _withdraw_feedback(course: Course, master: Master, student: str) -> None:
    course.feedback_archive(master.name).unlink(missing_ok=True)
    for name in master.notebooks:
        page = course.folder("feedback", master.name, student) / Path(name).with_suffix(".html")
        page.unlink(missing_ok=True)
