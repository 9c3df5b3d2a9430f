"""Files that say one thing of each student: the group that they are in, or when they handed in."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.basics.errors import CourseError
from grader.basics.wording import TERM_FILE, some
from grader.lms.canvas import PREVIEW_STUDENT
from grader.lms.table import Row, Table, folded, read_table, tidy

# In each list, the first that a file has is used.
STUDENT_HEADERS = (
    *("canvas_user_id", "student_id", "user_id", "id", "email", "email address", "login_id"),
    *("sis login id", "username", "student", "student name", "full name", "name"),
)
NAME_HEADERS = STUDENT_HEADERS[-4:]
GROUP_HEADERS = ("group_name", "group")
TIME_HEADERS = (
    *("handed_in", "submitted_at", "submitted date", "submission date"),
    *("timestamp", "time", "submitted"),
)
ASSIGNMENT_HEADERS = ("assignment", "assignment name")
NO_TIME = ("", "na", "nan", "nat", "none", "null")
# pandas writes 1234.0 in a column of ids that has a gap.
WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")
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
    from grader.lms.dates import read_time  # its library takes long to import

    times = {
        who: ""
        if folded(text) in NO_TIME
        else read_time(text, date_order, f"In {table.file}, {who}")
        for who, text in listed.values.items()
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
        who, value = (WHOLE_NUMBER.sub(r"\1", tidy(row[each])) for each in (student, column))
        if name is not None and folded(row[name]) in PREVIEW_NAMES:
            continue
        if not who:
            raise CourseError(f"{table.file} has a row with no {table.header[student]}.")
        if values.setdefault(who, value) != value:
            raise CourseError(
                f"{table.file} has both {values[who]!r} and {value!r} for {who}. Leave one row."
            )
    if not values:
        raise CourseError(f"{table.file} lists no students.")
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
