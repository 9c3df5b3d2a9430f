"""An LMS's grade file as a table, however a spreadsheet has saved it since."""

import csv
import functools
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from grader.basics.errors import CourseError
from helpers.arguments import InputError
from helpers.sheet import HEADER_WITHIN_LINES, SEPARATORS, read_lines

MAX_MEGABYTES = 20
FORMULA_STARTS = ("=", "+", "-", "@")
# With three decimals, the mark might separate thousands.
MAXIMUM = re.compile(r"\d+([.,]\d{1,2}|\.\d{4,}|([.,]\d+)?[eE]\+?\d\d?)?")
Row = list[str]

csv.field_size_limit(MAX_MEGABYTES * 2**20)  # a student's online text is one cell


@dataclass(frozen=True)
class Table:
    file: str
    header: Row
    rows: list[Row]

    def column(self, *names: str) -> int | None:
        """The first of these that the table has."""
        for name in names:
            found = [n for n, header in enumerate(self.header) if folded(header) == folded(name)]
            if len(found) > 1:
                raise CourseError(f"{self.file} has more than one column {name}. Delete the copy.")
            if found:
                return found[0]
        return None

    def restore(self, headers: Iterable[str], numbers: Iterable[int]) -> None:
        """Undo what a spreadsheet may have done to the headers' case, and to decimal points."""
        spelling = {folded(header): header for header in headers}
        self.header[:] = [spelling.get(folded(header), header) for header in self.header]
        for column in numbers:
            for row in self.rows:
                row[column] = re.sub(r"^ *(-?\d+),(\d{1,2}) *$", r"\1.\2", row[column])

    def number(self, row: Row, column: int) -> float:
        text = tidy(row[column])
        if not MAXIMUM.fullmatch(text) or not float(text.replace(",", ".")):
            raise CourseError(
                f"In {self.file}, the maximum under {self.header[column]} is {text!r}. "
                "It must be a number above 0, written like 20.00 or 1000."
            )
        return float(text.replace(",", "."))


def as_csv(rows: Iterable[Row], *, is_marked: bool) -> bytes:
    """In UTF-8 with commas. A spreadsheet needs the byte-order mark to know that it is UTF-8."""
    text = io.StringIO()
    # Quoted throughout, or a spreadsheet that splits at semicolons could find a formula.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode("utf-8-sig" if is_marked else "utf-8", "replace")


def read_table(path: Path, is_header: Callable[[Row, Row], bool]) -> Table | None:
    """`is_header` is given a row and the next one that is not empty."""
    if zipfile.is_zipfile(path):
        raise CourseError(f"{path.name} is a workbook or a zip. Please save it as CSV.")
    try:
        lines = read_lines(path, MAX_MEGABYTES)
    except InputError as error:
        raise CourseError(str(error)) from None
    for separator in SEPARATORS:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        top = list(islice(filter(_has_text, rows), HEADER_WITHIN_LINES))
        for start, (row, following) in enumerate(zip(top, [*top[1:], []], strict=False)):
            if is_header(row, following):
                return _squared(path.name, row, [*top[start + 1 :], *filter(_has_text, rows)])
    return None


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


@functools.lru_cache(maxsize=1000)
def folded(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def as_text(value: str) -> str:
    """A spreadsheet takes text after an apostrophe as it stands."""
    is_formula = value.lstrip().startswith(FORMULA_STARTS) and value.strip() != "-"
    return f"'{value}" if is_formula else value


def _has_text(row: Row) -> bool:
    return any(cell.strip() for cell in row)


def _squared(file: str, header: Row, rows: Sequence[Row]) -> Table:
    """Without the empty columns at either side, and with every row as wide as the header."""
    named = [n for n, name in enumerate(header) if name.strip()]
    start, end = named[0], named[-1] + 1
    for row in rows:
        if _has_text(row[end:]) or _has_text(row[:start]):
            raise CourseError(
                f"In {file}, the row of {tidy(' '.join(row[:2]))[:60]!r} has more values than "
                "there are columns. A value that holds the separator must be in double quotes."
            )
    body = [[cell.strip() for cell in [*row, *[""] * end][start:end]] for row in rows]
    names = list(map(tidy, header[start:end]))
    return Table(file, names, [row for row in body if row != names])
