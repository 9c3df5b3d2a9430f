"""The student's process: an IPython shell that runs what the grader sends, and reports back."""

import builtins
import contextlib
import os
import random
import re
import signal
import socket
import sys
import traceback
from numbers import Real
from typing import Any, ClassVar

from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import InteractiveShell
from traitlets import Type
from traitlets.config import Config

from grader.sandbox.capture import CapturedDisplays, CapturedResults, CapturedStream, capture
from grader.sandbox.channel import Channel

CELL_FILE = re.compile(r"<cell (\d+)>")
TRACEBACK_FRAMES = 20


class CellCompiler(CachingCompiler):
    """Names code after its cell, so that a traceback leads back to the notebook."""

    cell: ClassVar[int] = 0

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return f"<cell {self.cell}>"


class GradingShell(InteractiveShell):
    compiler_class = Type(CellCompiler)
    displayhook_class = Type(CapturedResults)
    display_pub_class = Type(CapturedDisplays)

    def enable_gui(self, gui: str | None = None) -> None:
        """`%matplotlib inline` calls this. There is no event loop to start."""

    def ask_exit(self) -> None:
        raise SystemExit

    def showtraceback(self, *_args: Any, **_kwargs: Any) -> None:
        """Errors are reported from the cell's result, in a form far quicker to make."""

    showsyntaxerror = showindentationerror = showtraceback

    def _tee(self, channel: str) -> contextlib.nullcontext[None]:  # type: ignore[override]
        """IPython 9 would keep a copy of all that is printed, without limit."""
        return contextlib.nullcontext()


def grading_shell() -> GradingShell:
    if not GradingShell.initialized():
        sys.stdout = sys.stderr = CapturedStream()
    return GradingShell.instance(config=Config({"HistoryManager": {"enabled": False}}))


def serve(connection: socket.socket) -> None:
    """Answer the grader's requests until it hangs up."""
    channel, shell, pid = Channel(connection), grading_shell(), os.getpid()
    with contextlib.suppress(ConnectionError):
        _move_in(**channel.receive())
        channel.send("ready")
        while True:
            request = channel.receive()
            signal.signal(signal.SIGINT, signal.default_int_handler)
            reply = _answer(shell, **request)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            if os.getpid() != pid:
                os._exit(0)  # the cell forked, and only one process may reply
            channel.send(reply)


def _move_in(folder: str, memory_bytes: int) -> None:
    os.chdir(folder)
    sys.path.insert(0, "")
    # An assignment may have a grader.py of its own.
    sys.modules.pop("grader", None)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    random.seed(0)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(0)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(0)


def _answer(shell: GradingShell, cell: int, code: str, probe: bool) -> dict[str, object]:
    value: object = None
    error: BaseException | None = None
    if probe:
        from helpers.plain import to_plain

        try:
            value = to_plain(eval(compile(code, "<check>", "eval"), shell.user_ns))
        except BaseException as raised:
            error = raised
    else:
        CellCompiler.cell = cell
        result = shell.run_cell(code)
        error = result.error_before_exec or result.error_in_exec
        value = _as_credit(result.result)
    return {"value": value, "error": error and _report(error), "outputs": capture.take()}


def _as_credit(result: object) -> float | bool | None:
    """A cell's last value, if it is a number or a truth value, numpy's and torch's included."""
    with contextlib.suppress(Exception):
        if getattr(result, "ndim", None) == 0:
            result = result.item()  # type: ignore[attr-defined]
        if isinstance(result, Real):
            return result if isinstance(result, bool) else float(result)
    return None


def _report(error: BaseException) -> dict[str, object]:
    places = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 1))
    cells = [(CELL_FILE.fullmatch(file), line) for file, line in places]
    shown = traceback.TracebackException.from_exception(error, limit=-TRACEBACK_FRAMES)
    while shown.stack and not CELL_FILE.fullmatch(shown.stack[0].filename):
        del shown.stack[0]
    builtin = next(kind for kind in type(error).__mro__ if hasattr(builtins, kind.__name__))
    return {
        "kind": builtin.__name__,
        "lines": [(int(cell[1]), line) for cell, line in cells if cell][-TRACEBACK_FRAMES:],
        "text": "".join(shown.format(chain=False))[-10_000:],
        "has_message": bool(error.args),
    }
