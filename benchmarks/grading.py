"""`course grade` beside stock nbgrader and beside the bare cost of the cells, back to back."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.classes import hand_in, released
from benchmarks.stopwatch import timed
from grader.course import Course
from grader.marks import Marks, read_marks
from tests.support import ROOT

BARE_SAMPLE = 10
HEADINGS = (
    *("stock", "stock x2", "ours", "ratio", "ratio x2"),
    *("one: stock", "one: ours", "bare CPU", "added CPU", "feedback"),
)


def compare(names: Sequence[str], size: int, sample: int) -> None:
    """Stock grades `sample` students, evenly spread. Its start is counted once, not scaled up."""
    print(f"\nSeconds to grade {size}, with stock timed on {sample}. CPU is for each submission.")
    print(f"{'':<30}" + "".join(f"{heading:>11}" for heading in HEADINGS))
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            figures = _compare(Path(folder), name, size, sample)
        print(f"{name:<30}" + "".join(f"{figure:11.2f}" for figure in figures), flush=True)


def _compare(folder: Path, name: str, size: int, sample: int) -> list[float]:
    course, assignment = released(folder / "ours", name)
    students = hand_in(course, assignment, size)
    chosen = _spread(students, sample)
    alone, stock_alone, stock, *halves = (
        _copy(course, folder / place, own, is_stock=place != "alone")
        for place, own in {
            "alone": students[:1],
            "stock alone": students[:1],
            "stock": chosen,
            "even": chosen[::2],
            "odd": chosen[1::2],
        }.items()
    )

    def scaled(seconds: float, one: float, timed_on: float, wanted: float) -> float:
        return one + (seconds - one) * (wanted - 1) / (timed_on - 1)

    grade, autograde = ("course", "grade", assignment), ("nbgrader", "autograde", assignment)
    one, stock_one = timed(alone, *grade), timed(stock_alone, *autograde).seconds
    ours = timed(course.root, *grade)
    serial = scaled(timed(stock, *autograde).seconds, stock_one, sample, size)
    parallel = scaled(timed(halves, *autograde).seconds, stock_one, sample / 2, size / 2)
    scores = _scores(course.root, assignment)
    if {student: scores[student] for student in chosen} != _scores(stock, assignment):
        sys.exit(f"The two graders disagree on {name}.")
    pages = [
        timed(each, "nbgrader", "generate_feedback", assignment) for each in (stock, stock_alone)
    ]
    stock_feedback = scaled(pages[0].seconds, pages[1].seconds, sample, size)
    feedback = stock_feedback / timed(course.root, "course", "feedback").seconds
    bare = _bare_cost(course, assignment, _spread(students, BARE_SAMPLE))
    added = (ours.cpu_seconds - one.cpu_seconds) / (size - 1) - bare
    ratios = [serial / ours.seconds, parallel / ours.seconds]
    return [serial, parallel, ours.seconds, *ratios, stock_one, one.seconds, bare, added, feedback]


def _spread(students: list[str], number: int) -> list[str]:
    return sorted({students[(2 * n + 1) * len(students) // (2 * number)] for n in range(number)})


def _copy(course: Course, folder: Path, students: list[str], *, is_stock: bool) -> Path:
    left_out = ["submitted", "nbgrader_config.py"] if is_stock else ["submitted"]
    shutil.copytree(course.root, folder, ignore=shutil.ignore_patterns(*left_out))
    for student in students:
        shutil.copytree(course.root / "submitted" / student, folder / "submitted" / student)
    return folder


def _scores(folder: Path, assignment: str) -> dict[str, dict[str, Marks]]:
    with Course.open(folder).gradebook() as gradebook:
        return read_marks(gradebook, assignment)


def _bare_cost(course: Course, assignment: str, students: list[str]) -> float:
    graded = [course.folder("autograded", assignment, s) / f"{assignment}.ipynb" for s in students]
    program = [sys.executable, ROOT / "benchmarks" / "bare.py", *graded]
    return float(subprocess.check_output(program, cwd=course.root).split()[-1])
