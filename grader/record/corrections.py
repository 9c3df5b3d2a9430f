"""Correcting whose work is whose, putting hand-ins back, and erasing a student.

Folders go before the record changes. So a run that is killed in between leaves the student on
hold, and the same command finishes the job.
"""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nbgrader import api
from sqlalchemy import delete, select, text

from grader.basics.errors import CourseError
from grader.basics.folders import remove_folder, unfinished_version
from grader.record.facts import Attempt, Dossier, History
from grader.record.formgrader import remove_submission
from grader.record.session import Record
from grader.record.submissions import set_submission


def change_id(
    record: Record, history: History, old: str, new: str, *, keeps_the_student: bool = False
) -> None:
    """File all the work that `old` has in this assignment under a better id."""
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
        history.of(old if keeps_the_student else new).listings[:0] = given.listings
        if not keeps_the_student:
            _unenrol_if_idle(record, old)
    record.place_attempts(history)


def reassign(record: Record, history: History, old: str, new: str, moved: list[Attempt]) -> None:
    """Give these attempts to another student, with their times and marks."""
    course, giver, taker = record.course, history.of(old), history.of(new)
    if moved[0].keeps_earlier_work:
        raise CourseError(
            f"That attempt still holds earlier work of {old}. Copy the misfiled upload from "
            f"downloaded/{history.name}/{old} to submitted/{new}/{history.name} instead."
        )
    for student in (old, new):
        for step in ("feedback", "autograded"):
            remove_folder(course.folder(step, history.name, student))
    for upload in filter(None, (attempt.upload for attempt in moved)):
        _move(*(course.downloaded(history.name) / student / upload for student in (old, new)))
    remove_folder(course.folder("submitted", history.name, old))
    with record.changing(history, [old, new]):
        _give(giver, taker, moved)
        if not giver.attempt:
            remove_submission(record.gradebook, history.name, old, keeps_an_extension=True)
    record.place_attempts(history)


def restore(record: Record, history: History) -> list[str]:
    """Write the hand-ins that have gone from submitted/ back there. Returns their students."""
    students = sorted(history.absent)
    for student in students:
        history.of(student).amend(history.attempts[student], is_placed=False)
    record.save(history, students)
    record.place_attempts(history)
    return students


def erase(record: Record, student: str, assignments: Sequence[str], *, altogether: bool) -> None:
    course, gradebook = record.course, record.gradebook
    for name in assignments:
        record.history(name)  # whatever an earlier version stored of them is taken in, and so goes
        archive = course.feedback_archive(name)
        for path in (archive, unfinished_version(archive)):
            path.unlink(missing_ok=True)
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


def _give(giver: Dossier, taker: Dossier, moved: list[Attempt]) -> None:
    digests, before = {attempt.digest for attempt in moved}, taker.attempt
    for attempt in moved:
        _receive(taker, attempt)
        giver.amend(attempt, counts=False, is_given_away=True, files={}, ignored_files={}, times={})
    giver.attempts = [attempt for attempt in giver.attempts if not attempt.trouble]
    left, counts_now = giver.attempt, taker.attempt is not before
    given = [mark for mark in giver.marks if left is None or mark.attempt in digests]
    giver.marks = [mark for mark in giver.marks if mark not in given]
    taker.marks = taker.marks + given if counts_now else given + taker.marks
    if counts_now and giver.scored and (left is None or giver.scored.attempt in digests):
        taker.results = [giver.scored]
    if left is None:
        giver.results = []
        return
    # The LMS goes on telling of its latest upload, whoever that was really from.
    receipt, told = left.receipt, giver.attempts[-1].receipt
    if receipt and told and giver.attempts[-1].is_given_away:
        receipt = replace(receipt, upload=told.upload, latest_time=told.latest_time)
        receipt = replace(receipt, is_of_earlier_work=True)
    giver.amend(left, receipt=receipt, is_placed=False)


def _receive(taker: Dossier, attempt: Attempt) -> None:
    """Feedback can go back only under an upload that the LMS has as the taker's own."""
    receipt = attempt.receipt and replace(attempt.receipt, number="", returns={})
    if own := taker.receipt:
        receipt = replace(own, timing=(receipt or own).timing, is_of_earlier_work=True)
    later = (n for n, each in enumerate(taker.attempts) if each.counts and _is_after(each, attempt))
    place = next(later, len(taker.attempts))
    taker.attempts.insert(place, replace(attempt, receipt=receipt, is_placed=False))


def _is_after(one: Attempt, other: Attempt) -> bool:
    """False where nothing tells."""
    if one.told_time and other.told_time:
        return one.told_time > other.told_time
    first, second = (each.receipt and each.receipt.timing for each in (one, other))
    if first and second and {first.is_late, second.is_late} == {True, False}:
        return bool(first.is_late)
    if one.uploaded_at and other.uploaded_at and one.is_from_a_zip and other.is_from_a_zip:
        return one.uploaded_at > other.uploaded_at
    return False


def _unenrol_if_idle(record: Record, student: str) -> None:
    db = record.gradebook.db
    if not db.scalar(select(api.SubmittedAssignment.id).filter_by(student_id=student)):
        db.execute(delete(api.Student).filter_by(id=student))


def _move(source: Path, target: Path) -> None:
    if source.exists() and not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)
    remove_folder(source)
