"""`course feedback`: a self-contained page for each graded notebook, and the zip for the LMS."""

import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbformat import NotebookNode

from grader.collect.receipts import read_receipts
from grader.course.folder import Course
from grader.engine.master import digest, read_notebook
from grader.engine.recognition import EXCHANGE_FILES
from grader.feedback.annotating import annotated
from grader.feedback.exercises import view
from grader.lms.model import System
from grader.lms.returning import files_to_return
from grader.pages.rendering import render
from grader.record.autograded import is_from
from grader.record.gradebook import Records
from grader.record.marks import Marks
from grader.record.standings import Standing, Standings, Status, read_standings


@dataclass
class Written:
    pages: list[Path] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)
    """Students whose pages say that their score is not final."""
    left_out: dict[str, Status] = field(default_factory=dict)
    archive: Path | None = None
    system: System | None = None
    not_in_archive: list[str] = field(default_factory=list)
    """Students whose work did not come through the LMS."""


def write_feedback(
    course: Course, assignment: str, on_done: Callable[[], object] = lambda: None
) -> Written:
    written, receipts = Written(), read_receipts(course, assignment)
    with course.gradebook() as gradebook:
        standings = read_standings(course, gradebook, assignment)
        graded_from = Records(course, gradebook, assignment).fingerprints()
    if receipts:
        written.system = next(iter(receipts.values())).system
        written.archive = course.feedback_archive(assignment)
    with _new_zip(written.archive, standings) if written.archive else nullcontext() as archive:
        for standing in (each for each in standings.each if each.status is not Status.MISSING):
            student, status = standing.student, standing.status
            graded = course.folder("autograded", assignment, student.id)
            if not standing.marks or not is_from(graded, graded_from.get(student.id, "")):
                written.left_out[student.label] = Status.NOT_GRADED if standing.marks else status
                continue
            receipt = receipts.get(student.id)
            is_for_canvas = bool(receipt and receipt.system is System.CANVAS)
            folder = course.folder("feedback", assignment, student.id)
            feedback = _write_own(graded, folder, standing, written, is_for_canvas)
            if status is not Status.GRADED:
                written.unfinished.append(student.label)
            if archive and receipt:
                for name, content in files_to_return(receipt, feedback).items():
                    archive.writestr(name, content)
            elif archive:
                written.not_in_archive.append(student.label)
            on_done()
    return written


def render_page(notebook: NotebookNode, marks: Marks, name: str, student: str) -> str:
    return render("feedback.html", **view(notebook, marks, name, student))


def withdraw_outdated_zip(course: Course, standings: Standings) -> None:
    """So that the grades and the feedback that are uploaded together agree."""
    path = course.feedback_archive(standings.master.name)
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            is_current = archive.comment == _stamp(standings)
        if not is_current:
            path.unlink()


def _stamp(standings: Standings) -> bytes:
    shown = {
        f"{each.student.id} {name}": repr(
            (sorted(marks.cells.items()), sorted(marks.comments.items()), marks.notices)
        ).encode()
        for each in standings.each
        for name, marks in each.marks.items()
    }
    return digest(shown).encode()


@contextmanager
def _new_zip(path: Path, standings: Standings) -> Iterator[zipfile.ZipFile]:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}")
    # Pictures, which are most of a page, gain nothing from slower packing.
    with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.comment = _stamp(standings)
        yield archive
    unfinished.replace(path)


def _write_own(
    graded: Path, folder: Path, standing: Standing, written: Written, is_for_canvas: bool
) -> dict[str, bytes]:
    folder.mkdir(parents=True, exist_ok=True)
    feedback, student = {}, standing.student.name or standing.student.id
    for name, marks in standing.marks.items():
        path, page = graded / f"{name}.ipynb", folder / f"{name}.html"
        if not path.exists():
            page.unlink(missing_ok=True)
            continue
        notebook = read_notebook(path)
        if standing.status is Status.ON_HOLD:
            marks = replace(marks, doubt=standing.note)
        page.write_bytes(html := render_page(notebook, marks, name, student).encode())
        written.pages.append(page)
        feedback[path.name] = annotated(notebook, marks, name, student) if is_for_canvas else html
    # `nbgrader release_feedback` looks for these beside the pages.
    for name in EXCHANGE_FILES:
        if (graded / name).exists():
            (folder / name).unlink(missing_ok=True)
            shutil.copyfile(graded / name, folder / name)
    return feedback
