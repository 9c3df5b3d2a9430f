"""Files that say one thing of each student: the group that they are in, or when they handed in."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from grader.basics.errors import CourseError
from grader.basics.wording import TERM_FILE, some
from grader.lms.canvas import PREVIEW_STUDENT
from grader.lms.table import Row, Table, folded, read_table, tidy

# In each list, the first that a file has is used.
STUDENT_HEADERS = (
    *("canvas_user_id", "student_id", "id", "email", "email address", "login_id", "sis login id"),
    *("username", "user_id", "student", "student name", "full name", "name"),
)
NAME_HEADERS = STUDENT_HEADERS[-4:]
GROUP_HEADERS = ("group_name", "group")
TIME_HEADERS = (
    *("handed_in", "submitted_at", "submitted date", "submission date", "submitted"),
    *("timestamp", "time"),
)
ASSIGNMENT_HEADERS = ("assignment", "assignment name")
PREVIEW_NAMES = {folded(PREVIEW_STUDENT), folded("Test Student")}


@dataclass(frozen=True)
class StudentList:
    file: str
    values: dict[str, str]
    """By whatever the file calls each student."""


def read_groups(path: Path) -> StudentList:
    """Canvas's export of a group set, or a list like it. A student in no group has no value."""
    table, student, group = _open(path, STUDENT_HEADERS, GROUP_HEADERS)
    return _listed(table, table.rows, student, group)


def read_times(path: Path, titles: Collection[str], date_order: str | None) -> StudentList:
    """In ISO form. `titles` are the assignment's, for a file that has several assignments."""
    table, student, time = _open(path, (*STUDENT_HEADERS, *GROUP_HEADERS), TIME_HEADERS)
    listed = _listed(table, _rows_of_assignment(table, titles), student, time)
    times = {
        who: _time(text, date_order, f"In {table.file}, {who}")
        for who, text in listed.values.items()
        if any(map(str.isdigit, text))
    }
    return StudentList(table.file, times)


def _open(path: Path, *wanted: Sequence[str]) -> tuple[Table, int, int]:
    def is_header(row: Row, _following: Row) -> bool:
        return all(set(map(folded, row)) & set(map(folded, names)) for names in wanted)

    if table := read_table(path, is_header):
        student, value = (table.column(*names) for names in wanted)
        assert student is not None
        assert value is not None
        return table, student, value
    raise CourseError(
        f"{path.name} needs a header row with the columns student_id and {wanted[1][0]}."
    )


def _listed(table: Table, rows: Sequence[Row], student: int, column: int) -> StudentList:
    values: dict[str, str] = {}
    name = table.column(*NAME_HEADERS)
    for row in rows:
        who, value = tidy(row[student]), tidy(row[column])
        if name is not None and folded(row[name]) in PREVIEW_NAMES:
            continue
        if not who:
            raise CourseError(f"{table.file} has a row with no {table.header[student]}.")
        if values.setdefault(who, value) != value:
            raise CourseError(
                f"{table.file} has both {values[who]!r} and {value!r} for {who}. Leave one row."
            )
    if not any(values.values()):
        raise CourseError(f"{table.file} has nothing under {table.header[column]}.")
    return StudentList(table.file, values)


def _rows_of_assignment(table: Table, titles: Collection[str]) -> list[Row]:
    column = table.column(*ASSIGNMENT_HEADERS)
    if column is None:
        return table.rows
    if rows := [row for row in table.rows if folded(row[column]) in map(folded, titles)]:
        return rows
    raise CourseError(
        f"{table.file} has times for {some(sorted({row[column] for row in table.rows}))}, and none "
        f"for {min(titles)}. Give its title under [canvas] in {TERM_FILE}, or leave only its rows "
        f"and delete the column {table.header[column]}."
    )


def _time(text: str, order: str | None, where: str) -> str:
    with suppress(ValueError):
        if ":" in text:  # a day alone does not tell whether the work was late
            return datetime.fromisoformat(text.replace(" UTC", "Z")).isoformat()
    from grader.lms.dates import read_date  # its library takes long to import

    return read_date(text, order, where).isoformat()
