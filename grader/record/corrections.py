"""Correcting whose work is whose, putting hand-ins back, and erasing a student.

Folders go before the record changes. So a run that is killed leaves the student on hold, and the
same command finishes the job.
"""

import shlex
import shutil
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

from nbgrader import api
from sqlalchemy import delete, select, text

from grader.basics.errors import CourseError
from grader.basics.folders import remove_folder
from grader.record.facts import Attempt, Dossier, History
from grader.record.formgrader import remove_submission
from grader.record.session import Record
from grader.record.submissions import set_submission
from grader.record.submitted import absent_students


def change_id(record: Record, history: History, old: str, new: str) -> None:
    """One person under a better id: all of their work in this assignment goes with them."""
    if history.of(old).attempt and history.of(new).attempt:
        raise CourseError(
            f"{old} and {new} are one student, who has handed in {history.name} under both ids. "
            f"To keep the work under {old}, run `course reassign {history.name} "
            f"{shlex.join([old, new])} --all`. Then collect again."
        )
    if history.of(old).attempt:
        for step in ("feedback", "autograded"):
            _move(*(record.course.folder(step, history.name, each) for each in (old, new)))
        remove_folder(record.course.folder("submitted", history.name, old))
    for kept in (record.course.downloaded(history.name) / old).glob("*"):
        _move(kept, record.course.downloaded(history.name) / new / kept.name)
    with record.changing(history, [old, new]):
        given, own = history.dossiers.pop(old), history.of(new)
        own.attempts[:0] = [replace(attempt, is_placed=False) for attempt in given.attempts]
        if given.scored:
            own.results, own.marks = given.results, own.marks + given.marks
            remove_submission(record.gradebook, history.name, new)
            set_submission(record.gradebook, history.name, old, student_id=new)
        _unenrol_if_idle(record, old)
    record.place_attempts(history)


def reassign(record: Record, history: History, old: str, new: str, *, all_of_them: bool) -> None:
    """Give the attempt that counts to another student, with its time, result and marks."""
    course, giver, taker = record.course, history.of(old), history.of(new)
    attempts = [each for each in giver.attempts if each.counts and not each.trouble]
    moved = attempts if all_of_them else attempts[-1:]
    if not moved:
        raise CourseError(f"{old} has no attempt at {history.name} that could be given away.")
    if moved[0].keeps_earlier_work:
        raise CourseError(
            f"The latest attempt of {old} still holds earlier work of theirs. Copy the misfiled "
            f"upload from downloaded/{history.name}/{old} to submitted/{new}/{history.name}."
        )
    for student in (old, new):
        for step in ("feedback", "autograded"):
            remove_folder(course.folder(step, history.name, student))
    for upload in filter(None, (attempt.upload for attempt in moved)):
        if (kept := course.downloaded(history.name) / old / upload).exists():
            shutil.copytree(kept, kept.parents[1] / new / upload, dirs_exist_ok=True)
    remove_folder(course.folder("submitted", history.name, old))
    with record.changing(history, [old, new]):
        _give(giver, taker, moved, new)
        if not giver.attempt:
            remove_submission(record.gradebook, history.name, old)
    record.place_attempts(history)


def restore(record: Record, history: History) -> list[str]:
    """Write the hand-ins that have gone from submitted/ back there. Returns their students."""
    students = sorted(absent_students(record.course, history))
    for student in students:
        history.of(student).amend(history.attempts[student], is_placed=False)
    record.save(history, students)
    record.place_attempts(history)
    return students


def erase(record: Record, student: str, assignments: Sequence[str], *, altogether: bool) -> None:
    course, gradebook = record.course, record.gradebook
    for name in assignments:
        record.history(name)  # whatever an earlier version stored of them is taken in, and so goes
        course.feedback_archive(name).unlink(missing_ok=True)
        for step in ("submitted", "feedback", "autograded"):
            remove_folder(course.folder(step, name, student))
        remove_folder(course.downloaded(name) / student)
    for history in map(record.history, assignments):
        with record.changing(history, [student]):
            history.dossiers[student] = Dossier()
            remove_submission(gradebook, history.name, student)
    record.store.keep_only(record.digests_in_use())
    if altogether:
        _unenrol_if_idle(record, student)
        gradebook.db.commit()
    if gradebook.engine.name == "sqlite":  # or the deleted rows would stay readable in the file
        with gradebook.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as file:
            file.execute(text("VACUUM"))


def _give(giver: Dossier, taker: Dossier, moved: list[Attempt], new: str) -> None:
    digests = {attempt.digest for attempt in moved}
    # The LMS knows the taker by their own upload, if they have one. Feedback goes back under that.
    own = taker.receipt
    for attempt in moved:
        receipt = attempt.receipt and replace(attempt.receipt, number="", returns={})
        if own:
            receipt = replace(own, timing=(receipt or own).timing, is_of_earlier_work=True)
        taker.attempts.append(replace(attempt, receipt=receipt, is_placed=False))
        giver.amend(attempt, counts=False, given_to=new, files={}, ignored_files={}, times={})
    giver.attempts = [attempt for attempt in giver.attempts if not attempt.trouble]
    left = giver.attempt
    is_theirs = [left is None or mark.attempt in digests for mark in giver.marks]
    taker.marks += compress(giver.marks, is_theirs)
    giver.marks = [mark for mark, goes in zip(giver.marks, is_theirs, strict=True) if not goes]
    if giver.scored and (left is None or giver.scored.attempt in digests):
        taker.results = [giver.scored]
    if left is None:
        giver.results = []
        return
    receipt, told = left.receipt, moved[-1].receipt
    if receipt and told and moved[-1].upload:
        receipt = replace(receipt, upload=told.upload, latest_time=told.latest_time)
        receipt = replace(receipt, is_of_earlier_work=True)
    giver.amend(left, receipt=receipt, is_placed=False)


def _unenrol_if_idle(record: Record, student: str) -> None:
    db = record.gradebook.db
    if not db.scalar(select(api.SubmittedAssignment.id).filter_by(student_id=student)):
        db.execute(delete(api.Student).filter_by(id=student))


def _move(source: Path, target: Path) -> None:
    if source.exists() and not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)
    remove_folder(source)
