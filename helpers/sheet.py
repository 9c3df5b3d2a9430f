"""Finding a table in a text file, however a spreadsheet has saved it."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from bs4.dammit import UnicodeDammit

from helpers.arguments import InputError

MAX_MEGABYTES = 2
HEADER_WITHIN_LINES = 50
SEPARATORS = ",;\t|"
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?")


@dataclass(frozen=True)
class Row:
    file: str
    line: int
    cells: dict[str, str]

    def fault(self, column: str, why: str) -> InputError:
        shown = repr(self.cells[column][:40]) if self.cells[column] else "empty"
        end = "" if why.endswith("?") else "."
        return InputError(f"{self.file}, line {self.line}: {column} is {shown}, {why}{end}")

    def number(self, column: str, mark: str | None, *, in_thousands: bool = False) -> Decimal:
        """The cell's number, with as many decimals as it shows. `mark` is the decimal mark."""
        text = self.cells[column].casefold().replace("−", "-")
        if in_thousands:
            if mark is None and re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", text):
                raise self.fault(column, "which may be in thousands. Save it with no separator")
            separators = r"\s'’" + ".,".replace(mark or ".", "")
            if re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}([{separators}]\d{{3}})+([.,]\d*)?", text):
                text = re.sub(f"[{separators}]", "", text)
        if mark and ".,".replace(mark, "") in text:
            raise self.fault(column, f"but this file writes its decimals as in 1{mark}5")
        if not NUMBER.fullmatch(text := text.replace(",", ".")) or len(text) > 40:
            raise self.fault(column, "which is not a number")
        return Decimal(text)


def read_rows(path: Path, columns: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """The named columns of every row below the header. Other columns and empty rows are left."""
    lines = read_lines(path)
    start, separator = _find_header(path.name, lines, columns)
    header = _names(lines[start], separator)
    if missing := [column for column in columns if column not in header]:
        raise InputError(
            f"{path.name} has no column {', '.join(missing)} in its header on line {start + 1}."
        )
    if twice := [column for column in columns if header.count(column) > 1]:
        raise InputError(f"{path.name} has more than one column {twice[0]}.")
    columns = [*columns, *(column for column in optional if column in header)]
    body = [line.rstrip(" \n") + "\n" for line in lines[start + 1 :]]
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    line = start + 1
    try:
        for values in reader:
            line = start + 1 + reader.line_num
            if any(value.strip() for value in values[len(header) :]):
                raise InputError(
                    f"{path.name}, line {line}: there are more values than columns. A value that "
                    f"holds {separator!r}, as a decimal mark or in text, must be in double quotes."
                )
            named = dict(zip(header, map(str.strip, values), strict=False))
            cells = {column: named.get(column, "") for column in columns}
            if any(cells.values()) and _names(lines[line - 1], separator) != header:
                rows.append(Row(path.name, line, cells))
    except csv.Error as error:
        raise InputError(f"{path.name} has a stray quote below line {line}: {error}.") from None
    return rows


def decimal_mark(rows: Sequence[Row], columns: Sequence[str]) -> str | None:
    """Judged by columns whose numbers are too small to hold a thousands separator."""
    text = "".join(row.cells[column] for row in rows for column in columns)
    return max(".,", key=text.count) if re.search("[.,]", text) else None


def read_lines(path: Path, megabytes: float = MAX_MEGABYTES) -> list[str]:
    try:
        if path.stat().st_size > megabytes * 2**20:
            raise InputError(f"{path.name} is larger than the limit of {megabytes} MB.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup
    return io.StringIO((text or "").lstrip("\ufeff"), newline=None).readlines()


def _find_header(file: str, lines: Sequence[str], columns: Sequence[str]) -> tuple[int, str]:
    """The line, and the separator, that give the most of the names wanted."""
    found = {
        (index, separator): len(set(_names(line, separator)) & set(columns))
        for index, line in enumerate(lines[:HEADER_WITHIN_LINES])
        for separator in SEPARATORS
    }
    if max(found.values(), default=0) < 2:
        raise InputError(
            f"{file} has no header that names the columns {', '.join(columns)}. "
            "If it is a workbook, save it as CSV."
        )
    return max(found, key=found.__getitem__)


def _names(line: str, separator: str) -> list[str]:
    """A line read as a header, in which "Best Resp" is best_resp, and "Reward 0" is reward0."""
    cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
    names = (re.sub(r"[\s_-]+", "_", cell.strip().casefold()) for cell in cells)
    return [re.sub(r"_(?=\d)", "", name) for name in names]
