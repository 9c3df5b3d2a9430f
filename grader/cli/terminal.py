"""Messages and progress bars. Names are printed as text, never as markup or control codes."""

import contextlib
import logging
import os
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

console = Console(markup=False, highlight=False, emoji=False)
errors = Console(markup=False, highlight=False, emoji=False, stderr=True)
LEVELS: dict[str | None, int] = {"red": logging.ERROR, "yellow": logging.WARNING}
_log: ContextVar[logging.Logger | None] = ContextVar("log", default=None)


def say(message: str = "", style: str | None = None) -> None:
    printable = "".join(c if c.isprintable() or c == "\n" else "?" for c in message)
    if log := _log.get():
        log.log(LEVELS.get(style, logging.INFO), "%s", printable.strip("\n"))
    else:
        console.print(printable, style=style, soft_wrap=True)


@contextlib.contextmanager
def told_to(log: logging.Logger) -> Iterator[None]:
    """nbgrader's commands and the formgrader show their log, and nothing that is printed."""
    token = _log.set(log)
    try:
        yield
    finally:
        _log.reset(token)


@contextlib.contextmanager
def silence() -> Iterator[None]:
    console.quiet = True
    try:
        yield
    finally:
        console.quiet = False


def shown(path: Path) -> str:
    """A path as short as it can be while a shell still finds it."""
    return os.path.relpath(path) if path.resolve().is_relative_to(Path.cwd()) else str(path)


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
        disable=console.quiet or bool(_log.get()) or not errors.is_terminal,
    ) as bar:
        task = bar.add_task(title, total=total)
        yield lambda: bar.advance(task)
