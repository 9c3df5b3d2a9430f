"""Taking in what was collected or graded before there was a record, or by nbgrader alone."""

import contextlib
import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from nbgrader import api
from pydantic import TypeAdapter
from sqlalchemy import JSON, Column, MetaData, String, Table, delete, inspect, select

from grader.basics.errors import CourseError, UngradableError
from grader.course.folder import Course
from grader.engine.job import examine
from grader.engine.master import Master
from grader.engine.parts import AND, Part
from grader.engine.recognition import STAMP_FILE
from grader.lms.model import Receipt
from grader.notebook.cells import cell_key
from grader.record.facts import Attempt, History, Result
from grader.record.formgrader import Box, Boxes
from grader.record.submitted import read_folder

GRADED_FROM = Table(
    "course_graded_from",
    MetaData(),
    Column("submitted_notebook_id", String(32), primary_key=True),
    Column("answers", JSON),
)
RECEIPTS_FORMAT = 1
LATEST_FILE = "latest.txt"
UNKNOWN_ANSWER = "unknown"


def adopt_uploads(course: Course, history: History) -> None:
    """Each upload in downloaded/ becomes known. Their files' times say nothing after a copy."""
    receipts = _read_receipts(_receipts_file(course, history.name))
    archives = {p.parent.name: p for p in course.downloaded(history.name).glob(f"*/{LATEST_FILE}")}
    for student, latest in archives.items():
        names = sorted(path.name for path in latest.parent.glob("upload-*"))
        history.of(student).attempts += (Attempt(upload=name, counts=False) for name in names)
    for student, receipt in receipts.items():
        history.of(student).attempts.append(Attempt(receipt=receipt, counts=False))


def link_uploads(course: Course, history: History) -> None:
    """The attempt in submitted/ came from the upload that was noted as the latest."""
    for student, attempt in history.attempts.items():
        if (latest := course.downloaded(history.name) / student / LATEST_FILE).exists():
            history.of(student).amend(attempt, upload=latest.read_text())


def remove_old_files(course: Course, gradebook: api.Gradebook, assignment: str) -> None:
    """Once the record has what they said. They name students, who may later be erased."""
    if (receipts := _receipts_file(course, assignment)).exists():
        receipts.unlink()
    for latest in course.downloaded(assignment).glob(f"*/{LATEST_FILE}"):
        latest.unlink()
    if inspect(gradebook.engine).has_table(GRADED_FROM.name):
        entries = select(api.SubmittedNotebook.id).join(api.Notebook).join(api.Assignment)
        own = entries.where(api.Assignment.name == assignment)
        gradebook.db.execute(
            delete(GRADED_FROM).where(GRADED_FROM.c.submitted_notebook_id.in_(own))
        )
        gradebook.db.commit()


def adopt_results(
    course: Course,
    gradebook: api.Gradebook,
    history: History,
    boxes: Boxes,
    master: Callable[[], Master] | None,
) -> list[str]:
    """Scores that only nbgrader's tables have become results, though never current ones.

    They say which answers the marks are for. Without a master, those answers are not looked at.
    """
    folder = partial(course.folder, assignment=history.name)
    graded = {student: folder("autograded", student=student) for student in boxes}
    by_nbgrader = {
        s for s, own in graded.items() if own.exists() and not (own / STAMP_FILE).exists()
    }
    students = [s for s in boxes if s in by_nbgrader or not history.of(s).scored]
    noted = _noted_answers(gradebook, history.name) if students else {}
    for student in students:
        # Our own graded notebooks hold more than the student wrote, and nbgrader's do not.
        shown = graded[student] if student in by_nbgrader else folder("submitted", student=student)
        seen = _examined(course, master(), shown) if master else {}
        if student not in by_nbgrader:
            seen = _as_graded(seen, noted.get(student, {}), boxes[student])
        parts = {key: _part(box, seen.get(key, Part(""))) for key, box in boxes[student].items()}
        history.of(student).add_result(Result(attempt="", release="", parts=parts))
    return students


def _as_graded(
    seen: dict[str, Part], noted: dict[str, str], boxes: dict[str, Box]
) -> dict[str, Part]:
    """submitted/ may have changed since it was graded. `noted` has answer cells only."""
    now = {key: part.answer.partition(AND)[0] for key, part in seen.items()}
    changed = {key: Part(digest) for key, digest in noted.items() if now.get(key) != digest}
    if any(key in boxes and boxes[key].grade_row is None for key in changed):
        # These have no points of their own, so any test or task may rest on them.
        seen = {key: part for key, part in seen.items() if key in noted and AND not in part.answer}
    return seen | changed


def _part(box: Box, seen: Part) -> Part:
    return replace(seen, answer=seen.answer or UNKNOWN_ANSWER, score=box.automatic)


def _examined(course: Course, master: Master, folder: Path) -> dict[str, Part]:
    with contextlib.suppress(OSError, UngradableError):
        uploads = read_folder(course, folder, master.limits)
        return examine(master, replace(uploads, is_vouched_for=True))
    return {}


def _noted_answers(gradebook: api.Gradebook, assignment: str) -> Mapping[str, dict[str, str]]:
    """By student and cell key, the digest of each answer that was graded."""
    if not inspect(gradebook.engine).has_table(GRADED_FROM.name):
        return {}
    entry, submission = api.SubmittedNotebook, api.SubmittedAssignment
    query = (
        select(submission.student_id, api.Notebook.name, GRADED_FROM.c.answers)
        .select_from(GRADED_FROM)
        .join(entry, entry.id == GRADED_FROM.c.submitted_notebook_id)
        .join(api.Notebook, api.Notebook.id == entry.notebook_id)
        .join(submission, submission.id == entry.assignment_id)
        .join(api.Assignment, api.Assignment.id == submission.assignment_id)
        .where(api.Assignment.name == assignment)
    )
    found: dict[str, dict[str, str]] = {}
    for student, notebook, answers in gradebook.db.execute(query):
        own = {cell_key(notebook, name): digest for name, digest in answers.items()}
        found.setdefault(student, {}).update(own)
    return found


def _receipts_file(course: Course, assignment: str) -> Path:
    return course.downloaded(f"{assignment}.json")


def _read_receipts(path: Path) -> dict[str, Receipt]:
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == RECEIPTS_FORMAT:
            return TypeAdapter(dict[str, Receipt]).validate_python(stored["students"])
    except (LookupError, TypeError, ValueError):
        pass
    raise CourseError(f"{path} is damaged. Restore it, or delete it and collect {path.stem} again.")
