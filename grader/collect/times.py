"""Giving attempts their times of hand-in from a file, where the LMS's own files have none."""

from collections.abc import Collection, Iterator
from datetime import datetime, tzinfo

from grader.basics.wording import TERM_FILE
from grader.course.term import in_utc
from grader.engine.notes import Note
from grader.lms.lists import StudentList
from grader.record.facts import Attempt, History
from grader.record.roll import Roll

OLDER_TIMES = Note("The time that is given for them is from before this upload, and is not used.")
LATER_TIME = Note(
    "The time that is given for them may be that of a later upload, which had no new work. It is "
    f"not used. If it is right, put it under [handed_in] in {TERM_FILE}."
)
CHANGED_TIME = "Their time was {}, and is now {}. If they uploaded again, collect a new download."
KEPT_TIME = "Their time of {}, from an earlier file, stands. To drop it, list them with no time."


def times_by_place(roll: Roll, times: StudentList, senders: Collection[str]) -> dict[str, str]:
    """A name that fits nobody is refused, if it could be that of someone who has no time."""
    given = {name: time for name, time in times.values.items() if time}
    with_work = {*roll.history.attempts, *senders}
    if not (found := roll.by_place(given, with_work, times.file)).keys() >= set(senders):
        roll.require_known(given, times.file)
    taken_back = dict.fromkeys(times.values.keys() - given, "")
    return roll.by_place(taken_back, with_work, times.file) | found


def import_times(
    history: History, times: dict[str, str] | None, zone: tzinfo
) -> Iterator[tuple[str, Note]]:
    """`times` is None if no file was given. An empty time takes back one that was imported."""
    for student, attempt in history.attempts.items():
        dossier, time = history.of(student), (times or {}).get(student)
        earlier = [each.imported_time for each in dossier.attempts if _is_other(each, attempt)]
        latest = max((_utc(each, zone) for each in earlier if each), default=None)
        kept = attempt.imported_time
        if time and time != kept and (note := _objection(attempt, _utc(time, zone), latest)):
            yield student, note
        elif time is not None:
            if time and kept and time != kept:
                yield student, Note(CHANGED_TIME.format(kept, time))
            kept = time or None
        elif kept and times is not None:
            yield student, Note(KEPT_TIME.format(kept))
        is_lost = attempt.has_lost_its_time or bool(latest and not (kept or attempt.receipt))
        if (kept, is_lost) != (attempt.imported_time, attempt.has_lost_its_time):
            dossier.amend(attempt, imported_time=kept, has_lost_its_time=is_lost)


def _objection(attempt: Attempt, time: datetime, latest: datetime | None) -> Note | None:
    if attempt.receipt and attempt.receipt.is_of_earlier_work:
        return LATER_TIME
    if attempt.keeps_earlier_work and attempt.imported_time and latest:
        return LATER_TIME
    return OLDER_TIMES if latest and time <= latest and not attempt.imported_time else None


def _is_other(one: Attempt, other: Attempt) -> bool:
    return one.counts and one.files != other.files


def _utc(time: str, zone: tzinfo) -> datetime:
    return in_utc(datetime.fromisoformat(time), zone)
