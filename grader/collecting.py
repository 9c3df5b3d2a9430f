"""`course collect`: from a class's download to submitted/."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbgrader.api import Gradebook

from grader.course import Course
from grader.download import Download, open_download
from grader.errors import CourseError
from grader.generation import registered_master
from grader.intake import Age, Taken, take
from grader.lms.identities import PROVISIONAL, Identities, require_agreement
from grader.lms.model import Roster, Sender, System
from grader.lms.receipts import Receipt, read_receipts, write_receipts
from grader.master import Master
from grader.recognition import EXCHANGE_FILES
from grader.students import Student, enrol, move_work, read_students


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
            collection = Collection(download.system, download.strays)
            if roster:
                _require_same_system(roster, download, path)
                require_agreement(roster, download.senders, path.name)
            if download.system is None:
                for student, sender in sorted(download.senders.items()):
                    _take(course, master, student, sender, collection)
            else:
                _collect_from_lms(course, gradebook, master, download, roster, collection)
        collection.students = read_students(course, gradebook)
    if not roster and download.system is not System.MOODLE:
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
    receipts, students = read_receipts(course, master.name), read_students(course, gradebook)
    timings = roster.timings() if roster else {}
    identities = Identities(master.name, download.system, students, receipts)
    listed = identities.in_roster(roster) if roster else {}
    ids = {n: identities.without_roster(n, s.name) for n, s in download.senders.items()} | listed
    enrol(gradebook, _students(download, roster, ids, students))
    try:
        for number, old in identities.earlier.items():
            if (new := ids.get(number, old)) == old:
                continue
            if all(course.folder("submitted", master.name, each).exists() for each in (old, new)):
                ids[number] = old
                collection.notes[old].append(f"This is also {new}, who has handed in too.")
                continue
            move_work(course, gradebook, master.name, old, new)
            if old in receipts:
                receipts[new] = receipts.pop(old)
        for number, sender in sorted(download.senders.items(), key=lambda item: ids[item[0]]):
            student = ids[number]
            if roster and number not in listed:
                collection.notes[student].append(f"They are not in {roster.table.file}.")
            # These are nbgrader's own, and a student could upload a time of their choosing.
            sender.entries = [e for e in sender.entries if e.parts[0] not in EXCHANGE_FILES]
            taken = _take(course, master, student, sender, collection)
            if taken and taken.age is not Age.OLDER:
                sender.timing = timings.get(number, sender.timing)
                receipts[student] = _receipt(download.system, sender, taken, receipts.get(student))
    finally:
        write_receipts(course, master.name, receipts)
    present = set(course.students("submitted", master.name))
    collection.missing = sorted({ids[number] for number in listed} - present)
    collection.late = sorted(s for s, r in receipts.items() if r.timing and r.timing.is_late)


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
        facts = (person.first_name, person.last_name, person.email)
        found[person.number] = Student(ids[person.number], *facts)
    is_lasting = download.system is System.CANVAS
    return [replace(each, lms_user_id=number * is_lasting) for number, each in found.items()]


def _take(
    course: Course, master: Master, student: str, sender: Sender, collection: Collection
) -> Taken | None:
    try:
        taken = take(course, master, student, sender.entries)
    except OSError as error:
        collection.unreadable[student] = f"It could not be stored: {error.strerror}."
        return None
    (collection.new if taken.age is Age.NEW else collection.unchanged).append(student)
    collection.notes[student] += taken.notes
    if taken.trouble:
        collection.unreadable[student] = taken.trouble
    return taken


def _receipt(system: System, sender: Sender, taken: Taken, earlier: Receipt | None) -> Receipt:
    files = {name.split("/")[0]: prefix for name, prefix in sender.prefixes.items()}
    first = next(iter(files))
    sources = {name: file if file in files else first for name, file in taken.sources.items()}
    returns = {name: (files[file], file) for name, file in (sources or {"": first}).items()}
    receipt = Receipt(system, sender.number, returns, sender.timing)
    if earlier and taken.age is Age.NEW and not taken.sources:
        return replace(receipt, timing=earlier.timing, is_of_earlier_work=True)
    if earlier and taken.age is Age.SAME and (earlier.is_of_earlier_work or not sender.timing):
        return earlier
    return receipt
