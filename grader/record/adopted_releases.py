"""Taking a release that nbgrader alone has made into the record."""

import contextlib
from collections.abc import Mapping

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearOutput,
    ComputeChecksums,
    IncludeHeaderFooter,
)
from nbgrader.utils import compute_checksum, is_solution

from grader.basics.digests import digests
from grader.basics.errors import CourseError
from grader.course.folder import LOG, Course
from grader.course.generation import generate
from grader.notebook.cells import is_protected
from grader.notebook.reading import parse_notebook, read_notebook
from grader.record.facts import History, Release, ReleasedCell
from grader.record.releases import (
    content_of,
    keyed_cells,
    new_release,
    released_cells,
    split_files,
    student_notebooks,
)
from grader.record.store import Store

Cells = dict[str, ReleasedCell]
Notebooks = dict[str, NotebookNode]


def release_to_adopt(
    course: Course, history: History, registered: Cells, store: Store
) -> Release | None:
    """`registered` is what nbgrader's own tables have, which is nothing in a fresh clone."""
    name, latest = history.name, history.releases[-1] if history.releases else None
    texts, others = split_files(course.read_files(course.folder("release", name)))
    if latest and not registered:
        return None
    if latest and registered == latest.cells and _are_ours(history, texts, others):
        return None
    if not (texts or registered):
        return None
    source = course.read_files(course.folder("source", name))
    notebooks, own = _readable(texts), _readable(split_files(source)[0])
    if latest and registered == latest.cells:
        # Only prose or files can be new, and they count only if they were generated from source/.
        is_generated = _is_generated(notebooks, own) and others == split_files(source)[1]
        is_same = content_of(notebooks) == content_of(student_notebooks(latest))
        if not is_generated or (is_same and digests(others) == latest.files):
            return None
    cells = registered
    if not latest and not _fit(notebooks, cells):
        with contextlib.suppress(CourseError):
            generated = generate(course, name)
            cells = registered or released_cells(generated.with_tests)
            if not _fit(notebooks, cells):
                notebooks = _readable(generated.for_students) if registered else {}
    if not _fit(notebooks, cells):
        return None
    _undo_work(course, notebooks, own, cells)
    restored = {file: f"{nbformat.v4.writes(each)}\n" for file, each in notebooks.items()}
    return new_release(restored, cells, source, store)


def _are_ours(history: History, texts: dict[str, bytes], others: dict[str, bytes]) -> bool:
    """Whether release/ holds only what the record has. A killed run may leave it half written."""
    known = {text.encode() for each in history.releases for text in each.notebooks.values()}
    files = {digest for each in history.releases for digest in each.files.values()}
    return known.issuperset(texts.values()) and files.issuperset(digests(others).values())


def _readable(texts: Mapping[str, str | bytes]) -> Notebooks:
    try:
        return {file: parse_notebook(text) for file, text in texts.items()}
    except (AttributeError, TypeError, ValueError):
        return {}


def _fit(notebooks: Notebooks, cells: Cells) -> bool:
    found = {key: cell.points for key, cell in released_cells(notebooks).items()}
    return bool(notebooks) and found == {key: cell.points for key, cell in cells.items()}


def _is_plain(cell: NotebookNode) -> bool:
    return not (is_solution(cell) or is_protected(cell))


def _is_worked_in(notebooks: Notebooks) -> bool:
    cells = [cell for notebook in notebooks.values() for cell in notebook.cells]
    return any(cell.get("outputs") or cell.get("execution_count") for cell in cells) or any(
        compute_checksum(cell) != cell.metadata.nbgrader.get("checksum")
        for _, cell in keyed_cells(notebooks)
    )


def _is_generated(notebooks: Notebooks, source: Notebooks) -> bool:
    def plain(found: Notebooks) -> dict[str, list[str]]:
        return {f: [c.source for c in each.cells if _is_plain(c)] for f, each in found.items()}

    return not _is_worked_in(notebooks) and plain(notebooks) == plain(source)


def _undo_work(course: Course, notebooks: Notebooks, source: Notebooks, cells: Cells) -> None:
    """Someone may have solved the notebooks in release/, and saved them."""
    is_worked_in = _is_worked_in(notebooks)
    shared = IncludeHeaderFooter(config=course.config)
    paths = [course.root / path for path in (shared.header, shared.footer) if path]
    around = [cell for path in paths if path.exists() for cell in read_notebook(path).cells]
    for file, notebook in notebooks.items():
        given = list(filter(_is_plain, around + (source[file].cells if file in source else [])))
        texts, by_id = {c.source for c in given}, {c.id: c for c in given if "id" in c}
        checked = [
            cell
            if not _is_plain(cell)
            or cell.source in texts
            or (cell.cell_type == "markdown" and not is_worked_in)
            else by_id.get(cell.get("id"))
            for cell in notebook.cells
        ]
        notebook.cells = list(filter(None, checked))
    if is_worked_in:
        for key, cell in keyed_cells(notebooks):
            cell.source = cells[key].source
            if is_solution(cell):
                cell.pop("attachments", None)
    steps = [ClearHiddenTests, ClearMarkScheme, ComputeChecksums] if is_worked_in else []
    for notebook in notebooks.values():
        for step in [ClearOutput, *steps]:
            step(config=course.config, log=LOG).preprocess(notebook, {})
