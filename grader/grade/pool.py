"""Running jobs side by side, on this machine."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from grader.engine.job import Graded, grade
from grader.engine.master import Master
from grader.engine.uploads import Uploads


class Pool(Protocol):
    size: int
    """How many jobs it can run at once."""

    def submit(self, uploads: Uploads) -> Future[Graded]: ...

    def check(self) -> None:
        """Raise if the jobs that are under way can never finish."""

    def close(self) -> None: ...


class LocalPool:
    """Threads are enough: each spends most of its time waiting for a student's process."""

    def __init__(self, master: Master, size: int | None = None) -> None:
        self.size, self._master = size or usable_cores(), master
        self._launcher, self._threads = master.open_launcher(), ThreadPoolExecutor(self.size)

    def submit(self, uploads: Uploads) -> Future[Graded]:
        return self._threads.submit(grade, self._master, uploads, self._launcher)

    def check(self) -> None:
        """Each job has its time limits."""

    def close(self) -> None:
        # The launcher closes first, so that after Ctrl+C no thread is left waiting for a notebook.
        self._launcher.close()
        self._threads.shutdown(cancel_futures=True)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
