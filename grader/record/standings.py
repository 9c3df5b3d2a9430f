"""Where each student stands, as it follows from the facts and the term's rules.

This is the only place that decides whether a score is final. It reads no file and no database.
"""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property

from grader.basics.wording import TERM_FILE, points, some
from grader.course.late_rule import Penalty, needs_the_time
from grader.course.students import Student
from grader.course.term import Credit, Term
from grader.engine.recognition import REFUSAL_FILE
from grader.record.facts import Attempt, Dossier, History, Release, Result
from grader.record.lateness import Deadlines, Lateness
from grader.record.scoresheets import Scoresheet, scoresheets


class Status(StrEnum):
    GRADED = "graded"
    AWAITING_MARKING = "awaiting marking"
    ON_HOLD = "on hold"
    NOT_GRADED = "not graded"
    UNREADABLE = "unreadable"
    MISSING = "missing"


@dataclass(frozen=True)
class Situation:
    """An assignment's facts, with what else about the course bears on them."""

    history: History
    grading_digest: str
    """What a result must have been graded with, to be current."""
    students: Mapping[str, Student]
    due: datetime | None
    extra_time: Mapping[str, timedelta]
    """This and `due` are from nbgrader's own tables."""


@dataclass(frozen=True)
class Standing:
    student: Student
    status: Status
    note: str = ""
    result: Result | None = None
    sheets: dict[str, Scoresheet] = field(default_factory=dict)
    """By notebook. Like `result`, it is there only if the attempt has a current score."""
    lateness: Lateness = field(default_factory=Lateness)

    @property
    def earned(self) -> float:
        return sum(sheet.earned for sheet in self.sheets.values())

    @property
    def score(self) -> float:
        return sum(sheet.score for sheet in self.sheets.values())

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
    each: list[Standing]
    due: datetime | None
    pass_mark: float
    """In percent of the core."""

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


def standings_in(
    situations: Sequence[Situation], term: Term, rule: Penalty | None
) -> dict[str, Standings]:
    """Every student's standing in each of the assignments."""
    return {each.history.name: _Judge(each, term, rule).standings() for each in situations}


class _Judge:
    def __init__(self, situation: Situation, term: Term, rule: Penalty | None) -> None:
        self._situation, self._term, self._rule = situation, term, rule
        self._history, self._name = situation.history, situation.history.name
        self._deadlines = Deadlines(
            self._name, term, situation.students, situation.due, situation.extra_time
        )
        self._needs_the_time = bool(rule and needs_the_time(rule))
        attempts = self._history.attempts
        self._moved = {a.digest: s for s, a in attempts.items() if s in self._history.absent}

    def standings(self) -> Standings:
        each = [self._standing(student) for _, student in sorted(self._situation.students.items())]
        release, due = self._history.release, self._deadlines.due
        return Standings(self._name, release, each, due, self._term.pass_mark)

    def _standing(self, student: Student) -> Standing:
        dossier = self._history.dossiers.get(student.id, Dossier())
        attempt, result = dossier.attempt, dossier.result_for(self._situation.grading_digest)
        if attempt is None and dossier.scored:
            advice = "Put it back from your backup, or collect it again."
            return Standing(student, Status.ON_HOLD, f"{self._is_gone(student.id)} {advice}")
        if attempt is None:
            return Standing(student, Status.MISSING)
        if cause := attempt.trouble or (result and result.refusal):
            return Standing(student, Status.UNREADABLE, cause)
        if result is None and student.id in self._history.absent:
            return Standing(student, Status.ON_HOLD, " ".join(self._holds(student.id, attempt)))
        if result is None:
            return Standing(student, Status.NOT_GRADED, "Run `course grade`.")
        sheets = scoresheets(self._history.release, result, dossier.latest_marks)
        lateness = self._deadlines.lateness(student.id, attempt)
        doubt = self._deadlines.doubt(attempt, lateness, self._needs_the_time) if self._rule else ""
        holds = [*self._holds(student.id, attempt), self._settle_unseen(sheets, result), doubt]
        for sheet in sheets.values():
            sheet.lateness, sheet.is_on_hold = lateness, any(holds)
            if self._rule and lateness.is_late and not doubt:
                seconds = lateness.seconds or 1
                lost = self._rule.late_submission_penalty(student.id, sheet.earned, seconds)
                sheet.late_penalty = max(min(lost or 0, sheet.earned), 0)
        standing = Standing(
            student, Status.GRADED, " ".join(result.warnings), result, sheets, lateness
        )
        if any(holds):
            return replace(standing, status=Status.ON_HOLD, note=" ".join(filter(None, holds)))
        if standing.unmarked_points:
            return replace(standing, status=Status.AWAITING_MARKING, note=_to_mark(standing))
        return standing

    def _holds(self, student: str, attempt: Attempt) -> Iterator[str]:
        if student in self._history.absent:
            yield (
                f"{self._is_gone(student)} To put it back, run `course restore`. If it is another "
                "student's, run `course reassign`. To drop it for good, run "
                f"`course erase {shlex.join([student, '--only', self._name])}`."
            )
        elif not attempt.upload and (owner := self._moved.get(attempt.digest)):
            yield (
                f"These files were handed in as {owner}'s. If they are this student's, run "
                f"`course reassign {self._name} {shlex.join([owner, student])}`."
            )
        if attempt.later_trouble:
            yield (
                f"{attempt.later_trouble} To accept the earlier work, delete their {REFUSAL_FILE} "
                "in submitted/, and grade again. To use the later upload, first copy it there "
                "from downloaded/, in place of the earlier."
            )

    def _is_gone(self, student: str) -> str:
        return f"Their hand-in is missing from submitted/{student}/{self._name}."

    def _settle_unseen(self, sheets: dict[str, Scoresheet], result: Result) -> str:
        """Apply the rule for what their release did not ask. Returns any reason to hold."""
        credit = self._term.added_exercises.get(self._name)
        lacked: list[str] = []
        passed: list[str] = []
        for key, part in result.parts.items():
            if not (part.is_unseen or part.passed_before):
                continue
            notebook, _, name = key.partition("/")
            sheet = sheets[notebook]
            earned = sheet.cells[name]
            if earned.is_manual or earned.awaits_marking or earned.score >= earned.maximum:
                continue
            (lacked if part.is_unseen else passed).append(name)
            if credit is Credit.FULL:
                sheet.cells[name] = replace(earned, score=earned.maximum)
                sheet.credited_points += earned.maximum - earned.score
        if credit or not (lacked or passed):
            return ""
        causes = [f"It did not have {some(lacked)}."] * bool(lacked)
        causes += [f"With its code they do better in {some(passed)}."] * bool(passed)
        return (
            f"They worked from an earlier release. {' '.join(causes)} Score that in the "
            f"formgrader, or decide for all under [added_exercises] in {TERM_FILE}."
        )


def _to_mark(standing: Standing) -> str:
    so_far = f"{points(standing.score)} so far, and {points(standing.unmarked_points)} to mark"
    return f"{so_far}. {' '.join(standing.marks_sent_back)}" if standing.marks_sent_back else so_far
