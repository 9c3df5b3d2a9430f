"""The student's process: it runs what the grader sends, and reports back."""

import asyncio
import builtins
import contextlib
import contextvars
import linecache
import os
import re
import signal
import socket
import sys
import tempfile
import traceback
from collections.abc import Coroutine
from numbers import Real
from typing import Any

from grader.sandbox import luck
from grader.sandbox.capture import capture
from grader.sandbox.channel import Channel
from grader.sandbox.shell import CellCompiler, GradingShell, Keyboard, grading_shell
from grader.sandbox.testing import Tester, evaluate
from grader.sandbox.walls import Walls

CELL_FILE = re.compile(r"<cell (\d+)>")
TRACEBACK_FRAMES = 20
# In Jupyter, tasks run on while the kernel waits for the next cell. A fixed count is repeatable.
TURNS_BETWEEN_CELLS = 100
Answer = tuple[object, BaseException | None]


def serve(connection: socket.socket, walls: Walls | None = None) -> None:
    """Answer the grader's requests until it hangs up."""
    channel, shell = Channel(connection), grading_shell()
    with contextlib.suppress(ConnectionError):
        setting = channel.receive()
        left_to_students, given_files = setting.pop("left_to_students"), setting.pop("given_files")
        try:
            _move_in(walls, **setting)
        except Exception as error:
            channel.send({"fault": str(error) or repr(error)})
            return
        runner = CellRunner(shell, Tester(shell.user_ns, left_to_students, given_files))
        shell.user_ns.setdefault("__spec__", None)  # multiprocessing's "spawn" looks for it
        luck.start_afresh()
        channel.send({"fault": None})
        while True:
            request = channel.receive()
            signal.signal(signal.SIGINT, signal.default_int_handler)
            reply = {"ticket": request.pop("ticket")} | runner.reply_to(request)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            channel.send(reply)


def _move_in(
    walls: Walls | None, folder: str, memory_bytes: int, disk_bytes: int, is_a_trial: bool
) -> None:
    os.chdir(folder)
    sys.stdin = Keyboard()
    # Where Jupyter puts it: a student's wave.py does not hide the standard library's.
    installed = (i for i, path in enumerate(sys.path) if path.endswith("-packages"))
    sys.path.insert(next(installed, 0), "")
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    if sys.platform == "linux":
        import resource

        for kind, size, flag, setting in [
            (resource.RLIMIT_DATA, memory_bytes, "-d", "memory_gb"),
            (resource.RLIMIT_FSIZE, 2 * disk_bytes, "-f", "disk_mb"),
        ]:
            try:
                resource.setrlimit(kind, (size, size))
            except ValueError:
                raise ValueError(
                    f"`ulimit {flag}` allows less than c.Limits.{setting} needs. Raise the one or "
                    "lower the other, whether the code is confined or not"
                ) from None
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if walls:
        tempfile.tempdir = os.environ["TMPDIR"] = os.environ["HOME"] = folder
        (walls.try_out if is_a_trial else walls.enter)(folder, disk_bytes)
    # An assignment may have a grader.py of its own.
    sys.modules.pop("grader", None)


class CellRunner:
    """Every cell runs inside one event loop and one context, as it does in Jupyter."""

    def __init__(self, shell: GradingShell, tester: Tester) -> None:
        self._shell, self._tester, self._pid = shell, tester, os.getpid()
        self._loop, self._context = asyncio.new_event_loop(), contextvars.copy_context()
        asyncio.set_event_loop(self._loop)

    def reply_to(self, request: dict[str, Any]) -> dict[str, object]:
        CellCompiler.cell, Keyboard.presses, self._shell.shown_error = request.pop("cell"), 0, None
        value, error = self._finish(self._answer(**request))
        error = error or self._shell.shown_error
        return {"value": value, "error": error and _report(error), "outputs": capture.take()}

    def _finish(self, answer: Coroutine[Any, Any, Answer]) -> Answer:
        task = self._loop.create_task(answer, context=self._context)
        task.add_done_callback(lambda _: self._loop.stop())
        interruption = None
        while not task.done():
            try:
                self._loop.run_forever()
            except (KeyboardInterrupt, SystemExit) as error:  # it came while the cell was waiting
                interruption = error
                task.cancel()
        value, failure = (None, asyncio.CancelledError()) if task.cancelled() else task.result()
        return value, interruption or failure

    async def _answer(self, code: str, mode: str, as_typed: str | None, is_theirs: bool) -> Answer:
        shell, name = self._shell, f"<cell {CellCompiler.cell}>"
        if not is_theirs:
            self._tester.honesty.instructors_code.add(name)
        try:
            for _ in range(TURNS_BETWEEN_CELLS if len(asyncio.all_tasks()) > 1 else 0):
                await asyncio.sleep(0)
            if mode in ("cell", "given"):
                result = await shell.run_in_the_loop(code, store_history=as_typed is not None)
                if mode == "given":
                    self._tester.trust(shell.transform_cell(code))
                return None, result.error_before_exec or shell.shown_error or result.error_in_exec
            if as_typed is not None:
                shell.enter_in_history(as_typed)
            if mode == "test":
                return _as_credit(await self._run_test(code, name)), None
            from helpers.plain import to_plain

            return to_plain(await evaluate(code, "<check>", "eval", shell.user_ns)), None
        except BaseException as error:
            # Python disguises a StopIteration that passes through a coroutine.
            is_disguised = type(error) is RuntimeError and type(error.__cause__) is StopIteration
            return None, error.__cause__ if is_disguised else error
        finally:
            if os.getpid() != self._pid:
                os._exit(0)  # the cell forked, and only one process may reply

    async def _run_test(self, code: str, name: str) -> object:
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
        with self._shell.builtin_trap:
            value = await self._tester.run(code, name)
            self._shell.displayhook(value)
            self._shell.events.trigger("post_execute")  # draws the test's figures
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
