"""`course grade`: many jobs at once, and one writer for their results."""

import os
import shutil
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook

from grader.cells import noted
from grader.course import Course
from grader.errors import CourseError, UngradableError
from grader.generation import generated
from grader.handin import read_files
from grader.job import Graded, fingerprint, grade, write_files
from grader.master import Master, has_unreleased_tests, load_master
from grader.records import Records


@dataclass
class Report:
    """What one run did to one assignment."""

    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    ungradable: dict[str, str] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=dict)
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
        for student in students:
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
                except UngradableError as error:
                    earlier = " The earlier result stands." if student in known else ""
                    report.ungradable[student] = f"{error}{earlier}"
                else:
                    _write_autograded(course.folder("autograded", assignment, student), graded)
                    records.save(student, graded)
                    report.graded.append(student)
                    notebooks = graded.notebooks.values()
                    report.notes[student] = [n for nb in notebooks for n in noted(nb, "notes")]
                on_done()
    return report


def registered_master(course: Course, gradebook: Gradebook, assignment: str) -> Master:
    """A fresh clone has release/ but no gradebook, so the tests may need registering first."""
    is_known = any(a.name == assignment and a.notebooks for a in gradebook.assignments)
    if not is_known and course.folder("release", assignment).exists():
        with generated(course, assignment):
            gradebook.db.expire_all()
    return load_master(course, gradebook, assignment)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _is_current(course: Course, master: Master, student: str, known: str) -> bool:
    try:
        handed_in = read_files(course, master.name, student)
    except (OSError, UngradableError):
        return False
    folder = course.folder("autograded", master.name, student)
    has_files = all((folder / name).exists() for name in master.notebooks if name in handed_in)
    return has_files and fingerprint(master, handed_in) == known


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
            try:
                return grade(master, read_files(course, master.name, student), launcher)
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


def _write_autograded(folder: Path, graded: Graded) -> None:
    notebooks = {name: nbformat.v4.writes(nb).encode() for name, nb in graded.notebooks.items()}
    staging = folder.with_name(f".{folder.name}.new")
    shutil.rmtree(staging, ignore_errors=True)
    write_files(staging, graded.files | notebooks)
    if folder.exists():
        shutil.rmtree(folder)
    staging.rename(folder)
