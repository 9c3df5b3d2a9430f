"""Canvas's download of submissions, and its gradebook export."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from grader.basics.entries import Entry
from grader.basics.errors import CourseError
from grader.basics.wording import TERM_FILE
from grader.lms.model import ANONYMOUS, Person, Receipt, Sender, System, Timing
from grader.lms.table import Row, Table, as_csv, as_text, folded, tidy

# After the user's id comes that of an attachment, or the whole name of a text or a link.
REST = r"(?P<rest>[0-9]+_(?=.)|(?=(text|link)\.html$))"
IDS = re.compile(rf"(?<![^_])(?=(?P<number>[0-9]+)_{REST})")
LATE = re.compile(r"(?i:_late)_$|^LATE_$")
ANONYMOUS_IDS = re.compile(rf"(?P<late>(?i:late_))?anon_(?P<number>[a-zA-Z0-9]+)_{REST}")
LAST_NUMBER = re.compile(r"_(\d+)\D*$")
ASSIGNMENT = re.compile(r"(?P<title>.*?) ?\((?P<id>\d+)\)")
HEADERS = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
# Every version of Canvas takes these, in this order, before the assignments' columns.
IDENTITY = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
EXCUSED = "EX"
POINTS_POSSIBLE = "Points Possible"
PREVIEW_STUDENT = "Student, Test"


def sort_entry(entry: Entry, senders: dict[str, Sender], numbers: Collection[str]) -> bool:
    """Give a file to its sender, if its name is one of Canvas's.

    A student's name or a file's may hold numbers too, so one of the known `numbers` is preferred.
    """
    file = entry.parts[0] if len(entry.parts) == 1 else ""
    candidates = list(IDS.finditer(file))
    known = next((each for each in candidates if each["number"] in numbers), None)
    anonymous = ANONYMOUS_IDS.match(file)
    # A student may be called Anon.
    if anonymous and anonymous["number"] not in numbers:
        found, number = anonymous, ANONYMOUS + anonymous["number"]
        name, late = "", bool(anonymous["late"])
    elif candidates:
        found = known or candidates[0]
        number, before = found["number"], file[: found.start()]
        name, late = LATE.sub("", before), bool(LATE.search(before))
    else:
        return False
    sender = senders.setdefault(number, Sender(number, tidy(name.strip("_")), timing=Timing()))
    if late:
        sender.timing = Timing(is_late=True)
    sender.entries.append(replace(entry, parts=(own := file[found.end("rest") :],)))
    sender.prefixes[own] = file[: found.end("rest")]
    return True


def sender_name(receipt: Receipt) -> str:
    """The student's or group's name, as the download had it."""
    before = (prefix.rpartition(f"_{receipt.number}_")[0] for prefix in receipt.prefixes)
    return LATE.sub("", f"{min(before, default='')}_").strip("_")


def attachments(prefixes: Iterable[str]) -> set[str]:
    """The last number before each file's name. Canvas gives a new one to each upload."""
    return {number for prefix in prefixes for number in LAST_NUMBER.findall(prefix)}


def is_excused(grade: str) -> bool:
    return folded(grade) == folded(EXCUSED)


def is_header(row: Row, _following: Row) -> bool:
    names = set(map(folded, row))
    return len(row) > 2 and "id" in names and not names.isdisjoint({"student", "lastname"})


class GradebookFile:
    system = System.CANVAS

    def __init__(
        self, table: Table, columns: Mapping[str, str], assignments: Sequence[str]
    ) -> None:
        self.table, self._settings, self._assignments = table, columns, assignments
        matches = map(ASSIGNMENT.fullmatch, table.header)
        self._graded = {column: found for column, found in enumerate(matches) if found}
        table.restore(HEADERS, self._graded)
        found = map(table.column, HEADERS[:3])
        self._names = [column for column in found if column is not None]
        self._id = table.header.index("ID")
        self._logins = [table.column(name) for name in ("SIS Login ID", "SIS User ID")]
        self._maxima: Row | None = None
        self.people = []
        for row in table.rows:
            if row[self._id]:
                self.people.append(self._person(row))
            elif folded(POINTS_POSSIBLE) in map(folded, row):
                self._maxima = row
            elif row[self._names[0]]:
                raise CourseError(f"In {table.file}, {row[self._names[0]]} has no ID.")

    def timings(self) -> dict[str, Timing]:
        return {}

    def extensions(self) -> dict[str, str]:
        return {}

    def excused(self, assignment: str) -> set[str] | None:
        try:
            columns = list(self.grade_columns([assignment]).values())
        except CourseError:
            is_anyone = any(is_excused(p.row[c]) for p in self.people for c in self._graded)
            return None if is_anyone else set()
        return {person.number for person in self.people if is_excused(person.row[columns[0]])}

    def grade_columns(self, assignments: Sequence[str]) -> dict[str, int]:
        found = {name: self._grade_column(name, len(assignments) == 1) for name in assignments}
        columns = {name: column for name, column in found.items() if column is not None}
        if not columns:
            raise self._which_column(assignments[0])
        if len(set(columns.values())) < len(columns):
            raise CourseError(f"Two assignments would go into one column of {self.table.file}.")
        return columns

    def maximum(self, person: Person, column: int) -> float:
        if self._maxima is None:
            raise CourseError(f"{self.table.file} has no row {POINTS_POSSIBLE}. Export it again.")
        return self.table.number(self._maxima, column)

    def why_closed(self, person: Person, column: int) -> str | None:
        return "excused in Canvas" if is_excused(person.row[column]) else None

    def files_to_upload(self, filled: Mapping[int, Collection[str]]) -> dict[int | None, bytes]:
        """Canvas takes every cell as a grade, even an empty one, so only filled cells go back."""
        used = {column: set(numbers) for column, numbers in filled.items() if numbers}
        everywhere = set.intersection(*used.values()) if used else set()
        files: dict[int | None, bytes] = {None: self._file(sorted(used or filled), everywhere)}
        rest = {column: numbers - everywhere for column, numbers in used.items()}
        return files | {c: self._file([c], numbers) for c, numbers in rest.items() if numbers}

    def _file(self, columns: Sequence[int], numbers: Collection[str]) -> bytes:
        identity = list(map(self.table.column, IDENTITY[1:]))
        rows = [[*IDENTITY, *(self.table.header[column] for column in columns)]]
        for person in (person for person in self.people if person.number in numbers):
            who = [self._name(person.row), *("" if c is None else person.row[c] for c in identity)]
            rows.append([*map(as_text, who), *(person.row[column] for column in columns)])
        return as_csv(rows, is_marked=False)  # older versions cannot read a quote after the mark

    def _name(self, row: Row) -> str:
        return ", ".join(tidy(row[column]) for column in self._names)

    def _grade_column(self, assignment: str, is_alone: bool) -> int | None:
        found = self._columns_of(assignment)
        if is_alone and not found and assignment not in self._settings and len(self._graded) == 1:
            # The only column can be taken, unless it has grades or bears another's name.
            taken = {column for name in self._assignments for column in self._columns_of(name)}
            free = self._graded.keys() - taken
            found = [c for c in free if all(folded(p.row[c]) in ("", "ex") for p in self.people)]
        if len(found) == 1:
            return found[0]
        if found or assignment in self._settings:
            raise self._which_column(assignment)
        return None

    def _which_column(self, assignment: str) -> CourseError:
        headers = [self.table.header[column] for column in self._graded]
        return CourseError(
            f"Which column of {self.table.file} is {assignment}? It has: "
            f"{'; '.join(headers) or 'no assignment, so create one in Canvas'}. Under [canvas] in "
            f'{TERM_FILE}, write "{assignment}" = "<its header>".'
        )

    def _person(self, row: Row) -> Person:
        last, _, first = self._name(row).partition(",")
        if not (number := row[self._id]).isdecimal():
            raise CourseError(
                f"In {self.table.file}, the ID of {last} is {number!r}. A spreadsheet may have "
                "changed it. Use the file as Canvas exported it."
            )
        logins = [tidy(row[column]).casefold() for column in self._logins if column is not None]
        # A login that is a number could be taken for another student's ID.
        keys = [number, *(login for login in logins if login and not login.isdecimal())]
        email = next((login for login in logins if "@" in login), "")
        is_preview = f"{last},{first}" == PREVIEW_STUDENT
        return Person(number, first.strip(), last, email, keys, row, is_preview)

    def _columns_of(self, assignment: str) -> list[int]:
        wanted = folded(self._settings.get(assignment, assignment))
        return [
            column
            for column, found in self._graded.items()
            if wanted in (folded(found[0]), folded(found["title"]))
            or (assignment in self._settings and wanted == found["id"])
        ]
