"""Taking a release that nbgrader alone has made into the record."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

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
from grader.course.generation import Generated, generate
from grader.engine.hidden import only_hidden, without_hidden
from grader.notebook.cells import is_plain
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
    others = without_hidden(others)  # nbgrader alone copies them there, and `course` does not
    has_same_tests = latest is not None and registered == latest.cells
    if not (registered or (texts and not latest)):
        return None
    if has_same_tests and _are_ours(history, texts, others):
        return None
    source = course.read_files(course.folder("source", name))
    found = _Found(course, name, _readable(texts), others, source)
    if not registered:
        cells = found.tests_of_a_clone()
    elif latest and has_same_tests:
        cells = registered if found.is_generated_since(latest) else {}
    else:
        cells = registered
        if not latest and not _fit(found.notebooks, cells) and (generated := found.generate()):
            found.notebooks = _readable(generated.for_students)  # release/ has been lost or spoilt
            found.undo_work(cells)
    if not (cells and _fit(found.notebooks, cells)):
        return None
    if _is_worked_in(found.notebooks):
        found.undo_work(cells)
    restored = {file: f"{nbformat.v4.writes(each)}\n" for file, each in found.notebooks.items()}
    # Under nbgrader alone, source/ may hold the solved file, and release/ a stub put in by hand.
    stubs = {file: others[file] for file in course.replaceable_files(name) if file in others}
    release = new_release(restored, cells, found.source | stubs, store)
    withheld = sorted(without_hidden(release.files).keys() - others) if texts else []
    return replace(release, withheld=withheld, is_adopted=True)


@dataclass
class _Found:
    """What lies in release/, and the files of source/."""

    course: Course
    name: str
    notebooks: Notebooks
    files: dict[str, bytes]
    source: dict[str, bytes]

    def generate(self) -> Generated | None:
        try:
            return generate(self.course, self.name)
        except CourseError:
            return None

    def tests_of_a_clone(self) -> Cells:
        """Only source/ has them, so it must not have moved on. Files added since are left out."""
        sources, others = split_files(self.source)
        shared = {name: content for name, content in others.items() if name in self.files}
        if not (generated := self.generate()) or not shared.items() <= self.files.items():
            return {}
        is_same = _keyed_texts(self.notebooks) == _keyed_texts(_readable(generated.for_students))
        self.source = sources | shared | only_hidden(others)
        return (
            released_cells(generated.with_tests) if is_same or _is_worked_in(self.notebooks) else {}
        )

    def is_generated_since(self, latest: Release) -> bool:
        """With the same tests, only prose or files can be new. They must be those of source/."""
        earlier, (sources, others) = student_notebooks(latest), split_files(self.source)
        others, known = without_hidden(others), without_hidden(latest.files)
        if _is_worked_in(self.notebooks) or _keyed_texts(self.notebooks) != _keyed_texts(earlier):
            return False
        given = {file: [c.source for c in self._given(file)] for file in sources}
        plain = {
            f: [c.source for c in filter(is_plain, n.cells)] for f, n in self.notebooks.items()
        }
        is_new = content_of(self.notebooks) != content_of(earlier) or digests(others) != known
        return is_new and plain == given and others == self.files

    def undo_work(self, cells: Cells) -> None:
        """Someone may have solved the notebooks in release/, and saved them."""
        for key, cell in keyed_cells(self.notebooks):
            cell.source = cells[key].source if key in cells else cell.source
            if is_solution(cell):
                cell.pop("attachments", None)
        for file, notebook in self.notebooks.items():
            given = self._given(file)
            texts, by_id = {c.source for c in given}, {c.id: c for c in given if "id" in c}
            checked = (
                by_id.get(cell.get("id")) if is_plain(cell) and cell.source not in texts else cell
                for cell in notebook.cells
            )
            notebook.cells = list(filter(None, checked))
            for step in (ClearOutput, ClearHiddenTests, ClearMarkScheme, ComputeChecksums):
                step(config=self.course.config, log=LOG).preprocess(notebook, {})

    def _given(self, file: str) -> list[NotebookNode]:
        """The cells of source/ that go out as they are, with those of any header and footer."""
        shared = IncludeHeaderFooter(config=self.course.config)
        paths = [self.course.root / path for path in (shared.header, shared.footer)]
        header, footer = map(_cells_in, paths)
        own = _readable({file: self.source.get(file, b"")})
        return list(filter(is_plain, [*header, *(own[file].cells if own else []), *footer]))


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


def _cells_in(path: Path) -> list[NotebookNode]:
    return list(read_notebook(path).cells) if path.is_file() else []


def _keyed_texts(notebooks: Notebooks) -> dict[str, str]:
    return {key: cell.source for key, cell in keyed_cells(notebooks)}


def _is_worked_in(notebooks: Notebooks) -> bool:
    cells = [cell for notebook in notebooks.values() for cell in notebook.cells]
    return any(cell.get("outputs") or cell.get("execution_count") for cell in cells) or any(
        compute_checksum(cell) != cell.metadata.nbgrader.get("checksum")
        for _, cell in keyed_cells(notebooks)
    )
