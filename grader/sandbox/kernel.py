"""The grader's handle on one student's process. Nothing that comes back is taken on trust."""

import builtins
import contextlib
import os
import signal
import socket
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from grader.errors import UngradableError
from grader.sandbox.channel import Channel
from grader.sandbox.launcher import Launcher
from helpers.plain import Plain

START_SECONDS = 60
# How long an interrupted cell has to stop before its process is killed.
GRACE_SECONDS = 2


class Mode(StrEnum):
    CELL = "cell"
    """An ordinary cell, run as Jupyter would."""
    TEST = "test"
    """A test's statements. The reply has their last value, if that could be a score."""
    PROBE = "probe"
    """One expression. The reply has its value as plain data."""


class Stop(StrEnum):
    """The ways in which a cell can end badly without raising an exception of its own."""

    CELL_TIME = "cell time limit"
    NOTEBOOK_TIME = "notebook time limit"
    CRASH = "crash"


@dataclass(frozen=True)
class Error:
    kind: str
    """A Stop, or the name of a built-in exception: never a name that the student made up."""
    lines: tuple[tuple[int, int], ...] = ()
    """The traceback's (cell, line) pairs, outermost first."""
    text: str = ""
    has_message: bool = True

    @property
    def is_stub(self) -> bool:
        return self.kind == "NotImplementedError" and not self.has_message


@dataclass(frozen=True)
class Reply:
    value: Plain = None
    error: Error | None = None
    outputs: list[object] = field(default_factory=list)


class Kernel:
    def __init__(self, launcher: Launcher, folder: Path, memory_bytes: int) -> None:
        ours, theirs = socket.socketpair()
        self._launcher, self._channel = launcher, Channel(ours)
        with theirs:
            self._pid = launcher.start(theirs)
        self.alive = True
        try:
            self._channel.send({"folder": str(folder), "memory_bytes": memory_bytes})
            self._channel.receive(START_SECONDS)
        except OSError as error:
            self.close()
            raise UngradableError(f"Python could not be started for it ({error}).") from None

    def run(self, cell: int, code: str, mode: Mode, seconds: float) -> Reply:
        try:
            self._channel.send({"cell": cell, "code": code, "mode": mode}, seconds)
            return self._receive(seconds)
        except TimeoutError:
            return self._interrupt()
        except OSError:
            self.close()
            return Reply(error=Error(Stop.CRASH))

    def close(self) -> None:
        if self.alive:
            self.alive = False
            self._channel.close()
            self._launcher.stop(self._pid)

    def _interrupt(self) -> Reply:
        with contextlib.suppress(OSError):
            os.kill(self._pid, signal.SIGINT)
            reply = self._receive(GRACE_SECONDS)
            error = replace(reply.error or Error(""), kind=Stop.CELL_TIME)
            return Reply(error=error, outputs=reply.outputs)
        self.close()
        return Reply(error=Error(Stop.CELL_TIME))

    def _receive(self, seconds: float) -> Reply:
        try:
            message = self._channel.receive(seconds)
            error = None if message["error"] is None else _read_error(message["error"])
            return Reply(message["value"], error, list(message["outputs"]))
        except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
            raise ConnectionError("the reply makes no sense") from None


def _read_error(report: Any) -> Error:
    kind = getattr(builtins, str(report["kind"]), None)
    is_builtin = isinstance(kind, type) and issubclass(kind, BaseException)
    return Error(
        kind=report["kind"] if is_builtin else "Exception",
        lines=tuple((int(cell), int(line)) for cell, line in report["lines"]),
        text=str(report["text"]),
        has_message=bool(report["has_message"]),
    )
