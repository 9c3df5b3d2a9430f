"""`course collect`: from a zip or folder of <student id>/<files> to submitted/."""

import os
import shutil
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from grader.course import Course
from grader.download import open_download
from grader.errors import AmbiguousError, UngradableError
from grader.folders import recover, replace_folder
from grader.master import Master, digest
from grader.recognition import (
    NOTES_FILE,
    REFUSAL_FILE,
    SAME_MOMENT_SECONDS,
    HandIn,
    read_submitted,
    recognise,
)
from grader.resemblance import is_worked_on
from grader.uploads import (
    Budget,
    Entry,
    Uploads,
    folder_entries,
    read_uploads,
)

Value = TypeVar("Value")

LATEST_FILE = "latest.txt"


@dataclass
class Collection:
    new: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    newcomers: list[str] = field(default_factory=list)
    """Students who had handed in nothing to this course before."""
    strays: list[str] = field(default_factory=list)


def collect(course: Course, master: Master, path: Path) -> Collection:
    known = course.everyone()
    with open_download(course, master.name, path) as download:
        collection = Collection(strays=download.strays)
        for student, entries in sorted(download.by_student.items()):
            try:
                _collect_one(course, master, student, entries, collection)
            except OSError as error:
                collection.unreadable[student] = f"It could not be stored: {error.strerror}."
    collection.newcomers = [student for student in collection.new if student not in known]
    return collection


def _collect_one(
    course: Course, master: Master, student: str, entries: list[Entry], collection: Collection
) -> None:
    folder, notes = course.folder("submitted", master.name, student), collection.notes[student]
    archive = course.root / "downloaded" / master.name / student
    recover(folder)
    uploads, earlier = _read(entries, master), None
    originals, latest = archive / f"upload-{digest(uploads.contents)[:12]}", archive / LATEST_FILE
    if folder.exists():
        try:
            earlier = recognise(master, read_submitted(course, master, student))
        except UngradableError as error:
            collection.unreadable[student] = str(error)
        times = (entry.time for kept in archive.glob("upload-*") for entry in folder_entries(kept))
        lead = max(uploads.times.values(), default=0) - max(times, default=0)
        is_known = originals.exists() and lead < SAME_MOMENT_SECONDS
        if is_known or (latest.exists() and latest.read_text() == originals.name):
            collection.unchanged.append(student)
            return
        if lead <= -SAME_MOMENT_SECONDS:
            notes.append("These files are older than those collected before, which stay in place.")
            collection.unchanged.append(student)
            _write(originals, uploads)
            return
        notes.append(
            f"This is a later upload. The earlier is kept in {_set_aside(folder, archive)}."
        )
        collection.unreadable.pop(student, None)
    try:
        hand_in = _together(master, uploads, earlier)
    except UngradableError as error:
        collection.unreadable[student] = str(error)
        _write(folder, replace(uploads, contents=_without(uploads.contents, NOTES_FILE)))
    else:
        notes += hand_in.notes
        _write(folder, Uploads(_laid_out(hand_in)))
    collection.new.append(student)
    # Written last, since these are what mark the files as collected.
    _write(originals, uploads)
    latest.write_text(originals.name)


def _read(entries: list[Entry], master: Master) -> Uploads:
    """Files that cannot be taken at all leave a note in their place, for `grade` and `export`."""
    try:
        return read_uploads(entries, Budget(master.limits))
    except UngradableError as error:
        newest = max(entry.time for entry in entries)
        return Uploads({REFUSAL_FILE: str(error).encode()}, {REFUSAL_FILE: newest})


def _together(master: Master, uploads: Uploads, earlier: HandIn | None) -> HandIn:
    """The new uploads, and each earlier notebook in whose place they bring no work."""
    try:
        new = recognise(master, replace(uploads, contents=_without(uploads.contents, NOTES_FILE)))
    except UngradableError as error:
        if earlier is None or isinstance(error, AmbiguousError):
            raise
        return replace(earlier, notes=[f"The earlier work stands. In the later upload: {error}"])
    worked = {
        n for n, each in new.notebooks.items() if is_worked_on(master.notebooks[n], each.cells)
    }
    if earlier is None or not (kept := _without(earlier.notebooks, *worked)):
        return new
    notes = [f"The later upload has no work in {name}, so the earlier one stands." for name in kept]
    files = _without(earlier.files, NOTES_FILE) | new.files if worked else earlier.files
    return HandIn(new.notebooks | kept, files, new.notes + notes)


def _laid_out(hand_in: HandIn) -> dict[str, bytes]:
    files = {name: found.beside.contents[found.name] for name, found in hand_in.notebooks.items()}
    if hand_in.notes:
        files[NOTES_FILE] = "\n".join(hand_in.notes).encode(errors="replace")
    return _without(hand_in.files, NOTES_FILE, REFUSAL_FILE) | files


def _without(items: dict[str, Value], *names: str) -> dict[str, Value]:
    return {name: item for name, item in items.items() if name not in names}


def _set_aside(folder: Path, archive: Path) -> str:
    """It may have been put there, or mended, by hand."""
    kept = archive / f"replaced-{len(list(archive.glob('replaced-*'))) + 1}"
    shutil.copytree(folder, kept, symlinks=True)
    return "/".join(kept.parts[-4:])


def _write(folder: Path, uploads: Uploads) -> None:
    with replace_folder(folder, uploads.contents) as staging:
        for name in uploads.contents.keys() & uploads.times.keys():
            os.utime(staging / name, (uploads.times[name],) * 2)
