"""Running the same jobs on a Dask cluster. They carry all their data, so no folder is shared."""

import functools
import logging
import platform
import secrets
import threading
import time
import warnings
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from distributed import Client
from distributed.versions import VersionMismatchWarning

from grader.basics.digests import digest_of_files
from grader.basics.errors import CourseError
from grader.engine.dependencies import helpers_files, python_files
from grader.engine.job import Graded, grade
from grader.engine.master import Master
from grader.engine.uploads import Uploads
from grader.sandbox.launcher import Launcher

CONNECT_SECONDS = 10
NO_WORKERS_SECONDS = 120
# What any grade may depend on, beside the libraries that its notebook imports.
ALWAYS_COMPARED = ("ipython", "matplotlib", "nbformat", "nbgrader", "numpy")
Versions = dict[str, str]

_launchers: dict[str, Launcher] = {}
_finished: set[str] = set()
_launchers_lock = threading.Lock()


class ClusterPool:
    def __init__(self, master: Master, address: str) -> None:
        self._master, self._run = master, secrets.token_hex(8)
        self._versions = versions(sorted({*ALWAYS_COMPARED, *master.distributions}))
        # Whatever goes wrong is reported in this grader's own words.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        warnings.simplefilter("ignore", VersionMismatchWarning)
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, TypeError, ValueError) as error:
            raise CourseError(f"There is no Dask scheduler at {address}: {error}") from None
        self._jobs = self._client.get_executor(pure=False)
        self._workers_seen = time.monotonic()
        try:
            self.size = self._admit_workers(address)
        except BaseException:
            self.close()
            raise

    def submit(self, uploads: Uploads) -> Future[Graded]:
        self._workers_seen = time.monotonic()  # a job is sent whenever another has finished
        # In a partial, or Dask would search the notebooks for tasks, and rebuild them as it goes.
        job = functools.partial(_grade, self._run, self._versions, self._master, uploads)
        future: Future[Graded] = self._jobs.submit(job)
        return future

    def check(self) -> None:
        with suppress(Exception):
            if self._client.status == "running" and self._client.nthreads():
                self._workers_seen = time.monotonic()
        if time.monotonic() - self._workers_seen > NO_WORKERS_SECONDS:
            raise CourseError(
                "The cluster has lost all its workers. What was graded so far is saved: run the "
                "command again to carry on."
            )

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone
            self._jobs.shutdown(wait=False)
            self._client.run(_finish, self._run, on_error="ignore")
        self._client.close()

    def _admit_workers(self, address: str) -> int:
        if not (threads := self._client.nthreads()):
            raise CourseError(f"The scheduler has no workers. Start some: dask worker {address}")
        arguments = (self._run, self._versions, self._master)
        for worker, error in self._client.run(_prepare, *arguments, on_error="return").items():
            if error:
                is_ours = isinstance(error, CourseError)
                cause = error if is_ours else f"Is this package installed there? {error!r}"
                raise CourseError(f"The worker {worker} is refused. {cause}")
        return int(sum(threads.values()))


def versions(distributions: Iterable[str]) -> Versions:
    return _own_code() | {name: _version(name) for name in distributions}


@functools.cache
def _own_code() -> Versions:
    return {
        "Python": ".".join(platform.python_version_tuple()[:2]),
        "the course's grader": digest_of_files(python_files(Path(__file__).parents[1]))[:12],
        "the course's helpers": digest_of_files(helpers_files())[:12],
    }


def _version(distribution: str) -> str:
    try:
        return version(distribution).partition("+")[0]  # torch names its build after a plus
    except PackageNotFoundError:
        return "none"


def _prepare(run: str, wanted: Versions, master: Master) -> None:
    """On a worker. One that joins later gets here with its first job."""
    with _launchers_lock:
        if run in _launchers:
            return
        if run in _finished:
            raise CourseError("The run has ended.")
        own = versions(wanted.keys() - _own_code())
        if others := [f"{n} {own.get(n)}, not {v}" for n, v in wanted.items() if own.get(n) != v]:
            raise CourseError(f"It has other versions than this computer: {'; '.join(others)}.")
        _launchers[run] = master.open_launcher()


def _grade(run: str, wanted: Versions, master: Master, uploads: Uploads) -> Graded:
    try:
        _prepare(run, wanted, master)
    except CourseError as error:
        raise CourseError(f"A worker on {platform.node()} is refused. {error}") from None
    return grade(master, uploads, _launchers[run])


def _finish(run: str) -> None:
    with _launchers_lock:
        _finished.add(run)
        launcher = _launchers.pop(run, None)
    if launcher:
        launcher.close()
