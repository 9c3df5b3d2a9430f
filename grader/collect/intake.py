"""Taking one student's upload into submitted/, and keeping it as it came in downloaded/."""

import shutil
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import TypeVar

from grader.basics.errors import AmbiguousError, UngradableError
from grader.basics.folders import recover, replace_folder
from grader.course.folder import Course
from grader.engine.master import Master, digest
from grader.engine.recognition import (
    NOTES_FILE,
    REFUSAL_FILE,
    SAME_MOMENT_SECONDS,
    HandIn,
    read_submitted,
    recognise,
    refusal_in,
)
from grader.engine.resemblance import is_worked_on
from grader.engine.uploads import Budget, Entry, Uploads, folder_entries, read_uploads

Value = TypeVar("Value")

LATEST_FILE = "latest.txt"


class Age(Enum):
    """An upload's place among that student's others."""

    NEW = auto()
    SAME = auto()
    OLDER = auto()


@dataclass
class Taken:
    age: Age
    notes: list[str] = field(default_factory=list)
    trouble: str | None = None
    """Why the student's latest upload cannot be graded."""
    sources: dict[str, str] = field(default_factory=dict)
    """For each notebook in which a new upload has work, the file that holds it."""
    leaves_earlier_work: bool = False
    upload: str = ""
    """The name of its folder in downloaded/."""


def take(
    course: Course, master: Master, student: str, entries: list[Entry], is_a_zip: bool
) -> Taken:
    folder = course.folder("submitted", master.name, student)
    archive = course.downloaded(master.name) / student
    recover(folder)
    uploads = _read(entries, master)
    originals = archive / f"upload-{digest(uploads.contents)[:12]}"
    taken, earlier = Taken(Age.NEW), None
    if folder.exists():
        taken.age = _age(uploads, originals, is_a_zip)
        earlier, taken.trouble = _in_place(course, master, student)
    if taken.age is Age.OLDER:
        if not originals.exists():
            replace_folder(originals, uploads.contents, uploads.times)
        taken.notes.append(
            "These files are older than those in place, or were replaced by them. To grade them "
            f"instead, copy them to submitted/ from {_short(originals)}."
        )
    if taken.age is Age.NEW:
        files, taken = _recognised(master, uploads, earlier)
        _store(folder, originals, files, uploads, taken.notes)
    return replace(taken, upload=originals.name)


def _store(
    folder: Path, originals: Path, files: Uploads, uploads: Uploads, notes: list[str]
) -> None:
    if folder.exists():
        kept = _set_aside(folder, originals.parent)
        notes.insert(0, f"This is a later upload. The earlier is kept in {kept}.")
    replace_folder(folder, files.contents, files.times)
    # Written last, since these are what mark the files as collected.
    replace_folder(originals, uploads.contents, uploads.times)
    originals.with_name(LATEST_FILE).write_text(originals.name)


def _age(uploads: Uploads, originals: Path, is_a_zip: bool) -> Age:
    """Copying a folder renews its files' times, so there a version seen before is never new."""
    latest = originals.with_name(LATEST_FILE)
    if latest.exists() and latest.read_text() == originals.name:
        return Age.SAME
    kept = (
        entry for upload in originals.parent.glob("upload-*") for entry in folder_entries(upload)
    )
    lead = max(uploads.times.values(), default=0) - max((e.time for e in kept), default=0)
    is_seen = (
        originals.exists() and latest.exists() and (lead < SAME_MOMENT_SECONDS or not is_a_zip)
    )
    return Age.OLDER if is_seen or lead <= -SAME_MOMENT_SECONDS else Age.NEW


def _in_place(course: Course, master: Master, student: str) -> tuple[HandIn | None, str | None]:
    """The work that submitted/ holds now, and any trouble with the latest upload."""
    try:
        hand_in = recognise(master, read_submitted(course, master, student))
    except UngradableError as error:
        return None, str(error)
    return hand_in, refusal_in(hand_in.files) or None


def _recognised(master: Master, uploads: Uploads, earlier: HandIn | None) -> tuple[Uploads, Taken]:
    """What belongs in submitted/. An earlier notebook stays unless the upload has work in it."""
    uploads = replace(uploads, contents=_without(uploads.contents, NOTES_FILE))
    try:
        new = recognise(master, uploads)
    except UngradableError as error:
        if earlier is None or isinstance(error, AmbiguousError):
            return uploads, Taken(Age.NEW, trouble=str(error))
        trouble = f"The later upload is unreadable, and the earlier work stands. {error}"
        files = _laid_out(replace(earlier, notes=[trouble]))
        files[REFUSAL_FILE] = trouble.encode(errors="replace")
        return Uploads(files), Taken(Age.NEW, trouble=trouble, leaves_earlier_work=True)
    sources = {
        name: found.label.split("/")[0]
        for name, found in new.notebooks.items()
        if earlier is None or is_worked_on(master.notebooks[name], found.cells)
    }
    if earlier and (kept := _without(earlier.notebooks, *sources)):
        notes = [f"The later upload has no work in {name}, so the earlier stands." for name in kept]
        files = earlier.files | new.files if sources else earlier.files
        new = HandIn(new.notebooks | kept, files, new.notes + notes)
    taken = Taken(Age.NEW, list(new.notes), sources=sources, leaves_earlier_work=not sources)
    return Uploads(_laid_out(new)), taken


def _read(entries: list[Entry], master: Master) -> Uploads:
    """Files that cannot be taken at all leave a note in their place, for `grade` and `export`."""
    try:
        return read_uploads(entries, Budget(master.limits))
    except UngradableError as error:
        newest = max(entry.time for entry in entries)
        return Uploads({REFUSAL_FILE: str(error).encode()}, {REFUSAL_FILE: newest})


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
    return _short(kept)


def _short(kept: Path) -> str:
    return "/".join(kept.parts[-4:])
