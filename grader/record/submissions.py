"""What nbgrader's tables say of whole submissions: due dates, extensions and penalties."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from nbgrader.api import Assignment, Gradebook, Notebook, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import select, update


def graded_assignments(gradebook: Gradebook) -> set[str]:
    return set(gradebook.db.scalars(select(Assignment.name).join(SubmittedAssignment).distinct()))


def due_date(gradebook: Gradebook, assignment: str) -> datetime | None:
    due: datetime | None = gradebook.db.scalar(
        select(Assignment.duedate).filter_by(name=assignment)
    )
    return due


def extensions(gradebook: Gradebook, assignment: str) -> dict[str, timedelta]:
    query = select(SubmittedAssignment.student_id, SubmittedAssignment.extension).join(Assignment)
    rows = gradebook.db.execute(query.where(Assignment.name == assignment))
    return {student: extension for student, extension in rows if extension}


def timestamps(gradebook: Gradebook, assignment: str) -> dict[str, datetime | None]:
    query = select(SubmittedAssignment.student_id, SubmittedAssignment.timestamp).join(Assignment)
    return dict(gradebook.db.execute(query.where(Assignment.name == assignment)).all())


def set_submission(gradebook: Gradebook, assignment: str, student: str, **values: object) -> None:
    """The caller commits."""
    found = gradebook.db.scalar(select(Assignment.id).filter_by(name=assignment))
    theirs = update(SubmittedAssignment).filter_by(assignment_id=found, student_id=student)
    gradebook.db.execute(theirs.values(**values))


def _penalties(gradebook: Gradebook, assignment: str) -> dict[tuple[str, str], tuple[str, float]]:
    """By student and notebook: the id of nbgrader's row, and the late penalty in it."""
    entry = SubmittedNotebook
    query = (
        select(
            SubmittedAssignment.student_id, Notebook.name, entry.id, entry.late_submission_penalty
        )
        .select_from(entry)
        .join(Notebook, Notebook.id == entry.notebook_id)
        .join(SubmittedAssignment, SubmittedAssignment.id == entry.assignment_id)
        .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
        .where(Assignment.name == assignment)
    )
    rows = gradebook.db.execute(query)
    return {(who, notebook): (row, lost or 0) for who, notebook, row, lost in rows}


def show_penalties(
    gradebook: Gradebook, assignment: str, wanted: Mapping[tuple[str, str], float]
) -> None:
    """So that nbgrader's own totals agree with the standings."""
    changes = [
        {"id": row, "late_submission_penalty": wanted[key] or None}
        for key, (row, lost) in _penalties(gradebook, assignment).items()
        if wanted.get(key, lost) != lost
    ]
    if changes:
        gradebook.db.execute(update(SubmittedNotebook), changes)
        gradebook.db.commit()
