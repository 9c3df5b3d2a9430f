"""Reading a class's marks from the gradebook, manual ones and comments included."""

from collections import defaultdict
from collections.abc import Iterable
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

from grader.basics.wording import points
from grader.record.lateness import Lateness

SIGNS = {"waiting": "…", "full": "✓", "some": "◐", "none": "✗"}


@dataclass(frozen=True, slots=True)
class Mark:
    score: float
    maximum: float
    is_manual: bool
    awaits_marking: bool

    @property
    def state(self) -> str:
        if self.awaits_marking:
            return "waiting"
        return "full" if self.score >= self.maximum else "some" if self.score > 0 else "none"

    @property
    def sign(self) -> str:
        return SIGNS[self.state]

    def __str__(self) -> str:
        score = "to be marked" if self.awaits_marking and not self.score else points(self.score)
        return f"{score} / {points(self.maximum)}"


@dataclass
class Marks:
    """One student's marks for one notebook, by grade id."""

    cells: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    late_penalty: float = 0.0
    lateness: Lateness = field(default_factory=Lateness)
    doubt: str = ""
    """What the instructor has to settle before the score is final."""
    entry_id: str = field(default="", compare=False)
    """The gradebook's id for the notebook."""

    @property
    def earned(self) -> float:
        return sum(mark.score for mark in self.cells.values())

    @property
    def score(self) -> float:
        return self.earned - self.late_penalty

    @property
    def share_kept(self) -> float:
        return self.score / self.earned if self.late_penalty else 1

    @property
    def maximum(self) -> float:
        return sum(mark.maximum for mark in self.cells.values())

    @property
    def unmarked_points(self) -> float:
        return sum(mark.maximum for mark in self.cells.values() if mark.awaits_marking)

    @property
    def notices(self) -> list[str]:
        """What the student is told about their total."""
        notices = []
        if self.unmarked_points:
            notices.append(
                f"This score is not final. Answers worth {points(self.unmarked_points)} of the "
                "points are still to be marked."
            )
        if self.doubt:
            notices.append("This score is not final. Your instructor will look at your hand-in.")
        if self.late_penalty:
            notices.append(
                f"This was handed in {self.lateness}. The total includes a late penalty of "
                f"{points(self.late_penalty)}."
            )
        return notices


def total(parts: Iterable[Mark]) -> Mark:
    marks = list(parts)
    return Mark(
        score=sum(mark.score for mark in marks),
        maximum=sum(mark.maximum for mark in marks),
        is_manual=any(mark.is_manual for mark in marks),
        awaits_marking=any(mark.awaits_marking for mark in marks),
    )


def read_marks(
    gradebook: Gradebook, assignment: str, student: str | None = None
) -> dict[str, dict[str, Marks]]:
    """By student, then by notebook. Two queries serve the whole class."""
    marks: dict[str, dict[str, Marks]] = defaultdict(lambda: defaultdict(Marks))
    grades = _by_cell(Grade, assignment, student).add_columns(
        SubmittedNotebook.id,
        SubmittedNotebook.late_submission_penalty,
        Grade.score,
        Grade.max_score,
        Grade.manual_score.is_not(None),
        Grade.needs_manual_grade,
    )
    for who, notebook, cell, entry_id, late, *mark in gradebook.db.execute(grades):
        own = marks[who][notebook]
        own.cells[cell], own.entry_id, own.late_penalty = Mark(*mark), entry_id, late or 0.0
    comments = _by_cell(Comment, assignment, student).add_columns(Comment.manual_comment)
    written = comments.where(Comment.manual_comment != "")
    for who, notebook, cell, text in gradebook.db.execute(written):
        marks[who][notebook].comments[cell] = text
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
