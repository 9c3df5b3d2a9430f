"""`course grade`: many jobs at once, and one writer for their results."""

import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from nbgrader.api import Gradebook

from grader.autograded import is_from, write_autograded
from grader.cells import noted
from grader.course import Course
from grader.errors import CourseError, UngradableError
from grader.folders import recover
from grader.generation import generated
from grader.inert import LOOKALIKES
from grader.job import Graded, fingerprint, grade
from grader.lateness import apply_late_rule
from grader.marks import Marks, read_marks
from grader.master import Master, has_unreleased_tests, load_master
from grader.recognition import read_submitted
from grader.records import Records


@dataclass
class Report:
    """What one run did to one assignment."""

    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    ungradable: dict[str, str] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=dict)
    before: dict[str, dict[str, Marks]] = field(default_factory=dict)
    after: dict[str, dict[str, Marks]] = field(default_factory=dict)
    has_unreleased_tests: bool = False


def grade_class(
    course: Course,
    assignment: str,
    students: Sequence[str],
    *,
    jobs: int | None = None,
    force: bool = False,
    on_done: Callable[[], object] = lambda: None,
) -> Report:
    report = Report()
    with course.gradebook() as gradebook:
        master = registered_master(course, gradebook, assignment)
        records = Records(course, gradebook, assignment)
        known = records.fingerprints()
        report.has_unreleased_tests = has_unreleased_tests(course, master)
        report.before = read_marks(gradebook, assignment)
        for student in students:
            recover(course.folder("autograded", assignment, student))
            if (
                not force
                and student in known
                and _is_current(course, master, student, known[student])
            ):
                report.unchanged.append(student)
                on_done()
        waiting = sorted(set(students) - set(report.unchanged))
        with closing(_run_jobs(course, master, waiting, jobs or usable_cores())) as results:
            for student, result in results:
                try:
                    graded = result.result()
                    records.admit(student, graded)
                    if graded.fingerprint != known.get(student):
                        _withdraw_feedback(course, master, student)
                    write_autograded(course.folder("autograded", assignment, student), graded)
                except (OSError, UngradableError) as error:
                    earlier = " The earlier result stands." if student in known else ""
                    report.ungradable[student] = f"{error}{earlier}"
                else:
                    notes = [n for nb in graded.notebooks.values() for n in noted(nb, "notes")]
                    report.notes[student] = notes + records.save(student, graded)
                    report.graded.append(student)
                on_done()
        apply_late_rule(course, gradebook, assignment)
        report.after = read_marks(gradebook, assignment)
    return report


def registered_master(course: Course, gradebook: Gradebook, assignment: str) -> Master:
    """A fresh clone has release/ but no tests in its gradebook, and a killed run may leave some."""
    with suppress(CourseError):
        return load_master(course, gradebook, assignment)
    is_in_use = any(a.name == assignment and a.num_submissions for a in gradebook.assignments)
    if not is_in_use and course.folder("release", assignment).exists():
        gradebook.db.rollback()
        with generated(course, assignment):
            gradebook.db.expire_all()
    return load_master(course, gradebook, assignment)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _is_current(course: Course, master: Master, student: str, known: str) -> bool:
    try:
        uploads = read_submitted(course, master, student)
    except (OSError, UngradableError):
        return False
    folder = course.folder("autograded", master.name, student)
    return is_from(folder, known) and fingerprint(master, uploads) == known


def _withdraw_feedback(course: Course, master: Master, student: str) -> None:
    for name in master.notebooks:
        page = course.folder("feedback", master.name, student) / Path(name).with_suffix(".html")
        page.unlink(missing_ok=True)


def _run_jobs(
    course: Course, master: Master, students: Sequence[str], jobs: int
) -> Generator[tuple[str, Future[Graded]], None, None]:
    """Jobs as they finish. Only a few are under way at a time, so memory stays flat.

    Threads are enough here: each spends its time waiting for a student's process.
    """
    if not students:
        return
    queue = iter(students)
    # The launcher closes first, so that after Ctrl+C no thread is left waiting for a notebook.
    with ThreadPoolExecutor(jobs) as pool, closing(master.open_launcher()) as launcher:

        def job(student: str) -> Graded:
            if student.translate(LOOKALIKES) != student:
                raise UngradableError('An id cannot hold <, " or \\. Rename the folder.')
            try:
                return grade(master, read_submitted(course, master, student), launcher)
            except CourseError:
                raise
            except Exception as error:  # whatever one student hands in, the rest are graded
                raise UngradableError(f"Grading it failed with {error!r}.") from error

        running = {pool.submit(job, student): student for student in islice(queue, 2 * jobs)}
        while running:
            done, _ = wait(running, return_when=FIRST_COMPLETED)
            running |= {pool.submit(job, student): student for student in islice(queue, len(done))}
            for future in done:
                yield running.pop(future), future
