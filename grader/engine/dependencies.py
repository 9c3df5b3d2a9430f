"""The code that a grade depends on: the grader's own, and an assignment's part of `helpers`."""

import ast
import functools
from collections.abc import Iterable, Iterator
from pathlib import Path

from nbformat import NotebookNode

import helpers
from grader.basics.digests import digest_of_files
from grader.notebook.cells import is_skipped, parse, statements

# A change to any other package, such as the report, cannot change a result.
GRADING_PACKAGES = ("engine", "notebook", "sandbox", "basics")
Import = ast.Import | ast.ImportFrom


def python_files(root: Path) -> dict[str, bytes]:
    return {p.relative_to(root).as_posix(): p.read_bytes() for p in sorted(root.rglob("*.py"))}


def helpers_files() -> dict[str, bytes]:
    return python_files(Path(helpers.__file__).parent)


@functools.cache
def engine_digest() -> str:
    root = Path(__file__).parents[1]
    return digest_of_files(
        {
            f"{package}/{name}": content
            for package in GRADING_PACKAGES
            for name, content in python_files(root / package).items()
        }
    )


def helpers_digest(modules: Iterable[str]) -> str:
    """Stands for these modules of `helpers`, and for all of it that they import in turn."""
    root, waiting = Path(helpers.__file__).parents[1], list(modules)
    seen: set[str] = set()
    used = {}
    while waiting:
        if (module := waiting.pop()) in seen or module.partition(".")[0] != "helpers":
            continue
        seen.add(module)
        waiting.append(module.rpartition(".")[0])  # importing a module runs its package first
        place = root.joinpath(*module.split("."))
        for path in filter(Path.is_file, (place / "__init__.py", place.with_suffix(".py"))):
            used[module] = path.read_bytes()
            waiting += _imported_by(used[module])
    return digest_of_files(used)


def imports_of(notebook: NotebookNode) -> list[Import]:
    """Those at the top level of the cells that grading runs."""
    return [statement for statement in _statements_run(notebook) if isinstance(statement, Import)]


def modules_used(notebook: NotebookNode) -> set[str]:
    """All that those cells import, inside functions too."""
    return set(_modules_within(_statements_run(notebook)))


def modules_of(statement: Import) -> list[str]:
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    if statement.level or not statement.module:
        return []
    return [statement.module, *(f"{statement.module}.{alias.name}" for alias in statement.names)]


def _statements_run(notebook: NotebookNode) -> list[ast.stmt]:
    return [
        statement
        for cell in notebook.cells
        if cell.cell_type == "code" and not is_skipped(cell) and "import" in cell.source
        for statement in statements(cell.source)
    ]


@functools.cache
def _imported_by(source: bytes) -> list[str]:
    return list(_modules_within(parse(source)))


def _modules_within(body: Iterable[ast.stmt]) -> Iterator[str]:
    for node in (node for statement in body for node in ast.walk(statement)):
        if isinstance(node, Import):
            yield from modules_of(node)
