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

OLDER_WORKSHEET = "The worksheet is from before this hand-in. Collect again with a new one."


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
                require_agreement(roster, {n: each.name for n, each in download.senders.items()})
            if download.system is None:
                for student, sender in sorted(download.senders.items()):
                    _take(course, master, student, download, sender, collection)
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
    receipts, students = read_receipts(course, master.name), read_students(course, gradebook)
    timings = roster.timings() if roster else {}
    identities = Identities(master.name, download.system, students, receipts)
    listed = identities.in_roster(roster) if roster else {}
    ids = {n: identities.without_roster(n, s.name) for n, s in download.senders.items()} | listed
    enrol(gradebook, _students(download, roster, ids, students))
    try:
        _keep_work_with_its_student(course, gradebook, master.name, identities, ids, receipts)
        for number, sender in sorted(download.senders.items(), key=lambda item: ids[item[0]]):
            student = ids[number]
            # These are nbgrader's own, and a student could upload a time of their choosing.
            sender.entries = [e for e in sender.entries if e.parts[0] not in EXCHANGE_FILES]
            sender.timing = timings.get(number, sender.timing)
            taken = _take(course, master, student, download, sender, collection)
            if taken and taken.age is not Age.OLDER:
                notes = collection.notes[student]
                if roster and number not in listed:
                    notes.append(f"They are not in {roster.table.file}.")
                elif roster and not sender.timing:
                    notes.append(OLDER_WORKSHEET)
                earlier = receipts.get(student)
                receipts[student] = _receipt(download.system, sender, taken, earlier, notes)
    finally:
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


def _take(
    course: Course,
    master: Master,
    student: str,
    download: Download,
    sender: Sender,
    collection: Collection,
) -> Taken | None:
    try:
        taken = take(course, master, student, sender.entries, download.is_a_zip)
    except OSError as error:
        collection.unreadable[student] = f"It could not be stored: {error.strerror}."
        return None
    (collection.new if taken.age is Age.NEW else collection.unchanged).append(student)
    collection.notes[student] += taken.notes
    if taken.trouble:
        collection.unreadable[student] = taken.trouble
    return taken


def _receipt(
    system: System, sender: Sender, taken: Taken, earlier: Receipt | None, notes: list[str]
) -> Receipt:
    """Work keeps the time at which it came, whatever is uploaded after it."""
    files = {name.split("/")[0]: prefix for name, prefix in sender.prefixes.items()}
    first = next(iter(files))
    sources = {name: file if file in files else first for name, file in taken.sources.items()}
    returns = {name: (files[file], file) for name, file in (sources or {"": first}).items()}
    time = sender.timing.handed_in if sender.timing else None
    receipt = Receipt(system, sender.number, returns, sender.timing, latest_time=time)
    if sender.timing and sender.timing.is_draft:
        notes.append("This is a draft, which they have not submitted.")
    if earlier is None:
        return receipt
    known = earlier.timing.handed_in if earlier.timing else None
    standing = replace(earlier, is_of_earlier_work=True, latest_time=time or earlier.latest_time)
    if taken.age is Age.NEW:
        if taken.leaves_earlier_work:
            return standing
        if time and known and time <= known:
            notes.append(OLDER_WORKSHEET)
            return replace(receipt, timing=None, latest_time=None)
        return receipt
    if time and known and time > (earlier.latest_time or known):
        notes.append(
            "The worksheet has a later hand-in, but the files are the same. Is the download old?"
        )
        return standing
    return earlier if earlier.is_of_earlier_work or not sender.timing else receipt
