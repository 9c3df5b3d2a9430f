"""The grader's handle on one student's process. Nothing that comes back is taken on trust."""

import builtins
import contextlib
import os
import re
import secrets
import signal
import socket
import time
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from grader.basics.errors import MachineError
from grader.sandbox.channel import Channel
from grader.sandbox.launcher import Launcher
from grader.sandbox.meter import TICK_SECONDS, Allowance, Meter, Stop
from grader.sandbox.scratch import Scratch
from helpers.plain import Plain

START_SECONDS = 300
# How long an interrupted cell has to stop before its process is killed.
GRACE_SECONDS = 2
# A cell that gets less of a core than this has not had a fair chance.
LEAST_SHARE = 0.01
# How Python, SQLite, numpy and torch say that a write found no room.
NO_ROOM = re.compile(
    r"No space left on device|Disk quota exceeded|database or disk is full"
    r"|\d+ requested and \d+ written|inline_container.*(file write failed|unexpected pos)"
)


class Mode(StrEnum):
    CELL = "cell"
    """An ordinary cell, run as Jupyter would."""
    GIVEN = "given"
    """The same, for a locked cell. The checking functions that it defines are remembered."""
    TEST = "test"
    """A test's statements. The reply has their last value, if that could be a score."""
    PROBE = "probe"
    """One expression. The reply has its value as plain data."""


@dataclass(frozen=True)
class Request:
    code: str
    mode: Mode
    as_typed: str | None = None
    """What IPython's history gets, which a later cell finds in `_i` and `In`."""
    is_theirs: bool = False
    """Whether the code is an answer, or anything else that the student wrote."""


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

    @property
    def found_no_room(self) -> bool:
        return bool(NO_ROOM.search(self.text))


@dataclass(frozen=True)
class Reply:
    value: Plain = None
    error: Error | None = None
    outputs: list[object] = field(default_factory=list)


class StartError(MachineError):
    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"This machine could not run it: {self.cause}."


class Kernel:
    def __init__(
        self,
        launcher: Launcher,
        scratch: Scratch,
        allowance: Allowance,
        left_to_students: Collection[str],
        *,
        is_a_trial: bool = False,
    ) -> None:
        ours, theirs = socket.socketpair()
        self._launcher, self._channel, self._scratch = launcher, Channel(ours), scratch
        with theirs:
            self._pid = launcher.start(theirs)
        self.alive, self._ticket, self._allowance = True, "", allowance
        setting = {
            "folder": str(scratch.folder),
            "memory_bytes": allowance.memory_bytes,
            "disk_bytes": allowance.disk_bytes,
            "left_to_students": sorted(left_to_students),
            "given_files": [name for name in scratch.instructors if name.endswith(".py")],
            "is_a_trial": is_a_trial,
        }
        try:
            self._channel.send(setting)
            fault = self._channel.receive(START_SECONDS)["fault"]
        except OSError as error:
            how = "took too long" if isinstance(error, TimeoutError) else "ended at once"
            fault = f"Python could not be started, as its process {how}"
        if fault:
            self.close()
            raise StartError(fault)
        self.meter = Meter(self._pid, scratch, allowance)

    def run(self, cell: int, request: Request, seconds: float) -> Reply:
        self._ticket = secrets.token_hex(8)
        message = {"ticket": self._ticket, "cell": cell, **vars(request)}
        try:
            self._channel.send(message, START_SECONDS)
            return self._wait(seconds) or self._interrupt()
        except OSError:
            return self._ended(Stop.CRASH)

    def close(self) -> None:
        if self.alive:
            self.alive = False
            self._channel.close()
            self._launcher.stop(self._pid)

    def _wait(self, seconds: float) -> Reply | None:
        """The reply, or None once the code has used up its seconds."""
        start, used = time.monotonic(), self.meter.seconds
        while self.meter.seconds - used < seconds:
            reply = None
            with contextlib.suppress(TimeoutError):
                reply = self._receive()
            error = reply.error if reply else None
            if stop := self._look(error, has_replied=reply is not None):
                return self._ended(stop)
            if reply:
                return reply
            if (time.monotonic() - start) * LEAST_SHARE > max(seconds, GRACE_SECONDS):
                raise MachineError("The machine was too busy to run it. Grade again later.")
        return None

    def _look(self, error: Error | None, has_replied: bool) -> Stop | None:
        found_no_room = bool(error and error.found_no_room)
        has_failed_to_write = found_no_room or bool(error and error.kind == "OSError")
        # A full disk is looked for after every cell, since the code may have caught the error.
        is_full = has_replied and self._scratch.is_on_a_full_disk
        if not (self.meter.is_due or has_failed_to_write or is_full):
            return None
        if not (stop := self.meter.look(has_failed_to_write=has_failed_to_write)) and found_no_room:
            self._scratch.require_room(self._allowance.disk_bytes)
        return stop

    def _interrupt(self) -> Reply:
        with contextlib.suppress(OSError):
            os.kill(self._pid, signal.SIGINT)
            if reply := self._wait(GRACE_SECONDS):
                error = replace(reply.error or Error(""), kind=Stop.CELL_TIME)
                return Reply(error=error, outputs=reply.outputs)
        return self._ended(Stop.CELL_TIME)

    def _ended(self, stop: Stop) -> Reply:
        self.close()
        if stop is Stop.DISK:
            self._scratch.reset()
        return Reply(error=Error(stop))

    def _receive(self) -> Reply:
        try:
            message = self._channel.receive(TICK_SECONDS)
            if message["ticket"] != self._ticket:
                raise ValueError("it answers another request")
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
