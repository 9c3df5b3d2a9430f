"""Timing whole commands, as a user would run them."""

import re
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tests.support import ACTIVATED


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    """Of every process that the command started, too."""
    megabytes: float
    """The peak of the command's own process."""


def timed(folders: Path | list[Path], *command: str | Path, status: int = 0) -> Cost:
    """Given several folders, it runs in all of them at once."""
    before, start, peak = _cpu_seconds(), time.perf_counter(), 0.0
    with tempfile.TemporaryFile("w+") as log:
        running = [
            subprocess.Popen(command, cwd=folder, env=ACTIVATED, stdout=log, stderr=log)
            for folder in (folders if isinstance(folders, list) else [folders])
        ]
        for process in running:
            while process.poll() is None:
                peak = max(peak, _peak_megabytes(process.pid))
                time.sleep(0.01)
        seconds = time.perf_counter() - start
        if any(process.returncode != status for process in running):
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read()[-3000:]}")
    return Cost(seconds, _cpu_seconds() - before, peak)


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _peak_megabytes(pid: int) -> float:
    with suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            return int(peak[1]) / 1000
    return 0
