"""`course feedback`: a self-contained page for each graded notebook, and the zip for the LMS."""

import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from grader.basics.folders import replace_file, unfinished_version
from grader.engine.recognition import EXCHANGE_FILES
from grader.feedback.annotating import annotated
from grader.feedback.exercises import view
from grader.feedback.outdated import stamp_of, stamp_of_class, withdraw_outdated
from grader.lms.model import System
from grader.lms.returning import files_to_return
from grader.notebook.reading import read_notebook
from grader.pages.rendering import render
from grader.record.autograded import is_from
from grader.record.scoresheets import Scoresheet
from grader.record.session import Record
from grader.record.standings import Standing, Standings, Status


@dataclass
class Written:
    pages: list[Path] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)
    """Students whose pages say that their score is not final."""
    left_out: dict[str, Status] = field(default_factory=dict)
    withdrawn: list[Path] = field(default_factory=list)
    archive: Path | None = None
    system: System | None = None
    not_in_archive: list[str] = field(default_factory=list)
    """Students whose work did not come through the LMS."""


def write_feedback(
    record: Record,
    assignment: str,
    only: Collection[str] | None = None,
    on_done: Callable[[], object] = lambda: None,
) -> Written:
    """The zip is for the whole class, so with `only` none is written."""
    course, standings = record.course, record.standings([assignment])[assignment]
    receipts = record.history(assignment).receipts
    written = Written(withdrawn=withdraw_outdated(course, standings))
    if receipts and only is None and any(each.result for each in standings.each):
        written.system = next(iter(receipts.values())).system
        written.archive = course.feedback_archive(assignment)
    handed_in = (each for each in standings.each if each.status is not Status.MISSING)
    with _new_zip(written.archive, standings) if written.archive else nullcontext() as archive:
        for standing in (each for each in handed_in if only is None or each.student.id in only):
            student, status = standing.student, standing.status
            graded = course.folder("autograded", assignment, student.id)
            if not standing.result or not is_from(graded, standing.result):
                written.left_out[student.label] = Status.NOT_GRADED if standing.result else status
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


def render_page(
    notebook: NotebookNode, sheet: Scoresheet, name: str, student: str, stamp: str = ""
) -> str:
    return render("feedback.html", stamp=stamp, **view(notebook, sheet, name, student))


@contextmanager
def _new_zip(path: Path, standings: Standings) -> Iterator[zipfile.ZipFile]:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = unfinished_version(path)
    # Pictures, which are most of a page, gain nothing from slower packing.
    with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.comment = stamp_of_class(standings)
        yield archive
    unfinished.replace(path)


def _write_own(
    graded: Path, folder: Path, standing: Standing, written: Written, is_for_canvas: bool
) -> dict[str, bytes]:
    feedback, student, stamp = {}, standing.student.shown_name, stamp_of(standing)
    for name, sheet in standing.sheets.items():
        path, page = graded / f"{name}.ipynb", folder / f"{name}.html"
        if not path.exists():
            continue
        notebook = read_notebook(path)
        replace_file(page, html := render_page(notebook, sheet, name, student, stamp).encode())
        written.pages.append(page)
        feedback[path.name] = annotated(notebook, sheet, name, student) if is_for_canvas else html
    # `nbgrader release_feedback` looks for these beside the pages.
    for name in EXCHANGE_FILES:
        if (graded / name).exists():
            replace_file(folder / name, (graded / name).read_bytes())
    return feedback
