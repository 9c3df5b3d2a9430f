"""Reading a class's marks from the gradebook, manual ones and comments included."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from nbgrader.api import (
    Assignment,
    BaseCell,
    Comment,
    Grade,
    Gradebook,
    Notebook,
    SubmittedAssignment,
    SubmittedNotebook,
)
from sqlalchemy import Select, select


@dataclass(frozen=True)
class Mark:
    score: float
    maximum: float
    is_manual: bool
    awaits_marking: bool


@dataclass
class Marks:
    """One student's marks for one notebook, by grade id."""

    cells: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    late_penalty: float = 0.0

    @property
    def score(self) -> float:
        return sum(mark.score for mark in self.cells.values()) - self.late_penalty

    @property
    def maximum(self) -> float:
        return sum(mark.maximum for mark in self.cells.values())

    @property
    def unmarked_points(self) -> float:
        return sum(mark.maximum for mark in self.cells.values() if mark.awaits_marking)


def read_marks(
    gradebook: Gradebook, assignment: str, student: str | None = None
) -> dict[str, dict[str, Marks]]:
    """By student, then by notebook. Two queries serve the whole class."""
    marks: dict[str, dict[str, Marks]] = defaultdict(lambda: defaultdict(Marks))
    grades = _by_cell(Grade, assignment, student).add_columns(
        Grade.score,
        Grade.max_score,
        Grade.manual_score,
        Grade.needs_manual_grade,
        SubmittedNotebook.late_submission_penalty,
    )
    for who, notebook, cell, score, maximum, manual, awaits, late in gradebook.db.execute(grades):
        marks[who][notebook].cells[cell] = Mark(score, maximum, manual is not None, awaits)
        marks[who][notebook].late_penalty = late or 0.0
    comments = _by_cell(Comment, assignment, student).add_columns(Comment.manual_comment)
    for who, notebook, cell, comment in gradebook.db.execute(comments):
        if comment:
            marks[who][notebook].comments[cell] = comment
    return dict(marks)


def _by_cell(table: type[Grade | Comment], assignment: str, student: str | None) -> Select[Any]:
    query = (
        select(SubmittedAssignment.student_id, Notebook.name, BaseCell.name)
        .select_from(table)
        .join(BaseCell, BaseCell.id == table.cell_id)
        .join(SubmittedNotebook, SubmittedNotebook.id == table.notebook_id)
        .join(Notebook, Notebook.id == SubmittedNotebook.notebook_id)
        .join(SubmittedAssignment, SubmittedAssignment.id == SubmittedNotebook.assignment_id)
        .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
        .where(Assignment.name == assignment)
    )
    return query if student is None else query.where(SubmittedAssignment.student_id == student)
