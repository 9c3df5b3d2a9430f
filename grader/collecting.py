"""`course collect`: from a zip or folder of <student id>/<files> to submitted/."""

import contextlib
import os
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.course import Course
from grader.errors import CourseError, UngradableError
from grader.folders import recover, replace_folder
from grader.master import Master, digest
from grader.recognition import NOTES_FILE, REFUSAL_FILE, SAME_MOMENT_SECONDS, recognise
from grader.uploads import (
    Budget,
    Entry,
    Uploads,
    folder_entries,
    is_clutter,
    is_safe,
    open_zip,
    read_uploads,
    zip_entries,
)

# The formgrader writes ids into its pages as they are.
LOOKALIKES = str.maketrans('<>"\\', "＜＞＂＼")


@dataclass
class Collection:
    new: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    strays: list[str] = field(default_factory=list)
    """Files that lie in no student's folder."""


def collect(course: Course, master: Master, download: Path) -> Collection:
    collection, by_student = Collection(), defaultdict(list)
    with _entries_of(course, master, download) as entries:
        for entry in _unwrapped(entries, master.name, download.stem):
            if len(entry.parts) > 1 and is_safe(entry.parts[:1]):
                student = unicodedata.normalize("NFC", entry.parts[0]).translate(LOOKALIKES)
                by_student[student].append(replace(entry, parts=entry.parts[1:]))
            else:
                collection.strays.append("/".join(entry.parts))
        if not by_student:
            raise CourseError(f"{download} holds no files laid out as <student id>/<files>.")
        for student, own in sorted(by_student.items()):
            if student.startswith("."):
                collection.strays.append(f"{student}/")
            else:
                _collect_one(course, master, student, own, collection)
    return collection


@contextlib.contextmanager
def _entries_of(course: Course, master: Master, download: Path) -> Iterator[list[Entry]]:
    if not download.exists():
        raise CourseError(f"There is no zip or folder {download}.")
    submitted = course.folder("submitted", master.name, "student").resolve()
    if submitted.is_relative_to(download.resolve()):
        raise CourseError(f"{download} holds submitted/ itself. Run `course grade` for that.")
    if download.is_dir():
        yield [entry for entry in folder_entries(download) if not is_clutter(entry.parts)]
    else:
        with open_zip(str(download), download) as archive:
            yield [entry for entry in zip_entries(archive) if not is_clutter(entry.parts)]


def _unwrapped(entries: list[Entry], *likely_names: str) -> list[Entry]:
    """Without the one folder that zipping a folder puts around all the students."""
    tops = {entry.parts[:1] for entry in entries}
    work = [e.parts for e in entries if "".join(e.parts[-1:]).lower().endswith((".ipynb", ".zip"))]
    if len(tops) != 1 or not work or min(map(len, work)) < 3:
        return entries
    if len({parts[1] for parts in work}) == 1 and work[0][0] not in likely_names:
        return entries
    return [replace(entry, parts=entry.parts[1:]) for entry in entries]


def _collect_one(
    course: Course, master: Master, student: str, entries: list[Entry], collection: Collection
) -> None:
    folder, notes = course.folder("submitted", master.name, student), collection.notes[student]
    recover(folder)
    archive = course.root / "downloaded" / master.name / student
    try:
        uploads = read_uploads(entries, Budget(master.limits))
    except UngradableError as error:
        collection.unreadable[student] = str(error)
        uploads = Uploads({REFUSAL_FILE: str(error).encode()})
        uploads.times[REFUSAL_FILE] = max(entry.time for entry in entries)
    originals = archive / f"upload-{digest(uploads.contents)[:12]}"
    if originals.exists() and folder.exists():
        collection.unchanged.append(student)
        return
    earlier = (entry.time for kept in archive.glob("upload-*") for entry in folder_entries(kept))
    newest = max(uploads.times.values(), default=0)
    if folder.exists() and newest <= max(earlier, default=0) - SAME_MOMENT_SECONDS:
        notes.append("These files are older than those collected before, which stay in place.")
        collection.unchanged.append(student)
        collection.unreadable.pop(student, None)
    else:
        if folder.exists():
            notes.append(
                f"This replaces an earlier hand-in, kept in {_set_aside(folder, archive)}."
            )
        _write(folder, _sorted_out(master, student, uploads, collection))
        collection.new.append(student)
    # Written last, since it is what marks these files as collected.
    _write(originals, uploads)


def _sorted_out(master: Master, student: str, uploads: Uploads, collection: Collection) -> Uploads:
    """The notebooks under their released names or, if they cannot be found, all as it came."""
    if student in collection.unreadable:
        return uploads
    theirs = {n: c for n, c in uploads.contents.items() if n not in (NOTES_FILE, REFUSAL_FILE)}
    uploads = replace(uploads, contents=theirs)
    try:
        hand_in = recognise(master, uploads)
    except UngradableError as error:
        collection.unreadable[student] = str(error)
        return uploads
    collection.notes[student] += hand_in.notes
    files = {name: found.beside.contents[found.name] for name, found in hand_in.notebooks.items()}
    if hand_in.notes:
        files[NOTES_FILE] = "\n".join(hand_in.notes).encode(errors="replace")
    return Uploads(hand_in.files | files)


def _set_aside(folder: Path, archive: Path) -> str:
    """It may have been put there, or mended, by hand."""
    kept = archive / f"replaced-{len(list(archive.glob('replaced-*'))) + 1}"
    shutil.copytree(folder, kept, symlinks=True)
    return "/".join(kept.parts[-4:])


def _write(folder: Path, uploads: Uploads) -> None:
    with replace_folder(folder, uploads.contents) as staging:
        for name in uploads.contents.keys() & uploads.times.keys():
            os.utime(staging / name, (uploads.times[name],) * 2)
