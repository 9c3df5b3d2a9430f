"""Turning the error from an unanswered exercise into a plain "not attempted"."""

import traceback
from types import TracebackType
from typing import Any


def is_stub(error: BaseException | None) -> bool:
    """A library's NotImplementedError comes with a reason; an exercise's stub gives none."""
    return type(error) is NotImplementedError and not error.args


def show_stub(
    shell: Any,
    kind: type[BaseException],
    error: BaseException,
    trace: TracebackType,
    tb_offset: int | None = None,
) -> None:
    """An IPython exception handler. The cell still ends in an error, as nbgrader needs."""
    if is_stub(error):
        function = traceback.extract_tb(trace)[-1].name
        where = "this cell" if function.startswith("<") else f"`{function}`"
        message = [
            f"○ Not attempted yet: {where} still has the line `raise NotImplementedError()`.",
            "  Put your code in its place, run that cell, and try again.",
        ]
        vars(error)["_render_traceback_"] = lambda: message
    shell.showtraceback((kind, error, trace), tb_offset=tb_offset)
