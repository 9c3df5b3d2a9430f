"""A student's points, cell by cell, as they follow from a result and the marks on it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.basics.wording import points
from grader.course.term import Adjustment
from grader.engine.parts import Part
from grader.record.facts import Mark, Release, Result
from grader.record.lateness import Lateness

SIGNS = {"waiting": "…", "full": "✓", "some": "◐", "none": "✗"}


@dataclass(frozen=True, slots=True)
class Points:
    score: float
    maximum: float
    is_manual: bool
    awaits_marking: bool
    why_back: str = ""
    """Why a mark that it had has gone back to the marker."""

    @property
    def state(self) -> str:
        if self.awaits_marking:
            return "waiting"
        return "full" if self.score >= self.maximum else "some" if self.score > 0 else "none"

    @property
    def sign(self) -> str:
        return SIGNS[self.state]

    def __str__(self) -> str:
        score = "to be marked" if self.awaits_marking and not self.score else points(self.score)
        return f"{score} / {points(self.maximum)}"


@dataclass
class Scoresheet:
    """One student's points for one notebook, by grade id."""

    cells: dict[str, Points] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    late_penalty: float = 0.0
    lateness: Lateness = field(default_factory=Lateness)
    is_on_hold: bool = False
    credited_points: float = 0.0
    """Points given for exercises that the student's release did not have."""
    for_distinction: set[str] = field(default_factory=set)
    adjustment: float = 0.0
    """This notebook's part of the points that the instructor has added or taken off."""
    remarks: list[str] = field(default_factory=list)
    """What else the student is told, such as the reason for that."""

    @property
    def earned(self) -> float:
        return sum(each.score for each in self.cells.values())

    @property
    def score(self) -> float:
        return self.earned - self.late_penalty + self.adjustment

    @property
    def share_kept(self) -> float:
        return 1 - self.late_penalty / self.earned if self.late_penalty else 1

    @property
    def maximum(self) -> float:
        return sum(each.maximum for each in self.cells.values())

    @property
    def unmarked_points(self) -> float:
        return sum(each.maximum for each in self.cells.values() if each.awaits_marking)

    def part(self, *, for_distinction: bool = False, at_best: bool = False) -> Points:
        """The core or the rest, less its share of any late penalty.

        An adjustment goes to the core, and reaches the rest only once the core is used up.
        """
        core = [p for n, p in self.cells.items() if n not in self.for_distinction]
        earned = sum(p.maximum if at_best and p.awaits_marking else p.score for p in core)
        kept = earned * self.share_kept
        score = max(kept + self.adjustment, min(kept, 0))
        if not for_distinction:
            return replace(total(core), score=score)
        rest = total(p for n, p in self.cells.items() if n in self.for_distinction)
        return replace(rest, score=rest.score * self.share_kept + kept + self.adjustment - score)

    @property
    def notices(self) -> list[str]:
        """What the student is told about their total."""
        notices = []
        if self.unmarked_points:
            notices.append(
                f"This score is not final. Answers worth {points(self.unmarked_points)} of the "
                "points are still to be marked."
            )
        if self.is_on_hold:
            notices.append("This score is not final. Your instructor will look at your hand-in.")
        if self.credited_points:
            notices.append(
                f"The total includes {points(self.credited_points)} for exercises that were added "
                "or changed after you got the notebook."
            )
        if self.late_penalty:
            notices.append(
                f"This was handed in {self.lateness}. The total includes a late penalty of "
                f"{points(self.late_penalty)}."
            )
        return notices + self.remarks


def total(parts: Iterable[Points]) -> Points:
    found = list(parts)
    return Points(
        score=sum(each.score for each in found),
        maximum=sum(each.maximum for each in found),
        is_manual=any(each.is_manual for each in found),
        awaits_marking=any(each.awaits_marking for each in found),
    )


def adjust(sheets: Collection[Scoresheet], adjustments: Sequence[Adjustment]) -> None:
    """Share the points out among the notebooks, so that no score goes below 0."""
    left = sum(each.points for each in adjustments)
    for sheet in sorted(sheets, key=lambda sheet: -sheet.score):
        sheet.adjustment = max(left, -max(sheet.score, 0))
        left -= sheet.adjustment
        sheet.remarks += map(_described, adjustments)


def _described(adjustment: Adjustment) -> str:
    change, amount = "taken off" if adjustment.points < 0 else "added", abs(adjustment.points)
    unit = "point" if amount == 1 else "points"
    return f"Your instructor has {change} {points(amount)} {unit}. {adjustment.reason}"


def points_for(maximum: float, part: Part | None, mark: Mark | None) -> Points:
    """What one cell counts. It has no part if it was added since the student was graded."""
    cause = why_back(mark, maximum, part) if mark and part else ""
    holding = mark if part and not cause else None
    if maximum == 0:
        bonus = holding.extra_credit if holding else None
        return Points(bonus or 0, 0, bool(bonus), False)
    automatic = part.score if part else None
    if holding:
        given = automatic if holding.points is None else holding.points
        score = (given or 0) + (holding.extra_credit or 0)
        return Points(score, maximum, holding.points is not None, given is None)
    if cause and mark and mark.sets_a_score:
        return Points(automatic or 0, maximum, False, True, cause)
    is_in_doubt = automatic is None or bool(part and part.has_rivals and automatic < maximum)
    return Points(automatic or 0, maximum, False, is_in_doubt)


def why_back(mark: Mark, maximum: float, part: Part) -> str:
    """Why a mark no longer holds. Empty if it does."""
    if mark.answer != part.answer:
        return "the answer has changed since it was marked"
    if mark.out_of != maximum or (maximum and (mark.points or 0) > maximum):
        return f"it is now worth {points(maximum)}, which it was not when it was marked"
    if mark.automatic != part.score:
        return "its automatic score has changed since it was marked"
    return ""


def scoresheets(
    release: Release, result: Result, marks: Mapping[str, Mark]
) -> dict[str, Scoresheet]:
    """By notebook, without its ending. `marks` has the latest mark of each cell."""
    sheets = {file.removesuffix(".ipynb"): Scoresheet() for file in release.notebooks}
    for key, cell in release.cells.items():
        notebook, _, name = key.partition("/")
        sheet, part, mark = sheets[notebook], result.parts.get(key), marks.get(key)
        if cell.points is not None:
            sheet.cells[name] = points_for(cell.points, part, mark)
        if key in release.for_distinction:
            sheet.for_distinction.add(name)
        is_sent_back = name in sheet.cells and sheet.cells[name].why_back
        if mark and mark.comment and part and mark.answer == part.answer and not is_sent_back:
            sheet.comments[name] = mark.comment
    return sheets
