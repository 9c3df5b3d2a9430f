"""`course release`: student versions, once the tests have been tested."""

import re
import shutil
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grader.basics.folders import replace_file
from grader.course.folder import Course
from grader.course.generation import generate
from grader.course.leaks import check_other_files, hidden_files_in_view
from grader.engine.hidden import only_hidden, without_hidden
from grader.notebook.cells import is_test, total_points
from grader.publish.rehearsal import rehearse
from grader.record.releases import master_of, new_release, released_cells
from grader.record.session import Record
from grader.record.store import Store

STATED_POINTS = re.compile(r"\*\*Points:\*\* (\d+(?:\.\d+)?)")


@dataclass(frozen=True)
class Released:
    folder: Path
    automatic_points: float
    manual_points: float
    kept_back: list[str]
    """The files in hidden/."""
    warnings: list[str]
    unused_marks: Counter[str]
    """For each cell that this release has dropped, how many students have a mark on it."""


def release(record: Record, assignment: str) -> Released:
    """Nothing is changed unless the solution earns every automatic point, and nothing leaks."""
    course, history = record.course, record.history(assignment)
    source = course.read_files(course.folder("source", assignment))
    generated = generate(course, assignment)
    draft = partial(
        new_release, generated.for_students, released_cells(generated.with_tests), source
    )
    in_memory = Store(course, is_writable=False)
    master = master_of(course.for_own_code(), assignment, [draft(in_memory)], in_memory)
    blank = {name: text.encode() for name, text in generated.for_students.items()}
    solution = {name: source[name] for name in blank}
    check_other_files(master, solution)
    warnings = rehearse(master, solution, blank) + [
        f"Students will not get {name}, although their notebook names it."
        for name in hidden_files_in_view(master)
    ]

    before = set(history.release.cells) if history.releases else set()
    record.add_release(history, new := draft(record.store))
    folder = course.folder("release", assignment)
    _write(course, folder, blank | without_hidden(master.files))

    notebooks = generated.with_tests
    automatic = total_points(notebooks.values(), is_test)
    warnings += [
        f"The opening of {name} states other points than it has."
        for name, notebook in notebooks.items()
        for stated in STATED_POINTS.findall("".join(cell.source for cell in notebook.cells[:1]))
        if float(stated) != total_points([notebook])
    ]
    marked = (key for dossier in history.dossiers.values() for key in dossier.latest_marks)
    unused = Counter(key for key in marked if key in before and key not in new.cells)
    manual = total_points(notebooks.values()) - automatic
    return Released(folder, automatic, manual, list(only_hidden(master.files)), warnings, unused)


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
