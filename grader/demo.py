"""A copy of the course with a made-up class, whose answers are drawn from samples/."""

import random
import re
import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.cells import grade_id
from grader.course import Course
from grader.errors import CourseError
from grader.master import read_notebook
from grader.samples import Sample, answered, read_samples, samples_file

MARKER = ".course-demo"
SOLUTION_MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
# The demo must stay in its own folder, whatever the real course's settings point to.
OWN_PLACES = """
# The demo keeps to this folder.
import os

c.CourseDirectory.root = os.path.dirname(__file__)
c.CourseDirectory.db_url = "sqlite:///" + os.path.join(c.CourseDirectory.root, "gradebook.db")
for step in ["source", "release", "submitted", "autograded", "feedback"]:
    c.CourseDirectory[step + "_directory"] = step
"""


def copy_course(course: Course, folder: Path) -> Course:
    """Copy the assignments that have samples. Only an earlier demo is ever replaced."""
    assignments = [
        name
        for name in course.assignments()
        if any(
            samples_file(course.root, path.name).exists()
            for path in course.folder("source", name).glob("*.ipynb")
        )
    ]
    if not assignments:
        raise CourseError(
            f"The demo takes its answers from samples/<notebook>.py, and {course.root} has none."
        )
    if course.root.resolve().is_relative_to(folder.resolve()):
        raise CourseError(f"{folder} holds the course itself. Choose another folder with --out.")
    if (folder / MARKER).exists():
        shutil.rmtree(folder)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} is in use, and not by a demo. Choose another with --out.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARKER).write_text("`course demo` made this folder, and will replace it.\n")
    config = course.root / "nbgrader_config.py"
    settings = config.read_text(encoding="utf-8") if config.exists() else ""
    (folder / config.name).write_text(settings + OWN_PLACES, encoding="utf-8")
    shutil.copytree(course.root / "samples", folder / "samples")
    demo = Course.open(folder)
    for name in assignments:
        shutil.copytree(course.folder("source", name), demo.folder("source", name))
    return demo


def make_up_class(course: Course, assignment: str, size: int) -> None:
    """Fill submitted/. The first student gets all right, and each further one is less careful."""
    for path in sorted(course.folder("release", assignment).glob("*.ipynb")):
        blank = read_notebook(path)
        file = samples_file(course.root, path.name)
        samples = read_samples(file) if file.exists() else []
        solution = read_notebook(course.folder("source", assignment) / path.name)
        samples += _solutions_without_samples(solution, samples)
        for number in range(1, size + 1):
            student = f"made-up-{number:0{max(2, len(str(size)))}}"
            rng = random.Random(f"{student} {path.name}")
            answers = _choose_answers(samples, 0.6 * (number - 1) / max(size - 1, 1), rng)
            folder = course.folder("submitted", assignment, student)
            folder.mkdir(parents=True, exist_ok=True)
            text = nbformat.v4.writes(answered(blank, answers))
            (folder / path.name).write_text(text, encoding="utf-8")


def _solutions_without_samples(solution: NotebookNode, samples: list[Sample]) -> list[Sample]:
    """Where samples/ has only wrong answers, the right one is the instructor's."""
    covered = {sample.cell for sample in samples if sample.verdict != "wrong"}
    return [
        Sample(name, "right", "the solution", "", SOLUTION_MARKER.sub("", cell.source))
        for cell in solution.cells
        if is_solution(cell) and cell.cell_type == "code"
        if (name := grade_id(cell) or "") not in covered
    ]


def _choose_answers(samples: list[Sample], slip_rate: float, rng: random.Random) -> dict[str, str]:
    answers = {}
    for cell in dict.fromkeys(sample.cell for sample in samples):
        slips = rng.random() < slip_rate
        if slips and rng.random() < 0.2:
            continue  # left blank
        own = [sample for sample in samples if sample.cell == cell]
        fitting = [sample for sample in own if (sample.verdict == "wrong") == slips]
        answers[cell] = rng.choice(fitting or own).source
    return answers
