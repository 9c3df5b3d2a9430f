"""Progress bars and tables. Names and messages are printed as text, never as markup."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

if TYPE_CHECKING:
    from grader.collecting import Collection
    from grader.grading import Report
    from grader.marks import Marks

console = Console(markup=False, highlight=False, emoji=False)
errors = Console(markup=False, highlight=False, emoji=False, stderr=True)


def say(message: str = "", style: str | None = None) -> None:
    console.print(message, style=style, soft_wrap=True)


def shown(path: Path) -> str:
    """A path as short as it can be while a shell still finds it."""
    return os.path.relpath(path) if path.resolve().is_relative_to(Path.cwd()) else str(path)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


@contextlib.contextmanager
def progress(title: str, total: int | None) -> Iterator[Callable[[], None]]:
    """A bar, and the function that moves it on by one. Without a total it just pulses."""
    counter = [] if total is None else [MofNCompleteColumn()]
    columns = [TextColumn("{task.description}", markup=False), BarColumn(), *counter]
    with Progress(
        *columns,
        TimeElapsedColumn(),
        console=errors,
        transient=True,
        refresh_per_second=4,
        disable=not errors.is_terminal,
    ) as bar:
        task = bar.add_task(title, total=total)
        yield lambda: bar.advance(task)


def show_scores(assignment: str, report: "Report") -> None:
    table = Table(title=assignment, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD)
    table.add_column("Student", overflow="fold")
    for heading in ("Score", "Out of", "Points to mark"):
        table.add_column(heading, justify="right")
    table.add_column("Status")
    statuses = dict.fromkeys(report.graded, "graded") | dict.fromkeys(report.unchanged, "unchanged")
    for student in sorted([*statuses, *report.ungradable]):
        if student in report.ungradable:
            table.add_row(_printable(student), "", "", "", "not graded", style="red")
            continue
        notebooks = report.after[student].values()
        score, earlier = _total(report.after[student]), _total(report.before.get(student, {}))
        is_changed = student in report.before and score != earlier
        table.add_row(
            _printable(student),
            score,
            f"{sum(notebook.maximum for notebook in notebooks):g}",
            f"{sum(notebook.unmarked_points for notebook in notebooks):g}",
            f"changed from {earlier}" if is_changed else statuses[student],
        )
    console.print(table)
    _show_remarks(report.notes, report.ungradable, "was not graded")
    say(
        f"{len(report.graded)} graded, {len(report.unchanged)} unchanged, "
        f"{len(report.ungradable)} not graded."
    )
    if report.has_unreleased_tests:
        say(
            "A test in source/ has changed since the release, and these scores use the old one. "
            f"To use the new one, run `course release {assignment}` and grade again.",
            "yellow",
        )


def show_collection(assignment: str, collection: "Collection") -> None:
    _show_remarks(collection.notes, collection.unreadable, "cannot be graded")
    if collection.newcomers:
        say(_printable(f"New to the course: {', '.join(collection.newcomers)}."))
    for name in collection.strays:
        say(_printable(f"{name} is in no student's folder, and was not collected."), "red")
    say(
        f"{assignment}: {len(collection.new)} collected, {len(collection.unchanged)} unchanged, "
        f"{len(collection.unreadable)} unreadable. The originals are in downloaded/."
    )


def _show_remarks(notes: Mapping[str, list[str]], causes: Mapping[str, str], fate: str) -> None:
    for student, own in sorted(notes.items()):
        for note in own:
            say(_printable(f"{student}: {note}"))
    for student, cause in sorted(causes.items()):
        say(_printable(f"{student} {fate}. {cause}"), "red")


def _total(notebooks: Mapping[str, "Marks"]) -> str:
    return f"{round(sum(notebook.score for notebook in notebooks.values()), 2):g}"


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)
