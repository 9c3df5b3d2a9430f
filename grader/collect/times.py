"""Giving attempts their times of hand-in from a file, where the LMS's own files have none."""

from collections.abc import Collection, Iterator
from datetime import datetime, tzinfo

from grader.basics.wording import TERM_FILE
from grader.course.term import in_utc
from grader.engine.notes import Note
from grader.lms.lists import StudentList
from grader.record.facts import Attempt, Dossier, History
from grader.record.roll import Roll

OLDER_TIMES = Note("The time that is given for them is from before this upload, and is not used.")
LATER_TIME = Note(
    "The time that is given for them may be that of a later upload, which had no new work. It is "
    f"not used. If it is right, put it under [handed_in] in {TERM_FILE}."
)


def times_by_place(roll: Roll, times: StudentList, senders: Collection[str]) -> dict[str, str]:
    """A name that fits nobody is refused, if it could be that of someone who has no time."""
    found = roll.by_place(times.values)
    if not found.keys() >= set(senders):
        roll.require_known(times.values, times.file)
    return found


def import_times(
    history: History, times: dict[str, str], zone: tzinfo
) -> Iterator[tuple[str, Note]]:
    for student, attempt in history.attempts.items():
        dossier, time = history.of(student), times.get(student)
        earlier = [each.imported_time for each in dossier.attempts if _is_other(each, attempt)]
        latest = max((_utc(each, zone) for each in earlier if each), default=None)
        if time and time != attempt.imported_time:
            if note := _objection(attempt, _utc(time, zone), latest):
                yield student, note
            else:
                yield from ((student, note) for note in _change(dossier, attempt, time))
                continue
        if latest and not (attempt.imported_time or attempt.receipt):
            dossier.amend(attempt, has_lost_its_time=True)


def _objection(attempt: Attempt, time: datetime, latest: datetime | None) -> Note | None:
    if attempt.receipt and attempt.receipt.is_of_earlier_work:
        return LATER_TIME
    if attempt.keeps_earlier_work and attempt.imported_time and latest:
        return LATER_TIME
    return OLDER_TIMES if latest and time <= latest and not attempt.imported_time else None


def _change(dossier: Dossier, attempt: Attempt, time: str) -> Iterator[Note]:
    dossier.amend(attempt, imported_time=time)
    if attempt.imported_time:
        yield Note(
            f"Their time was {attempt.imported_time}, and is now {time}. If they have uploaded "
            "again, collect a new download."
        )


def _is_other(one: Attempt, other: Attempt) -> bool:
    return one.counts and one.files != other.files


def _utc(time: str, zone: tzinfo) -> datetime:
    return in_utc(datetime.fromisoformat(time), zone)
