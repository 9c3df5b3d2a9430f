"""Making a release, and what grading and publishing take from it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.basics.digests import digest_of_data, digests
from grader.basics.errors import CourseError
from grader.course.folder import Course
from grader.engine.dependencies import engine_digest, helpers_digest, modules_used
from grader.engine.editions import Editions
from grader.engine.hidden import is_hidden
from grader.engine.master import Master
from grader.notebook.annotations import about
from grader.notebook.cells import (
    cell_key,
    grade_id,
    is_for_distinction,
    is_plain,
    is_protected,
    is_scored,
    points,
)
from grader.notebook.reading import parse_notebook
from grader.record.facts import History, Release, ReleasedCell
from grader.record.store import Store


def keyed_cells(notebooks: Mapping[str, NotebookNode]) -> Iterator[tuple[str, NotebookNode]]:
    """The cells that nbgrader keeps in its gradebook, with their keys."""
    for file, notebook in notebooks.items():
        for cell in notebook.cells:
            if not is_plain(cell):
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
    return notebooks, {n: c for n, c in files.items() if not n.endswith(".ipynb") or is_hidden(n)}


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
    current = releases[-1]
    versions: dict[str, list[NotebookNode | None]] = defaultdict(lambda: [None] * len(releases))
    for number, release in enumerate(releases):
        renamed = renamed_notebooks(release, current)
        for file, notebook in _with_tests(release.notebooks, release.cells).items():
            versions[renamed.get(file, file)][number] = notebook
    notebooks = {file: Editions(versions.pop(file)) for file in current.notebooks}
    withdrawn = list(map(Editions, versions.values()))
    files, replaceable = store.get(current.files), course.replaceable_files(name)
    return Master(name, notebooks, withdrawn, files, replaceable, course.limits, course.places)


def renamed_notebooks(earlier: Release, later: Release) -> dict[str, str]:
    """The new file name of each that has gone, where a new one has most of its cells."""

    def cells(release: Release, file: str) -> set[tuple[str, str]]:
        own = ((k, c) for k, c in release.cells.items() if k.startswith(cell_key(file, "")))
        return {(key.partition("/")[2], cell.source) for key, cell in own}

    new, renamed = sorted(later.notebooks.keys() - earlier.notebooks), {}
    for gone in sorted(earlier.notebooks.keys() - later.notebooks):
        had = cells(earlier, gone)
        if alike := [file for file in new if 2 * len(had & cells(later, file)) > len(had)]:
            renamed[gone] = new.pop(new.index(alike[0]))
    return renamed


def append_release(history: History, release: Release) -> None:
    """Marks and results follow a notebook that has been renamed."""
    renamed = renamed_notebooks(history.release, release) if history.releases else {}
    history.releases.append(release)

    def moved(key: str) -> str:
        notebook, _, name = key.partition("/")
        return cell_key(renamed.get(f"{notebook}.ipynb", notebook), name)

    for dossier in history.dossiers.values() if renamed else ():
        dossier.marks = [replace(mark, cell=moved(mark.cell)) for mark in dossier.marks]
        dossier.results = [
            replace(result, parts={moved(key): part for key, part in result.parts.items()})
            for result in dossier.results
        ]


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
    notebooks, others = split_files(course.read_files(course.folder("source", name)))
    if digests(others) != release.files or notebooks.keys() != release.sources.keys():
        return True
    try:
        now = {file: parse_notebook(text) for file, text in notebooks.items()}
        then = {file: parse_notebook(text) for file, text in store.get(release.sources).items()}
    except (AttributeError, CourseError, TypeError, ValueError):
        return True
    return content_of(now) != content_of(then) or (release.is_adopted and _is_ahead(now, release))


def _is_ahead(source: Mapping[str, NotebookNode], release: Release) -> bool:
    """An adopted release is stored with the source of that day, which may have moved on."""
    released = {c.source for each in student_notebooks(release).values() for c in each.cells}
    released |= {cell.source for cell in release.cells.values()}
    cells = (cell for notebook in source.values() for cell in notebook.cells)
    unchanged = (c for c in cells if not is_solution(c) and "AUTOTEST" not in c.source)
    keys = {key for key, _ in keyed_cells(source)}
    return not (released.issuperset(c.source for c in unchanged) and keys <= release.cells.keys())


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
