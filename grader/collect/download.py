"""A class's download, sorted into each student's files: Moodle's, Canvas's, or plain folders."""

import contextlib
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.basics.entries import Entry, folder_entries, is_clutter, is_safe, open_zip, zip_entries
from grader.basics.errors import CourseError
from grader.course.folder import Course
from grader.lms import canvas, moodle
from grader.lms.model import Sender, System
from grader.notebook.inert import LOOKALIKES

WRAPPER = re.compile(
    r"(submissions?|submitted|uploads?|downloads?|class|hand.?ins|students)\b", re.I
)


@dataclass
class Download:
    system: System | None
    senders: dict[str, Sender] = field(default_factory=dict)
    """By the LMS's number or, in plain folders, by student id."""
    strays: list[str] = field(default_factory=list)
    """Files that are no student's."""
    is_a_zip: bool = False


@contextlib.contextmanager
def open_download(
    course: Course, assignment: str, path: Path, known: Collection[str]
) -> Iterator[Download]:
    """`known` holds the ids and numbers of the students who may be in it."""
    if not path.exists():
        raise CourseError(f"There is no zip or folder {path}.")
    if course.folder("submitted", assignment, "student").resolve().is_relative_to(path.resolve()):
        raise CourseError(f"{path} holds submitted/ itself. Run `course grade` for that.")
    with contextlib.ExitStack() as stack:
        if path.is_dir():
            found = folder_entries(path)
        else:
            found = zip_entries(stack.enter_context(open_zip(str(path), path)))
        entries = [entry for entry in found if entry.parts and not is_clutter(entry.parts)]
        download = _from_an_lms(entries, known) or _from_a_wrapped_lms(entries, path, known)
        if download is None:
            is_wrapped = _has_a_wrapper(entries, assignment, path, known)
            download = _from_folders(_unwrapped(entries) if is_wrapped else entries)
        if not download.senders:
            raise CourseError(
                f"{path} holds no files laid out as <student id>/<files>, or named as Moodle or "
                "Canvas name them."
            )
        yield replace(download, is_a_zip=not path.is_dir())


def _from_an_lms(entries: list[Entry], known: Collection[str]) -> Download | None:
    for system, sort_entry in [
        (System.MOODLE, moodle.sort_entry),
        (System.CANVAS, lambda entry, senders: canvas.sort_entry(entry, senders, known)),
    ]:
        senders: dict[str, Sender] = {}
        strays = ["/".join(entry.parts) for entry in entries if not sort_entry(entry, senders)]
        if senders and (system is System.MOODLE or len(strays) <= len(entries) / 2):
            return Download(system, senders, strays)
    return None


def _from_a_wrapped_lms(
    entries: list[Entry], path: Path, known: Collection[str]
) -> Download | None:
    """A download that was unpacked and zipped again lies in one folder."""
    tops = {entry.parts[0] for entry in entries}
    if len(tops) != 1 or (top := tops.pop()) in known:
        return None
    found = _from_an_lms([entry for entry in _unwrapped(entries) if entry.parts], known)
    # One student's own file may look like Canvas's, as ada/lab_1_2_final.ipynb does.
    is_in_doubt = found and found.system is System.CANVAS and len(found.senders) == 1
    return None if is_in_doubt and not (WRAPPER.match(top) or top == path.stem) else found


def _from_folders(entries: list[Entry]) -> Download:
    download = Download(None)
    for entry in entries:
        if len(entry.parts) > 1 and is_safe(entry.parts[:1]) and entry.parts[0][0] != ".":
            student = unicodedata.normalize("NFC", entry.parts[0]).translate(LOOKALIKES)
            sender = download.senders.setdefault(student, Sender(student, ""))
            sender.entries += _unwrapped([entry])
        else:
            download.strays.append("/".join(entry.parts))
    return download


def _unwrapped(entries: list[Entry]) -> list[Entry]:
    return [replace(entry, parts=entry.parts[1:]) for entry in entries]


def _has_a_wrapper(
    entries: list[Entry], assignment: str, download: Path, known: Collection[str]
) -> bool:
    """Whether the only folder is the one that zipping puts around a class, and not a student's."""
    work = [e.parts for e in entries if e.parts[-1].lower().endswith((".ipynb", ".zip"))]
    if len({entry.parts[0] for entry in entries}) != 1 or min(map(len, work), default=0) < 3:
        return False
    top, inner = work[0][0], {parts[1] for parts in work}
    if top in known or assignment in inner:
        return False
    if not inner.isdisjoint(known) or top == assignment or WRAPPER.match(top) or len(inner) > 3:
        return True
    if len(inner) > 1 and top != download.stem:
        raise CourseError(
            f"Is {top} one student, or a folder of the students {', '.join(sorted(inner))}? If it "
            "is a student, put it in a folder called submissions. If not, collect from inside it."
        )
    return len(inner) > 1
