"""`course publish`: a folder with all that students may see, and nothing more."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import requires
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode

from grader.basics.bundle import DISTRIBUTION
from grader.basics.entries import is_safe
from grader.basics.errors import CourseError
from grader.basics.folders import replace_file, zipped
from grader.course.folder import Course
from grader.course.leaks import check_other_files, stray_marker
from grader.engine.dependencies import helpers_files
from grader.engine.hidden import without_hidden
from grader.engine.master import Master
from grader.notebook.cells import is_for_distinction, total_points
from grader.notebook.headings import HEADING
from grader.notebook.hosting import Hosting
from grader.pages.rendering import render
from grader.record.releases import student_notebooks
from grader.record.session import Record

MANIFEST = ".published"
GOALS = re.compile(r"You will learn to\W*?\n((?:[-*] .*\n?)+)")
TIME = re.compile(r"\*\*Time:\*\* ([^.;*]+)")


@dataclass(frozen=True)
class IndexEntry:
    """What the index says of a notebook."""

    title: str
    link: str
    colab_link: str
    goals: str
    time: str
    core: float
    distinction: float


@dataclass(frozen=True)
class Published:
    notebooks: list[str]
    attached: list[str]
    """The other files that were released with them."""
    removed: list[str]
    foreign: list[str]
    """What someone else has put into the folder."""
    refused: dict[str, str]
    """The assignments that were left out, and why."""


def publish(
    record: Record, assignments: Sequence[str], folder: Path, hosting: Hosting | None
) -> Published:
    course, earlier = record.course, _published_before(record.course, folder)
    masters: list[Master] = []
    refused: dict[str, str] = {}
    notebooks: dict[str, NotebookNode] = {}
    attached: dict[str, bytes] = {}
    for assignment in assignments:
        try:
            own = _student_version(record, master := record.master(assignment))
        except CourseError as error:
            refused[assignment] = str(error)
            continue
        masters.append(master)
        notebooks |= {f"{assignment}/{name}": notebook for name, notebook in own.items()}
        files, withheld = without_hidden(master.files), record.history(assignment).release.withheld
        attached |= {f"{assignment}/{n}": c for n, c in files.items() if n not in withheld}
    if not masters:
        raise CourseError("\n".join(["Nothing was published.", *refused.values()]))
    files = attached | _support(course, masters, notebooks, hosting)
    for path, notebook in notebooks.items():
        if hosting:
            hosting.mark(notebook, path)
        files[path] = f"{nbformat.v4.writes(notebook)}\n".encode()
    _replace(folder, earlier, files)
    present = (name for name in course.files(folder) if not name.startswith("."))
    return Published(
        list(notebooks),
        list(attached),
        sorted(set(earlier) - set(files)),
        sorted(set(present) - set(files)),
        refused,
    )


def helpers_archive() -> bytes:
    return zipped({f"helpers/{name}": source for name, source in helpers_files().items()})


def _student_version(record: Record, master: Master) -> dict[str, NotebookNode]:
    """It is checked again, since nbgrader alone may have made this release."""
    release = record.history(master.name).release
    notebooks = student_notebooks(release)
    check_other_files(master, record.store.get(release.sources))
    for name, notebook in notebooks.items():
        if stray := stray_marker("\n".join(c.source for c in notebook.cells)):
            raise CourseError(f"{name} still has `{stray}`. Run `course release` first.")
    return notebooks


def _support(
    course: Course,
    masters: Sequence[Master],
    notebooks: Mapping[str, NotebookNode],
    hosting: Hosting | None,
) -> dict[str, bytes]:
    has_helpers = any(master.uses_helpers for master in masters)
    lessons = [_lesson(path, notebook, hosting) for path, notebook in notebooks.items()]
    name = course.directory.course_id or course.root.name
    title = "From Bandits to Language Models" if name == DISTRIBUTION else name
    index = render(
        "index.md", title=title, lessons=lessons, has_helpers=has_helpers, hosting=hosting
    )
    texts = {
        "README.md": index,
        "index.html": render("index.html", title=title, index=index),
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(masters)),
        "environment.yml": render("environment.yml"),
    }
    files = {name: text.encode() for name, text in texts.items()}
    return files | ({"helpers.zip": helpers_archive()} if has_helpers else {})


def _lesson(path: str, notebook: NotebookNode, hosting: Hosting | None) -> IndexEntry:
    opening = next((cell.source for cell in notebook.cells if cell.cell_type == "markdown"), "")
    title, goals, time = (pattern.search(opening) for pattern in (HEADING, GOALS, TIME))
    distinction = total_points([notebook], is_for_distinction)
    return IndexEntry(
        title=title[1] if title else Path(path).stem,
        link=f"[{Path(path).name}]({quote(path)})",
        colab_link=hosting.colab_link(path) if hosting else "",
        goals=goals[1].strip() if goals else "",
        time=time[1].strip() if time else "",
        core=total_points([notebook]) - distinction,
        distinction=distinction,
    )


def _requirements(masters: Sequence[Master]) -> list[str]:
    """What the notebooks import, in the versions that this package allows."""
    names = {name for master in masters for name in master.distributions}
    ranges = {re.split("[<>=;]", line)[0]: line for line in requires(DISTRIBUTION) or []}
    return [ranges.get(name, name).partition(";")[0] for name in sorted({*names, "jupyterlab"})]


def _published_before(course: Course, folder: Path) -> list[str]:
    inside = [place for place in map(Path, course.places) if place != course.root]
    if course.root.resolve().is_relative_to(folder.resolve()) or any(
        folder.resolve().is_relative_to(place.resolve()) for place in inside
    ):
        raise CourseError(f"{folder} is part of the course. Choose a folder of its own.")
    if (folder / MANIFEST).exists():
        names: list[str] = []
        with suppress(ValueError):  # a list that is damaged still shows that the folder is ours
            names = json.loads((folder / MANIFEST).read_bytes())
        return [name for name in names if is_safe(Path(name).parts)]
    if others := [p.name for p in folder.glob("*") if not p.name.startswith((".", "LICENSE"))]:
        raise CourseError(f"{folder} already holds {min(others)}. Choose a new or an empty folder.")
    return []


def _replace(folder: Path, earlier: list[str], files: dict[str, bytes]) -> None:
    """Wherever this stops, the list names every file that is ours, and none is half written."""
    _write_manifest(folder, {*earlier, *files})
    for name in set(earlier) - set(files):
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            (folder / name).parent.rmdir()
    for name, content in files.items():
        replace_file(folder / name, content)
    _write_manifest(folder, files)


def _write_manifest(folder: Path, names: Iterable[str]) -> None:
    replace_file(folder / MANIFEST, json.dumps(sorted(names), indent=0).encode())
