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


def show_scores(
    assignment: str, report: "Report", marks: Mapping[str, Mapping[str, "Marks"]]
) -> None:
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
        notebooks = marks[student].values()
        table.add_row(
            _printable(student),
            f"{round(sum(notebook.score for notebook in notebooks), 2):g}",
            f"{sum(notebook.maximum for notebook in notebooks):g}",
            f"{sum(notebook.unmarked_points for notebook in notebooks):g}",
            statuses[student],
        )
    console.print(table)
    for student, notes in sorted(report.notes.items()):
        for note in notes:
            say(_printable(f"{student}: {note}"))
    for student, cause in sorted(report.ungradable.items()):
        say(_printable(f"{student} was not graded. {cause}"), "red")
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


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)
