"""Finding the uploads in a download that are a whole group's, and not one student's."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

from grader.basics.errors import CourseError
from grader.course.students import Student, enrol
from grader.lms import moodle
from grader.lms.model import GROUP, Roster, Sender, System, Timing
from grader.lms.moodle_groups import (
    GroupColumn,
    alike_names,
    group_column,
    require_students_folders,
)
from grader.lms.table import folded
from grader.record.corrections import change_id
from grader.record.facts import History
from grader.record.identities import made_id, require_agreement
from grader.record.roll import Roll
from grader.record.session import Record


def find_in_moodle(
    record: Record, history: History, senders: Collection[Sender], roster: Roster | None
) -> GroupColumn | None:
    """Give each group's upload its name, and a number that no participant can have."""
    names = {sender.number: sender.name for sender in senders}
    known = {receipt.number: receipt.group for receipt in history.receipts.values()}
    column = None
    if isinstance(roster, moodle.Worksheet):
        if column := group_column(roster, names.values()):
            _require_own_worksheet(record, history, roster)
        else:
            require_agreement(roster, names)
            require_students_folders(roster, names)
    # One group's folder shows that the others are groups' too.
    if column is None and not any(n.startswith(GROUP) for n in (*names, *known)):
        return None
    for sender in senders:
        number = GROUP + sender.number.removeprefix(GROUP)
        listed = column.by_folder.get(sender.name) if column else known.get(number)
        sender.number, sender.group = number, listed or sender.name
    name, uses = Counter(sender.group.casefold() for sender in senders).most_common(1)[0]
    if uses > 1:
        raise alike_names(next(s.group for s in senders if s.group.casefold() == name))
    _take_back(record, history, {sender.number: sender for sender in senders})
    return column


def group_timings(column: GroupColumn, timings: Mapping[str, Timing]) -> dict[str, Timing]:
    """By group, the row of its latest member. An extension is for one member alone."""
    rows = sorted(timings.items(), key=lambda row: _latest_last(row[1]))
    return {column.by_number[number]: replace(row, extended_to=None) for number, row in rows}


def find_in_canvas(
    history: History, senders: Collection[Sender], roster: Roster | None, groups: Collection[str]
) -> None:
    """Canvas gives a group's files the id of one member, and the name of the group."""
    people = {p.number: p for p in roster.people if "?" not in p.name} if roster else {}
    renamed = {
        sender.number
        for sender in senders
        if (person := people.get(sender.number))
        and folded(sender.name) not in ("", folded(person.last_name + person.first_name))
    }
    earlier = [receipt.group for receipt in history.receipts.values()]
    names = {folded(name): name for name in (*earlier, *groups) if folded(name)}
    is_group_work = bool(groups) or 2 * len(renamed) > len(senders)
    for sender in senders:
        is_a_groups = is_group_work and sender.number in renamed
        sender.group = names.get(folded(sender.name), sender.name if is_a_groups else "")


def under_one_member(roll: Roll, senders: Mapping[str, Sender]) -> dict[str, Sender]:
    """Canvas may pick another member each time. The work stays where its marks are."""
    receipts, found = roll.history.receipts, {}
    for student, sender in senders.items():
        partners = roll.places_of(student) if sender.group else ()
        earlier = [p for p in partners if p in receipts and receipts[p].group]
        if len(earlier) == 1 and earlier[0] not in senders:
            found[earlier[0]] = replace(sender, number=receipts[earlier[0]].number)
        else:
            found[student] = sender
    return found


def _latest_last(row: Timing) -> tuple[str, bool, float]:
    return row.handed_in or "", bool(row.is_late), row.seconds_late or 0


def _take_back(record: Record, history: History, senders: Mapping[str, Sender]) -> None:
    """A group's work may have been collected as one student's, for want of the worksheet."""
    for old, receipt in history.receipts.items():
        sender = senders.get(GROUP + receipt.number)
        if sender and moodle.folder_name(receipt) == sender.name:
            new = made_id(sender.group, sender.number, history.name)
            enrol(record.gradebook, [Student(new, last_name=sender.group)])
            if new != old:
                is_a_student = old != made_id(sender.name, receipt.number, history.name)
                change_id(record, history, old, new, keeps_the_student=is_a_student)
            # Any time that it has is that of the participant whose number is the same.
            own = replace(receipt, timing=None, latest_time=None)
            own = replace(own, number=sender.number, group=sender.group)
            history.of(new).attempts = [
                replace(attempt, receipt=attempt.receipt and own)
                for attempt in history.of(new).attempts
            ]


def _require_own_worksheet(record: Record, history: History, worksheet: Roster) -> None:
    """Groups keep their names and numbers all term, so the download cannot show such a mix-up."""
    students = record.students()
    numbers = {(person.number, person.email) for person in worksheet.people if person.email}
    for other in sorted(set(record.handed_in()) - {history.name}):
        theirs = record.as_stored(other).numbers(System.MOODLE).items()
        shared = [n for s, n in theirs if s in students and (n, students[s].email) in numbers]
        if 2 * len(shared) > len(theirs):
            raise CourseError(
                f"{worksheet.table.file} is the worksheet of {other}. Give that of {history.name}."
            )
