"""Made-up classes to time: every hand-in differs, and carries the outputs of a run."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from grader.basics.folders import write_files
from grader.course.folder import Course
from grader.course.lessons import copy_lessons
from grader.demo.made_up import made_up_work
from grader.publish.release import release
from grader.record.session import open_record
from tests.student_run import edited, run_as_student
from tests.support import LESSONS_THAT_DOWNLOAD, ROOT

SURVEY, WITH_TORCH = "survey", "survey with torch"


def released(folder: Path, name: str) -> tuple[Course, str]:
    """A course with one lesson, or the fixed notebook. Returns the assignment's name too."""
    is_fixed = name in (SURVEY, WITH_TORCH)
    original = Course.open(ROOT / "benchmarks" / "course" if is_fixed else ROOT)
    assignment = SURVEY if is_fixed else name
    copy_lessons(original, [assignment], folder)
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    course = Course.open(folder)
    if name == WITH_TORCH:
        path, seaborn = source_of(course, assignment), "import seaborn as sns"
        more = f"{seaborn}\nimport torch\nimport transformers"
        nbformat.write(edited(nbformat.read(path, 4), seaborn, more), path)
    with open_record(course, is_writable=True) as record:
        release(record, assignment)
    return course, assignment


def source_of(course: Course, assignment: str) -> Path:
    return course.folder("source", assignment) / f"{assignment}.ipynb"


def saved_outputs(course: Course, assignment: str) -> dict[str, list[NotebookNode]]:
    """By cell id, from a short run of the solution without the cells that need real models."""
    solution = nbformat.read(source_of(course, assignment), 4)
    if assignment in [path.stem for path in LESSONS_THAT_DOWNLOAD]:
        solution.cells = [
            c for c in solution.cells if "skip-execution" not in c.metadata.get("tags", [])
        ]
    ran = run_as_student(solution, course.root, COURSE_QUICK="1")
    return {cell.id: cell.outputs for cell in ran.cells if cell.cell_type == "code"}


def class_of(course: Course, assignment: str, size: int) -> Iterator[dict[str, NotebookNode]]:
    outputs = saved_outputs(course, assignment)
    for number, notebooks in enumerate(made_up_work(course, assignment, size)):
        for notebook in notebooks.values():
            for cell in (cell for cell in notebook.cells if cell.id in outputs):
                cell.outputs = outputs[cell.id]
            notebook.cells.append(nbformat.v4.new_code_cell(f"author = 'made-up student {number}'"))
        yield notebooks


def hand_in(course: Course, assignment: str, size: int) -> list[str]:
    for number, notebooks in enumerate(class_of(course, assignment, size)):
        files = {name: json.dumps(each, indent=1).encode() for name, each in notebooks.items()}
        write_files(course.folder("submitted", assignment, f"made-up-{number:04}"), files)
    return course.students("submitted", assignment)
