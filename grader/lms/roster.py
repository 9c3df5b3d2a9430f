"""Reading `--roster`: Moodle's grading worksheet, or Canvas's gradebook export."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.basics.errors import CourseError
from grader.lms import canvas, moodle
from grader.lms.model import Roster
from grader.lms.table import read_table

# What Cyrillic, Greek or Chinese turns into, when an old code page is read as the Western one.
GARBLED = re.compile("[\x80-\xff]{5}|^[\x80-\xff ]{4,}$")


def is_a_roster(path: Path) -> bool:
    return any(read_table(path, is_header) for is_header in (canvas.is_header, moodle.is_english))


def read_roster(
    path: Path, assignments: Sequence[str], columns: Mapping[str, str], headers: Mapping[str, str]
) -> Roster:
    """`columns` and `headers` are term.toml's [canvas] and [worksheet]."""
    roster: Roster
    if table := read_table(path, canvas.is_header):
        roster = canvas.GradebookFile(table, columns, assignments)
    elif table := read_table(path, moodle.is_header):
        roster = moodle.Worksheet(table, headers)
    else:
        raise CourseError(
            f"{path.name} is neither a Moodle assignment's grading worksheet, with a column "
            "Identifier, nor Canvas's gradebook export, with the columns Student and ID."
        )
    if not roster.people:
        raise CourseError(f"{path.name} lists no students.")
    if garbled := next((p.name for p in roster.people if GARBLED.search(p.name)), None):
        raise CourseError(
            f"{path.name} has the name {garbled!r}, so its encoding cannot be told. Save it as "
            "CSV UTF-8, or use the file as it was downloaded."
        )
    number, times = Counter(person.number for person in roster.people).most_common(1)[0]
    if times > 1:
        raise CourseError(f"{path.name} has {times} rows for the student {number}. Leave one.")
    return roster
