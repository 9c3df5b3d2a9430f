"""`course export`."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from grader.basics.errors import CourseError
from grader.basics.folders import replace_file
from grader.basics.wording import count, points, some
from grader.cli.opening import handed_in, opened, roster_in, say_what_was_withdrawn
from grader.cli.terminal import say, shown
from grader.cli.uploading import GRADES_GO_UP
from grader.course.folder import Course
from grader.export.changes import Change, LastExport
from grader.export.filling import Filled, columns_for, fill
from grader.export.plain import write_plain
from grader.feedback.outdated import withdraw_outdated
from grader.lms.roster import is_a_roster
from grader.record.session import Record
from grader.record.standings import Standings, Status


def run(course: Course, only: str | None, path: Path, roster: Path | None = None) -> bool:
    """Returns whether everyone who handed in has a row."""
    if path.suffix.lower() != ".csv":
        raise CourseError(f"The grades are written as CSV, so {path.name} should end in .csv.")
    if not roster and path.exists() and is_a_roster(path):
        raise CourseError(f"{path.name} is an LMS's file. To fill it in, give it as --roster.")
    with opened(course, is_writable=False) as record:
        assignments = handed_in(record, only)
        if roster:
            return _fill_in(record, assignments, path, roster)
        export_and_show(record, assignments, path)
    return True


def export_and_show(
    record: Record, assignments: Sequence[str], path: Path, only: Collection[str] = ()
) -> None:
    whole = list(record.standings(assignments).values())
    classes = [
        replace(each, each=[s for s in each.each if not only or s.student.id in only])
        for each in whole
    ]
    write_plain(classes, path)
    statuses = Counter(standing.status for each in classes for standing in each.each)
    tally = ", ".join(f"{number} {status}" for status, number in statuses.most_common())
    say(f"Wrote {shown(path)}: {tally or 'no students'}. Only the graded have a score.")
    exported = {each.name: {standing.student.id for standing in each.each} for each in classes}
    _show_what_has_changed(record.course, "CSV", whole, exported)


def _fill_in(record: Record, assignments: list[str], path: Path, roster: Path) -> bool:
    listed = roster_in(record, roster)
    columns = columns_for(record, listed, assignments)
    classes = list(record.standings(list(columns)).values())
    filled = [fill(record, listed, standings, columns[standings.name]) for standings in classes]
    contents = listed.files_to_upload({each.column: each.written.values() for each in filled})
    names = {each.column: f"{path.stem}-{each.assignment}{path.suffix}" for each in filled}
    files = {path if c is None else path.with_name(names[c]): each for c, each in contents.items()}
    if clash := next((file for file in files if file.exists() and file.samefile(roster)), None):
        raise CourseError(f"{clash.name} is the roster itself. Give --to another name.")
    for file, content in files.items():
        replace_file(file, content)
    for each in filled:
        _show_filled(each, listed.table.header[each.column])
    if passed_over := sorted(set(assignments) - set(columns)):
        say(f"Not in this file: {some(passed_over)}.", "yellow")
    exported = {each.assignment: set(each.written) for each in filled}
    _show_what_has_changed(record.course, listed.system, classes, exported)
    say(f"Wrote {' and '.join(map(shown, files))}.")
    say(GRADES_GO_UP[listed.system].format("it" if len(files) == 1 else "each of them"))
    return not any(each.absent for each in filled)


def _show_what_has_changed(
    course: Course, kind: str, classes: list[Standings], exported: dict[str, set[str]]
) -> None:
    last = LastExport(course)
    changes = [
        change for each in classes for change in last.update(kind, each, exported[each.name])
    ]
    if changes:
        say(f"Changed since the last export to {kind}:", "bold")
        say("\n".join(map(_described, changes)))
    last.save()
    say_what_was_withdrawn([path for each in classes for path in withdraw_outdated(course, each)])


def _described(change: Change) -> str:
    before, now = (
        each if isinstance(each, Status) else " of ".join(map(points, each))
        for each in (change.before, change.now)
    )
    return f"  {change.assignment}, {change.student.label}: was {before}, and is now {now}."


def _show_filled(filled: Filled, header: str) -> None:
    scale = f", scaled to {filled.maximum:g}" if filled.maximum else ""
    say(f"{filled.assignment}: {count(len(filled.written), 'grade')} under {header}{scale}.")
    for reason in dict.fromkeys(filled.left.values()):
        names = [label for label, own in filled.left.items() if own == reason]
        say(f"  Left as it was ({reason}): {some(names)}.")
    if filled.absent:
        say(f"  Handed in, but not in this file: {some(filled.absent)}.", "red")
