"""`course status`."""

import shlex
from collections import Counter
from functools import partial

from grader.basics.wording import MOST_NAMES
from grader.cli.opening import say_what_has_vanished
from grader.cli.tables import show_table
from grader.cli.terminal import say
from grader.course.folder import Course
from grader.export.changes import LastExport
from grader.feedback.outdated import lacks_feedback
from grader.record.autograded import is_from
from grader.record.session import Record, open_record
from grader.record.standings import Standings, Status

COLUMNS = {
    "To grade": Status.NOT_GRADED,
    "To mark": Status.AWAITING_MARKING,
    "On hold": Status.ON_HOLD,
    "Unreadable": Status.UNREADABLE,
    "Final": Status.GRADED,
    "Excused": Status.EXCUSED,
}


def run(course: Course, only: str | None = None) -> None:
    """It writes nothing and takes no lock, so it can be run while another command works."""
    rows, troubles = [["Assignment", "Handed in", *COLUMNS, "Next"]], []
    with open_record(course, is_writable=False) as record:
        say_what_has_vanished(record)
        assignments = record.assignments(only)
        in_use = {*record.handed_in(only), *record.stored_releases()}
        released = [a for a in assignments if a in in_use and record.history(a).releases]
        classes = record.standings(released)
        for name in assignments:
            each = classes[name].each if name in classes else []
            tally = Counter(standing.status for standing in each)
            handed_in = sum(bool(standing.filed_under) for standing in each)
            numbers = [handed_in, *map(tally.__getitem__, COLUMNS.values())]
            if name in in_use and name not in classes:
                numbers[0] = numbers[1] = len(record.history(name).attempts)
            rows.append([name, *map(str, numbers), _next_step(record, name, classes.get(name))])
            troubles += [
                f"{name}, {standing.student.label}: {standing.status.capitalize()}. {standing.note}"
                for standing in each
                if standing.status in (Status.ON_HOLD, Status.UNREADABLE)
            ]
    show_table(rows)
    for line in troubles[:MOST_NAMES]:
        say(" ".join(line.splitlines()))
    if rest := len(troubles[MOST_NAMES:]):
        say(f"There are {rest} more. `course report` lists them all.")


def _next_step(record: Record, assignment: str, standings: Standings | None) -> str:
    name = shlex.quote(assignment)
    if standings is None or record.has_unreleased_changes(assignment):
        return f"course release {name}"
    statuses = {standing.status for standing in standings.each} - {Status.MISSING, Status.EXCUSED}
    if not statuses:
        return f"course collect {name} DOWNLOAD"
    if Status.NOT_GRADED in statuses or not all(_is_shown(record, assignment, standings)):
        return f"course grade {name}"
    if Status.AWAITING_MARKING in statuses:
        return "jupyter lab, then Nbgrader > Formgrader"
    has_receipts = bool(record.history(assignment).receipts)
    if not LastExport(record.course).has_all_of(standings):
        return f"course export {name}{' --roster FILE' * has_receipts} --to FILE"
    if lacks_feedback(record.course, standings, needs_a_zip=has_receipts):
        return f"course feedback {name}"
    return "nothing" if statuses == {Status.GRADED} else "see the notes below"


def _is_shown(record: Record, assignment: str, standings: Standings) -> list[bool]:
    """For each result, whether its notebooks are in autograded/, where feedback comes from."""
    folder = partial(record.course.folder, "autograded", assignment)
    return [is_from(folder(s.filed_under), s.result) for s in standings.each if s.result]
