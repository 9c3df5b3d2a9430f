"""The `course` command: its arguments, and a module for each subcommand."""

import atexit
import gc
import sys

import typer

from grader.basics.errors import CourseError
from grader.cli.arguments import app


def main() -> None:
    # jsonschema would spend 1.5 s loading this optional grammar, which notebooks never need.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)  # imports and gradebooks make many objects, and little garbage
    atexit.register(gc.freeze)  # or Python would search them all once more, just to exit
    try:
        app()
    except (CourseError, OSError) as error:
        typer.secho(str(error), fg="red", err=True)
        sys.exit(1)
