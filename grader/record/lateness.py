"""How late each hand-in is, from term.toml, the gradebook and what the LMS said."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from grader.basics.errors import CourseError
from grader.basics.wording import DAY, HOUR, MINUTE, TERM_FILE, duration
from grader.course.term import Term, in_utc
from grader.lms.model import System, Timing
from grader.record.facts import Attempt
from grader.record.identities import number_in
from grader.record.roll import Roll, is_nobody

LATER_THAN_ANY = 1000 * DAY
OTHER_CAUSES = {
    System.MOODLE: (
        "If they have a date of their own in Moodle, give them an extension, or collect again with "
        "a new worksheet. In another language, first name its due dates' column under [worksheet]."
    ),
    System.CANVAS: (
        "If they have a date of their own in Canvas, give them an extension. If they have uploaded "
        "again, collect again with newer --times."
    ),
}
Cost = Callable[[float], float]
"""The points that a student would lose, if their work were so many seconds late."""


@dataclass(frozen=True)
class Lateness:
    due: datetime | None = None
    handed_in: datetime | None = None
    is_late: bool | None = False
    seconds: float | None = 0
    """None, like `is_late`, where it is not known."""
    is_extended: bool = False
    typed_time: datetime | None = None
    """The time of hand-in, if it is from term.toml."""

    def __str__(self) -> str:
        if self.seconds:
            return f"{duration(self.seconds)} late"
        return "late" if self.is_late else ""


@dataclass(frozen=True)
class Share:
    """An attempt as it counts for one student. In a group, it may be filed under another id."""

    student: str
    place: str
    attempt: Attempt


class Deadlines:
    """Those of one assignment. `due` and `extra_time` are what nbgrader's own tables have."""

    def __init__(
        self, roll: Roll, term: Term, due: datetime | None, extra_time: Mapping[str, timedelta]
    ) -> None:
        self._history, self._term, assignment = roll.history, term, roll.history.name
        self.due = term.due.get(assignment, due)
        self._extra_time = {s: max(each) for s, each in roll.by_student(extra_time).items()}
        extensions = term.extensions.get(assignment, {})
        self._extensions = {s: max(each) for s, each in roll.by_student(extensions).items()}
        self._times = typed_times(roll, term)
        # An extension may be granted before its student is known to the course.
        self._strangers = roll.strangers(extensions)
        self._is_any_extension_unused = not all(map(roll.has_handed_in, self._extensions))
        typed = term.handed_in.get(assignment, {})
        roll.require_known(typed, f"[handed_in] in {TERM_FILE}")
        if roll.by_student(typed).keys() - self._extensions and not self.due:
            raise CourseError(
                f"In {TERM_FILE}, [handed_in] needs a date for {assignment} under [due]."
            )

    def lateness(self, share: Share) -> Lateness:
        """An extension never leaves a student worse off than they would be without it."""
        student, attempt, typed = share.student, share.attempt, self._times.get(share.place)
        timing = self._timing(share)
        said, extra = timing or Timing(), self._extra_time.get(student, timedelta())
        told = attempt.imported_time or said.handed_in
        handed_in = typed or attempt.timestamp or self._utc(told)
        granted = [self._extensions.get(student), self._utc(said.extended_to)]
        due = max(filter(None, [*granted, self.due and self.due + extra]), default=None)
        is_extended = bool(student in self._extensions or extra)
        if handed_in and due:
            seconds = max((handed_in - due).total_seconds(), 0)
            is_only_extended = student in self._extensions and not typed
            if timing and not self.due and is_only_extended:
                seconds = min(seconds, _at_most(timing, attempt))
            is_extended = due != self.due
            return Lateness(due, handed_in, seconds > 0, seconds, is_extended, typed)
        if timing and timing.is_late is False:
            return Lateness(due, handed_in)
        late_by = None if is_extended else said.seconds_late
        return Lateness(due, handed_in, timing.is_late if timing else None, late_by, is_extended)

    def doubt(self, share: Share, lateness: Lateness, cost: Cost, needs_the_time: bool) -> str:
        """What keeps a late rule from being applied, if anything does."""
        attempt = share.attempt
        if attempt.outdated_time and attempt.outdated_time == lateness.typed_time:
            return (
                "They have handed in again since their time was put under [handed_in] in "
                f"{TERM_FILE}. Change it to the time of the new upload, or remove the line."
            )
        if lateness.is_late is None and not attempt.receipt and attempt.upload:
            return (
                "Is it late? They have handed in again since their time was imported. Collect "
                "again with --times, and a file that has the time of the new upload."
            )
        if attempt.imported_time and not (lateness.due or attempt.receipt):
            return f"Is it late? It has a time, but {TERM_FILE} has no date for it under [due]."
        if lateness.is_late is None and lateness.handed_in and share.place != share.student:
            return (
                "Is it late? The partner who handed it in has an extension, and this student has "
                f"none. Put the due date under [due] in {TERM_FILE}."
            )
        if lateness.is_late is None:
            return (
                "Is it late? Collect again with --roster, and a worksheet that is as new as the "
                f"download and has the column Status. Or set [due] and [handed_in] in {TERM_FILE}."
            )
        if lateness.seconds is None and (needs_the_time or lateness.is_extended):
            needed = [] if lateness.due else ["the due date under [due]"]
            needed += [] if lateness.handed_in else ["its time under [handed_in]"]
            in_bulk = "" if lateness.handed_in else " Or collect again with --times FILE."
            return (
                f"It is late, but by how much? In {TERM_FILE}, put {' and '.join(needed)}.{in_bulk}"
            )
        if lateness.is_late and self._strangers:
            return f"It is late. {is_nobody(self._strangers[0], f'[extensions] in {TERM_FILE}')}"
        is_nameless = number_in(share.student) and not lateness.is_extended
        if lateness.is_late and is_nameless and self._is_any_extension_unused:
            return (
                f"It is late, but an extension in {TERM_FILE} may be this student's. Collect it "
                "again once the LMS's files show who handed it in."
            )
        return self._contradiction(share, lateness, cost)

    def _contradiction(self, share: Share, ours: Lateness, cost: Cost) -> str:
        """Why to hold a grade that would be another by the LMS's own account of the lateness."""
        attempt, said, name = share.attempt, self._timing(share), self._history.name
        is_overruled = ours.typed_time or attempt.timestamp or name in self._term.overrule_lms
        if not (attempt.receipt and said and ours.due and ours.handed_in) or is_overruled:
            return ""
        bounds = _bounds(said)
        least, most = map(cost, bounds)
        lost = cost(ours.seconds or 0)
        more_time = (ours.due - ours.handed_in).total_seconds() + bounds[0]
        is_meant = ours.is_extended or self._is_later_on_purpose(attempt, more_time)
        if lost <= most and (lost >= least or is_meant):
            return ""
        theirs = Lateness(is_late=said.is_late, seconds=said.seconds_late)
        system, zone = attempt.receipt.system, self._term.time_zone
        due = ours.due.replace(tzinfo=UTC).astimezone(zone)
        return (
            f"{system} says that it is {str(theirs) or 'on time'}, but it is "
            f"{str(ours) or 'on time'} for a due date of {due:%Y-%m-%d %H:%M} in {zone}. In "
            f"{TERM_FILE}, check that date, and set time_zone to the zone in which {system} shows "
            f"you its times. {OTHER_CAUSES[system]} If your date is to count whatever {system} "
            f"says, add {name} to overrule_lms."
        )

    def _is_later_on_purpose(self, attempt: Attempt, seconds: float) -> bool:
        """Whether [due] is so much later than the LMS's date by design, and not by a slip."""
        # Unless time_zone is set, a gap of hours may only be the gap between two zones.
        is_no_slip = "time_zone" in self._term.model_fields_set or seconds >= DAY - 2 * HOUR
        return self._history.name in self._term.due and is_no_slip and not attempt.imported_time

    def _timing(self, share: Share) -> Timing | None:
        """The LMS's account of the attempt, for this one of the students who share it."""
        attempt, own = share.attempt, self._history.known_of(share.student).listing
        timing = attempt.receipt.timing if attempt.receipt else Timing()
        if timing is None or attempt.has_lost_its_time:
            return None
        if own.timing and own.timing.handed_in == timing.handed_in:
            return own.timing
        if share.place == share.student:
            return timing
        if timing.extended_to:  # what the LMS says of the lateness is for the uploader alone
            timing = replace(timing, is_late=None, seconds_late=None)
        return replace(timing, extended_to=own.extended_to)

    def _utc(self, local: str | None) -> datetime | None:
        return in_utc(datetime.fromisoformat(local), self._term.time_zone) if local else None


def typed_times(roll: Roll, term: Term) -> dict[str, datetime]:
    """[handed_in], for every id that it is true of."""
    return roll.by_place(
        term.handed_in.get(roll.history.name, {}),
        roll.history.attempts,
        f"[handed_in] in {TERM_FILE}",
    )


def _at_most(timing: Timing, attempt: Attempt) -> float:
    """Without a due date of ours, work is no later than the LMS says."""
    if attempt.receipt and timing.is_late is False:
        return 0
    return timing.seconds_late or math.inf


def _bounds(said: Timing) -> tuple[float, float]:
    """The seconds that it is late by the LMS. Moodle drops seconds, and minutes after a day."""
    if said.is_late is None:
        return 0, LATER_THAN_ANY
    if said.seconds_late:
        dropped = HOUR if said.seconds_late >= DAY else MINUTE
        return max(said.seconds_late - MINUTE, 0), said.seconds_late + dropped
    return (1, LATER_THAN_ANY) if said.is_late else (0, 0)
