"""Moodle's download of all submissions, and its grading worksheet."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from grader.basics.entries import Entry
from grader.basics.errors import CourseError
from grader.basics.wording import DAY, HOUR, MINUTE, TERM_FILE
from grader.lms.model import NO_GROUP, Person, Receipt, Sender, System, Timing
from grader.lms.table import Row, Table, as_csv, as_text, folded, tidy

PREFIX = re.compile(r"(?P<name>[^/]*?)(_(?P<number>\d+))?_assignsubmission_[a-z0-9]+(_?/|_)")
IDENTIFIER = re.compile(r"\D+?(\d+)")
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
LABEL = re.compile(r"^\D*[:：]")
YEAR = re.compile(r"\d{4}")
SECONDS_IN = {"year": 365 * DAY, "day": DAY, "hour": HOUR, "min": MINUTE, "sec": 1}
ENGLISH = {
    "status": "Status",
    "handed_in": "Last modified (submission)",
    "grade": "Grade",
    "maximum": "Maximum Grade",
    "due": "Due date",
}
STUDENTS_TEXT = ("Online text", "Group")
OTHER_HEADERS = (
    *("Identifier", "Full name", "Email address", "Grade can be changed"),
    *("Last modified (grade)", "Feedback comments"),
)


def sort_entry(entry: Entry, senders: dict[str, Sender]) -> bool:
    """Give a file to its sender, if its name is one of Moodle's."""
    path = "/".join(entry.parts)
    if not (found := PREFIX.match(path)):
        return False
    number = found["number"] or NO_GROUP
    sender = senders.setdefault(number, Sender(number, tidy(found["name"])))
    name = path[found.end() :].lstrip("/")
    sender.entries.append(replace(entry, parts=tuple(name.split("/"))))
    sender.prefixes[name] = found[0]
    return True


def folder_name(receipt: Receipt) -> str:
    """The student's or group's name, as the download had it."""
    found = filter(None, map(PREFIX.match, receipt.prefixes))
    return next((tidy(each["name"]) for each in found), "")


def is_english(row: Row, _following: Row) -> bool:
    return len(row) > 2 and "identifier" in map(folded, row)


def is_header(row: Row, following: Row) -> bool:
    """In another language, it is the row above the first participant."""
    if is_english(row, following):
        return True
    first, below = (next(filter(None, map(tidy, each)), "") for each in (row, following))
    is_full = sum(bool(cell.strip()) for cell in row) > 3
    return is_full and not IDENTIFIER.fullmatch(first) and bool(IDENTIFIER.fullmatch(below))


class Worksheet:
    system = System.MOODLE

    def __init__(self, table: Table, settings: Mapping[str, str]) -> None:
        self.table, self._settings = table, dict(settings)
        self._is_english = table.column("Identifier") is not None
        self._identifier = table.column("Identifier") or 0
        self._email = self._email_column()
        # The name follows the identifier, except in anonymous marking, which hides addresses too.
        self._name = 1 if self._email and not self._is_english else table.column("Full name")
        self._keys = [self._email, table.column("Username"), table.column("ID number")]
        self.people = list(map(self._person, table.rows))
        self._dates: dict[str, str] = {}

    def timings(self) -> dict[str, Timing]:
        return self._timings

    def extensions(self) -> dict[str, str]:
        return self._extensions

    @cached_property
    def _timings(self) -> dict[str, Timing]:
        status, handed_in = self._columns("status", "handed_in")
        extensions, timings = self.extensions(), {}
        for person in self.people:
            time = self._date(_cell(person.row, handed_in), person, handed_in)
            if handed_in is not None and not time:
                continue
            state, *remarks = _parts_of_status(person.row, status)
            late = [tidy(remark) for remark in remarks if _tells_of_lateness(remark)]
            timings[person.number] = Timing(
                is_late=None if status is None else bool(late),
                seconds_late=_seconds_late(late[0]) if late else None,
                handed_in=time,
                extended_to=extensions.get(person.number),
                is_draft=folded(state).startswith("draft"),
            )
        return timings

    @cached_property
    def _extensions(self) -> dict[str, str]:
        """Any number of rows may have an override, so only the earliest date is the class's."""
        (status,) = self._columns("status")
        due = self.table.column(self._settings.get("due", ENGLISH["due"]))
        own = {p.number: self._date(_cell(p.row, due), p, due) for p in self.people}
        earliest, found = min(filter(None, own.values()), default=None), {}
        for person in self.people:
            remarks = filter(YEAR.search, _parts_of_status(person.row, status)[1:])
            dates = [self._date(LABEL.sub("", remark), person, status) for remark in remarks]
            dates += [own[person.number]] if own[person.number] != earliest else []
            if latest := max(filter(None, dates), default=None):
                found[person.number] = latest
        return found

    def excused(self, assignment: str) -> set[str] | None:
        return set()

    def group_columns(self) -> list[int]:
        """In another language, it may be any but the first two, which are identifier and name."""
        if not self._is_english:
            return list(range(2, len(self.table.header)))
        return [column for column in [self.table.column("Group")] if column is not None]

    def names_of(self, person: Person) -> list[str]:
        """What their folder may be called. In anonymous marking it has the identifier's word."""
        return [person.name, _cell(person.row, self._identifier).removesuffix(person.number)]

    def grade_columns(self, assignments: Sequence[str]) -> dict[str, int]:
        (assignment,) = assignments
        grade, maximum = self._columns("grade", "maximum")
        if grade is None or maximum is None:
            raise CourseError(
                f"{self.table.file} lacks the column Grade or Maximum Grade. In Moodle, set the "
                "assignment's grade type to Point, and download the worksheet again."
            )
        self.table.restore([*ENGLISH.values(), *OTHER_HEADERS], [grade, maximum])
        return {assignment: grade}

    def maximum(self, person: Person, column: int) -> float:
        (maximum,) = self._columns("maximum")
        assert maximum is not None
        return self.table.number(person.row, maximum)

    def why_closed(self, person: Person, column: int) -> str | None:
        is_locked = folded(_cell(person.row, self.table.column("Grade can be changed"))) == "no"
        return "the grade is locked in Moodle" if is_locked else None

    def files_to_upload(self, filled: Mapping[int, Collection[str]]) -> dict[int | None, bytes]:
        """Moodle skips a row without a grade, so the whole worksheet goes back."""
        for column in filter(None, [self._name, *map(self.table.column, STUDENTS_TEXT)]):
            for row in self.table.rows:
                row[column] = as_text(row[column])
        return {None: as_csv([self.table.header, *self.table.rows], is_marked=True)}

    def _person(self, row: Row) -> Person:
        if not (identifier := IDENTIFIER.fullmatch(text := _cell(row, self._identifier))):
            raise CourseError(
                f"{self.table.file} has a row whose {self.table.header[self._identifier]} is "
                f"{text[:60]!r}, and not like 'Participant 4711'. Delete that row."
            )
        first, _, last = _cell(row, self._name).rpartition(" ")
        keys = [key for column in self._keys if (key := _cell(row, column).casefold())]
        return Person(identifier[1], first, last, _cell(row, self._email).casefold(), keys, row)

    def _email_column(self) -> int | None:
        if self._is_english:
            return self.table.column("Email address")
        for column in range(len(self.table.header)):
            cells = [cell for row in self.table.rows if (cell := _cell(row, column))]
            if 2 * len(cells) > len(self.table.rows) and all(map(EMAIL.fullmatch, cells)):
                return column
        return None

    def _columns(self, *roles: str) -> list[int | None]:
        """An English worksheet may lack a column. In another language, it may only be unnamed."""
        names = ENGLISH | self._settings
        found = [self.table.column(names[role], ENGLISH[role]) for role in roles]
        if None in found and not self._is_english:
            unknown = [role for role, column in zip(roles, found, strict=True) if column is None]
            raise CourseError(
                f"Which column of {self.table.file} is Moodle's "
                f"{', and which is its '.join(repr(ENGLISH[role]) for role in unknown)}? It has: "
                f"{'; '.join(self.table.header)}. Under [worksheet] in {TERM_FILE}, write "
                + " and ".join(f'{role} = "<its header>"' for role in unknown)
                + "."
            )
        return found

    def _date(self, text: str, person: Person, column: int | None) -> str | None:
        if not re.search(r"\d", text):
            return None
        from grader.lms.dates import read_date  # its library takes long to import

        header = self.table.header[column or 0]
        where = f"In {self.table.file}, under {header}, {person.name or person.number}"
        if text not in self._dates:  # a due date recurs in most rows, and reading one is slow
            order = self._settings.get("date_order")
            self._dates[text] = read_date(tidy(text), order, where).isoformat()
        return self._dates[text]


def _cell(row: Row, column: int | None) -> str:
    return "" if column is None else tidy(row[column])


def _parts_of_status(row: Row, column: int | None) -> list[str]:
    """The first says whether it was submitted. Moodle adds its remarks to that."""
    return re.split(r"\s-\s|\n", "" if column is None else row[column])


def _tells_of_lateness(remark: str) -> bool:
    """In any language, that is the remark with a number but no date."""
    return bool(re.search(r"\d", remark)) and not YEAR.search(remark) and "early" not in remark


def _seconds_late(remark: str) -> float | None:
    parts = re.findall(rf"(\d+) ({'|'.join(SECONDS_IN)})", remark.casefold())
    if not remark.casefold().endswith(" late"):
        return None
    return sum(int(number) * SECONDS_IN[unit] for number, unit in parts) or None
