"""What Moodle and Canvas have in common."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from grader.basics.entries import Entry
from grader.lms.table import Row, Table

# These stand before an LMS's number, where it is not that of a student.
GROUP, ANONYMOUS = "group-", "anon-"
NO_GROUP = f"{GROUP}0"
"""The number of the one upload that Moodle lets all students without a group share."""


class System(StrEnum):
    MOODLE = "Moodle"
    CANVAS = "Canvas"


@dataclass(frozen=True)
class Timing:
    """What the LMS says of a hand-in. Its times are in ISO form, as the teacher's clock read."""

    is_late: bool | None = False
    """None if the worksheet has no column for it."""
    seconds_late: float | None = None
    handed_in: str | None = None
    extended_to: str | None = None
    is_draft: bool = False


@dataclass
class Sender:
    """One student's part of an LMS's download, or one group's."""

    number: str
    name: str
    entries: list[Entry] = field(default_factory=list)
    prefixes: dict[str, str] = field(default_factory=dict)
    """For each file, what stood before its name in the download."""
    timing: Timing | None = None
    group: str = ""
    """The group's name, if the LMS has this as the upload of a whole group."""


@dataclass(frozen=True)
class Person:
    """One student's row in an LMS's grade file."""

    number: str
    first_name: str
    last_name: str
    email: str
    keys: list[str]
    """What stands for this student in every assignment, the best first."""
    row: Row
    is_preview: bool = False
    """Whether it is the account through which teachers see the course as students do."""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


class Roster(Protocol):
    system: System
    table: Table
    people: list[Person]

    def timings(self) -> dict[str, Timing]:
        """By number, for those who have handed in by this file's account."""

    def extensions(self) -> dict[str, str]:
        """By number, the later due date of those who have one, whether they handed in or not."""

    def excused(self, assignment: str) -> set[str] | None:
        """The numbers of those who are excused. None if the file does not tell."""

    def grade_columns(self, assignments: Sequence[str]) -> dict[str, int]:
        """For those that the file has one for, which must be at least one."""

    def maximum(self, person: Person, column: int) -> float: ...

    def why_closed(self, person: Person, column: int) -> str | None:
        """Why this student's grade is to be left alone, if it is."""

    def files_to_upload(self, filled: Mapping[int, Collection[str]]) -> dict[int | None, bytes]:
        """`filled` has the numbers of those whose grade was written, by column.

        The main file is under None. Any other is for the one column that it is under.
        """


@dataclass(frozen=True)
class Receipt:
    """What the LMS said of a hand-in. It is kept apart from the files, which students control."""

    system: System
    number: str
    upload: str
    """The latest upload's folder in downloaded/."""
    returns: dict[str, tuple[str, str]]
    """For each notebook, the upload that held it: what the LMS put before its name, and that."""
    timing: Timing | None
    """None if it is not known, as for Moodle without the worksheet."""
    is_of_earlier_work: bool = False
    """Whether a later upload held no new work, so that the LMS now gives the time of that one."""
    latest_time: str | None = None
    """The latest time of hand-in that a worksheet has given."""
    awaits_files: bool = False
    """Whether that time came without new files, so that they may be in a later download."""
    group: str = ""
    """The group's name, if the LMS shows this upload and its feedback to a whole group."""

    @property
    def prefixes(self) -> set[str]:
        return {prefix for prefix, _ in self.returns.values()}
