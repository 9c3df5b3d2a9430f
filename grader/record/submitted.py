"""submitted/, which holds a copy of each attempt that counts, and takes changes made by hand."""

import shutil
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from grader.basics.digests import digests
from grader.basics.entries import folder_entries
from grader.basics.errors import UngradableError
from grader.basics.folders import recover, replace_folder
from grader.course.folder import Course
from grader.engine.limits import Limits
from grader.engine.recognition import refusal_in
from grader.engine.uploads import Budget, Uploads, read_uploads
from grader.lms.model import Receipt
from grader.notebook.inert import LOOKALIKES
from grader.record.facts import Attempt, Dossier, History
from grader.record.store import Store

# Reading, hashing and writing leave a second thread free to work.
THREADS = 2


def attempt_of(course: Course, uploads: Uploads, store: Store) -> Attempt:
    """Stores the files, if the store is writable."""
    found = store.put(uploads.contents) if store.is_writable else digests(uploads.contents)
    ignored = {name: digest for name, digest in found.items() if course.is_ignored(name)}
    return Attempt(
        files={name: digest for name, digest in found.items() if name not in ignored},
        ignored_files=ignored,
        times=uploads.times,
        notes=uploads.notes,
        later_trouble=refusal_in(uploads.contents),
    )


def uploads_of(attempt: Attempt, store: Store) -> Uploads:
    return Uploads(store.get(attempt.files), attempt.times, attempt.notes, attempt.is_vouched_for)


def timestamp_in(files: dict[str, bytes]) -> datetime | None:
    text = files.get("timestamp.txt", b"").decode("utf-8-sig", "replace").strip()
    try:
        timestamp: datetime | None = parse_utc(text or None)
    except (OverflowError, ValueError):
        raise UngradableError(
            f"timestamp.txt holds {text[:40]!r}. Write it like 2030-01-31 17:00:00 UTC."
        ) from None
    return timestamp


def adopt_attempts(course: Course, history: History, store: Store) -> None:
    """Whatever in submitted/ differs from the attempt that counts is a new attempt."""
    limits, students = course.limits, course.students("submitted", history.name)
    notebooks = history.release.notebooks if history.releases else {}
    placed = {student for student, attempt in history.attempts.items() if attempt.is_placed}
    history.absent = placed - set(students) - course.excluded

    def read(student: str) -> Attempt:
        return _in_place(course, history.name, student, limits, store)

    with ThreadPoolExecutor(THREADS) as threads:
        for student, found in zip(students, threads.map(read, students), strict=True):
            dossier = history.of(student)
            last = dossier.attempt
            if last and (not last.is_placed or (found.files == last.files and not found.trouble)):
                continue
            if last and not found.trouble and _has_only_lost_work(found, last, notebooks):
                history.absent.add(student)
                continue
            uploads = (course.downloaded(history.name) / student).glob("upload-*")
            is_lost = not {path.name for path in uploads} <= {a.upload for a in dossier.attempts}
            dossier.attempts.append(
                replace(
                    found,
                    receipt=_receipt_for(found, dossier),
                    has_lost_its_time=is_lost or bool(last and last.has_lost_its_time),
                    imported_time=_imported_time_for(found, dossier),
                    outdated_time=last.outdated_time if last else None,
                    is_vouched_for=bool(last and last.is_vouched_for),
                )
            )


def _has_only_lost_work(found: Attempt, last: Attempt, released: Collection[str]) -> bool:
    """Deleting one of two versions is a choice between them. Deleting the only one is a loss."""
    left = _work_in(found).keys()
    is_lost = left < _work_in(last).keys() and all(name in released for name in left)
    was_chosen = not (_work_in(last).keys() - left) & set(released) and bool(left)
    return found.files.items() < last.files.items() and is_lost and not was_chosen


def _receipt_for(found: Attempt, dossier: Dossier) -> Receipt | None:
    """Work that is mended by hand keeps its time, and so does earlier work that is put back."""
    receipt, last, work = dossier.receipt, dossier.attempt, set(_work_in(found).values())
    if not (receipt and last) or work == set(_work_in(last).values()):
        return receipt
    for earlier in _with_the_same_work(found, dossier):
        if earlier.receipt:
            return replace(receipt, timing=earlier.receipt.timing, is_of_earlier_work=True)
    if last.later_trouble:  # this may be the later upload, whose time is still to be collected
        return replace(receipt, timing=None, is_of_earlier_work=False, latest_time=None)
    return receipt


def _imported_time_for(found: Attempt, dossier: Dossier) -> str | None:
    same = _with_the_same_work(found, dossier)[-1:] or filter(None, [dossier.attempt])
    return next((attempt.imported_time for attempt in same), None)


def _with_the_same_work(found: Attempt, dossier: Dossier) -> list[Attempt]:
    work = set(_work_in(found).values())
    return [each for each in dossier.attempts if work and work == set(_work_in(each).values())]


def _work_in(attempt: Attempt) -> dict[str, str]:
    return {n: d for n, d in attempt.files.items() if n.lower().endswith((".ipynb", ".zip"))}


def place_attempts(course: Course, history: History, store: Store) -> list[str]:
    """Write those that are not yet in submitted/. Returns their students."""
    waiting = {s: attempt for s, attempt in history.attempts.items() if not attempt.is_placed}

    def place(student: str) -> None:
        attempt, folder = waiting[student], course.folder("submitted", history.name, student)
        recover(folder)
        if folder.exists():
            _set_aside(course, history.name, student, history.of(student), store)
        replace_folder(folder, store.get(attempt.files | attempt.ignored_files), attempt.times)

    with ThreadPoolExecutor(THREADS) as threads:
        list(threads.map(place, waiting))
    for student, attempt in waiting.items():
        history.of(student).amend(attempt, is_placed=True)
        history.absent.discard(student)
    return list(waiting)


def read_folder(course: Course, folder: Path, limits: Limits) -> Uploads:
    return read_uploads(folder_entries(folder, course.files(folder).values()), Budget(limits))


def _in_place(
    course: Course, assignment: str, student: str, limits: Limits, store: Store
) -> Attempt:
    try:
        if student.translate(LOOKALIKES) != student:
            raise UngradableError('An id cannot hold <, " or \\. Rename the folder.')
        uploads = read_folder(course, course.folder("submitted", assignment, student), limits)
        timestamp = timestamp_in(uploads.contents)
    except (OSError, UngradableError) as error:
        return Attempt(trouble=str(error))
    return replace(attempt_of(course, uploads, store), timestamp=timestamp)


def _set_aside(
    course: Course, assignment: str, student: str, dossier: Dossier, store: Store
) -> None:
    """What was put in place or mended by hand stays where the instructor can find it."""
    found = _in_place(course, assignment, student, course.limits, store)
    if found.trouble or all(found.files != each.files for each in dossier.attempts if each.upload):
        archive = course.downloaded(assignment) / student
        kept = archive / f"replaced-{len(list(archive.glob('replaced-*'))) + 1}"
        shutil.copytree(course.folder("submitted", assignment, student), kept, symlinks=True)
