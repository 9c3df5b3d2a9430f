"""`course publish`: a folder with all that students may see, and nothing more."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import requires
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode

from grader.basics.bundle import DISTRIBUTION
from grader.basics.errors import CourseError
from grader.basics.folders import write_files, zipped
from grader.course.folder import Course
from grader.course.generation import UNRECORDED, generated, registered_master
from grader.engine.master import Master, has_unreleased_tests, helpers_files, read_notebook
from grader.engine.uploads import is_safe
from grader.notebook.cells import HEADING, is_for_distinction, total_points
from grader.notebook.hosting import Hosting
from grader.pages.rendering import render
from grader.publish.release import LOOKS_LIKE_A_MARKER, check_other_files

MANIFEST = ".published"
GOALS = re.compile(r"You will learn to\W*?\n((?:[-*] .*\n?)+)")
TIME = re.compile(r"\*\*Time:\*\* ([^.;*]+)")


@dataclass(frozen=True)
class Lesson:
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
    """The other files that were in the assignments' source folders."""
    removed: list[str]
    foreign: list[str]
    """What someone else has put into the folder."""


def publish(
    course: Course, assignments: Sequence[str], folder: Path, hosting: Hosting | None
) -> Published:
    earlier = _published_before(course, folder)
    with course.gradebook() as gradebook:
        masters = [registered_master(course, gradebook, name) for name in assignments]
    notebooks: dict[str, NotebookNode] = {}
    attached: dict[str, bytes] = {}
    for master in masters:
        for name, content in _student_version(course, master).items():
            path = f"{master.name}/{name}"
            if isinstance(content, bytes):
                attached[path] = content
            else:
                notebooks[path] = content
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
    )


def helpers_archive() -> bytes:
    return zipped({f"helpers/{name}": source for name, source in helpers_files().items()})


def _student_version(course: Course, master: Master) -> dict[str, NotebookNode | bytes]:
    """Generated afresh, because someone may have solved the copy in release/ and saved it."""
    if has_unreleased_tests(course, master):
        raise CourseError(f"The tests of {master.name} have changed. Run `course release` first.")
    check_other_files(master)
    with generated(course, master.name, **UNRECORDED) as staged:
        notebooks = {name: read_notebook(staged / name) for name in master.notebooks}
        others = {n: c for n, c in course.read_files(staged).items() if not n.endswith(".ipynb")}
    for name, notebook in notebooks.items():
        if stray := LOOKS_LIKE_A_MARKER.search("\n".join(c.source for c in notebook.cells)):
            raise CourseError(f"{name} still has `{stray[0].strip()}`. Run `course release` first.")
    return {**notebooks, **others}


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


def _lesson(path: str, notebook: NotebookNode, hosting: Hosting | None) -> Lesson:
    opening = next((cell.source for cell in notebook.cells if cell.cell_type == "markdown"), "")
    title, goals, time = (pattern.search(opening) for pattern in (HEADING, GOALS, TIME))
    distinction = total_points([notebook], is_for_distinction)
    return Lesson(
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
        names: list[str] = json.loads((folder / MANIFEST).read_bytes())
        return [name for name in names if is_safe(Path(name).parts)]
    if others := [p.name for p in folder.glob("*") if not p.name.startswith((".", "LICENSE"))]:
        raise CourseError(f"{folder} already holds {min(others)}. Choose a new or an empty folder.")
    return []


def _replace(folder: Path, earlier: list[str], files: dict[str, bytes]) -> None:
    for name in set(earlier) - set(files):
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            (folder / name).parent.rmdir()
    write_files(folder, {MANIFEST: json.dumps(sorted(files), indent=0).encode(), **files})
