"""Saving grades in nbgrader's gradebook, with a record of what each was worked out from."""

import hashlib
import json
from collections import defaultdict
from datetime import datetime

from nbformat import NotebookNode
from nbgrader.api import (
    Assignment,
    Comment,
    Grade,
    Gradebook,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
)
from nbgrader.utils import is_grade, is_solution, is_task, parse_utc
from sqlalchemy import JSON, Column, Index, MetaData, String, Table, delete, insert, select

from grader.basics.errors import UngradableError
from grader.course.folder import Course
from grader.engine.job import Graded
from grader.notebook.cells import grade_id, is_answered, noted

GRADED_FROM = Table(
    "course_graded_from",
    MetaData(),
    Column("submitted_notebook_id", String(32), primary_key=True),
    Column("fingerprint", String(64), nullable=False),
    Column("answers", JSON, nullable=False),
)
# nbgrader has none, so finding one student's marks would mean reading everyone's.
BY_NOTEBOOK = [
    Index(f"course_{t.name}_by_notebook", t.to_metadata(MetaData()).c.notebook_id)
    for t in (Grade.__table__, Comment.__table__)
]


class Records:
    """One assignment's part of the gradebook."""

    def __init__(self, course: Course, gradebook: Gradebook, assignment: str) -> None:
        GRADED_FROM.create(gradebook.engine, checkfirst=True)
        for index in BY_NOTEBOOK:
            index.create(gradebook.engine, checkfirst=True)
        self._course, self._db = course, gradebook.db
        self._assignment: Assignment = gradebook.find_assignment(assignment)
        # Plain values, because every commit makes SQLAlchemy read its objects again.
        self._layout = {
            notebook.id: (
                f"{notebook.name}.ipynb",
                {cell.id: cell.name for cell in notebook.grade_cells + notebook.task_cells},
                {cell.id: cell.name for cell in notebook.solution_cells + notebook.task_cells},
            )
            for notebook in self._assignment.notebooks
        }

    def fingerprints(self) -> dict[str, str]:
        """What each grade of ours was worked out from: empty, unless one run made all of it."""
        rows = self._db.execute(
            select(SubmittedAssignment.student_id, GRADED_FROM.c.fingerprint)
            .join(SubmittedNotebook, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
            .outerjoin(GRADED_FROM, GRADED_FROM.c.submitted_notebook_id == SubmittedNotebook.id)
            .where(SubmittedAssignment.assignment_id == self._assignment.id)
        )
        found = defaultdict(set)
        for student, fingerprint in rows:
            found[student].add(fingerprint)
        return {
            student: each.pop() if len(each) == 1 else ""
            for student, each in found.items()
            if any(each)
        }

    def admit(self, student: str, graded: Graded) -> None:
        """Raise if `save` would have to refuse, so that nothing is written for it."""
        timestamp_in(graded.files)
        if not self._course.config.Autograde.get("create_student", True) and not self._db.get(
            Student, student
        ):
            raise UngradableError(
                "This student is not in the gradebook, and Autograde.create_student is off. "
                "Add them with `nbgrader db student add`."
            )

    def save(self, student: str, graded: Graded) -> list[str]:
        """Save a submission in one transaction, and return notes for the instructor."""
        submission = self._submission(student)
        earlier, now = submission.timestamp, timestamp_in(graded.files)
        submission.timestamp = now
        for entry in submission.notebooks:
            file = self._layout[entry.notebook_id][0]
            self._save_notebook(entry, graded.notebooks.get(file), graded.fingerprint)
        self._db.commit()
        is_lost = earlier and not now
        return [f"It has no timestamp.txt, so its time of {earlier} is dropped."] if is_lost else []

    def _submission(self, student: str) -> SubmittedAssignment:
        """Found or made here, because the gradebook's own methods commit at every step."""
        query = self._db.query(SubmittedAssignment)
        found = query.filter_by(assignment_id=self._assignment.id, student_id=student).first()
        if found:
            return found
        if not self._db.get(Student, student):
            self._db.add(Student(id=student))
        submission = SubmittedAssignment(assignment_id=self._assignment.id, student_id=student)
        for notebook_id, (_, scored, commented) in self._layout.items():
            entry = SubmittedNotebook(notebook_id=notebook_id, assignment=submission)
            entry.grades = [Grade(cell_id=cell_id) for cell_id in scored]
            entry.comments = [Comment(cell_id=cell_id) for cell_id in commented]
        self._db.add(submission)
        self._db.flush()
        return submission

    def _save_notebook(
        self, entry: SubmittedNotebook, notebook: NotebookNode | None, fingerprint: str
    ) -> None:
        _, scored, commented = self._layout[entry.notebook_id]
        cells = {grade_id(cell): cell for cell in notebook.cells} if notebook else {}
        answers = {
            name: _checksum(cell)
            for name, cell in cells.items()
            if is_solution(cell) or is_task(cell)
        }
        is_this = GRADED_FROM.c.submitted_notebook_id == entry.id
        earlier = self._db.scalar(select(GRADED_FROM.c.answers).where(is_this))
        for grade in entry.grades:
            name = scored[grade.cell_id]
            is_same_answer = earlier is None or earlier.get(name) == answers.get(name)
            _save_grade(grade, cells.get(name), is_same_answer)
        for comment in entry.comments:
            cell = cells.get(commented[comment.cell_id])
            is_blank = cell is not None and is_solution(cell) and not is_answered(cell)
            comment.auto_comment = "No response." if is_blank else None
        entry.late_submission_penalty = None
        self._db.execute(delete(GRADED_FROM).where(is_this))
        record = {"submitted_notebook_id": entry.id, "fingerprint": fingerprint, "answers": answers}
        self._db.execute(insert(GRADED_FROM), record)


def _save_grade(grade: Grade, cell: NotebookNode | None, is_same_answer: bool) -> None:
    """A manual mark is always kept. It is put before the marker again if its basis has changed."""
    if cell is None:
        score = 0.0
    elif is_grade(cell):
        score = noted(cell, "score")
    else:
        score = None  # a task
    if grade.manual_score is None:
        grade.needs_manual_grade = score is None or bool(cell and noted(cell, "needs_review"))
    elif score != grade.auto_score or not is_same_answer:
        grade.needs_manual_grade = True
    grade.auto_score = score


def _checksum(cell: NotebookNode) -> str:
    own = [cell.source, cell.get("attachments")] if noted(cell, "theirs") else []
    return hashlib.sha256(json.dumps([own, noted(cell, "added_below")]).encode()).hexdigest()


def timestamp_in(files: dict[str, bytes]) -> datetime | None:
    text = files.get("timestamp.txt", b"").decode("utf-8-sig", "replace").strip()
    try:
        timestamp: datetime | None = parse_utc(text or None)
    except (OverflowError, ValueError):
        raise UngradableError(
            f"timestamp.txt holds {text[:40]!r}. Write it like 2030-01-31 17:00:00 UTC."
        ) from None
    return timestamp
