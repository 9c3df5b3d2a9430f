"""What a student's processes use, measured from outside them."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import psutil

from grader.sandbox.scratch import Scratch, full_disk

TICK_SECONDS = 0.1
HELD_UP = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Stop(StrEnum):
    """The ways in which a cell can end badly without raising an exception of its own."""

    CELL_TIME = "cell time limit"
    NOTEBOOK_TIME = "notebook time limit"
    MEMORY = "memory limit"
    PROCESSES = "process limit"
    DISK = "disk limit"
    CRASH = "crash"


@dataclass(frozen=True)
class Allowance:
    memory_bytes: int
    disk_bytes: int
    processes: int


class Meter:
    """`seconds` is the time that the code has run or slept, without its waits for a core."""

    def __init__(self, pid: int, scratch: Scratch, allowance: Allowance) -> None:
        self._pid, self._scratch, self._allowance = pid, scratch, allowance
        self.seconds = self._cpu = 0.0
        self._looked = time.monotonic()

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._looked >= TICK_SECONDS

    def look(self, *, has_failed_to_write: bool = False) -> Stop | None:
        """Bring `seconds` up to date, and name any other limit that has been passed.

        It raises MachineError if the disk is full although the code has kept within its limit.
        """
        cpu, threads, resident, unnamed, is_working = 0.0, 0, 0, 0, False
        group = list(self._group())
        for process in group[: self._allowance.processes + 1]:
            with contextlib.suppress(psutil.Error, OSError), process.oneshot():
                threads += process.num_threads()
                cpu += sum(process.cpu_times()[:4])
                resident += process.memory_info().rss
                is_working = is_working or _wants_a_core(process)
                unnamed += _deleted_bytes(process)
        now = time.monotonic()
        passed, worked = now - self._looked, max(cpu - self._cpu, 0)
        # The time between two looks is longer when the grader itself has had to wait.
        self.seconds += min(passed, worked if is_working else max(worked, 2 * TICK_SECONDS))
        self._looked, self._cpu = now, cpu
        if max(threads, len(group)) > self._allowance.processes:
            return Stop.PROCESSES
        memory = self._allowance.memory_bytes
        if resident > memory and _own_share(group) > memory:
            return Stop.MEMORY
        is_full, room = self._scratch.is_on_a_full_disk, self._allowance.disk_bytes - unnamed
        if self._scratch.has_grown_by(room, must_be_exact=is_full or has_failed_to_write):
            return Stop.DISK
        if is_full:
            raise full_disk(self._scratch.folder.parent)
        return None

    def _group(self) -> Iterator[psutil.Process]:
        for pid in psutil.pids() if sys.platform == "linux" else [self._pid]:
            with contextlib.suppress(psutil.Error, OSError):
                if pid == self._pid or os.getpgid(pid) == self._pid:
                    yield psutil.Process(pid)


def _wants_a_core(process: psutil.Process) -> bool:
    """Only Linux tells reliably, so elsewhere all time counts."""
    threads = process.threads() if sys.platform == "linux" else []
    return any(psutil.Process(thread.id).status() in HELD_UP for thread in threads)


def _deleted_bytes(process: psutil.Process) -> int:
    """Files that are open but have no name. They take up room all the same."""
    sizes = {}
    for link in Path(f"/proc/{process.pid}/fd").glob("*"):
        with contextlib.suppress(OSError):
            if (status := link.stat()).st_nlink == 0:
                sizes[status.st_ino] = status.st_size
    return sum(sizes.values())


def _own_share(group: list[psutil.Process]) -> int:
    """Memory, with what forked processes have in common counted once. It is slow to find out."""
    total = 0
    for process in group:
        with contextlib.suppress(psutil.Error):
            usage = process.memory_full_info()
            total += getattr(usage, "pss", usage.uss)
    return total
