"""An assignment as grading needs it: the student version with its tests restored."""

import ast
import hashlib
import json
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import packages_distributions, version
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.utils import is_locked, is_solution

import helpers
from grader.basics.bundle import DISTRIBUTION
from grader.basics.errors import CourseError
from grader.course.folder import Course
from grader.engine.limits import Limits
from grader.engine.steps import split_test
from grader.notebook.cells import (
    as_released,
    grade_id,
    is_protected,
    is_scored,
    is_skipped,
    is_test,
    note,
    noted,
    points,
    statements,
)
from grader.notebook.names import names_in
from grader.sandbox.launcher import Launcher, open_launcher
from grader.sandbox.walls import why_unavailable

HELPERS_NEED = {
    "beautifulsoup4",
    "gymnasium",
    "ipywidgets",
    "matplotlib",
    "numpy",
    "pandas",
    "tqdm",
}
HELPERS_NEED_WITH_TORCH = {"datasets", "transformers"}

_providers = cache(packages_distributions)


@dataclass(frozen=True)
class Master:
    name: str
    notebooks: dict[str, NotebookNode]
    """By file name."""
    files: dict[str, bytes]
    """The other files in the assignment's source folder."""
    students_may_replace: frozenset[str]
    limits: Limits
    private: list[str]
    """The course's own places, which students' code must not read."""

    @classmethod
    def of(cls, course: Course, name: str, notebooks: dict[str, NotebookNode]) -> "Master":
        source = course.read_files(course.folder("source", name))
        files = {file: content for file, content in source.items() if not file.endswith(".ipynb")}
        replaceable = course.config.Autograde.get("exclude_overwriting", {}).get(name, [])
        master = cls(name, notebooks, files, frozenset(replaceable), course.limits, course.places)
        for file, notebook in notebooks.items():
            _require_python(file, notebook)
            _note_what_is_asked(notebook)
            if master.uses_helpers:
                _prepare_checks(file, notebook)
        return master

    @cached_property
    def libraries(self) -> list[str]:
        """The installed modules that the instructor's graded cells import."""
        local = {Path(file).parts[0].removesuffix(".py") for file in self.files}
        modules = [
            module
            for notebook in self.notebooks.values()
            for statement in _imports_of(notebook)
            for module in _modules_of(statement)
            if module.partition(".")[0] not in local
        ]
        return list(dict.fromkeys(modules))

    @property
    def distributions(self) -> set[str]:
        """The installed packages that those modules and `helpers` need, apart from this one."""
        providers = _providers()
        found = {name for m in self.libraries for name in providers.get(m.partition(".")[0], [])}
        if self.uses_helpers:
            found |= HELPERS_NEED | (HELPERS_NEED_WITH_TORCH if "torch" in found else set())
        return found - {DISTRIBUTION}

    @cached_property
    def uses_helpers(self) -> bool:
        """Whether `expect` is ours. Another course may have a `helpers` or `expect` of its own."""
        return any(module.partition(".")[0] == "helpers" for module in self.libraries)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything on the instructor's side that could change a grade."""
        described = [
            version(DISTRIBUTION),
            self.notebooks,
            sorted(self.students_may_replace),
            self.limits.described(),
        ]
        parts = {"": json.dumps(described, sort_keys=True).encode(), **self.files}
        if self.uses_helpers:
            parts |= {f"/{name}": content for name, content in helpers_files().items()}
        return digest(parts)

    def open_launcher(self) -> Launcher:
        if self.limits.confined and (cause := why_unavailable()):
            raise CourseError(
                f"Students' code cannot be confined here: {cause}. Grade on Linux, in WSL2 or in a "
                "Linux container. If you trust all of this code with your files, use `course grade "
                "--unconfined`, or c.Limits.confined = False for nbgrader's own commands."
            )
        readable = [str(Path(path).expanduser().absolute()) for path in self.limits.readable]
        walls = {"private": self.private, "readable": readable} if self.limits.confined else None
        return open_launcher(self.libraries, self.limits.environment, walls)


def load_master(course: Course, gradebook: Gradebook, name: str) -> Master:
    """The release, with each locked cell's full text from the gradebook. Never from source/."""
    stale = CourseError(
        f"The student version of {name} is missing, or does not match the gradebook. "
        f"Run `course release {name}`."
    )
    try:
        registered = gradebook.find_assignment(name).notebooks
    except MissingEntry:
        raise stale from None
    notebooks = {}
    for entry in registered:
        path = course.folder("release", name) / f"{entry.name}.ipynb"
        if not path.exists():
            raise stale
        notebook = notebooks[path.name] = read_notebook(path)
        saved = {cell.name: cell for cell in entry.source_cells}
        maxima = {cell.name: cell.max_score for cell in entry.grade_cells + entry.task_cells}
        cells = [c for c in notebook.cells if is_solution(c) or is_protected(c)]
        scored = {grade_id(c): points(c) for c in cells if is_scored(c)}
        if set(map(grade_id, cells)) != set(saved) or scored != maxima:
            raise stale
        for cell in filter(is_locked, cells):
            note(
                cell, released=cell.source, released_checksum=cell.metadata.nbgrader.get("checksum")
            )
            cell.source = saved[grade_id(cell)].source
            cell.metadata.nbgrader.checksum = saved[grade_id(cell)].checksum
    if not notebooks:
        raise stale
    return Master.of(course, name, notebooks)


def has_unreleased_tests(course: Course, master: Master) -> bool:
    """Whether a test in source/ has changed since the release. Generated tests cannot be told."""
    for file, notebook in master.notebooks.items():
        path = course.folder("source", master.name) / file
        current = {grade_id(cell): cell.source for cell in filter(is_test, notebook.cells)}
        try:
            source = read_notebook(path)
        except (CourseError, FileNotFoundError):
            return True
        for cell in filter(is_test, source.cells):
            if "AUTOTEST" not in cell.source and cell.source != current.get(grade_id(cell)):
                return True
    return False


def read_notebook(path: Path) -> NotebookNode:
    """A trusted notebook, unvalidated: validation is slow, and makes up random cell ids."""
    try:
        notebook: NotebookNode = nbformat.v4.to_notebook(json.loads(path.read_bytes()))
    except (AttributeError, TypeError, ValueError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from None
    return notebook


def helpers_files() -> dict[str, bytes]:
    root = Path(helpers.__file__).parent
    return {p.relative_to(root).as_posix(): p.read_bytes() for p in sorted(root.rglob("*.py"))}


def digest(parts: dict[str, bytes]) -> str:
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in parts.items()}
    return hashlib.sha256(json.dumps(hashes, sort_keys=True).encode()).hexdigest()


def _imports_of(notebook: NotebookNode) -> list[ast.Import | ast.ImportFrom]:
    return [
        statement
        for cell in notebook.cells
        if cell.cell_type == "code" and not is_skipped(cell) and "import" in cell.source
        for statement in statements(cell.source)
        if isinstance(statement, ast.Import | ast.ImportFrom)
    ]


def _modules_of(statement: ast.Import | ast.ImportFrom) -> list[str]:
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    if statement.level or not statement.module:
        return []
    return [statement.module, *(f"{statement.module}.{alias.name}" for alias in statement.names)]


def _require_python(file: str, notebook: NotebookNode) -> None:
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise CourseError(
            f"{file} is in {language}, and `course` runs only Python. "
            "Use nbgrader's own commands for this assignment."
        )


def _note_what_is_asked(notebook: NotebookNode) -> None:
    """An answer must bind what its stub defines, and what its tests need and nothing else gives."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    given = {name for cell in code for name in names_in(cell.source).bound}
    is_known = not any(names_in(cell.source).has_star for cell in code)
    theirs = {name for c in code if not is_protected(c) for name in names_in(c.source).defined}
    answer = None
    for cell in code:
        names = names_in(as_released(cell) if is_solution(cell) else cell.source)
        if is_solution(cell):
            note(answer := cell, asks_for=sorted(names.defined))
        elif is_test(cell) and answer:
            missing = names.needed - given if is_known else set()
            note(answer, asks_for=noted(answer, "asks_for") + sorted(missing))
            given |= missing
            if not noted(answer, "asks_for"):
                theirs |= names.built_in  # the exercise must be to write one of these anew
    note(notebook, left_to_students=sorted(theirs))


def _prepare_checks(file: str, notebook: NotebookNode) -> None:
    for statement in _imports_of(notebook):
        if any(
            a.asname and a.name in ("expect", "helpers", "helpers.checks") for a in statement.names
        ):
            raise CourseError(
                f"In {file}, `{ast.unparse(statement)}` hides the checks from the grader. "
                "Import `expect` and `helpers` under their own names."
            )
    for cell in filter(is_test, notebook.cells):
        note(cell, has_checks=True)
        try:
            split_test(cell.source)
        except CourseError as error:
            raise CourseError(f"In the test {grade_id(cell)} of {file}, {error}") from None
