"""A graded notebook, regrouped into the exercises that its feedback page shows.

Only what the student may see is carried over: no test's source, and no output of the graded run.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.engine.hints import Hint
from grader.notebook.cells import (
    HEADING,
    grade_id,
    is_for_distinction,
    is_protected,
    is_test,
    noted,
)
from grader.record.marks import Mark, Marks, total

FENCED_CODE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
CHECK_NAME = re.compile(r'^begin_check\("([^"]+)", "([^"]+)"', re.MULTILINE)


@dataclass(frozen=True)
class Work:
    """A cell that the student wrote, or only the output that they saved under a given one."""

    source: str
    is_code: bool
    outputs: list[NotebookNode]
    pictures: dict[str, dict[str, str]]
    hint: Hint | None


@dataclass(frozen=True)
class Part:
    """Something that carries points: a test, or an answer that a person marks."""

    name: str
    mark: Mark
    is_test: bool
    is_for_distinction: bool
    hint: Hint | None


@dataclass
class Exercise:
    title: str
    parts: list[Part] = field(default_factory=list)
    work: list[Work] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    @property
    def mark(self) -> Mark:
        return total(part.mark for part in self.parts)


def view(notebook: NotebookNode, marks: Marks, name: str, student: str) -> dict[str, Any]:
    """What the templates of feedback are given."""
    found = exercises(notebook, marks)
    return {
        "name": name,
        "student": student,
        "marks": marks,
        "exercises": found,
        "subtotals": _subtotals(found),
        "notices": [*marks.notices, *noted(notebook, "notes", [])],
    }


def _subtotals(found: Sequence[Exercise]) -> dict[str, Mark]:
    """Core and distinction points apart, in a notebook that has any of the second."""
    parts = [part for exercise in found for part in exercise.parts]
    extra = [part.mark for part in parts if part.is_for_distinction]
    core = [part.mark for part in parts if not part.is_for_distinction]
    return {"Core": total(core), "Distinction": total(extra)} if extra else {}


def exercises(notebook: NotebookNode, marks: Marks) -> list[Exercise]:
    """An exercise is what lies under one heading. Those without points or own work are left out."""
    found = [Exercise("")]
    for cell in notebook.cells:
        if title := _heading(cell):
            found.append(Exercise(title))
        elif is_solution(cell) and found[-1].parts and not found[-1].title:
            found.append(Exercise(""))  # a notebook without headings
        exercise, name = found[-1], grade_id(cell) or ""
        if work := _work(cell):
            exercise.work.append(work)
        if name in marks.cells:
            exercise.parts.append(_part(cell, marks.cells[name]))
        if name in marks.comments:
            exercise.comments.append(marks.comments[name])
    return [e for e in found if e.parts or e.comments or any(work.source for work in e.work)]


def headings(notebook: NotebookNode) -> list[str]:
    """For each cell, the heading that it lies under."""
    found = [""]
    for cell in notebook.cells:
        found.append(_heading(cell) or found[-1])
    return found[1:]


def _heading(cell: NotebookNode) -> str:
    if cell.cell_type != "markdown" or is_solution(cell) or noted(cell, "added"):
        return ""
    # A locked cell's full text may hold a mark scheme.
    source = noted(cell, "released", "") if is_protected(cell) else cell.source
    found = HEADING.findall(FENCED_CODE.sub("", source))
    return found[-1] if found else ""


def _work(cell: NotebookNode) -> Work | None:
    if noted(cell, "is_repeat"):
        return None
    is_shown = (noted(cell, "theirs") or is_solution(cell)) and not is_protected(cell)
    saved, hint = noted(cell, "saved_outputs", []), noted(cell, "hint")
    if not is_shown:
        saved = [output for output in saved if "image/png" in output.get("data", {})]
    if not (saved or (is_shown and cell.source.strip())):
        return None
    return Work(
        source=noted(cell, "typed", cell.source) if is_shown else "",
        is_code=cell.cell_type == "code",
        outputs=saved,
        pictures=cell.get("attachments", {}) if is_shown else {},
        hint=hint if hint and hint["kind"] == "error" else None,
    )


def _part(cell: NotebookNode, mark: Mark) -> Part:
    is_extra = is_for_distinction(cell)
    if not is_test(cell):
        is_blank = not mark.awaits_marking and not mark.is_manual
        return Part("No answer" if is_blank else "Marked by a person", mark, False, is_extra, None)
    named = CHECK_NAME.search(noted(cell, "released", ""))
    name = f"Check {named[1]}: {named[2]}" if named else f"Test {grade_id(cell)}"
    hint = noted(cell, "hint") if mark.score < mark.maximum else None
    return Part(name, mark, True, is_extra, hint)
