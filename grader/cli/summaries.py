"""What each subcommand prints when it has finished."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

from grader.basics.wording import count, points, some
from grader.cli.terminal import say, shown
from grader.course.students import Student
from grader.engine.recognition import RECOGNISED
from grader.record.marks import total
from grader.record.standings import Status

if TYPE_CHECKING:
    from grader.collect.run import Collection
    from grader.export.filling import Filled
    from grader.feedback.writing import Written
    from grader.grade.run import Run

MOST_RENAMED = 3


def show_collection(assignment: str, collection: "Collection") -> None:
    students = collection.students
    _show_remarks(students, collection.notes, collection.unreadable, "cannot be graded")
    for title, names in {
        "New to the course": collection.newcomers,
        f"Late, by {collection.system}'s account": collection.late,
        "Handed in nothing": collection.missing,
    }.items():
        if names:
            say(f"{title}: {some([_label(students, name) for name in names])}.")
    for name in collection.strays:
        say(f"{name} is in no student's folder, and was not collected.", "red")
    if collection.has_provisional_ids:
        say(
            "Moodle's numbers hold for one assignment only. For lateness, and for ids that last "
            "the term, collect again with --roster and a worksheet that has e-mail addresses.",
            "yellow",
        )
    say(
        f"{assignment}: {len(collection.new)} collected, {len(collection.unchanged)} unchanged, "
        f"{len(collection.unreadable)} unreadable. The originals are in downloaded/."
    )


def show_scores(assignment: str, run: "Run") -> None:
    rows = [["Student", "Score", "Out of", "To mark", "Status"]]
    notes = {student: list(own) for student, own in run.notes.items()}
    for student in sorted([*run.graded, *run.unchanged, *run.ungradable]):
        rows.append([_label(run.students, student), *_score_cells(run, student)])
        if student in run.on_hold:
            notes.setdefault(student, []).append(f"On hold. {run.on_hold[student]}")
    say(f"\n{assignment}", "bold")
    _show_table(rows)
    _show_remarks(run.students, notes, run.ungradable, "was not graded")
    say(
        f"{len(run.graded)} graded, {len(run.unchanged)} unchanged, "
        f"{len(run.ungradable)} not graded."
    )
    if run.has_unreleased_tests:
        say(
            "A test in source/ has changed since the release, and these scores use the old one. "
            f"To use the new one, run `course release {assignment}` and grade again.",
            "yellow",
        )


def show_feedback(place: str, written: "Written") -> None:
    say(f"Wrote {count(len(written.pages), 'feedback page')} to {place}/.")
    if written.archive:
        say(f"Wrote {shown(written.archive)}, to upload to {written.system}.")
    if left := [f"{label} is {status}" for label, status in written.left_out.items()]:
        say(f"Left out, with no current grade: {some(left)}.", "yellow")
    if written.not_in_archive:
        say(f"Not from {written.system}, so not in the zip: {some(written.not_in_archive)}.")
    if written.unfinished:
        say(f"Not yet final, as their feedback says: {some(written.unfinished)}.", "yellow")


def show_filled(filled: "Filled") -> None:
    scale = f", scaled to {filled.maximum:g}" if filled.written else ""
    say(f"{filled.assignment}: {count(filled.written, 'grade')} under {filled.column}{scale}.")
    for reason in dict.fromkeys(filled.left.values()):
        names = [label for label, own in filled.left.items() if own == reason]
        say(f"  Left as it was ({reason}): {some(names)}.")
    if filled.absent:
        say(f"  Handed in, but not in this file: {some(filled.absent)}.", "red")


def _score_cells(run: "Run", student: str) -> list[str]:
    if student in run.ungradable or student in run.on_hold:
        return ["", "", "", Status.ON_HOLD if student in run.on_hold else Status.NOT_GRADED]
    notebooks = run.marks.get(student, {}).values()
    mark = total(mark for each in notebooks for mark in each.cells.values())
    score = points(sum(each.score for each in notebooks))
    remarks: list[str] = [Status.AWAITING_MARKING if mark.awaits_marking else Status.GRADED]
    remarks += {str(each.lateness) for each in notebooks} - {""}
    if student in run.scores_before and (earlier := points(run.scores_before[student])) != score:
        remarks.append(f"changed from {earlier}")
    unmarked = sum(each.unmarked_points for each in notebooks)
    return [score, points(mark.maximum), points(unmarked), ", ".join(remarks)]


def _show_table(rows: Sequence[Sequence[str]]) -> None:
    """Laid out here, because Rich's tables take half a second for a thousand rows."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for name, *numbers, status in rows:
        cells = [number.rjust(width) for number, width in zip(numbers, widths[1:], strict=False)]
        lines.append("   ".join([name + " " * (widths[0] - cell_len(name)), *cells, status]))
    say("\n".join([lines[0], "─" * max(map(cell_len, lines)), *lines[1:], ""]))


def _show_remarks(
    students: Mapping[str, Student],
    notes: Mapping[str, list[str]],
    causes: Mapping[str, str],
    fate: str,
) -> None:
    lines = [f"{_label(students, s)}: {n}" for s, own in sorted(notes.items()) for n in own]
    # Where half the class has renamed its file, that would bury the notes that matter.
    if len(renamed := {line for line in lines if RECOGNISED in line}) > MOST_RENAMED:
        lines = [line for line in lines if line not in renamed]
        say(f"{len(renamed)} renamed or zipped notebooks were recognised by their content.")
    for line in lines:
        say(" ".join(line.splitlines()))
    for student, cause in sorted(causes.items()):
        say(f"{_label(students, student)} {fate}. {' '.join(cause.splitlines())}", "red")


def _label(students: Mapping[str, Student], student: str) -> str:
    return students.get(student, Student(student)).label
