"""Where the gradebook lies. nbgrader puts the course's path into a URL without escaping it.

In a folder named `Why RL? 2030`, its URL therefore leads to a file `Why RL` in the parent folder.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import URL, make_url
from traitlets.config import Config

from grader.basics.errors import CourseError

GRADEBOOK = "gradebook.db"
SUBMISSIONS = """SELECT name, student_id FROM submitted_assignment
    JOIN assignment ON assignment.id = assignment_id"""
SETTING = (
    "from grader.course.gradebook_file import keep_gradebook_in_the_course\n"
    "keep_gradebook_in_the_course(c, __file__)"
)


def keep_gradebook_in_the_course(config: Config, config_file: str) -> None:
    """For nbgrader_config.py, so that nbgrader and the formgrader use the same file as `course`."""
    if _stray_gradebook(root := Path(config_file).absolute().parent):
        config.CourseDirectory.db_url = address_of(_gradebook_in(root))


def _nbgraders_address(root: Path) -> str:
    return f"sqlite:///{root / GRADEBOOK}"


def _stray_gradebook(root: Path) -> Path | None:
    """Where nbgrader's own address leads, if that is not into the course."""
    found = Path(make_url(_nbgraders_address(root)).database or "")
    return None if found == root / GRADEBOOK else found


def _gradebook_in(root: Path) -> Path:
    """A course whose marks have gone to the stray file keeps that one, until it is moved in."""
    own, stray = root / GRADEBOOK, _stray_gradebook(root)
    if not stray or own.exists():
        return own
    has_been_used = (root / "downloaded").exists() or any(root.glob("autograded/*/*"))
    return stray if has_been_used and _rows(stray, "SELECT name FROM assignment") else own


def address_of(file: Path) -> str:
    """SQLAlchemy 2.0 has no way to escape a `?`, so SQLite's own kind of address is used."""
    if make_url(plain := f"sqlite:///{file}").database == str(file):
        return plain
    uri = f"file:{quote(os.fsencode(file))}"
    return str(URL.create("sqlite", database=uri, query={"uri": "true"}))


@dataclass(frozen=True)
class GradebookPlace:
    root: Path
    configured: str
    """The address in the settings, which is the one that the formgrader uses."""

    @property
    def file(self) -> Path | None:
        """None if the settings name a database of their own."""
        file = _gradebook_in(self.root)
        return (
            file if self.configured in (_nbgraders_address(self.root), address_of(file)) else None
        )

    @property
    def address(self) -> str:
        return address_of(file) if (file := self.file) else self.configured

    def advice(self) -> Iterator[str]:
        if not (self.file and (stray := _stray_gradebook(self.root))):
            return
        if self.file == stray:
            yield (
                f"Because of a ? or % in this folder's path, its gradebook is the file {stray}, "
                f"which a backup of the course would miss. Move it to {self.root / GRADEBOOK}."
            )
        if self.configured == _nbgraders_address(self.root):
            yield (
                "Because of a ? or % in this folder's path, the formgrader looks for the "
                f"gradebook at {stray}. Add this to nbgrader_config.py:\n{SETTING}"
            )

    def refuse_a_second(self, was_graded_here: Callable[[str, str], bool]) -> None:
        """The stray file may be another course's, which its assignments and students tell."""
        stray = _stray_gradebook(self.root)
        if not stray or self.file in (None, stray):
            return
        if any(was_graded_here(*each) for each in _rows(stray, SUBMISSIONS)):
            raise CourseError(
                f"This course has two gradebooks, {self.file} and {stray}, because of a ? or % in "
                "its folder's path. Keep the one with your marks under the first name, and move "
                "the other away."
            )


def _rows(file: Path, query: str) -> list[tuple[str, ...]]:
    address = f"{file.as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
        return database.execute(query).fetchall()
    return []
