"""A class's download, sorted into each student's files."""

import contextlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.course import Course
from grader.errors import CourseError
from grader.inert import LOOKALIKES
from grader.uploads import Entry, folder_entries, is_clutter, is_safe, open_zip, zip_entries

WRAPPER = re.compile(
    r"(submissions?|submitted|uploads?|downloads?|class|hand.?ins|students)\b", re.I
)


@dataclass
class Download:
    by_student: dict[str, list[Entry]] = field(default_factory=lambda: defaultdict(list))
    strays: list[str] = field(default_factory=list)
    """Files that lie in no student's folder."""


@contextlib.contextmanager
def open_download(course: Course, assignment: str, path: Path) -> Iterator[Download]:
    if not path.exists():
        raise CourseError(f"There is no zip or folder {path}.")
    if course.folder("submitted", assignment, "student").resolve().is_relative_to(path.resolve()):
        raise CourseError(f"{path} holds submitted/ itself. Run `course grade` for that.")
    with contextlib.ExitStack() as stack:
        if path.is_dir():
            found = folder_entries(path)
        else:
            found = zip_entries(stack.enter_context(open_zip(str(path), path)))
        entries = [entry for entry in found if not is_clutter(entry.parts)]
        if _has_a_wrapper(entries, assignment, path, course.everyone()):
            entries = [replace(entry, parts=entry.parts[1:]) for entry in entries]
        download = _sorted(entries)
        if not download.by_student:
            raise CourseError(f"{path} holds no files laid out as <student id>/<files>.")
        yield download


def _sorted(entries: list[Entry]) -> Download:
    download = Download()
    for entry in entries:
        if len(entry.parts) > 1 and is_safe(entry.parts[:1]) and entry.parts[0][0] != ".":
            student = unicodedata.normalize("NFC", entry.parts[0]).translate(LOOKALIKES)
            download.by_student[student].append(replace(entry, parts=entry.parts[1:]))
        else:
            download.strays.append("/".join(entry.parts))
    return download


def _has_a_wrapper(entries: list[Entry], assignment: str, download: Path, known: set[str]) -> bool:
    """Whether the only folder is the one that zipping puts around a class, and not a student's."""
    work = [e.parts for e in entries if "".join(e.parts[-1:]).lower().endswith((".ipynb", ".zip"))]
    if len({entry.parts[:1] for entry in entries}) != 1 or min(map(len, work), default=0) < 3:
        return False
    top, inner = work[0][0], {parts[1] for parts in work}
    if top in known or assignment in inner:
        return False
    if inner & known or top == assignment or WRAPPER.match(top) or len(inner) > 3:
        return True
    if len(inner) > 1 and top != download.stem:
        raise CourseError(
            f"Is {top} one student, or a folder of the students {', '.join(sorted(inner))}? If it "
            "is a student, put it in a folder called submissions. If not, collect from inside it."
        )
    return len(inner) > 1
