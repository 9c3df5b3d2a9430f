"""nbgrader's own grades and comments, which the formgrader shows and changes.

They show the record. So wherever they differ from it, a marker has been at work.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from nbgrader import api
from sqlalchemy import delete, insert, select, update

from grader.engine.parts import Part
from grader.notebook.cells import cell_key
from grader.record.facts import Dossier, History, Mark
from grader.record.scoresheets import points_for

MARKER = "formgrader"
# With more students than this, it is as quick to read the whole class.
MOST_NAMED = 200


@dataclass(slots=True)
class Box:
    """What the formgrader has for one cell of one student."""

    automatic: float | None = None
    points: float | None = None
    extra_credit: float | None = None
    awaits_marking: bool = False
    comment: str = ""
    automatic_comment: str | None = None
    grade_row: str | None = None
    comment_row: str | None = None


Boxes = dict[str, dict[str, Box]]
"""By student, and then by cell key."""


def read_boxes(
    gradebook: api.Gradebook, assignment: str, students: Collection[str] | None
) -> Boxes:
    boxes: Boxes = defaultdict(lambda: defaultdict(Box))
    grade, comment, run = api.Grade, api.Comment, gradebook.db.connection().execute
    scores = (grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade)
    for who, notebook, name, row, *values in run(_by_cell(grade, assignment, students, *scores)):
        boxes[who][cell_key(notebook, name)] = box = Box(*values)
        box.grade_row = row
    texts = _by_cell(comment, assignment, students, comment.manual_comment, comment.auto_comment)
    for who, notebook, name, row, manual, automatic in run(texts):
        box = boxes[who][cell_key(notebook, name)]
        box.comment, box.automatic_comment, box.comment_row = manual or "", automatic, row
    return boxes


def adopt_marks(history: History, boxes: Boxes, maxima: Mapping[str, float]) -> set[str]:
    """Each counts as given for the result that is shown. Returns the students who have new ones."""
    now, marked = datetime.now(UTC).replace(tzinfo=None, microsecond=0), set()
    for student, own in boxes.items():
        dossier = history.of(student)
        if new := list(_new_marks(dossier, own, maxima, now)):
            dossier.marks += new
            marked.add(student)
    return marked


def show(
    gradebook: api.Gradebook, history: History, students: Collection[str], boxes: Boxes
) -> None:
    """Bring these students' rows up to date with the record. The caller commits."""
    graded = [student for student in students if history.of(student).scored]
    if not graded or not history.releases:
        return
    cells, maxima, changes = _cells(gradebook, history.name), history.release.points, _Changes()
    entries = _entries(gradebook, history, graded)
    for student in graded:
        dossier = history.of(student)
        parts, marks = dossier.scored.parts if dossier.scored else {}, dossier.latest_marks
        for key, notebook, cell, kind in cells:
            box = boxes.get(student, {}).get(key, Box())
            wanted = _shown(maxima.get(key), parts.get(key), marks.get(key))
            place = {"cell_id": cell, "notebook_id": entries[student, notebook]}
            if kind != "SolutionCell":
                changes.want(api.Grade, box.grade_row, place, _grade(box), _grade(wanted))
            if kind != "GradeCell":
                changes.want(api.Comment, box.comment_row, place, _comment(box), _comment(wanted))
    changes.write(gradebook)


def remove_submission(
    gradebook: api.Gradebook, assignment: str, student: str, *, keeps_an_extension: bool = False
) -> None:
    """Unlike the gradebook's own method, this leaves the commit to the caller."""
    submissions = select(api.SubmittedAssignment.id).join(api.Assignment)
    theirs = submissions.where(
        api.Assignment.name == assignment, api.SubmittedAssignment.student_id == student
    )
    ids = list(gradebook.db.scalars(theirs))
    is_theirs = api.SubmittedNotebook.assignment_id.in_(ids)
    notebooks = select(api.SubmittedNotebook.id).where(is_theirs)
    for table in (api.Grade, api.Comment):
        gradebook.db.execute(delete(table).where(table.notebook_id.in_(notebooks)))
    gradebook.db.execute(delete(api.SubmittedNotebook).where(is_theirs))
    rows = delete(api.SubmittedAssignment).where(api.SubmittedAssignment.id.in_(ids))
    gradebook.db.execute(rows.filter_by(extension=None) if keeps_an_extension else rows)


def _new_marks(
    dossier: Dossier, boxes: Mapping[str, Box], maxima: Mapping[str, float], now: datetime
) -> Iterator[Mark]:
    result, marks = dossier.scored, dossier.latest_marks
    for key, box in boxes.items():
        part, mark = result.parts.get(key) if result else None, marks.get(key)
        is_plain = box.points is None and box.extra_credit is None and not box.comment
        if is_plain and mark is None and not (part and part.has_rivals):
            continue  # as most are
        shown = _shown(maxima.get(key), part, mark)
        has_other_score = (box.points, box.extra_credit) != (shown.points, shown.extra_credit)
        is_confirmed = part is not None and shown.awaits_marking and not box.awaits_marking
        is_scored = box.grade_row is not None and (has_other_score or is_confirmed)
        comment = box.comment if box.comment_row else shown.comment
        if mark and mark.sets_a_score and not is_scored and comment != shown.comment:
            yield replace(mark, comment=comment, recorded_at=now)  # a comment confirms no score
        elif is_scored or comment != shown.comment:
            was_sent_back = box.awaits_marking and box.points is not None
            new = Mark(
                cell=key,
                points=box.points,
                extra_credit=box.extra_credit,
                comment=comment,
                answer=part.answer if part and not was_sent_back else "",
                out_of=maxima.get(key),
                automatic=part.score if part else None,
                attempt=result.attempt if result else "",
                given_by=MARKER,
                recorded_at=now,
            )
            if mark is None or replace(mark, recorded_at=now) != new:
                yield new


def _shown(maximum: float | None, part: Part | None, mark: Mark | None) -> Box:
    box = Box(part.score if part else None, comment=mark.comment if mark else "")
    box.automatic_comment = "No response." if part and part.is_blank else None
    if maximum is not None:
        box.awaits_marking = points_for(maximum, part, mark).awaits_marking
    if mark and (maximum != 0 or mark.out_of == 0):
        box.points, box.extra_credit = mark.points, mark.extra_credit
    return box


def _grade(box: Box) -> dict[str, object]:
    scores = {"auto_score": box.automatic, "manual_score": box.points}
    return {**scores, "extra_credit": box.extra_credit, "needs_manual_grade": box.awaits_marking}


def _comment(box: Box) -> dict[str, object]:
    return {"manual_comment": box.comment or None, "auto_comment": box.automatic_comment}


class _Changes:
    """Gathered, so that a whole class takes four statements."""

    def __init__(self) -> None:
        self._rows: dict[tuple[Any, Any], list[dict[str, object]]] = defaultdict(list)

    def want(
        self,
        table: Any,
        row: str | None,
        place: Mapping[str, object],
        present: dict[str, object],
        wanted: dict[str, object],
    ) -> None:
        if row is None:
            self._rows[insert, table].append({**place, **wanted})
        elif present != wanted:
            self._rows[update, table].append({"id": row, **wanted})

    def write(self, gradebook: api.Gradebook) -> None:
        for (statement, table), rows in self._rows.items():
            gradebook.db.execute(statement(table), rows, execution_options={"render_nulls": True})


def _cells(gradebook: api.Gradebook, assignment: str) -> list[tuple[str, str, str, str]]:
    """Each one's key, its notebook's id, its own id, and nbgrader's name for its kind."""
    cell, notebook = api.BaseCell, api.Notebook
    query = select(notebook.name, cell.name, notebook.id, cell.id, cell.type).select_from(cell)
    query = query.join(notebook).join(api.Assignment).where(api.Assignment.name == assignment)
    rows = gradebook.db.execute(query)
    return [(cell_key(file, name), parent, own, kind) for file, name, parent, own, kind in rows]


def _entries(
    gradebook: api.Gradebook, history: History, students: Collection[str]
) -> dict[tuple[str, str], str]:
    """The id of each student's entry for each notebook. Those that are missing are made."""
    db, submission, entry = gradebook.db, api.SubmittedAssignment, api.SubmittedNotebook
    assignment = db.scalar(select(api.Assignment.id).filter_by(name=history.name))
    notebooks = list(db.scalars(select(api.Notebook.id).filter_by(assignment_id=assignment)))
    query = select(submission.student_id, submission.id, entry.notebook_id, entry.id)
    query = query.outerjoin(entry).where(submission.assignment_id == assignment)
    rows = db.execute(_only(query, students)).all()
    submissions = {student: row for student, row, _, _ in rows}
    entries = {(student, notebook): row for student, _, notebook, row in rows}
    for student in students:
        if student not in submissions:
            if not db.scalar(select(api.Student.id).filter_by(id=student)):
                db.execute(insert(api.Student), {"id": student})
            submissions[student] = api.new_uuid()
            owner = {"assignment_id": assignment, "student_id": student}
            db.execute(insert(submission), {"id": submissions[student], **owner})
        for notebook in (each for each in notebooks if (student, each) not in entries):
            entries[student, notebook] = api.new_uuid()
            place = {"assignment_id": submissions[student], "notebook_id": notebook}
            db.execute(insert(entry), {"id": entries[student, notebook], **place})
    return entries


def _by_cell(table: Any, assignment: str, students: Collection[str] | None, *columns: Any) -> Any:
    submission, entry = api.SubmittedAssignment, api.SubmittedNotebook
    query = (
        select(submission.student_id, api.Notebook.name, api.BaseCell.name, table.id, *columns)
        .select_from(table)
        .join(api.BaseCell, api.BaseCell.id == table.cell_id)
        .join(entry, entry.id == table.notebook_id)
        .join(api.Notebook, api.Notebook.id == entry.notebook_id)
        .join(submission, submission.id == entry.assignment_id)
        .join(api.Assignment, api.Assignment.id == submission.assignment_id)
        .where(api.Assignment.name == assignment)
    )
    return _only(query, students)


def _only(query: Any, students: Collection[str] | None) -> Any:
    if students is None or len(students) > MOST_NAMED:
        return query
    return query.where(api.SubmittedAssignment.student_id.in_(list(students)))
