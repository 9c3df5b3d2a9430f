"""`course collect`: from a class's download to submitted/."""

from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbgrader.api import Gradebook

from grader.basics.errors import CourseError
from grader.collect.download import Download, open_download
from grader.collect.intake import Age, Taken, take
from grader.collect.receipts import (
    OLDER_WORKSHEET,
    Receipt,
    read_receipts,
    receipt_for,
    write_receipts,
)
from grader.course.folder import Course
from grader.course.generation import registered_master
from grader.course.students import Student, enrol, move_work, read_students
from grader.engine.master import Master
from grader.engine.recognition import EXCHANGE_FILES
from grader.lms.model import Roster, Sender, System
from grader.record.identities import PROVISIONAL, Identities, require_agreement


@dataclass
class Collection:
    system: System | None
    strays: list[str]
    new: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    newcomers: list[str] = field(default_factory=list)
    """Students who were not in the course before."""
    missing: list[str] = field(default_factory=list)
    """Those in the roster who have handed in nothing."""
    late: list[str] = field(default_factory=list)
    students: dict[str, Student] = field(default_factory=dict)

    @property
    def has_provisional_ids(self) -> bool:
        return any(map(PROVISIONAL.fullmatch, self.new + self.unchanged))


def collect(course: Course, assignment: str, path: Path, roster: Roster | None) -> Collection:
    with course.gradebook() as gradebook:
        master = registered_master(course, gradebook, assignment)
        before = read_students(course, gradebook)
        known = {*before, *(person.number for person in roster.people)} if roster else before
        with open_download(course, assignment, path, known) as download:
            collection = Collection(download.system, download.strays, students=before)
            if roster:
                _require_same_system(roster, download, path)
                require_agreement(roster, {n: each.name for n, each in download.senders.items()})
            if download.system is None:
                _take_all(course, master, download, download.senders, collection)
            else:
                _collect_from_lms(course, gradebook, master, download, roster, collection)
        collection.students = read_students(course, gradebook)
    if (before or download.system is None) and not collection.has_provisional_ids:
        collection.newcomers = [student for student in collection.new if student not in before]
    return collection


def _require_same_system(roster: Roster, download: Download, path: Path) -> None:
    if roster.system is not download.system:
        raise CourseError(
            f"{roster.table.file} is {roster.system}'s, but {path.name} is not a download from "
            f"{roster.system}. Leave out --roster, or give the file that belongs to it."
        )


def _collect_from_lms(
    course: Course,
    gradebook: Gradebook,
    master: Master,
    download: Download,
    roster: Roster | None,
    collection: Collection,
) -> None:
    assert download.system
    receipts, students = read_receipts(course, master.name), collection.students
    timings = roster.timings() if roster else {}
    identities = Identities(master.name, download.system, students, receipts)
    listed = identities.in_roster(roster) if roster else {}
    ids = {n: identities.without_roster(n, s.name) for n, s in download.senders.items()} | listed
    enrol(gradebook, _students(download, roster, ids, students))
    _keep_work_with_its_student(course, gradebook, master.name, identities, ids, receipts)
    senders = {ids[number]: sender for number, sender in download.senders.items()}
    for sender in senders.values():
        # These are nbgrader's own, and a student could upload a time of their choosing.
        sender.entries = [entry for entry in sender.entries if entry.parts[0] not in EXCHANGE_FILES]
        sender.timing = timings.get(sender.number, sender.timing)
    for student, taken in _take_all(course, master, download, senders, collection).items():
        sender, notes = senders[student], collection.notes[student]
        if roster and sender.number not in listed:
            notes.append(f"They are not in {roster.table.file}.")
        elif roster and not sender.timing:
            notes.append(OLDER_WORKSHEET)
        receipts[student] = receipt_for(
            download.system, sender, taken, receipts.get(student), notes
        )
    write_receipts(course, master.name, receipts)
    present = set(course.students("submitted", master.name))
    expected = {ids[p.number] for p in roster.people if not p.is_preview} if roster else set()
    collection.missing = sorted(expected - present)
    collection.late = sorted(s for s, r in receipts.items() if r.timing and r.timing.is_late)


def _keep_work_with_its_student(
    course: Course,
    gradebook: Gradebook,
    assignment: str,
    identities: Identities,
    ids: Mapping[str, str],
    receipts: dict[str, Receipt],
) -> None:
    """What was collected without a roster moves to the lasting id, once that is known."""
    for number, old in identities.earlier.items():
        if (new := ids.get(number, old)) == old:
            continue
        if all(course.folder("submitted", assignment, each).exists() for each in (old, new)):
            raise CourseError(
                f"{old} and {new} are one student, with {assignment} in submitted/ twice. Move "
                "one of the two folders away, and collect again."
            )
        move_work(course, gradebook, assignment, old, new)
        if old in receipts:
            receipts[new] = receipts.pop(old)
    write_receipts(course, assignment, receipts)


def _students(
    download: Download, roster: Roster | None, ids: Mapping[str, str], known: Mapping[str, Student]
) -> list[Student]:
    """The roster's names are better than those in the files' names."""
    found = {}
    for number, sender in download.senders.items():
        is_named = ids[number] in known and known[ids[number]].name
        first, _, last = ("" if is_named else sender.name).rpartition(" ")
        found[number] = Student(ids[number], first, last)
    for person in roster.people if roster else []:
        if person.is_preview:
            continue
        student = replace(found.get(person.number, Student(ids[person.number])), email=person.email)
        if "?" not in person.name:  # a spreadsheet writes that for a letter that it cannot save
            student = replace(student, first_name=person.first_name, last_name=person.last_name)
        found[person.number] = student
    if download.system is System.MOODLE:
        return list(found.values())
    return [replace(student, lms_user_id=number) for number, student in found.items()]


def _take_all(
    course: Course,
    master: Master,
    download: Download,
    senders: Mapping[str, Sender],
    collection: Collection,
) -> dict[str, Taken]:
    """Returns the uploads that are now their students' latest."""

    def take_one(student: str) -> Taken | None:
        try:
            return take(course, master, student, senders[student].entries, download.is_a_zip)
        except OSError as error:
            collection.unreadable[student] = f"It could not be stored: {error.strerror}."
            return None

    # One thread can unpack, hash and write while the other reads a notebook.
    with ThreadPoolExecutor(2) as threads:
        outcomes = zip(sorted(senders), threads.map(take_one, sorted(senders)), strict=True)
        results = {student: taken for student, taken in outcomes if taken}
    for student, taken in results.items():
        (collection.new if taken.age is Age.NEW else collection.unchanged).append(student)
        collection.notes[student] += taken.notes
        if taken.trouble:
            collection.unreadable[student] = taken.trouble
    return {student: taken for student, taken in results.items() if taken.age is not Age.OLDER}
