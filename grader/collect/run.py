"""`course collect`: from a class's download to recorded attempts."""

from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.basics.errors import CourseError
from grader.collect.download import Download, open_download
from grader.collect.intake import Age, Intake, Taken
from grader.collect.receipts import OLDER_WORKSHEET, receipt_for
from grader.course.students import Student, enrol
from grader.engine.notes import Note
from grader.engine.recognition import EXCHANGE_FILES
from grader.lms.model import Receipt, Roster, Sender, System
from grader.record.corrections import change_id
from grader.record.facts import Dossier, History, Result
from grader.record.identities import PROVISIONAL, Identities, require_agreement
from grader.record.lateness import by_student
from grader.record.session import Record
from grader.record.submitted import THREADS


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
    late: list[str] = field(default_factory=list)
    students: dict[str, Student] = field(default_factory=dict)

    @property
    def has_provisional_ids(self) -> bool:
        return any(map(PROVISIONAL.fullmatch, self.new + self.unchanged))


def collect(record: Record, assignment: str, path: Path, roster: Roster | None) -> Collection:
    course, history, before = record.course, record.history(assignment), record.students()
    master = record.master(assignment)
    known = {*before, *(person.number for person in roster.people)} if roster else before
    with open_download(course, assignment, path, known) as download:
        collection = Collection(download.system, download.strays, students=before)
        if roster:
            _require_same_system(roster, download, path)
            require_agreement(roster, {n: each.name for n, each in download.senders.items()})
        senders = download.senders
        if download.system:
            senders = _identified(record, history, download, roster, collection)
        intake = Intake(course, master, record.store, download.is_a_zip)
        taken = _take_all(intake, history, senders, collection)
    digest = record.grading_digest(assignment)
    typed = by_student(record.term.handed_in.get(assignment, {}), record.students())
    for student, each in taken.items():
        dossier, notes = history.of(student), collection.notes[student]
        receipt = dossier.receipt
        if download.system and each.age is not Age.OLDER:
            receipt = receipt_for(download.system, senders[student], each, receipt, notes)
        if each.attempt and dossier.attempt:
            is_other_work = each.age is Age.NEW and not each.leaves_earlier_work
            stale = typed.get(student) if is_other_work else dossier.attempt.outdated_time
            each.attempt = replace(each.attempt, outdated_time=stale)
        _add(dossier, each, receipt, digest, is_absent=student in history.absent)
    _time_what_was_given_away(history, taken, senders)
    record.save(history, list(history.dossiers))  # one step makes them count, with their times
    record.place_attempts(history)

    collection.students = record.students()
    collection.missing = sorted(set(collection.missing) - set(history.attempts))
    timings = {student: receipt.timing for student, receipt in history.receipts.items()}
    collection.late = sorted(s for s, t in timings.items() if download.system and t and t.is_late)
    if (before or download.system is None) and not collection.has_provisional_ids:
        collection.newcomers = [student for student in collection.new if student not in before]
    return collection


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


def _identified(
    record: Record, history: History, download: Download, roster: Roster | None, report: Collection
) -> dict[str, Sender]:
    """The senders by student id, each with their time. All in the roster are enrolled."""
    assert download.system
    timings = roster.timings() if roster else {}
    identities = Identities(history.name, download.system, report.students, history.receipts)
    listed = identities.in_roster(roster) if roster else {}
    ids = {n: identities.without_roster(n, s.name) for n, s in download.senders.items()} | listed
    enrol(record.gradebook, _students(download, roster, ids, report.students))
    for number, old in identities.earlier.items():
        if (new := ids.get(number, old)) != old:
            change_id(record, history, old, new)  # it was collected without a roster
    for number, sender in download.senders.items():
        # These are nbgrader's own, and a student could upload a time of their choosing.
        sender.entries = [entry for entry in sender.entries if entry.parts[0] not in EXCHANGE_FILES]
        sender.timing = timings.get(number, sender.timing)
        if roster and number not in listed:
            report.notes[ids[number]].append(Note(f"They are not in {roster.table.file}."))
        elif roster and not sender.timing:
            report.notes[ids[number]].append(OLDER_WORKSHEET)
    report.missing = [ids[p.number] for p in roster.people if not p.is_preview] if roster else []
    return {ids[number]: sender for number, sender in download.senders.items()}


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
    intake: Intake, history: History, senders: Mapping[str, Sender], collection: Collection
) -> dict[str, Taken]:
    def take_one(student: str) -> Taken | None:
        try:
            return intake.take(student, senders[student], history.dossiers.get(student, Dossier()))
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
