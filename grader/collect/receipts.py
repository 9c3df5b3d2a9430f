"""What the LMS said of each hand-in. It is kept apart from the files, which students control."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from grader.basics.errors import CourseError
from grader.basics.folders import replace_file
from grader.collect.intake import Taken
from grader.course.folder import Course
from grader.lms.model import Sender, System, Timing

FORMAT = 1
OLDER_WORKSHEET = "The worksheet is from before this hand-in. Collect again with a new one."


@dataclass(frozen=True)
class Receipt:
    system: System
    number: str
    upload: str
    """The latest upload's folder in downloaded/."""
    returns: dict[str, tuple[str, str]]
    """For each notebook, the upload that held it: what the LMS put before its name, and that."""
    timing: Timing | None
    """None if it is not known, as for Moodle without the worksheet."""
    is_of_earlier_work: bool = False
    """Whether a later upload held no new work, so that the LMS now gives the time of that one."""
    latest_time: str | None = None
    """The latest time of hand-in that a worksheet has given."""


def receipt_for(
    system: System, sender: Sender, taken: Taken, earlier: Receipt | None, notes: list[str]
) -> Receipt:
    """Work keeps the time at which it came, if a later upload brings no other."""
    timing = sender.timing
    time = timing.handed_in if timing else None
    latest = max(filter(None, [time, earlier.latest_time if earlier else None]), default=None)
    returns = _returns(sender, taken)
    receipt = Receipt(system, sender.number, taken.upload, returns, timing, latest_time=latest)
    if timing and timing.is_draft:
        notes.append("This is a draft, which they have not submitted.")
    if earlier is None:
        return receipt
    standing = replace(earlier, upload=taken.upload, is_of_earlier_work=True, latest_time=latest)
    is_new = taken.upload != earlier.upload
    if taken.leaves_earlier_work or (earlier.is_of_earlier_work and not is_new):
        return standing
    # Canvas gives new names to the same files, if they are uploaded again.
    if not is_new and all(sender.prefixes.get(f) in (p, None) for p, f in earlier.returns.values()):
        receipt = replace(receipt, returns=earlier.returns)
    if is_new or earlier.timing is None:
        if time and earlier.latest_time and time <= earlier.latest_time:
            notes.append(OLDER_WORKSHEET)
            return replace(receipt, timing=None)
        return receipt
    if earlier.latest_time and latest != earlier.latest_time:
        notes.append("The worksheet has a later hand-in, with the same files. Is the download old?")
        return standing
    return earlier if timing is None or time != latest else receipt


def _returns(sender: Sender, taken: Taken) -> dict[str, tuple[str, str]]:
    files = {name.split("/")[0]: prefix for name, prefix in sender.prefixes.items()}
    likeliest = max(files, key=lambda file: file.lower().endswith((".ipynb", ".zip")))
    sources = {name: file for name, file in taken.sources.items() if file in files}
    return {name: (files[file], file) for name, file in (sources or {"": likeliest}).items()}


def read_receipts(course: Course, assignment: str) -> dict[str, Receipt]:
    if not (path := _path(course, assignment)).exists():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise CourseError(f"{path} was written by a later version of `course`. Upgrade it.")
        return {
            student: Receipt(
                System(saved["system"]),
                saved["number"],
                saved["upload"],
                {name: (prefix, file) for name, (prefix, file) in saved["returns"].items()},
                saved["timing"] and Timing(**saved["timing"]),
                saved["is_of_earlier_work"],
                saved["latest_time"],
            )
            for student, saved in stored["students"].items()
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
