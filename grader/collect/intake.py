"""Making an attempt of one student's upload, which is kept as it came in downloaded/."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TypeVar

from grader.basics.digests import digest_of_files
from grader.basics.entries import Entry
from grader.basics.errors import AmbiguousError, UngradableError
from grader.basics.folders import replace_folder
from grader.course.folder import Course
from grader.engine.master import Master
from grader.engine.notes import Note
from grader.engine.recognition import (
    NOTES_FILE,
    REFUSAL_FILE,
    SAME_MOMENT_SECONDS,
    HandIn,
    recognise,
)
from grader.engine.uploads import Budget, Uploads, read_uploads
from grader.lms.model import Sender
from grader.record.facts import Attempt, Dossier
from grader.record.store import Store
from grader.record.submitted import attempt_of, timestamp_in, uploads_of

Value = TypeVar("Value")


class Age(Enum):
    """An upload's place among that student's others."""

    NEW = auto()
    SAME = auto()
    OLDER = auto()


@dataclass
class Taken:
    age: Age
    notes: list[Note] = field(default_factory=list)
    trouble: str | None = None
    """Why the student's latest upload cannot be graded."""
    sources: dict[str, str] = field(default_factory=dict)
    """For each notebook in which a new upload has work, the file that holds it."""
    leaves_earlier_work: bool = False
    """Whether it has no work at all, and an earlier attempt has."""
    upload: str = ""
    """The name of its folder in downloaded/."""
    is_of_the_same_download: bool = False
    """Whether even its files' times are those of the attempt that counts."""
    attempt: Attempt | None = None
    """What is to be added to the record, if the upload is not known to it yet."""


@dataclass(frozen=True)
class Intake:
    """It writes files that nothing refers to yet, so a kill here changes no grade."""

    course: Course
    master: Master
    store: Store
    is_a_zip: bool

    def take(self, student: str, sender: Sender, dossier: Dossier) -> Taken:
        uploads = _read(sender.entries, self.master)
        name = f"upload-{digest_of_files(uploads.contents)[:12]}"
        newest = max(uploads.times.values(), default=0)
        arrival = Attempt(upload=name, uploaded_at=newest, is_from_a_zip=self.is_a_zip)
        originals = self.course.downloaded(self.master.name) / student / name
        is_given_away = any(a.is_given_away for a in dossier.attempts if a.upload == name)
        if not (originals.exists() or is_given_away):
            replace_folder(originals, uploads.contents, uploads.times)
        age, kept = _age(arrival, sender, dossier), "/".join(originals.parts[-4:-1])
        if age is Age.NEW:
            taken = self._new_attempt(uploads, arrival, dossier.attempt)
            if dossier.attempt:
                taken.notes.insert(
                    0, Note(f"This is a later upload. The earlier is kept in {kept}.")
                )
            return replace(taken, upload=name)
        taken = Taken(age, trouble=self._trouble_with(dossier.attempt), upload=name)
        last = dossier.attempt
        taken.is_of_the_same_download = bool(last and last.uploaded_at == newest)
        if age is Age.OLDER:
            advice = f"To grade them instead, copy them to submitted/ from {kept}/{name}."
            text = f"These files are older than those in place, or were replaced by them. {advice}"
            taken.notes.append(Note(text))
        if all(attempt.upload != name for attempt in dossier.attempts):
            taken.attempt = replace(arrival, counts=False)
        return taken

    def _new_attempt(self, uploads: Uploads, arrival: Attempt, last: Attempt | None) -> Taken:
        earlier = None
        with suppress(UngradableError):
            earlier = recognise(self.master, uploads_of(last, self.store)) if last else None
        files, taken = _recognised(self.master, uploads, earlier)
        timestamp = None
        with suppress(UngradableError):  # it is reported whenever submitted/ is read
            timestamp = timestamp_in(files.contents)
        taken.attempt = replace(
            attempt_of(self.course, files, self.store),
            upload=arrival.upload,
            uploaded_at=arrival.uploaded_at,
            is_from_a_zip=self.is_a_zip,
            timestamp=timestamp,
            keeps_earlier_work=bool(earlier and earlier.notebooks.keys() - taken.sources),
            is_vouched_for=bool(last and last.is_vouched_for and taken.leaves_earlier_work),
            is_placed=False,
        )
        return taken

    def _trouble_with(self, attempt: Attempt | None) -> str | None:
        if attempt is None or attempt.trouble:
            return attempt.trouble if attempt else None
        try:
            recognise(self.master, uploads_of(attempt, self.store))
        except UngradableError as error:
            return str(error)
        return attempt.later_trouble or None


def _age(arrival: Attempt, sender: Sender, dossier: Dossier) -> Age:
    uploaded = [attempt for attempt in dossier.attempts if attempt.upload]
    same = [attempt for attempt in uploaded if attempt.upload == arrival.upload]
    latest = next((attempt for attempt in reversed(uploaded) if attempt.counts), None)
    # After `reassign`, the LMS's latest upload is not that of the attempt that counts.
    told = dossier.receipt if same else None
    newest = {each.upload for each in (latest, told) if each}
    if arrival.upload in newest or any(attempt.is_given_away for attempt in same):
        return Age.SAME
    if latest is None:
        return Age.NEW
    lead = _lead(arrival, uploaded)
    if same:
        # Copying a folder renews its files' times, so there a version seen before is never new.
        is_later = _is_news_to_us(sender, dossier) if lead is None else lead >= SAME_MOMENT_SECONDS
        is_new = arrival.is_from_a_zip and is_later
    else:
        is_new = lead is None or lead > -SAME_MOMENT_SECONDS or _is_news_to_us(sender, dossier)
    return Age.NEW if is_new else Age.OLDER


def _lead(arrival: Attempt, others: Sequence[Attempt]) -> float | None:
    """Seconds by which it is newer than the others. A folder's times and a zip's do not compare."""
    alike = (each for each in others if each.is_from_a_zip == arrival.is_from_a_zip)
    times = [each.uploaded_at for each in alike if each.uploaded_at is not None]
    return (arrival.uploaded_at or 0) - max(times) if times else None


def _is_news_to_us(sender: Sender, dossier: Dossier) -> bool:
    """Whether the LMS tells of a hand-in after the last that it told of."""
    now = sender.timing.handed_in if sender.timing else None
    known = dossier.receipt.latest_time if dossier.receipt else None
    return bool(now and known and now > known)


def _recognised(master: Master, uploads: Uploads, earlier: HandIn | None) -> tuple[Uploads, Taken]:
    """What belongs in submitted/. An earlier notebook stays unless the upload has work in it."""
    uploads = replace(uploads, contents=_without(uploads.contents, NOTES_FILE))
    try:
        new = recognise(master, uploads)
    except UngradableError as error:
        if earlier is None or isinstance(error, AmbiguousError):
            return replace(uploads, notes=[]), Taken(Age.NEW, trouble=str(error))
        trouble = f"The later upload is unreadable, and the earlier work stands. {error}"
        files = _laid_out(replace(earlier, notes=[Note(trouble)]))
        files[REFUSAL_FILE] = trouble.encode(errors="replace")
        return Uploads(files), Taken(Age.NEW, trouble=trouble, leaves_earlier_work=True)
    sources = {
        name: found.label.split("/")[0]
        for name, found in new.notebooks.items()
        if earlier is None or master.notebooks[name].is_worked_on(found.cells)
    }
    if earlier and (kept := _without(earlier.notebooks, *sources)):
        notes = [Note(f"The later upload has no work in {n}, so the earlier stands.") for n in kept]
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
        files[NOTES_FILE] = "\n".join(note.text for note in hand_in.notes).encode(errors="replace")
    return _without(hand_in.files, NOTES_FILE, REFUSAL_FILE) | files


def _without(items: dict[str, Value], *names: str) -> dict[str, Value]:
    return {name: item for name, item in items.items() if name not in names}
