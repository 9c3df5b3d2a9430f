"""`course grade` beside stock nbgrader and beside the bare cost of the cells, back to back."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.classes import hand_in, released
from benchmarks.stopwatch import timed
from grader.course.folder import Course
from grader.record.formgrader import read_boxes
from tests.support import ROOT

BARE_SAMPLE = 10


def compare(names: Sequence[str], size: int, sample: int, *, in_full: bool) -> None:
    """Stock grades `sample` students, evenly spread. Its start is counted once, not scaled up."""
    print(f"\nSeconds to grade {size}, with stock timed on {sample}. CPU is for each submission.")
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            figures = _compare(Path(folder), name, size, sample, in_full)
        print(f"{name}: " + ", ".join(f"{k} {v:.2f}" for k, v in figures.items()), flush=True)


def _compare(folder: Path, name: str, size: int, sample: int, in_full: bool) -> dict[str, float]:
    course, assignment = released(folder / "ours", name)
    students = hand_in(course, assignment, size)
    chosen = _spread(students, sample)
    parts = {"alone": students[:1], "stock alone": students[:1], "stock": chosen}
    parts |= {"even": chosen[::2], "odd": chosen[1::2]}
    alone, stock_alone, stock, *halves = (
        _copy(course, folder / place, own, is_stock=place != "alone")
        for place, own in parts.items()
    )

    def scaled(folders: list[Path], one: float, *command: str) -> float:
        further = (size - len(folders)) / (sample - len(folders))
        return one + (timed(folders, *command).seconds - one) * further

    grade, autograde = ("course", "grade", assignment), ("nbgrader", "autograde", assignment)
    one, stock_one = timed(alone, *grade), timed(stock_alone, *autograde).seconds
    ours, serial = timed(course.root, *grade), scaled([stock], stock_one, *autograde)
    scores = _scores(course.root, assignment)
    if {student: scores[student] for student in chosen} != _scores(stock, assignment):
        sys.exit(f"The two graders disagree on {name}.")
    bare = _bare_cost(course, assignment, _spread(students, BARE_SAMPLE))
    figures = {"stock": serial, "ours": ours.seconds, "ratio": serial / ours.seconds}
    figures |= {"stock for one": stock_one, "ours for one": one.seconds, "bare CPU": bare}
    figures["added CPU"] = (ours.cpu_seconds - one.cpu_seconds) / (size - 1) - bare
    if in_full:
        figures["stock on both cores"] = scaled(halves, stock_one, *autograde)
        pages = ("nbgrader", "generate_feedback", assignment)
        figures["stock feedback"] = scaled([stock], timed(stock_alone, *pages).seconds, *pages)
        figures["our feedback"] = timed(course.root, "course", "feedback").seconds
    return figures


def _spread(students: list[str], number: int) -> list[str]:
    return sorted({students[(2 * n + 1) * len(students) // (2 * number)] for n in range(number)})


def _copy(course: Course, folder: Path, students: list[str], *, is_stock: bool) -> Path:
    left_out = ["submitted", "nbgrader_config.py"] if is_stock else ["submitted"]
    shutil.copytree(course.root, folder, ignore=shutil.ignore_patterns(*left_out))
    for student in students:
        shutil.copytree(course.root / "submitted" / student, folder / "submitted" / student)
    return folder


def _scores(folder: Path, assignment: str) -> dict[str, dict[str, float | None]]:
    with Course.open(folder).gradebook() as gradebook:
        boxes = read_boxes(gradebook, assignment, None)
    return {s: {key: box.automatic for key, box in own.items()} for s, own in boxes.items()}


def _bare_cost(course: Course, assignment: str, students: list[str]) -> float:
    graded = [course.folder("autograded", assignment, s) / f"{assignment}.ipynb" for s in students]
    program = [sys.executable, ROOT / "benchmarks" / "bare.py", *graded]
    return float(subprocess.check_output(program, cwd=course.root).split()[-1])
