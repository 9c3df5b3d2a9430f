"""What grading finds for each cell that has points or takes a comment, as plain data."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePosixPath

from nbformat import NotebookNode
from nbgrader.utils import is_solution, is_task

from grader.basics.digests import digest_of_bytes, digest_of_data
from grader.notebook.annotations import about
from grader.notebook.cells import as_released, grade_id, is_scored, is_skipped, is_test
from grader.notebook.names import names_in

AND = "+"
"""Joins the digest of a task's own cell to that of the cells below it."""


@dataclass(frozen=True, slots=True)
class Part:
    answer: str
    """A digest of the student's answer. A mark is for one answer."""
    score: float | None = None
    """None if a person must mark it, or if it has no points."""
    is_blank: bool = False
    has_rivals: bool = False
    """For a test, whether the student left several different answers."""
    is_unseen: bool = False
    """Whether the student worked from a release that did not have this exercise."""
    passed_before: bool = False
    """Whether they do better in this test with the code of the release that they worked from."""


def answers_in(notebook: NotebookNode, files: Mapping[str, bytes]) -> dict[str | None, str]:
    """A digest of each answer in a rebuilt notebook, by grade id."""
    cells = notebook.cells
    written = {grade_id(c): _as_written(c) for c in cells if is_solution(c) or is_task(c)}
    tasks = {name: f"{written[name]}{AND}{below}" for name, below in _below_tasks(cells)}
    return written | tasks | dict(_tested(cells, files))


def _as_written(cell: NotebookNode) -> str:
    own = [cell.source, cell.get("attachments")] if about(cell).theirs else []
    return digest_of_bytes(json.dumps([own, about(cell).added_below]).encode())


def _below_tasks(cells: Sequence[NotebookNode]) -> Iterator[tuple[str | None, str]]:
    """A task has no answer cell, so its answer is all of the student's up to the next points."""
    for position, task in enumerate(cells):
        if is_task(task):
            below = takewhile(lambda cell: not is_scored(cell), cells[position + 1 :])
            own = [[c.source, c.get("attachments")] for c in below if about(c).theirs]
            yield grade_id(task), digest_of_data(own)


def _tested(
    cells: Sequence[NotebookNode], files: Mapping[str, bytes]
) -> Iterator[tuple[str | None, str]]:
    """A test's answer is the student's code since the last exercise, and all that this uses."""
    own_modules = [(PurePosixPath(n).stem, files[n]) for n in sorted(files) if n.endswith(".py")]
    above: list[str] = []
    start, end, is_tested = 0, 0, False
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        if is_test(cell):
            code = _with_what_it_uses(above[start:], as_released(cell), above)
            text = "\n".join(code)
            modules = [digest_of_bytes(content) for stem, content in own_modules if stem in text]
            yield grade_id(cell), digest_of_data([sorted(code), modules])
            is_tested, end = True, len(above)
            continue
        if is_solution(cell) and is_tested:
            start, is_tested = end, False
        if about(cell).theirs and not is_skipped(cell):
            above.append(cell.source)


def _with_what_it_uses(answer: list[str], test: str, above: list[str]) -> set[str]:
    binding = defaultdict(list)
    for source in above:
        for name in names_in(source).bound:
            binding[name].append(source)
    found, waiting = set(answer), [test, *answer]
    while waiting:
        for name in names_in(waiting.pop()).needed:
            waiting += (new := set(binding.pop(name, ())) - found)
            found |= new
    return found
