"""Whose each upload in an LMS's download is. All who are in the roster are enrolled."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from grader.basics.errors import CourseError
from grader.collect import group_uploads
from grader.collect.download import Download
from grader.collect.receipts import OLDER_WORKSHEET
from grader.course.students import Student, enrol
from grader.engine.notes import Note
from grader.engine.recognition import EXCHANGE_FILES
from grader.lms import canvas
from grader.lms.model import ANONYMOUS, Roster, Sender, System, Timing
from grader.lms.moodle_groups import GroupColumn
from grader.lms.table import folded
from grader.record.corrections import change_id
from grader.record.facts import History
from grader.record.identities import Identities, require_agreement
from grader.record.session import Record


@dataclass
class Identified:
    senders: dict[str, Sender]
    """By the id that the upload is filed under."""
    listed: dict[str, str] = field(default_factory=dict)
    """The id for each number in the roster."""
    groups: GroupColumn | None = None
    renamed: dict[str, str] = field(default_factory=dict)
    """By the name that each group's upload had before, the name that it has now."""
    notes: dict[str, list[Note]] = field(default_factory=lambda: defaultdict(list))


def identify(
    record: Record,
    history: History,
    download: Download,
    roster: Roster | None,
    group_names: Collection[str],
) -> Identified:
    if (system := download.system) is None:
        return Identified(download.senders)
    senders, column = list(download.senders.values()), None
    unmasked: dict[str, str] = {}
    if system is System.MOODLE:
        column = group_uploads.find_in_moodle(record, history, senders, roster)
    else:
        senders = _without_the_test_student(senders, roster)
        if roster:
            require_agreement(roster, {s.number: s.name for s in senders if s.number.isdecimal()})
        group_uploads.find_in_canvas(record, history, senders, roster, group_names)
        senders, unmasked = _link_anonymous_uploads(history, senders)

    known = record.students()
    identities = Identities(history, system, known)
    listed = identities.in_roster(roster) if roster else {}
    ids = {s.number: identities.without_roster(s.number, s.group or s.name) for s in senders}
    ids |= listed
    enrol(record.gradebook, _students(system, senders, roster, ids, known))
    for number, old in identities.earlier.items():
        if (new := ids.get(unmasked.get(number, number), old)) != old:
            change_id(record, history, old, new)  # it was collected without a roster, or nameless

    found = Identified({ids[sender.number]: sender for sender in senders}, listed, column)
    timings = roster.timings() if roster else {}
    receipts, uploads = history.receipts, found.senders.items()
    found.renamed = {
        receipts[s].group: new.group for s, new in uploads if new.group and s in receipts
    }
    of_groups = _timings_of_groups(history, found, column, timings) if column else {}
    for student, sender in found.senders.items():
        # These are nbgrader's own, and a student could upload a time of their choosing.
        sender.entries = [entry for entry in sender.entries if entry.parts[0] not in EXCHANGE_FILES]
        sender.timing = of_groups.get(sender.group) or timings.get(sender.number, sender.timing)
        is_listed = sender.name in column.by_folder if column else sender.number in listed
        if roster and not is_listed and (column or sender.number.isdecimal()):
            found.notes[student].append(Note(f"They are not in {roster.table.file}."))
        elif roster and not sender.timing:
            found.notes[student].append(OLDER_WORKSHEET)
    return found


def _timings_of_groups(
    history: History, found: Identified, column: GroupColumn, timings: Mapping[str, Timing]
) -> dict[str, Timing]:
    """The row of each group's latest member, who must not have joined it from another."""
    of_groups = {}
    for number, row in sorted(timings.items(), key=lambda each: _latest_last(each[1])):
        group, listing = column.by_number[number], history.of(found.listed[number]).listing
        first = listing.former_group or listing.group or group
        if found.renamed.get(first, first) == group:
            of_groups[group] = replace(row, extended_to=None)  # that is for one member alone
    return of_groups


def _latest_last(row: Timing) -> tuple[str, bool, float]:
    return row.handed_in or "", bool(row.is_late), row.seconds_late or 0


def _without_the_test_student(senders: list[Sender], roster: Roster | None) -> list[Sender]:
    previews = {person.number for person in roster.people if person.is_preview} if roster else ()
    name = folded(canvas.PREVIEW_STUDENT)
    if real := [s for s in senders if s.number not in previews and folded(s.name) != name]:
        return real
    raise CourseError("Only Canvas's Test Student has handed in, and that work is left out.")


def _link_anonymous_uploads(
    history: History, senders: list[Sender]
) -> tuple[list[Sender], dict[str, str]]:
    """A file has the same attachment id whether Canvas shows the student's name or not.

    Returns the senders, less the anonymous ones who have been collected by name. With them comes
    the student's number for each anonymous upload that was collected before.
    """
    earlier = {
        attachment: receipt.number
        for dossier in history.dossiers.values()
        for receipt in (attempt.receipt for attempt in dossier.attempts)
        if receipt and receipt.system is System.CANVAS
        for attachment in canvas.attachments(receipt.prefixes)
    }
    kept = []
    unmasked: dict[str, str] = {}
    for sender in senders:
        own = canvas.attachments(sender.prefixes.values())
        numbers = {earlier[attachment] for attachment in own if attachment in earlier}
        nameless = {number for number in numbers if number.startswith(ANONYMOUS)}
        if is_named := not sender.number.startswith(ANONYMOUS):
            unmasked |= dict.fromkeys(nameless, sender.number)
        if is_named or numbers == nameless:
            kept.append(sender)
    return kept, unmasked


def _students(
    system: System,
    senders: Collection[Sender],
    roster: Roster | None,
    ids: Mapping[str, str],
    known: Mapping[str, Student],
) -> list[Student]:
    """The roster's names are better than those in the files' names."""
    found = {}
    for sender in senders:
        id_ = ids[sender.number]
        is_named = id_ in known and known[id_].name
        first, _, last = ("" if is_named or sender.group else sender.name).rpartition(" ")
        found[sender.number] = Student(id_, first, sender.group or last)
    for person in roster.people if roster else []:
        if person.is_preview:
            continue
        student = replace(found.get(person.number, Student(ids[person.number])), email=person.email)
        if "?" not in person.name:  # a spreadsheet writes that for a letter that it cannot save
            student = replace(student, first_name=person.first_name, last_name=person.last_name)
        found[person.number] = student
    if system is System.MOODLE:
        return list(found.values())
    return [replace(each, lms_user_id=n * n.isdecimal()) for n, each in found.items()]
