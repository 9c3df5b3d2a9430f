"""From the facts and the term's rules to each student's standing.

This is the only place that decides whether a score is final. It reads no file and no database.
"""

import math
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from grader.basics.wording import TERM_FILE, points, some
from grader.course.late_rule import Penalty, needs_the_time
from grader.course.students import Student
from grader.course.term import Credit, Term
from grader.engine.recognition import REFUSAL_FILE
from grader.lms.model import ANONYMOUS
from grader.record.facts import ALONE, Attempt, Listing, Result
from grader.record.group_work import CountedWork, GroupWork, quoted
from grader.record.identities import number_in
from grader.record.lateness import Deadlines, Lateness, Share
from grader.record.roll import Roll
from grader.record.scoresheets import Scoresheet, adjust, scoresheets
from grader.record.shared_uploads import without_repeats
from grader.record.standings import Standing, Standings, Status

NOT_GRADED = "Run `course grade`."


@dataclass(frozen=True)
class Situation:
    """An assignment's facts, with what else about the course bears on them."""

    roll: Roll
    grading_digest: str
    """What a result must have been graded with, to be current."""
    due: datetime | None
    extra_time: Mapping[str, timedelta]
    """This and `due` are from nbgrader's own tables."""


def standings_in(
    situations: Sequence[Situation], term: Term, rule: Penalty | None
) -> dict[str, Standings]:
    """Every student's standing in each of the assignments."""
    return {each.roll.history.name: _Judge(each, term, rule).standings() for each in situations}


class _Judge:
    def __init__(self, situation: Situation, term: Term, rule: Penalty | None) -> None:
        roll, name = situation.roll, situation.roll.history.name
        self._roll, self._history, self._name = roll, roll.history, name
        self._term, self._rule, self._digest = term, rule, situation.grading_digest
        self._deadlines = Deadlines(roll, term, situation.due, situation.extra_time)
        self._work = GroupWork(roll, term, self._digest)
        self._needs_the_time = bool(rule and needs_the_time(rule))
        attempts = self._history.attempts
        self._moved = {a.digest: s for s, a in attempts.items() if s in self._history.absent}
        excused, adjustments = term.excused.get(name, []), term.adjustments.get(name, {})
        if attempts:  # until then, the course may not know its students
            roll.require_known(excused, f"[excused] in {TERM_FILE}")
            roll.require_known(adjustments, f"[adjustments] in {TERM_FILE}")
        self._adjustments = roll.by_student(adjustments)
        self._singled_out = set(map(roll.student_called, adjustments))

    def standings(self) -> Standings:
        students = sorted((self._roll.people | self._roll.memberless).items())
        each = [replace(self._standing(one), group=self._roll.group_of(s)) for s, one in students]
        counting = (s.student.id for s in each if s.status is not Status.EXCUSED)
        to_grade = {place for student in counting for place in self._work.of(student).to_grade}
        release, due, pass_mark = self._history.release, self._deadlines.due, self._term.pass_mark
        return Standings(self._name, release, self._roll, each, to_grade, due, pass_mark)

    def _standing(self, student: Student) -> Standing:
        if student.id in self._roll.excused:
            return Standing(student, Status.EXCUSED)
        work, listing = self._work.of(student.id), self._history.known_of(student.id).listing
        if self._roll.has_moved(student.id):
            return Standing(student, Status.ON_HOLD, _has_moved(listing))
        if not work.to_grade:
            note = self._nameless_work_note
            return Standing(student, Status.ON_HOLD if note else Status.MISSING, note)
        place = work.to_grade[0]
        if len(work.to_grade) > 1 and any(map(self._is_waiting, work.to_grade)):
            return Standing(student, Status.NOT_GRADED, NOT_GRADED, filed_under=place)
        if work.doubt:
            return Standing(student, Status.ON_HOLD, work.doubt, filed_under=place)
        standing = self._by_work(student, place, work)
        return replace(standing, filed_under=place, is_singled_out=student.id in self._singled_out)

    def _by_work(self, student: Student, place: str, work: CountedWork) -> Standing:
        dossier = self._history.known_of(place)
        attempt, result = dossier.attempt, dossier.result_for(self._digest)
        if attempt is None:
            advice = "Put it back from your backup, or collect it again."
            return Standing(student, Status.ON_HOLD, f"{self._is_gone(place)} {advice}")
        if cause := attempt.trouble or (result and result.refusal):
            return Standing(student, Status.UNREADABLE, cause)
        if result is None and place in self._history.absent:
            return Standing(student, Status.ON_HOLD, " ".join(self._holds(place, attempt)))
        if result is None:
            return Standing(student, Status.NOT_GRADED, NOT_GRADED)
        if whose := self._whose(student.id):
            return Standing(student, Status.ON_HOLD, whose)
        sheets = scoresheets(self._history.release, result, work.marks)
        copies = {p: each for p in work.copies if (each := self._history.known_of(p).attempt)}
        holds = [hold for each in copies.items() for hold in self._holds(*each)]
        holds.append(self._settle_unseen(sheets, result))
        lateness, doubt = self._apply_late_rule(student.id, copies, sheets)
        holds.append(doubt)
        adjust(sheets.values(), self._adjustments.get(student.id, []))
        for sheet in sheets.values():
            sheet.lateness, sheet.is_on_hold = lateness, any(holds)
        standing = Standing(
            student, Status.GRADED, " ".join(result.warnings), result, sheets, lateness
        )
        if any(holds):
            return replace(standing, status=Status.ON_HOLD, note=" ".join(filter(None, holds)))
        if standing.unmarked_points:
            return replace(standing, status=Status.AWAITING_MARKING, note=_to_mark(standing))
        return standing

    def _apply_late_rule(
        self, student: str, copies: Mapping[str, Attempt], sheets: Mapping[str, Scoresheet]
    ) -> tuple[Lateness, str]:
        """Of several copies of one work, the earliest counts. Returns any reason to hold too."""
        shares = (
            Share(student, place, attempt)
            for place, attempt in without_repeats(student, copies).items()
        )
        found = ((self._deadlines.lateness(share), share) for share in shares)
        lateness, share = min(found, key=_earliest_first)
        if (rule := self._rule) is None:
            return lateness, ""

        def penalty(sheet: Scoresheet, seconds: float) -> float:
            lost = rule.late_submission_penalty(student, sheet.earned, seconds) if seconds else 0
            return max(min(lost or 0, sheet.earned), 0)

        def cost(seconds: float) -> float:
            return sum(penalty(sheet, seconds) for sheet in sheets.values())

        doubt = self._deadlines.doubt(share, lateness, cost, self._needs_the_time)
        for sheet in sheets.values() if lateness.is_late and not doubt else ():
            sheet.late_penalty = penalty(sheet, lateness.seconds or 1)
        return lateness, doubt

    def _whose(self, student: str) -> str:
        """Why it is not known who did this work, if it is not."""
        group = self._roll.group_of(student)
        if group and group.is_accidental:
            cause = "Moodle lets all students who are in no group share one upload."
            name = group.name
        elif group is None and student not in self._roll.people:
            cause = "This is a group's work, and its members are not known."
            receipt = self._history.known_of(student).receipt
            name = receipt.group if receipt and receipt.group else student
        else:
            return ""
        line = f'{quoted(self._name)}.{quoted(name)} = ["student", "another student"]'
        return f"{cause} Say whose it is under [groups] in {TERM_FILE}, with a line like {line}."

    @cached_property
    def _anonymous(self) -> list[str]:
        return [place for place in self._history.attempts if number_in(place).startswith(ANONYMOUS)]

    @cached_property
    def _nameless_work_note(self) -> str:
        """For students without a hand-in, as long as some work is not known to be anyone's."""
        if nameless := self._anonymous:
            command = f"course reassign {shlex.join([self._name, nameless[0]])} STUDENT --all"
            return (
                "An anonymous hand-in may be theirs. Once Canvas shows the names, download the "
                "submissions and collect them again. If one is still left then, give it to its "
                f"student with `{command}`, or drop it with `course erase`."
            )
        if unknown := self._roll.unknown_groups:
            return (
                f"They may be in {unknown[0]}, whose members are not known. Collect again with "
                "Moodle's worksheet as --roster, or with Canvas's list of groups as --groups. If "
                "that group's work is nobody's, drop it with `course erase`."
            )
        return ""

    def _is_waiting(self, place: str) -> bool:
        dossier = self._history.known_of(place)
        can_be_graded = dossier.attempt and not dossier.attempt.trouble
        is_there = can_be_graded and place not in self._history.absent
        return bool(is_there and dossier.result_for(self._digest) is None)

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


def _has_moved(listing: Listing) -> str:
    return (
        f"They were in {listing.former_group} when work was collected, and are now in "
        f"{listing.group or ALONE}. Under [groups] in {TERM_FILE}, list all the members of "
        "the group that they did this assignment in. If there was none, list their new group "
        "without them."
    )


def _earliest_first(found: tuple[Lateness, Share]) -> float:
    """A copy that is late by an unknown amount may be the earliest, unless another is on time."""
    lateness, share = found
    if not (lateness.handed_in or share.attempt.receipt or lateness.is_late is None):
        return math.inf  # it only passes as on time because nothing gives it a time
    return math.ulp(0) if lateness.seconds is None else lateness.seconds
