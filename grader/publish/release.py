"""`course release`: student versions, once the tests have been tested."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from nbformat import NotebookNode

from grader.basics.errors import CourseError
from grader.basics.folders import replace_file
from grader.course.folder import Course
from grader.course.generation import generate
from grader.course.leaks import check_other_files
from grader.engine.job import Graded, grade
from grader.engine.master import Master
from grader.engine.uploads import Uploads
from grader.notebook.annotations import about
from grader.notebook.cells import grade_id, is_test, points, total_points
from grader.record.releases import master_of, new_release, released_cells
from grader.record.session import Record
from grader.record.store import Store

STATED_POINTS = re.compile(r"\*\*Points:\*\* (\d+(?:\.\d+)?)")


@dataclass(frozen=True)
class Released:
    folder: Path
    automatic_points: float
    manual_points: float
    misstated: list[str]
    """Notebooks whose opening gives another total."""
    unused_marks: Counter[str]
    """For each cell that this release has dropped, how many students have a mark on it."""


def release(record: Record, assignment: str) -> Released:
    """Nothing is changed unless the solution earns every automatic point, and the blank none."""
    course, history = record.course, record.history(assignment)
    source = course.read_files(course.folder("source", assignment))
    generated = generate(course, assignment)
    draft = partial(
        new_release, generated.for_students, released_cells(generated.with_tests), source
    )
    in_memory = Store(course, is_writable=False)
    master = master_of(course.for_own_code(), assignment, [draft(in_memory)], in_memory)
    check_other_files(assignment, master.notebooks, master.files)
    blank = {name: text.encode() for name, text in generated.for_students.items()}
    _rehearse(master, {name: source[name] for name in blank}, blank)

    before = set(history.release.cells) if history.releases else set()
    record.add_release(history, new := draft(record.store))
    _write(course, folder := course.folder("release", assignment), blank | master.files)

    notebooks = generated.with_tests
    automatic = total_points(notebooks.values(), is_test)
    misstated = [
        name
        for name, notebook in notebooks.items()
        for stated in STATED_POINTS.findall("".join(cell.source for cell in notebook.cells[:1]))
        if float(stated) != total_points([notebook])
    ]
    marked = (key for dossier in history.dossiers.values() for key in dossier.latest_marks)
    unused = Counter(key for key in marked if key in before and key not in new.cells)
    return Released(
        folder, automatic, total_points(notebooks.values()) - automatic, misstated, unused
    )


def _write(course: Course, folder: Path, files: dict[str, bytes]) -> None:
    """Ignored files beside the notebooks stay: they may be the play of someone who works here."""
    released = course.files(folder)
    for path in folder.glob("*"):
        if path.is_dir():
            shutil.rmtree(path)
        elif path.name in released and path.name not in files:
            path.unlink()
    for name, content in files.items():
        replace_file(folder / name, content)


def _rehearse(master: Master, solution: dict[str, bytes], blank: dict[str, bytes]) -> None:
    with ThreadPoolExecutor(2) as pool, closing(master.open_launcher()) as launcher:
        solved, unsolved = pool.map(
            lambda files: grade(master, Uploads(files, is_vouched_for=True), launcher),
            [solution, blank],
        )
    faults = [
        f"The solution earns {earned:g} of {points(cell):g} in {where}:\n{_why(cell)}"
        for where, cell, earned in _tests(solved)
        if earned < points(cell)
    ] + [
        f"The blank notebook earns points in {where}. Make that test use the student's answer."
        for where, _, earned in _tests(unsolved)
        if earned > 0
    ]
    if faults:
        raise CourseError("\n".join([f"{master.name} was not released.", *faults]))


def _tests(graded: Graded) -> Iterator[tuple[str, NotebookNode, float]]:
    for file, notebook in graded.notebooks.items():
        for cell in filter(is_test, notebook.cells):
            yield f"the test {grade_id(cell)} of {file}", cell, about(cell).score or 0


def _why(cell: NotebookNode) -> str:
    errors = [output.traceback for output in cell.outputs if output.output_type == "error"]
    lines = errors[0] if errors else ["The cell's last value counts as its score."]
    return "\n".join(f"    {line}" for line in lines)
