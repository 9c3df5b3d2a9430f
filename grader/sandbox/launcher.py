"""Starting and stopping students' processes."""

import contextlib
import json
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Collection, Iterable, Mapping, Sequence
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Protocol

from grader.basics.errors import CourseError
from grader.sandbox.scratch import new_home, remove

INHERITED_VARIABLES = (
    "CONDA_PREFIX",
    "HOME",
    "LANG",
    "LC_ALL",
    "LD_LIBRARY_PATH",
    "MPLCONFIGDIR",
    "OPENBLAS_CORETYPE",
    "PATH",
    "PYTHONPATH",
    "SYSTEMROOT",
    "TEMP",
    "TMPDIR",
    "TZ",
    "USERPROFILE",
    "XDG_CACHE_HOME",
)
FIXED_VARIABLES = {
    "NBGRADER_EXECUTION": "autograde",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PYTHONHASHSEED": "0",
    # Each core grades a notebook of its own, and a thread pool does not survive a fork.
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    # A leftover `!pip install` must not change the instructor's Python.
    "PIP_DRY_RUN": "1",
    "PIP_NO_INDEX": "1",
}


class Launcher(Protocol):
    home: Path
    """A temporary folder, for the folders that the shells work in."""

    def start(self, connection: socket.socket) -> int:
        """Start a shell that serves `connection`, and return its process id."""

    def preload(self, modules: Collection[str]) -> None:
        """Import these once, for all the shells to come, if that is possible."""

    def stop(self, pid: int) -> None: ...

    def close(self) -> None:
        """Stop every shell, and start no more."""


def open_launcher(
    modules: Iterable[str], variables: Iterable[str], walls: Mapping[str, Sequence[str]] | None
) -> Launcher:
    """A launcher whose shells see only the named environment variables, and the usual few.

    `walls` holds the arguments of `Walls`. Without them the shells are not confined.
    """
    names = (*INHERITED_VARIABLES, *variables)
    environment = FIXED_VARIABLES | {name: os.environ[name] for name in names if name in os.environ}
    # Windows cannot fork, and macOS's system libraries are unsafe after a fork.
    if sys.platform == "linux":
        return WarmLauncher(modules, environment, json.dumps(walls))
    return ColdLauncher(environment)


class WarmLauncher:
    """Forks shells from a server. That is a new program, so it holds none of the grader's data."""

    def __init__(self, modules: Iterable[str], environment: dict[str, str], walls: str) -> None:
        self._lock = threading.Lock()
        self.home = new_home()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        program = [sys.executable, "-P", "-m", "grader.sandbox.server"]
        with theirs:
            self._server = subprocess.Popen(
                [*program, str(theirs.fileno()), walls, *modules],
                cwd=self.home,
                env=environment | {"IPYTHONDIR": str(self.home)},
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )

    def start(self, connection: socket.socket) -> int:
        return self._ask(b"start", [connection.fileno()])

    def preload(self, modules: Collection[str]) -> None:
        if modules:
            self._ask(" ".join(["import", *modules]).encode(), [])

    def stop(self, pid: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)  # at once: the server may be short of a core, or gone
        self._ask(str(pid).encode(), [])

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._server.wait()
        self._control.close()
        remove(self.home)

    def _ask(self, request: bytes, descriptors: list[int]) -> int:
        try:
            with self._lock:
                socket.send_fds(self._control, [request], descriptors)
                return int(self._control.recv(32))
        except (OSError, ValueError):
            raise CourseError(
                "The process that runs the notebooks has stopped. What was graded so far is "
                "saved: run the command again to carry on."
            ) from None


class ColdLauncher:
    """Starts each shell as a new program, which then has to import everything itself."""

    def __init__(self, environment: dict[str, str]) -> None:
        self._environment = environment
        self._shells: dict[int, BaseProcess] = {}
        self._closed = False
        self.home = new_home()

    def start(self, connection: socket.socket) -> int:
        if self._closed:
            raise CourseError("Grading was stopped.")
        # Python reads this one as it starts, before the shell can set its own environment.
        os.environ["PYTHONHASHSEED"] = FIXED_VARIABLES["PYTHONHASHSEED"]
        context = multiprocessing.get_context("spawn")
        process = context.Process(target=_serve_cold, args=(connection, self._environment))
        process.start()
        assert process.pid is not None
        self._shells[process.pid] = process
        return process.pid

    def preload(self, modules: Collection[str]) -> None:
        """A new program inherits nothing."""

    def stop(self, pid: int) -> None:
        if process := self._shells.pop(pid, None):
            process.kill()
            process.join()

    def close(self) -> None:
        self._closed = True
        for pid in list(self._shells):
            self.stop(pid)
        remove(self.home)


def _serve_cold(connection: socket.socket, environment: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(environment)
    from grader.sandbox.luck import replace_the_systems_entropy
    from grader.sandbox.serving import serve

    replace_the_systems_entropy()
    serve(connection)
