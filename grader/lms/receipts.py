"""What the LMS said of each hand-in. It is kept apart from the files, which students control."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from grader.course import Course
from grader.errors import CourseError
from grader.folders import replace_file
from grader.lms.model import System, Timing

FORMAT = 1


@dataclass(frozen=True)
class Receipt:
    system: System
    number: str
    returns: dict[str, tuple[str, str]]
    """For each notebook, the upload that held it: what the LMS put before its name, and that."""
    timing: Timing | None
    """None if it is not known, as for Moodle without the worksheet."""
    is_of_earlier_work: bool = False
    """Whether a later upload held no new work, so that the LMS now gives the time of that one."""
    latest_time: str | None = None
    """The latest time of hand-in that a worksheet has given."""


def read_receipts(course: Course, assignment: str) -> dict[str, Receipt]:
    if not (path := _path(course, assignment)).exists():
        return {}
    try:
        return {
            student: Receipt(
                System(saved["system"]),
                saved["number"],
                {name: (prefix, file) for name, (prefix, file) in saved["returns"].items()},
                saved["timing"] and Timing(**saved["timing"]),
                saved["is_of_earlier_work"],
                saved["latest_time"],
            )
            for student, saved in json.loads(path.read_bytes())["students"].items()
        }
    except (AttributeError, LookupError, TypeError, ValueError):
        raise CourseError(
            f"{path} is damaged. Delete it, and collect {assignment} again."
        ) from None


def write_receipts(course: Course, assignment: str, receipts: dict[str, Receipt]) -> None:
    students = {student: asdict(receipt) for student, receipt in sorted(receipts.items())}
    text = json.dumps({"format": FORMAT, "students": students}, indent=1)
    replace_file(_path(course, assignment), text.encode())


def _path(course: Course, assignment: str) -> Path:
    return course.downloaded(assignment).with_name(f"{assignment}.json")
