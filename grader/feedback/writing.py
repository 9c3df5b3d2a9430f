"""`course feedback`: a self-contained page for each graded notebook, and the zip for the LMS."""

import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from grader.basics.folders import replace_file, unfinished_version
from grader.course.folder import Course
from grader.engine.recognition import EXCHANGE_FILES
from grader.feedback.annotating import annotated
from grader.feedback.exercises import view
from grader.feedback.outdated import stamp_of, stamp_of_class, withdraw_outdated
from grader.feedback.sharing import Audiences, is_told_all, shared_sheets
from grader.lms.model import Receipt, System
from grader.lms.returning import files_to_return, without_an_upload
from grader.notebook.reading import read_notebook
from grader.pages.rendering import render
from grader.record.autograded import is_from
from grader.record.facts import History
from grader.record.scoresheets import Scoresheet
from grader.record.session import Record
from grader.record.standings import Standing, Standings, Status

Notebooks = dict[str, NotebookNode]
"""The graded notebooks of one work, by their names without the ending."""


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
    """Students for whom the LMS has no upload under which their feedback could go back."""
    told_in_part: list[str] = field(default_factory=list)
    """Students whose own page says more than their group's, which is the one in the zip."""


def write_feedback(
    record: Record,
    assignment: str,
    only: Collection[str] | None = None,
    on_done: Callable[[], object] = lambda: None,
) -> Written:
    """The zip is for the whole class, so with `only` none is written."""
    course, standings = record.course, record.standings([assignment])[assignment]
    roll = standings.roll
    receipts, audiences = _ways_back(roll.history), Audiences(roll)
    written = Written(withdrawn=withdraw_outdated(course, standings))
    if receipts and only is None and any(each.result for each in standings.each):
        written.system = next(iter(receipts.values())).system
        written.archive = course.feedback_archive(assignment)

    with _new_zip(written.archive, standings) if written.archive else nullcontext() as archive:
        for place, sharing in standings.by_work.items():
            if only is not None and not any(each in only for each in roll.places_of(place)):
                continue
            graded = course.folder("autograded", assignment, place)
            members = [each for each in sharing if _is_shown(each, graded, written)]
            notebooks = _notebooks(graded, members[0]) if members else {}
            pages = {
                each.student.id: _write_own(course, assignment, notebooks, each, written)
                for each in members
            }
            if archive and members:
                shared = audiences.of_group_with(members[0].student.id)
                files = _to_return(notebooks, members, pages, receipts, shared, written)
                for name, content in files.items():
                    archive.writestr(name, content)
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


def _ways_back(history: History) -> dict[str, Receipt]:
    receipts = history.receipts
    # Where groups hand in, Moodle would take a participant's number for a group's.
    if not receipts or any(receipt.group for receipt in receipts.values()):
        return receipts
    numbers = {student: dossier.listing.number for student, dossier in history.dossiers.items()}
    return {s: without_an_upload(number) for s, number in numbers.items() if number} | receipts


def _is_shown(standing: Standing, graded: Path, written: Written) -> bool:
    if standing.result and is_from(graded, standing.result):
        return True
    status = Status.NOT_GRADED if standing.result else standing.status
    written.left_out[standing.student.label] = status
    return False


def _notebooks(graded: Path, standing: Standing) -> Notebooks:
    paths = {name: graded / f"{name}.ipynb" for name in standing.sheets}
    return {name: read_notebook(path) for name, path in paths.items() if path.exists()}


def _write_own(
    course: Course, assignment: str, notebooks: Notebooks, standing: Standing, written: Written
) -> dict[str, bytes]:
    """Returns the pages, by their notebooks' file names."""
    pages, stamp = {}, stamp_of(standing)
    folder = course.folder("feedback", assignment, standing.student.id)
    for name, notebook in notebooks.items():
        html = render_page(notebook, standing.sheets[name], name, _addressee(standing), stamp)
        pages[f"{name}.ipynb"] = content = html.encode()
        replace_file(page := folder / f"{name}.html", content)
        written.pages.append(page)
    if standing.status is not Status.GRADED:
        written.unfinished.append(standing.student.label)
    # `nbgrader release_feedback` looks for these beside the pages.
    graded = course.folder("autograded", assignment, standing.student.id)
    for name in EXCHANGE_FILES:
        if (graded / name).exists():
            replace_file(folder / name, (graded / name).read_bytes())
    return pages


def _to_return(
    notebooks: Notebooks,
    members: Sequence[Standing],
    pages: Mapping[str, dict[str, bytes]],
    receipts: Mapping[str, Receipt],
    of_groups: Mapping[str, Receipt],
    written: Written,
) -> dict[str, bytes]:
    """The zip's files for one work. Each of the uploads that the LMS has of it gets some."""

    def rendered(system: System, sheets: dict[str, Scoresheet], who: str) -> dict[str, bytes]:
        return {
            f"{name}.ipynb": annotated(notebook, sheets[name], name, who)
            if system is System.CANVAS
            else render_page(notebook, sheets[name], name, who).encode()
            for name, notebook in notebooks.items()
        }

    files: dict[str, bytes] = {}
    shared = shared_sheets(members) if of_groups else {}
    for receipt in {each.number: each for each in of_groups.values()}.values():
        files |= files_to_return(receipt, rendered(receipt.system, shared, receipt.group))
    for member in members:
        own = receipts.get(member.student.id)
        if member.student.id in of_groups:
            if not is_told_all(member, shared):
                written.told_in_part.append(member.student.label)
        elif own and own.system is System.CANVAS:
            files |= files_to_return(own, rendered(own.system, member.sheets, _addressee(member)))
        elif own:
            files |= files_to_return(own, pages[member.student.id])
        else:
            written.not_in_archive.append(member.student.label)
    return files


def _addressee(standing: Standing) -> str:
    name = standing.student.shown_name
    return f"{name}, in {standing.group.name}" if standing.group else name
