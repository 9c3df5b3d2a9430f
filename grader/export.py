"""`course export`: the grades as CSV. Only a final grade has a score."""

import csv
import io
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from nbgrader.api import Gradebook

from grader.course import Course
from grader.errors import UngradableError
from grader.grading import registered_master
from grader.job import fingerprint
from grader.lateness import apply_late_rule
from grader.marks import Marks, read_marks
from grader.master import Master
from grader.recognition import read_submitted, recognise
from grader.records import Records, timestamp_in

# nbgrader's own columns come first, in its order.
COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "note"),
)
FORMULA_STARTS = ("=", "+", "-", "@")
Row = dict[str, object]


def export(
    course: Course, assignments: Sequence[str], path: Path, only: Collection[str] = ()
) -> list[Row]:
    with course.gradebook() as gradebook:
        rows = [row for name in assignments for row in _rows(course, gradebook, name)]
    rows = [row for row in rows if not only or row["student_id"] in only]
    text = io.StringIO()
    # Quoted throughout, or a spreadsheet that splits at semicolons could find a formula.
    writer = csv.DictWriter(text, COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({column: _as_text(value) for column, value in row.items()} for row in rows)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.getvalue().encode("utf-8-sig", "replace"))
    return rows


def _rows(course: Course, gradebook: Gradebook, name: str) -> Iterator[Row]:
    master = registered_master(course, gradebook, name)
    apply_late_rule(course, gradebook, name)
    known, marks = Records(course, gradebook, name).fingerprints(), read_marks(gradebook, name)
    assignment = gradebook.find_assignment(name)
    times = {submission.student_id: submission.timestamp for submission in assignment.submissions}
    people = {student.id: student for student in gradebook.students}
    handed_in = set(course.students("submitted", name))
    for student in sorted({*people, *course.everyone()} - course.excluded):
        row: Row = {"assignment": name, "duedate": assignment.duedate, "student_id": student}
        row |= {"timestamp": times.get(student), "max_score": assignment.max_score}
        for column in ("last_name", "first_name", "email"):
            row[column] = getattr(people.get(student), column, None)
        if student in handed_in and (doubt := _doubt(course, master, student, known.get(student))):
            yield row | doubt
        elif student in marks:
            yield row | _result(list(marks[student].values()))
        else:
            yield row | {"status": "missing"}


def _doubt(course: Course, master: Master, student: str, graded_from: str | None) -> Row | None:
    """Why the gradebook does not speak for the files that are handed in now, if it does not."""
    try:
        uploads = read_submitted(course, master, student)
        if fingerprint(master, uploads) == graded_from:
            return None
        timestamp_in(recognise(master, uploads).files)
    except UngradableError as error:
        return {"status": "unreadable", "note": str(error)}
    return {"status": "not graded", "note": "Run `course grade`."}


def _result(notebooks: list[Marks]) -> Row:
    score = round(sum(each.score for each in notebooks), 6)
    if any(mark.awaits_marking for each in notebooks for mark in each.cells.values()):
        unmarked = sum(each.unmarked_points for each in notebooks)
        return {"status": "awaiting marking", "note": f"{score:g} so far, and {unmarked:g} to mark"}
    penalty = round(sum(each.late_penalty for each in notebooks), 6)
    totals = {"raw_score": round(score + penalty, 6), "late_submission_penalty": penalty}
    return {"status": "graded", "score": score, **totals}


def _as_text(value: object) -> object:
    """A spreadsheet takes text after an apostrophe as it stands."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value
