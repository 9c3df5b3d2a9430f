"""`course collect`: from a class's download to recorded attempts."""

from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.basics.errors import CourseError
from grader.collect.download import Download, open_download
from grader.collect.intake import Age, Intake, Taken
from grader.collect.listings import Lister
from grader.collect.receipts import receipt_for
from grader.collect.senders import identify
from grader.collect.times import import_times, times_by_place
from grader.course.students import Student
from grader.engine.notes import Note
from grader.lms.lists import StudentList
from grader.lms.model import ANONYMOUS, Receipt, Roster, Sender, System
from grader.record.facts import Dossier, History, Result
from grader.record.identities import number_in
from grader.record.lateness import typed_times
from grader.record.roll import Roll
from grader.record.session import Record
from grader.record.submitted import THREADS


@dataclass(frozen=True)
class Lists:
    """The files about the students that came with a download."""

    roster: Roster | None = None
    groups: StudentList | None = None
    times: StudentList | None = None


@dataclass
class Collection:
    system: System | None
    strays: list[str]
    new: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    notes: dict[str, list[Note]] = field(default_factory=lambda: defaultdict(list))
    newcomers: list[str] = field(default_factory=list)
    """Students who were not in the course before."""
    missing: list[str] = field(default_factory=list)
    """Those in the roster who have handed in nothing."""
    excused: list[str] = field(default_factory=list)
    extended: list[str] = field(default_factory=list)
    """Those who have a later due date in the LMS."""
    late: list[str] = field(default_factory=list)
    unknown_groups: list[str] = field(default_factory=list)
    """The names of groups that have handed in, and whose members are not known."""
    students: dict[str, Student] = field(default_factory=dict)
    knows_who_is_excused: bool = True

    @property
    def has_provisional_ids(self) -> bool:
        return any(number_in(student).isdecimal() for student in self.new + self.unchanged)

    @property
    def is_anonymous(self) -> bool:
        return any(number_in(each).startswith(ANONYMOUS) for each in self.new + self.unchanged)


def collect(record: Record, assignment: str, path: Path, lists: Lists) -> Collection:
    course, history, before = record.course, record.history(assignment), record.students()
    master, roster = record.master(assignment), lists.roster
    known = {*before, *(person.number for person in roster.people)} if roster else before
    with open_download(course, assignment, path, known) as download:
        if roster:
            _require_same_system(roster, download, path)
        found = identify(record, history, download, roster, _group_names(record, history, lists))
        collection = Collection(download.system, download.strays, notes=found.notes)
        senders, lister = found.senders, Lister(record, history, found)
        if roster:
            collection.knows_who_is_excused = lister.note_roster(roster)
        if lists.groups:
            lister.note_groups(lists.groups, download.system)
        roll = record.roll(assignment, senders)
        times = times_by_place(roll, lists.times, senders) if lists.times else None
        intake = Intake(course, master, record.store, download.is_a_zip)
        taken = _take_all(intake, history, senders, collection)

    digest, typed = record.grading_digest(assignment), typed_times(roll, record.term)
    for student, each in taken.items():
        dossier, notes = history.of(student), collection.notes[student]
        receipt = dossier.receipt
        if download.system and each.age is not Age.OLDER:
            receipt = receipt_for(download.system, senders[student], each, receipt, notes)
        if each.attempt and (last := dossier.attempt):
            is_other_work = each.age is Age.NEW and not each.leaves_earlier_work
            stale = typed.get(student) if is_other_work else last.outdated_time
            kept = None if is_other_work else last.imported_time
            each.attempt = replace(each.attempt, outdated_time=stale, imported_time=kept)
        _add(dossier, each, receipt, digest, is_absent=student in history.absent)
    _time_what_was_given_away(history, taken, senders)
    for student, note in import_times(history, times, record.term.time_zone):
        collection.notes[student].append(note)
    record.save(history, list(history.dossiers))  # one step makes them count, with their times
    record.place_attempts(history)

    collection.students = record.students()
    _sum_up(collection, record.roll(assignment), found.listed)
    if (before or download.system is None) and not collection.has_provisional_ids:
        new = (student for student in collection.new if student not in before)
        collection.newcomers = [s for s in new if s in roll.people and not number_in(s)]
    return collection


def _group_names(record: Record, history: History, lists: Lists) -> set[str]:
    listed = (dossier.listing.group for dossier in history.dossiers.values())
    own = lists.groups.values.values() if lists.groups else listed
    return {*own, *record.term.groups.get(history.name, {})} - {""}


def _sum_up(collection: Collection, roll: Roll, listed: Mapping[str, str]) -> None:
    collection.excused = sorted(roll.excused)
    dossiers = roll.history.dossiers.items()
    collection.extended = sorted(s for s, dossier in dossiers if dossier.listing.extended_to)
    collection.unknown_groups = roll.unknown_groups
    if not (collection.unknown_groups or collection.is_anonymous):
        expected = (roll.people.keys() & listed.values()) - roll.excused
        collection.missing = sorted(
            s for s in expected if not (roll.has_handed_in(s) or roll.has_moved(s))
        )
    timings = {student: receipt.timing for student, receipt in roll.history.receipts.items()}
    collection.late = sorted(s for s, t in timings.items() if collection.system and t and t.is_late)


def _add(
    dossier: Dossier, taken: Taken, receipt: Receipt | None, digest: str, *, is_absent: bool
) -> None:
    if taken.attempt:
        dossier.attempts.append(taken.attempt)
    if (attempt := dossier.attempt) is None:
        return
    has_lost_its_time = attempt.has_lost_its_time and taken.age is Age.OLDER
    is_placed = attempt.is_placed and not is_absent
    dossier.amend(
        attempt, receipt=receipt, is_placed=is_placed, has_lost_its_time=has_lost_its_time
    )
    if taken.age is Age.NEW and taken.trouble and not taken.leaves_earlier_work:
        dossier.add_result(Result(attempt.digest, digest, refusal=taken.trouble))


def _time_what_was_given_away(
    history: History, taken: Mapping[str, Taken], senders: Mapping[str, Sender]
) -> None:
    """An attempt may have been reassigned before any worksheet had told its time."""
    timings = {
        each.upload: senders[student].timing
        for student, each in taken.items()
        if any(a.is_given_away and a.upload == each.upload for a in history.of(student).attempts)
    }
    for student, attempt in history.attempts.items():
        if attempt.receipt and not attempt.receipt.timing and attempt.upload in timings:
            receipt = replace(attempt.receipt, timing=timings[attempt.upload])
            history.of(student).amend(attempt, receipt=receipt)


def _require_same_system(roster: Roster, download: Download, path: Path) -> None:
    if roster.system is not download.system:
        raise CourseError(
            f"{roster.table.file} is {roster.system}'s, but {path.name} is not a download from "
            f"{roster.system}. Leave out --roster, or give the file that belongs to it."
        )


def _take_all(
    intake: Intake, history: History, senders: Mapping[str, Sender], collection: Collection
) -> dict[str, Taken]:
    def take_one(student: str) -> Taken | None:
        try:
            return intake.take(student, senders[student], history.known_of(student))
        except OSError as error:
            collection.unreadable[student] = f"It could not be stored: {error.strerror}."
            return None

    with ThreadPoolExecutor(THREADS) as threads:
        outcomes = zip(sorted(senders), threads.map(take_one, sorted(senders)), strict=True)
        results = {student: taken for student, taken in outcomes if taken}
    for student, taken in results.items():
        (collection.new if taken.age is Age.NEW else collection.unchanged).append(student)
        collection.notes[student] += taken.notes
        if taken.trouble:
            collection.unreadable[student] = taken.trouble
    return results
