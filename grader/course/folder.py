"""A course folder, laid out and configured as nbgrader has it."""

import contextlib
import copy
import glob
import logging
import os
import re
import sysconfig
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fnmatch import translate
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.apps.baseapp import NbGrader
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import Exchange
from nbgrader.preprocessors import Execute
from sqlalchemy import make_url
from sqlalchemy.exc import DatabaseError
from traitlets.config import Config

from grader.basics.errors import CourseError
from grader.course.gradebook_file import GradebookPlace
from grader.course.stock_settings import Grading, settings_for
from grader.engine.hidden import is_hidden
from grader.engine.limits import Limits

ANY = "\0"
DOWNLOADED = "downloaded"
# nbgrader narrates every step. What matters of it is reported in this grader's own words.
LOG = logging.Logger("nbgrader", logging.ERROR)


@dataclass(frozen=True)
class Course:
    config: Config
    directory: CourseDirectory

    @classmethod
    def open(cls, folder: Path) -> "Course":
        # nbgrader runs `alembic` to create a gradebook, and finds it only in an active environment.
        scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
        if scripts not in path.split(os.pathsep):
            os.environ["PATH"] = scripts + os.pathsep + path
        with contextlib.chdir(folder):
            app = NbGrader(log=LOG, raise_config_file_errors=True)
            try:
                app.load_config_file(suppress_errors=False)
                directory = CourseDirectory(config=app.config)
                directory.root = directory.root or str(Path.cwd())
                Limits(config=app.config)
                Grading(config=app.config)
            except Exception as error:
                raise CourseError(f"Please mend nbgrader_config.py: {error}") from error
        return cls(app.config, directory)

    @property
    def root(self) -> Path:
        return Path(self.directory.root)

    @cached_property
    def autograding(self) -> dict[str, Any]:
        """What is set for nbgrader's `Autograde`."""
        return settings_for(self.config, Autograde)

    @cached_property
    def _executing(self) -> dict[str, Any]:
        return settings_for(self.config, Execute)

    @property
    def limits(self) -> Limits:
        """With no other settings in it, since it travels to a cluster's workers."""
        timeout = {key: value for key, value in self._executing.items() if key == "timeout"}
        return Limits(config=Config(Limits=self.config.Limits, Execute=timeout))

    @property
    def places(self) -> list[str]:
        """The course folder, and those of its parts that may have been put elsewhere."""
        steps = ("source", "release", "submitted", "autograded", "feedback", "solution")
        parts = [getattr(self.directory, f"{step}_directory") for step in steps]
        database = self.gradebook_place.file or make_url(self.directory.db_url).database or ""
        exchange = self.config.Exchange.get("root", Exchange.root.default_value)
        return [str(self.root / part) for part in ("", DOWNLOADED, database, exchange, *parts)]

    @property
    def excluded(self) -> set[str]:
        return set(self.directory.student_id_exclude.split(","))

    def replaceable_files(self, assignment: str) -> frozenset[str]:
        """The instructor's files for which a student's own version is used."""
        listed = self.autograding.get("exclude_overwriting", {}).get(assignment, [])
        names = (PurePath(name).as_posix() for name in listed)
        return frozenset(name for name in names if not is_hidden(name))

    def with_settings(self, **sections: dict[str, object]) -> "Course":
        config = copy.deepcopy(self.config)
        config.merge(Config(sections))
        return Course(config, self.directory)

    def for_own_code(self) -> "Course":
        """The instructor's code runs anywhere. Where it can, it is confined like a student's."""
        return self.with_settings(Limits={"is_own_code": True})

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """Where a step ("source", "release", "submitted", ...) keeps an assignment."""
        name = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(name, student, assignment))

    def downloaded(self, assignment: str) -> Path:
        """Where the uploads are kept as they came."""
        return self.root / DOWNLOADED / assignment

    @property
    def exports(self) -> Path:
        return self.root / "exports"

    def feedback_archive(self, assignment: str) -> Path:
        return self.root / str(self.directory.feedback_directory) / f"{assignment}.zip"

    def assignments(self, only: str | None = None, others: Collection[str] = ()) -> list[str]:
        """Those in source/, and any `others` that are known."""
        found = [
            name
            for name in _names(self.folder("source", ANY))
            if any(self.folder("source", name).glob("*.ipynb"))
        ]
        if not (found := sorted({*found, *others})):
            raise CourseError(
                f"There is no {self.directory.source_directory}/<assignment>/<notebook>.ipynb in "
                f"{self.root}. Run this command in a course folder."
            )
        if only is None:
            return found
        if Path(only).name not in found:  # a shell completes the name as source/ps1/
            raise CourseError(f"There is no assignment {only}. Choose from: {', '.join(found)}.")
        return [Path(only).name]

    def students(self, step: str, assignment: str) -> list[str]:
        return [s for s in _names(self.folder(step, assignment, ANY)) if s not in self.excluded]

    def everyone(self) -> set[str]:
        """The students who have handed in any assignment."""
        return {s for name in self.assignments() for s in self.students("submitted", name)}

    def is_ignored(self, name: str) -> bool:
        """As nbgrader has it: each part of the path is matched, and * matches no leading dot."""
        return any(map(self._ignored.match, map(os.path.normcase, name.split("/"))))

    @cached_property
    def _ignored(self) -> re.Pattern[str]:
        patterns = (
            ("" if pattern.startswith(".") else r"(?!\.)") + translate(os.path.normcase(pattern))
            for pattern in self.directory.ignore
        )
        return re.compile("|".join(patterns) or "(?!)")

    def files(self, folder: Path) -> dict[str, Path]:
        """The files below a folder that nbgrader does not ignore, by relative name."""
        found: dict[tuple[str, ...], Path] = {}
        for top, _, names in os.walk(folder):
            within = (place := Path(top)).relative_to(folder).parts
            found |= {(*within, name): place / name for name in names}
        named = (("/".join(parts), found[parts]) for parts in sorted(found))
        return {name: path for name, path in named if not self.is_ignored(name)}

    def read_files(self, folder: Path) -> dict[str, bytes]:
        return {name: path.read_bytes() for name, path in self.files(folder).items()}

    @property
    def gradebook_place(self) -> GradebookPlace:
        return GradebookPlace(self.root, self.directory.db_url)

    @contextlib.contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        place = self.gradebook_place
        place.refuse_a_second(lambda *names: self.folder("autograded", *names).exists())
        try:
            with Gradebook(place.address, self.directory.course_id) as gradebook:
                yield gradebook
        except DatabaseError as error:
            raise CourseError(
                f"The gradebook cannot be used: {error.orig}. If another program is writing to "
                "it, try again later. If it is from an older nbgrader, back it up and run "
                "`nbgrader db upgrade`."
            ) from error

    @contextlib.contextmanager
    def lock(self) -> Iterator[None]:
        """Be the only run that changes this course."""
        try:
            held = FileLock(self.root / ".course.lock").acquire(blocking=False)
        except Timeout:
            raise CourseError(
                "Another run is at work in this course folder. Try again when it has finished."
            ) from None
        with held:
            yield


def _names(pattern: Path) -> list[str]:
    """The names that can take the place of ANY in the path of a folder."""
    before, after = str(pattern).split(ANY)
    found = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")  # noqa: PTH207
    folders = (path for path in found if Path(path).is_dir())
    return sorted(path.removeprefix(before).removesuffix(after) for path in folders)
