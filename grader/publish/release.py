"""`course release`: student versions, once the tests have been tested."""

import re
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests
from nbgrader.utils import is_grade

from grader.basics.errors import CourseError
from grader.course.folder import Course
from grader.course.generation import UNRECORDED, generated
from grader.engine.job import Graded, grade
from grader.engine.master import Master, read_notebook
from grader.engine.uploads import Uploads
from grader.notebook.cells import grade_id, is_test, noted, points, total_points

LOOKS_LIKE_A_MARKER = re.compile(
    r"^[#= ]*(BEGIN|END)[ _-]*(HIDDEN[ _-]*TEST|MARK(ING)?[ _-]*SCHEME|SOLUTION)S?[#= ]*$",
    re.IGNORECASE | re.MULTILINE,
)
STATED_POINTS = re.compile(r"\*\*Points:\*\* (\d+(?:\.\d+)?)")
SECRET = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
EXPORT_ENDINGS = (".bak", ".html", ".orig", ".pdf")


@dataclass(frozen=True)
class Released:
    folder: Path
    automatic_points: float
    manual_points: float
    misstated: list[str]
    """Notebooks whose opening gives another total."""


def release(course: Course, assignment: str) -> Released:
    master = _rehearse(course.for_own_code(), assignment)
    folder = course.folder("release", assignment)
    with generated(course, assignment) as staged:
        _clear(course, folder)
        shutil.copytree(staged, folder, dirs_exist_ok=True)
    automatic = total_points(master.notebooks.values(), is_test)
    misstated = [
        name
        for name, notebook in master.notebooks.items()
        for stated in STATED_POINTS.findall("".join(cell.source for cell in notebook.cells[:1]))
        if float(stated) != total_points([notebook])
    ]
    manual = total_points(master.notebooks.values()) - automatic
    return Released(folder, automatic, manual, misstated)


def _clear(course: Course, folder: Path) -> None:
    """Ignored files beside the notebooks stay: they may be the play of someone who works here."""
    released = course.files(folder)
    for path in folder.glob("*"):
        if path.is_dir():
            shutil.rmtree(path)
        elif path.name in released:
            path.unlink()


def _rehearse(course: Course, assignment: str) -> Master:
    """Grade the solution and the blank, and refuse unless they earn all and nothing."""
    with generated(course, assignment, **UNRECORDED, ClearHiddenTests={"enabled": False}) as staged:
        paths = sorted(staged.glob("*.ipynb"))
        master = Master.of(course, assignment, {path.name: read_notebook(path) for path in paths})
        blank = {path.name: path.read_bytes() for path in paths}
    _check_markers(course, master)
    check_other_files(master)
    solution = {name: (course.folder("source", assignment) / name).read_bytes() for name in blank}
    with ThreadPoolExecutor(2) as pool, closing(master.open_launcher()) as launcher:
        solved, unsolved = pool.map(
            lambda files: grade(master, Uploads(files), launcher), [solution, blank]
        )
    faults = [
        f"The solution earns {noted(cell, 'score'):g} of {points(cell):g} in {where}:\n{_why(cell)}"
        for where, cell in _tests(solved)
        if noted(cell, "score") < points(cell)
    ] + [
        f"The blank notebook earns points in {where}. Make that test use the student's answer."
        for where, cell in _tests(unsolved)
        if noted(cell, "score") > 0
    ]
    if faults:
        raise CourseError("\n".join([f"{assignment} was not released.", *faults]))
    return master


def _check_markers(course: Course, master: Master) -> None:
    """Given a misspelt marker, nbgrader would release what lies behind it without a word."""
    step = ClearHiddenTests(config=course.config)
    begin, end = step.begin_test_delimeter, step.end_test_delimeter
    hidden_marker = re.compile(f"{re.escape(begin)}|{re.escape(end)}")
    for file, notebook in master.notebooks.items():
        for number, cell in enumerate(notebook.cells, 1):
            markers = hidden_marker.findall(cell.source)
            if stray := LOOKS_LIKE_A_MARKER.search(hidden_marker.sub("", cell.source)):
                fault = f"has the line `{stray[0].strip()}`. Is that a misspelt marker?"
            elif markers != [begin, end] * (len(markers) // 2):
                fault = f"has a {begin} or an {end} without its partner."
            elif markers and step.enforce_metadata and not is_grade(cell):
                fault = "has hidden tests, but is not marked as an autograder test."
            else:
                continue
            raise CourseError(f"Cell {grade_id(cell) or number} of {file} {fault}")


def check_other_files(master: Master) -> None:
    """nbgrader releases every file beside a notebook, a backup or an export of it included."""
    stems = {Path(file).stem for file in master.notebooks}
    for name, content in master.files.items():
        is_a_copy = name.partition(".")[0] in stems and Path(name).suffix in EXPORT_ENDINGS
        if is_a_copy or SECRET.search(content):
            raise CourseError(
                f"{name}, in the source of {master.name}, looks like it holds the solution, and "
                "students would get it. Move or rename it, or list it in c.CourseDirectory.ignore."
            )


def _tests(graded: Graded) -> Iterator[tuple[str, NotebookNode]]:
    for file, notebook in graded.notebooks.items():
        for cell in filter(is_test, notebook.cells):
            yield f"the test {grade_id(cell)} of {file}", cell


def _why(cell: NotebookNode) -> str:
    errors = [output.traceback for output in cell.outputs if output.output_type == "error"]
    lines = errors[0] if errors else ["The cell's last value counts as its score."]
    return "\n".join(f"    {line}" for line in lines)
