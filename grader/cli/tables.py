"""Tables, and the notes on students below them."""

from collections import Counter
from collections.abc import Mapping, Sequence

from rich.cells import cell_len

from grader.cli.terminal import say
from grader.course.students import Student
from grader.engine.notes import Note, NoteKind

# Where half the class has renamed its file, such notes would bury those that matter.
MOST_ROUTINE = 3
ROUTINE = {
    NoteKind.RENAMED: "{} renamed or zipped notebooks were recognised by their content.",
    NoteKind.COLLECTED: "{} notes from `course collect` are not repeated here.",
}


def show_table(rows: Sequence[Sequence[str]]) -> None:
    """The first and last columns are text, and those between are numbers. No row is wrapped."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for name, *numbers, status in rows:
        cells = [number.rjust(width) for number, width in zip(numbers, widths[1:], strict=False)]
        lines.append("   ".join([name + " " * (widths[0] - cell_len(name)), *cells, status]))
    say("\n".join([lines[0], "─" * max(map(cell_len, lines)), *lines[1:], ""]))


def show_remarks(
    students: Mapping[str, Student],
    notes: Mapping[str, list[Note]],
    causes: Mapping[str, str],
    fate: str,
) -> None:
    kinds = Counter(note.kind for own in notes.values() for note in own)
    summed_up = [kind for kind in ROUTINE if kinds[kind] > MOST_ROUTINE]
    for kind in summed_up:
        say(ROUTINE[kind].format(kinds[kind]))
    for student, own in sorted(notes.items()):
        for note in (note for note in own if note.kind not in summed_up):
            say(" ".join(f"{label_of(students, student)}: {note.text}".splitlines()))
    for student, cause in sorted(causes.items()):
        say(f"{label_of(students, student)} {fate}. {' '.join(cause.splitlines())}", "red")


def label_of(students: Mapping[str, Student], student: str) -> str:
    return students.get(student, Student(student)).label
