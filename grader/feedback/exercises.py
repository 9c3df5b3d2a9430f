"""A graded notebook, regrouped into the exercises that its feedback page shows.

Only what the student may see is carried over: no test's source, and no output of the graded run.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.basics.wording import points
from grader.notebook.annotations import Hint, about, about_notebook
from grader.notebook.cells import grade_id, is_protected, is_test
from grader.notebook.headings import heading_in
from grader.record.scoresheets import Points, Scoresheet, total

CHECK_NAME = re.compile(r'^begin_check\("([^"]+)", "([^"]+)"', re.MULTILINE)


@dataclass(frozen=True)
class Work:
    """A cell that the student wrote, or only the output that they saved under a given one."""

    source: str
    is_code: bool
    outputs: Sequence[NotebookNode]
    pictures: dict[str, dict[str, str]]
    hint: Hint | None


@dataclass(frozen=True)
class Item:
    """Something that carries points: a test, or an answer that a person marks."""

    name: str
    points: Points
    is_test: bool
    hint: Hint | None


@dataclass
class Exercise:
    title: str
    parts: list[Item] = field(default_factory=list)
    work: list[Work] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    @property
    def points(self) -> Points:
        return total(part.points for part in self.parts)


def view(notebook: NotebookNode, sheet: Scoresheet, name: str, student: str) -> dict[str, Any]:
    """What the templates of feedback are given."""
    found = exercises(notebook, sheet)
    return {
        "name": name,
        "student": student,
        "sheet": sheet,
        "exercises": found,
        "totals": _totals(sheet),
        "notices": [*sheet.notices, *about_notebook(notebook).notes],
    }


def _signed(amount: float) -> str:
    return f"{'−' if amount < 0 else '+'}{points(abs(amount))}"


def _totals(sheet: Scoresheet) -> list[tuple[str, str]]:
    """The rows below the exercises. The core here is the one that decides a pass."""
    changes = {"Late penalty": -sheet.late_penalty, "Adjustment": sheet.adjustment}
    rows = [(name, _signed(amount)) for name, amount in changes.items() if amount]
    after = f", after the {' and the '.join(name.lower() for name, _ in rows)}" if rows else ""
    if rows:
        rows.insert(0, ("Points earned", f"{points(sheet.earned)} / {points(sheet.maximum)}"))
    if sheet.for_distinction & set(sheet.cells):
        rows.append((f"Core{after}", str(sheet.part())))
        rows.append((f"Distinction{after}", str(sheet.part(for_distinction=True))))
    elif after:
        rows.append((f"Total{after}", str(sheet.part())))
    return rows


def exercises(notebook: NotebookNode, sheet: Scoresheet) -> list[Exercise]:
    """An exercise is what lies under one heading. Those without points or own work are left out."""
    found = [Exercise("")]
    for cell in notebook.cells:
        if title := heading_in(cell):
            found.append(Exercise(title))
        elif is_solution(cell) and found[-1].parts and not found[-1].title:
            found.append(Exercise(""))  # a notebook without headings
        exercise, name = found[-1], grade_id(cell) or ""
        if work := _work(cell):
            exercise.work.append(work)
        if name in sheet.cells:
            exercise.parts.append(_part(cell, sheet.cells[name]))
        if name in sheet.comments:
            exercise.comments.append(sheet.comments[name])
    return [e for e in found if e.parts or e.comments or any(work.source for work in e.work)]


def _work(cell: NotebookNode) -> Work | None:
    if about(cell).is_repeat:
        return None
    is_shown = (about(cell).theirs or is_solution(cell)) and not is_protected(cell)
    saved, hint = about(cell).saved_outputs, about(cell).hint
    if not is_shown:
        saved = [output for output in saved if "image/png" in output.get("data", {})]
    if not (saved or (is_shown and cell.source.strip())):
        return None
    return Work(
        source=(about(cell).typed or cell.source) if is_shown else "",
        is_code=cell.cell_type == "code",
        outputs=saved,
        pictures=cell.get("attachments", {}) if is_shown else {},
        hint=hint if hint and hint["kind"] == "error" else None,
    )


def _part(cell: NotebookNode, earned: Points) -> Item:
    if not is_test(cell):
        is_blank = not earned.awaits_marking and not earned.is_manual
        return Item("No answer" if is_blank else "Marked by a person", earned, False, None)
    named = CHECK_NAME.search(about(cell).released or "")
    name = f"Check {named[1]}: {named[2]}" if named else f"Test {grade_id(cell)}"
    return Item(name, earned, True, about(cell).hint if earned.score < earned.maximum else None)
