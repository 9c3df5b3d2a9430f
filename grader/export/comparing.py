"""Whether the file that is to be filled in still tells the story that was collected."""

from collections.abc import Iterator, Mapping

from grader.basics.errors import CourseError
from grader.basics.wording import TERM_FILE
from grader.course.students import Student
from grader.lms import moodle
from grader.lms.model import ANONYMOUS, Person, Roster, Timing
from grader.lms.moodle_groups import group_column, require_students_folders
from grader.record.facts import History
from grader.record.identities import require_agreement
from grader.record.roll import Roll
from grader.record.shared_uploads import shared_uploads

HANDED_IN_SINCE = "handed in since the download, so collect a new one"
OTHER_DATES = "their due date has changed in Moodle, so collect again with this worksheet"
IN_ANOTHER_GROUP = (
    "in another group than when the work was collected. Use the worksheet that you collected with, "
    f"or list the members of the group that counts under [groups] in {TERM_FILE}"
)


def require_fitting(
    roster: Roster, history: History, students: Mapping[str, Student]
) -> dict[str, str]:
    """Refuse a file whose numbers mean other students. Returns any groups in it, by number."""
    receipts = history.receipts.values()
    if receipts and all(receipt.number.startswith(ANONYMOUS) for receipt in receipts):
        raise CourseError(
            f"The uploads for {history.name} are anonymous, and Canvas takes no grades until they "
            "are posted. Post them there, download the submissions again, and collect those."
        )
    folders = {receipt.number: moodle.folder_name(receipt) for receipt in receipts}
    is_moodles = isinstance(roster, moodle.Worksheet) and any(folders.values())
    column = None
    if isinstance(roster, moodle.Worksheet) and is_moodles:
        column = group_column(roster, list(filter(None, folders.values())))
    if column and not any(d.listing.group and d.listing.number for d in history.dossiers.values()):
        raise CourseError(
            f"Groups handed in {history.name}, but the course does not know their members yet. "
            f"Collect the download again with --roster {roster.table.file}."
        )
    numbers = [(s, n) for s, n in history.numbers(roster.system).items() if n.isdecimal()]
    require_agreement(roster, {n: students[s].name for s, n in numbers if s in students})
    if isinstance(roster, moodle.Worksheet) and is_moodles:
        require_students_folders(roster, {n: name for n, name in folders.items() if name})
    return column.by_number if column else {}


def what_has_changed(
    roster: Roster,
    roll: Roll,
    people: Mapping[str, Person],
    groups: Mapping[str, str],
    has_a_late_rule: bool,
) -> dict[str, str]:
    """The students of whom the file knows more than the record, and what it knows."""
    moved = _in_other_groups(roll, people, groups)
    others = {student: person for student, person in people.items() if student not in moved}
    redated = _with_other_dates(roster, roll, others) if has_a_late_rule else ()
    return {
        **dict.fromkeys(redated, OTHER_DATES),
        **dict.fromkeys(_with_later_uploads(roster, roll, others), HANDED_IN_SINCE),
        **dict.fromkeys(moved - roll.grouped_by_term.keys(), IN_ANOTHER_GROUP),
    }


def _with_later_uploads(roster: Roster, roll: Roll, people: Mapping[str, Person]) -> Iterator[str]:
    history, receipts = roll.history, roll.history.receipts
    timings = roster.timings() if any(r.latest_time for r in receipts.values()) else {}
    for student, person in people.items():
        own = (
            [receipts[student]]
            if student in receipts
            else [*shared_uploads(roll, student).values()]
        )
        now, dossier = timings.get(person.number, Timing()).handed_in, history.of(student)
        is_later = now and own and now > max(receipt.latest_time or now for receipt in own)
        is_the_first = now and not (own or dossier.attempt or dossier.listing.timing)
        if is_later or is_the_first:
            yield from roll.places_of(student)


def _in_other_groups(
    roll: Roll, people: Mapping[str, Person], groups: Mapping[str, str]
) -> set[str]:
    """Those whose row tells of another group's upload than the one that counts for them."""
    found = set()
    for student, person in people.items() if groups else ():
        counted = roll.grouped_by_term.get(student, roll.history.of(student).listing.group)
        if counted and counted.casefold() != groups[person.number].casefold():
            found.add(student)
    return found


def _with_other_dates(roster: Roster, roll: Roll, people: Mapping[str, Person]) -> Iterator[str]:
    """Those whose lateness would be worked out otherwise, if this file were collected."""
    timings, extensions = roster.timings(), roster.extensions()
    for student, person in people.items():
        dossier, now = roll.history.of(student), timings.get(person.number)
        own = dossier.receipt.timing if dossier.receipt and dossier.receipt.number else None
        known = own or dossier.listing.timing
        if known and now and known.handed_in == now.handed_in:
            has_changed = known != now
        elif known and (now is None or (now.handed_in or "") < (known.handed_in or "")):
            has_changed = False  # this file is the older one
        else:
            extension = known.extended_to if known else dossier.listing.extended_to
            has_changed = extension != extensions.get(person.number)
        if has_changed and roll.has_handed_in(student):
            yield student
