"""Finding the uploads in a download that are a whole group's, and not one student's."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

from grader.basics.errors import CourseError
from grader.course.students import Student, enrol
from grader.lms import canvas, moodle
from grader.lms.model import GROUP, Receipt, Roster, Sender, System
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
    by_number = {sender.number: sender for sender in _with_different_names(senders)}
    for old, receipt in history.receipts.items():
        found = by_number.get(GROUP + receipt.number)
        if found and moodle.folder_name(receipt) == found.name:
            # Any time that it has is that of the participant whose number is the same.
            _take_back(record, history, old, found, replace(receipt, timing=None, latest_time=None))
    return column


def find_in_canvas(
    record: Record,
    history: History,
    senders: Collection[Sender],
    roster: Roster | None,
    groups: Collection[str],
) -> None:
    """A group's files have the group's name, and the id of whichever member Canvas has picked."""
    people = {p.number: p for p in roster.people if "?" not in p.name} if roster else {}
    # The parts of a name may stand in either order.
    renamed = {
        sender.number
        for sender in senders
        if sender.name and sender.number in people
        if sorted(folded(sender.name)) != sorted(folded(people[sender.number].name))
    }
    earlier = [receipt for receipt in history.receipts.values() if receipt.group]
    names = {folded(name): name for name in (*(r.group for r in earlier), *groups) if folded(name)}
    is_group_work = 2 * len(renamed) > max(len(senders), 2)
    numbers = {key: r.number for r in earlier for key in _signs(r.group, r.prefixes)}
    for sender in senders:
        guess = sender.name if is_group_work and sender.number in renamed else ""
        sender.group = names.get(folded(sender.name), guess)
    for sender in _with_different_names([sender for sender in senders if sender.group]):
        signs = _signs(sender.name, sender.prefixes.values())
        sender.number = next((numbers[key] for key in signs if key in numbers), GROUP + signs[-1])
    by_name = {folded(sender.name): sender for sender in senders if sender.group}
    for old, receipt in history.receipts.items():
        if not receipt.group and (found := by_name.get(folded(canvas.sender_name(receipt)))):
            _take_back(record, history, old, found, receipt)


def _signs(name: str, prefixes: Iterable[str]) -> list[str]:
    """What a Canvas group is known by: its name or, once that has changed, its files' ids."""
    return [f"name {folded(name)}", *sorted(canvas.attachments(prefixes))]


def _with_different_names(senders: Collection[Sender]) -> Collection[Sender]:
    uses = Counter(sender.group.casefold() for sender in senders)
    if twice := [sender.group for sender in senders if uses[sender.group.casefold()] > 1]:
        raise alike_names(twice[0])
    return senders


def _take_back(record: Record, history: History, old: str, group: Sender, receipt: Receipt) -> None:
    """For a group's work that was collected as one student's, before the groups were known."""
    new = made_id(group.group, group.number, history.name)
    enrol(record.gradebook, [Student(new, last_name=group.group)])
    if new != old:
        is_a_student = old != made_id(group.name, receipt.number, history.name)
        change_id(record, history, old, new, keeps_the_student=is_a_student)
    own, dossier = replace(receipt, number=group.number, group=group.group), history.of(new)
    dossier.attempts = [replace(each, receipt=each.receipt and own) for each in dossier.attempts]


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
