"""Making a release, and what grading and publishing take from it."""

import copy
from collections.abc import Iterator, Mapping, Sequence

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.basics.digests import digest_of_bytes, digest_of_data
from grader.basics.errors import CourseError
from grader.course.folder import Course
from grader.engine.dependencies import engine_digest, helpers_digest, modules_used
from grader.engine.editions import Editions
from grader.engine.master import Master
from grader.notebook.annotations import about
from grader.notebook.cells import (
    cell_key,
    grade_id,
    is_for_distinction,
    is_protected,
    is_scored,
    is_test,
    points,
)
from grader.notebook.reading import parse_notebook, read_notebook
from grader.record.facts import Release, ReleasedCell
from grader.record.store import Store


def keyed_cells(notebooks: Mapping[str, NotebookNode]) -> Iterator[tuple[str, NotebookNode]]:
    """The cells that nbgrader keeps in its gradebook, with their keys."""
    for file, notebook in notebooks.items():
        for cell in notebook.cells:
            if is_solution(cell) or is_protected(cell):
                yield cell_key(file, grade_id(cell)), cell


def released_cells(notebooks: Mapping[str, NotebookNode]) -> dict[str, ReleasedCell]:
    return {
        key: ReleasedCell(
            cell.source,
            cell.metadata.nbgrader.get("checksum"),
            points(cell) if is_scored(cell) else None,
        )
        for key, cell in keyed_cells(notebooks)
    }


def split_files(files: Mapping[str, bytes]) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """An assignment's notebooks and its other files. nbgrader leaves out notebooks in folders."""
    notebooks = {n: c for n, c in files.items() if n.endswith(".ipynb") and "/" not in n}
    return notebooks, {n: c for n, c in files.items() if not n.endswith(".ipynb")}


def new_release(
    texts: dict[str, str], cells: dict[str, ReleasedCell], source: Mapping[str, bytes], store: Store
) -> Release:
    """`source` has all the files of the assignment's folder in source/."""
    sources, others = split_files(source)
    notebooks = _with_tests(texts, cells)
    modules = {module for notebook in notebooks.values() for module in modules_used(notebook)}
    return Release(
        notebooks=texts,
        cells=cells,
        files=store.put(others),
        sources=store.put(sources),
        for_distinction=[key for key, cell in keyed_cells(notebooks) if is_for_distinction(cell)],
        helpers=sorted(module for module in modules if module.partition(".")[0] == "helpers"),
    )


def student_notebooks(release: Release) -> dict[str, NotebookNode]:
    return {file: parse_notebook(text) for file, text in release.notebooks.items()}


def master_of(course: Course, name: str, releases: Sequence[Release], store: Store) -> Master:
    """For the last of these releases."""
    *earlier, current = (_with_tests(each.notebooks, each.cells) for each in releases)
    notebooks = {}
    for file, notebook in current.items():
        found = [_predecessor(file, current, each) for each in earlier]
        notebooks[file] = Editions([*filter(None, found), notebook], is_new=None in found)
    files, replaceable = store.get(releases[-1].files), course.replaceable_files(name)
    return Master(name, notebooks, files, replaceable, course.limits, course.places)


def grading_digest(course: Course, name: str, releases: Sequence[Release]) -> str:
    """Changes with anything on the instructor's side that could change a result, and no more."""
    current = releases[-1]
    return digest_of_data(
        [
            sorted({digest_of_data(release.notebooks) for release in releases}),
            current.notebooks,
            {key: (cell.source, cell.points) for key, cell in current.cells.items()},
            current.files,
            sorted(course.replaceable_files(name)),
            course.limits.described(),
            engine_digest(),
            helpers_digest(current.helpers),
        ]
    )


def has_unreleased_changes(course: Course, name: str, release: Release, store: Store) -> bool:
    """Whether source/ has changed since. Running a notebook there changes nothing that counts."""
    folder = course.folder("source", name)
    notebooks, others = split_files(course.read_files(folder))
    if {n: digest_of_bytes(c) for n, c in others.items()} != release.files:
        return True
    if notebooks.keys() != release.sources.keys():
        return True
    try:
        now = {file: read_notebook(folder / file) for file in notebooks}
        then = {file: parse_notebook(text) for file, text in store.get(release.sources).items()}
    except (CourseError, ValueError):
        return True
    # A release that was adopted has the source of that day, which may already have moved on.
    tests = {k: c.source for k, c in keyed_cells(now) if is_test(c) and "AUTOTEST" not in c.source}
    has_other_tests = any(
        k not in release.cells or release.cells[k].source != tests[k] for k in tests
    )
    return has_other_tests or content_of(now) != content_of(then)


def content_of(notebooks: Mapping[str, NotebookNode]) -> dict[str, list[object]]:
    """All that matters of notebooks, without what Jupyter changes when it runs and saves them."""
    return {
        file: [
            (c.source, c.metadata.get("tags") or [], is_scored(c) and points(c), grade_id(c))
            for c in notebook.cells
        ]
        for file, notebook in notebooks.items()
    }


def _with_tests(
    texts: Mapping[str, str], cells: Mapping[str, ReleasedCell]
) -> dict[str, NotebookNode]:
    notebooks = {file: parse_notebook(text) for file, text in texts.items()}
    for key, cell in keyed_cells(notebooks):
        if is_protected(cell):
            about(cell).released = cell.source
            about(cell).released_checksum = cell.metadata.nbgrader.get("checksum")
            cell.source, cell.metadata.nbgrader.checksum = cells[key].source, cells[key].checksum
    return notebooks


def _predecessor(
    file: str, current: Mapping[str, NotebookNode], earlier: Mapping[str, NotebookNode]
) -> NotebookNode | None:
    """The notebook in an earlier release, even if it has been renamed since."""
    if file in earlier:
        return earlier[file]
    names = set(filter(None, map(grade_id, current[file].cells)))
    gone = (notebook for name, notebook in earlier.items() if name not in current)
    renamed = (each for each in gone if not names.isdisjoint(map(grade_id, each.cells)))
    return copy.deepcopy(next(renamed, None))
