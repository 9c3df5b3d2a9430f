"""Where each student stands in an assignment. `judging.py` works this out."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from grader.course.students import Student
from grader.record.facts import Release, Result
from grader.record.lateness import Lateness
from grader.record.roll import Group, Roll
from grader.record.scoresheets import Scoresheet


class Status(StrEnum):
    GRADED = "graded"
    AWAITING_MARKING = "awaiting marking"
    ON_HOLD = "on hold"
    NOT_GRADED = "not graded"
    UNREADABLE = "unreadable"
    MISSING = "missing"
    EXCUSED = "excused"


@dataclass(frozen=True)
class Standing:
    student: Student
    status: Status
    note: str = ""
    result: Result | None = None
    sheets: dict[str, Scoresheet] = field(default_factory=dict)
    """By notebook. Like `result`, it is there only if the attempt has a current score."""
    lateness: Lateness = field(default_factory=Lateness)
    filed_under: str = ""
    """The id that has the work: their own, a partner's or their group's. Empty if none counts."""
    group: Group | None = None
    is_singled_out: bool = False
    """Whether they have an adjustment that is not their whole group's."""

    @property
    def earned(self) -> float:
        return sum(sheet.earned for sheet in self.sheets.values())

    @property
    def score(self) -> float:
        return sum(sheet.score for sheet in self.sheets.values())

    @property
    def late_penalty(self) -> float:
        return sum(sheet.late_penalty for sheet in self.sheets.values())

    @property
    def adjustment(self) -> float:
        return sum(sheet.adjustment for sheet in self.sheets.values())

    @property
    def unmarked_points(self) -> float:
        return sum(sheet.unmarked_points for sheet in self.sheets.values())

    @property
    def marks_sent_back(self) -> list[str]:
        return [
            f"The cell {name} is back with the marker, because {each.why_back}."
            for sheet in self.sheets.values()
            for name, each in sheet.cells.items()
            if each.why_back
        ]


@dataclass(frozen=True)
class Standings:
    """The whole class, in one assignment."""

    name: str
    release: Release
    roll: Roll
    each: list[Standing]
    to_grade: set[str]
    """The ids whose attempts anyone's standing rests on."""
    due: datetime | None
    pass_mark: float
    """In percent of the core."""

    @cached_property
    def by_work(self) -> dict[str, list[Standing]]:
        """Those who have handed in, by the id that their work is filed under."""
        found: dict[str, list[Standing]] = {}
        for standing in (standing for standing in self.each if standing.filed_under):
            found.setdefault(standing.filed_under, []).append(standing)
        return found

    @cached_property
    def maximum(self) -> float:
        return sum(self.release.points.values())

    @cached_property
    def distinction_maximum(self) -> float:
        return sum(self.release.points.get(key, 0) for key in self.release.for_distinction)

    @property
    def core_maximum(self) -> float:
        return self.maximum - self.distinction_maximum

    @property
    def points_to_pass(self) -> float:
        return self.core_maximum * self.pass_mark / 100

    def core(self, standing: Standing, *, at_best: bool = False) -> float:
        """Less its share of any late penalty. At best, all that awaits marking is right."""
        return sum(sheet.part(at_best=at_best).score for sheet in standing.sheets.values())

    def passes(self, standing: Standing, *, at_best: bool = False) -> bool:
        return round(self.core(standing, at_best=at_best) - self.points_to_pass, 6) >= 0
