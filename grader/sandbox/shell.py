"""The student's process: an IPython shell that runs what the grader sends, and reports back."""

import builtins
import contextlib
import io
import linecache
import os
import random
import re
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
from builtins import compile, eval  # kept, in case the student replaces them
from numbers import Real
from types import CodeType
from typing import Any, ClassVar

from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from traitlets import Type
from traitlets.config import Config

from grader.sandbox.capture import CapturedDisplays, CapturedResults, CapturedStream, capture
from grader.sandbox.channel import Channel
from grader.sandbox.testing import Tester
from grader.sandbox.walls import Walls

CELL_FILE = re.compile(r"<cell (\d+)>")
TRACEBACK_FRAMES = 20
BLANK_LINES = 100


class Keyboard(io.TextIOBase):
    """Answers `input()` with Enter, but not for ever, since a loop may wait for something else."""

    presses = 0

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        Keyboard.presses += 1
        return "\n" if Keyboard.presses <= BLANK_LINES else ""


class CellCompiler(CachingCompiler):
    """Names code after its cell, so that a traceback leads back to the notebook."""

    cell: ClassVar[int] = 0

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return f"<cell {self.cell}>"


class GradingShell(InteractiveShell):
    compiler_class = Type(CellCompiler)
    displayhook_class = Type(CapturedResults)
    display_pub_class = Type(CapturedDisplays)
    shown_error: BaseException | None = None
    latest_error: BaseException | None = None
    missed_names: ClassVar[set[str]] = set()

    async def run_code(self, code_obj: CodeType, *args: Any, **kwargs: Any) -> bool:
        """Run one statement. A cell goes on after one that works only on the student's machine."""
        presses = Keyboard.presses
        has_failed = await super().run_code(code_obj, *args, **kwargs)
        if has_failed and (Keyboard.presses > presses or self._is_from_elsewhere()):
            self.missed_names.update(code_obj.co_names)
            return False
        return bool(has_failed)

    def _is_from_elsewhere(self) -> bool:
        if isinstance(self.latest_error, NameError):
            return self.latest_error.name in self.missed_names
        return isinstance(self.latest_error, ImportError | OSError)

    def system(self, cmd: str) -> None:
        """`!command`. IPython would open a terminal for it, which confined code cannot."""
        command, pipe = self.var_expand(cmd, depth=1), subprocess.PIPE
        options: dict[str, Any] = {"stdout": pipe, "stderr": subprocess.STDOUT, "errors": "replace"}
        with subprocess.Popen(command, shell=True, **options) as program:
            assert program.stdout
            while chunk := program.stdout.read(2**16):
                capture.write(chunk)
        self.user_ns["_exit_code"] = program.returncode

    def enable_gui(self, gui: str | None = None) -> None:
        """`%matplotlib inline` calls this. There is no event loop to start."""

    def ask_exit(self) -> None:
        raise SystemExit

    def showtraceback(self, *_args: Any, **_kwargs: Any) -> None:
        """Magics such as %run and %%capture show an error without raising it. It still counts."""
        self.latest_error = sys.exception()
        self.shown_error = self.shown_error or self.latest_error

    showsyntaxerror = showindentationerror = showtraceback

    def _tee(self, channel: str) -> contextlib.nullcontext[None]:  # type: ignore[override]
        """IPython 9 would keep a copy of all that is printed, without limit."""
        return contextlib.nullcontext()


def grading_shell() -> GradingShell:
    if not GradingShell.initialized():
        sys.stdout = sys.stderr = CapturedStream()
    return GradingShell.instance(config=Config({"HistoryManager": {"enabled": False}}))


def serve(connection: socket.socket, walls: Walls | None = None) -> None:
    """Answer the grader's requests until it hangs up."""
    channel, shell, pid = Channel(connection), grading_shell(), os.getpid()
    with contextlib.suppress(ConnectionError):
        setting = channel.receive()
        tester = Tester(shell.user_ns, setting.pop("left_to_students"))
        shell.user_ns.setdefault("__spec__", None)  # multiprocessing's "spawn" looks for it
        _move_in(walls, **setting)
        channel.send("ready")
        while True:
            request = channel.receive()
            signal.signal(signal.SIGINT, signal.default_int_handler)
            reply = {"ticket": request.pop("ticket")} | _answer(shell, tester, **request)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            if os.getpid() != pid:
                os._exit(0)  # the cell forked, and only one process may reply
            channel.send(reply)


def _move_in(walls: Walls | None, folder: str, memory_bytes: int, disk_bytes: int) -> None:
    os.chdir(folder)
    sys.stdin = Keyboard()
    # Where Jupyter puts it: a student's wave.py does not hide the standard library's.
    installed = (i for i, path in enumerate(sys.path) if path.endswith("-packages"))
    sys.path.insert(next(installed, 0), "")
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
        resource.setrlimit(resource.RLIMIT_FSIZE, (2 * disk_bytes, 2 * disk_bytes))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if walls:
        tempfile.tempdir = os.environ["TMPDIR"] = os.environ["HOME"] = folder
        walls.enter(folder, disk_bytes)
    # An assignment may have a grader.py of its own.
    sys.modules.pop("grader", None)
    random.seed(0)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(0)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(0)


def _answer(
    shell: GradingShell, tester: Tester, cell: int, code: str, mode: str
) -> dict[str, object]:
    CellCompiler.cell, Keyboard.presses, shell.shown_error = cell, 0, None
    value: object = None
    error: BaseException | None = None
    try:
        if mode in ("cell", "given"):
            result = shell.run_cell(code, store_history=True)
            error = result.error_before_exec or shell.shown_error or result.error_in_exec
            if mode == "given":
                tester.trust(shell.transform_cell(code), f"<cell {cell}>")
        elif mode == "test":
            value = _as_credit(_run_test(shell, tester, code))
        else:
            from helpers.plain import to_plain

            value = to_plain(eval(compile(code, "<check>", "eval"), shell.user_ns))
    except BaseException as raised:
        error = raised
    error = error or shell.shown_error
    return {"value": value, "error": error and _report(error), "outputs": capture.take()}


def _run_test(shell: GradingShell, tester: Tester, code: str) -> object:
    name = f"<cell {CellCompiler.cell}>"
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    with shell.builtin_trap:
        value = tester.run(code, name)
        if value is not None:
            display(value)
        shell.events.trigger("post_execute")  # draws the test's figures
    return value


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
