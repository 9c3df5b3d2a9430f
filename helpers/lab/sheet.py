"""Finding a table of numbers in a text file, however a spreadsheet has saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from helpers.arguments import InputError

MAX_MEGABYTES = 2
HEADER_WITHIN_LINES = 50
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?")


@dataclass(frozen=True)
class Row:
    file: str
    line: int
    cells: dict[str, str]

    def fault(self, column: str, why: str) -> InputError:
        shown = repr(self.cells[column][:40]) if self.cells[column] else "empty"
        return InputError(f"{self.file}, line {self.line}: {column} is {shown}, {why}.")

    def number(self, column: str, decimal_mark: str | None) -> float:
        """With no known decimal mark, a number such as 1,234 is refused rather than guessed."""
        text = self.cells[column].casefold().replace("−", "-")
        text = {"true": "1", "false": "0"}.get(text, text)
        if decimal_mark is None and re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", text):
            raise self.fault(
                column, "which may or may not be in thousands. Save it with no thousands separator"
            )
        mark = decimal_mark or ("," if text.rfind(",") > text.rfind(".") else ".")
        grouping = " '’" + ".,".replace(mark, "")
        if re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}([{grouping}]\d{{3}})+(\{mark}\d*)?", text):
            text = re.sub(f"[{grouping}]", "", text)
        elif mark == "," and "." in text:
            raise self.fault(column, "but this file writes its decimals with a comma")
        if not NUMBER.fullmatch(text := text.replace(mark, ".")) or len(text) > 40:
            raise self.fault(column, "which is not a number")
        return float(text)


def read_rows(path: Path, columns: Sequence[str]) -> list[Row]:
    """The named columns of every row below the header. Other columns and empty rows are left."""
    lines = io.StringIO(_text(path), newline=None).readlines()
    start, separator = _find_header(path.name, lines, columns)
    header = _names(lines[start], separator)
    if missing := [column for column in columns if column not in header]:
        raise InputError(
            f"{path.name} has no column {', '.join(missing)} in its header on line {start + 1}."
        )
    if twice := [column for column in columns if header.count(column) > 1]:
        raise InputError(f"{path.name} has more than one column {twice[0]}.")
    rows, reader = [], csv.reader(lines[start + 1 :], delimiter=separator, skipinitialspace=True)
    try:
        for values in reader:
            line = start + 1 + reader.line_num
            if any(value.strip() for value in values[len(header) :]):
                raise InputError(
                    f"{path.name}, line {line}: there are more values than columns. If commas "
                    "also mark the decimals, save the file with semicolons between its values."
                )
            named = dict(zip(header, map(str.strip, values), strict=False))
            cells = {column: named.get(column, "") for column in columns}
            if any(cells.values()) and _names(lines[line - 1], separator) != header:
                rows.append(Row(path.name, line, cells))
    except csv.Error as error:
        raise InputError(f"{path.name} may have a quote that is never closed: {error}.") from None
    return rows


def decimal_mark(rows: Sequence[Row], columns: Sequence[str]) -> str | None:
    """Judged by columns whose numbers are too small to hold a thousands separator."""
    text = "".join(row.cells[column] for row in rows for column in columns)
    return max(".,", key=text.count) if re.search("[.,]", text) else None


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise InputError(f"{path.name} is larger than the limit of {MAX_MEGABYTES} MB.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    text = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    # NFKC turns the spaces that do not break into plain ones.
    return unicodedata.normalize("NFKC", str(text or "")).lstrip("\ufeff")


def _find_header(file: str, lines: Sequence[str], columns: Sequence[str]) -> tuple[int, str]:
    """The line, and the separator, that give the most of the names wanted."""
    found = {
        (index, separator): len(set(_names(line, separator)) & set(columns))
        for index, line in enumerate(lines[:HEADER_WITHIN_LINES])
        for separator in ",;\t|"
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
