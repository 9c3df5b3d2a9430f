"""Bringing a student's receipt up to date with what the LMS says now."""

from dataclasses import replace

from grader.collect.intake import Taken
from grader.engine.notes import Note
from grader.lms.canvas import attachments
from grader.lms.model import Receipt, Sender, System

OLDER_WORKSHEET = Note("The worksheet is from before this hand-in. Collect again with a new one.")
OLDER_DOWNLOAD = Note(
    "The worksheet has a later hand-in, with the same files. Is the download old?"
)


def receipt_for(
    system: System, sender: Sender, taken: Taken, earlier: Receipt | None, notes: list[Note]
) -> Receipt:
    receipt = _with_the_right_time(system, sender, taken, earlier, notes)
    return replace(receipt, number=sender.number, group=sender.group)


def _with_the_right_time(
    system: System, sender: Sender, taken: Taken, earlier: Receipt | None, notes: list[Note]
) -> Receipt:
    """Work keeps the time at which it came, if a later upload brings no other."""
    timing = sender.timing
    time = timing.handed_in if timing else None
    latest = max(filter(None, [time, earlier.latest_time if earlier else None]), default=None)
    returns = _returns(sender, taken)
    receipt = Receipt(system, sender.number, taken.upload, returns, timing, latest_time=latest)
    if timing and timing.is_draft:
        notes.append(Note("This is a draft, which they have not submitted."))
    if earlier is None:
        return receipt
    standing = replace(earlier, upload=taken.upload, is_of_earlier_work=True, latest_time=latest)
    if timing and earlier.timing:  # an extension is the student's, whichever upload counts
        standing = replace(standing, timing=replace(earlier.timing, extended_to=timing.extended_to))
    is_new = taken.upload != earlier.upload
    if taken.leaves_earlier_work:
        return replace(standing, awaits_files=False)
    if earlier.is_of_earlier_work and not is_new:
        if latest == earlier.latest_time:
            return standing
        notes.append(OLDER_DOWNLOAD)
        return earlier if taken.is_of_the_same_download else replace(standing, awaits_files=True)
    # Canvas gives new names to the same files, if they are uploaded again.
    if not is_new and all(sender.prefixes.get(f) in (p, None) for p, f in earlier.returns.values()):
        receipt = replace(receipt, returns=earlier.returns)
    if is_new or earlier.timing is None:
        is_awaited = earlier.awaits_files and time == earlier.latest_time
        if time and earlier.latest_time and time <= earlier.latest_time and not is_awaited:
            notes.append(OLDER_WORKSHEET)
            return replace(receipt, timing=None)
        return receipt
    if (
        system is System.CANVAS
        and earlier.returns
        and not earlier.timing.is_late
        and attachments(earlier.prefixes).isdisjoint(attachments(receipt.prefixes))
    ):
        return replace(standing, returns=receipt.returns)  # the same work, uploaded once more
    if earlier.latest_time and latest != earlier.latest_time:
        notes.append(OLDER_DOWNLOAD)
        if taken.is_of_the_same_download:
            return earlier
        # Submitting a draft changes no file.
        return replace(receipt if earlier.timing.is_draft else standing, awaits_files=True)
    if timing is None or time != latest:
        return earlier
    return replace(receipt, awaits_files=earlier.awaits_files)


def _returns(sender: Sender, taken: Taken) -> dict[str, tuple[str, str]]:
    files = {name.split("/")[0]: prefix for name, prefix in sender.prefixes.items()}
    likeliest = max(files, key=lambda file: file.lower().endswith((".ipynb", ".zip")))
    sources = {name: file for name, file in taken.sources.items() if file in files}
    return {name: (files[file], file) for name, file in (sources or {"": likeliest}).items()}
