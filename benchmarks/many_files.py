"""What one student's tiny files cost, beside quick cells and beside a slow one."""

import tempfile
from pathlib import Path

from benchmarks.stopwatch import timed
from grader.basics.folders import write_files
from tests.tiny_course import DOUBLE, TinyCourse, lab

NUMBERS = (0, 490, 4900)
SLOW_SECONDS = 10


def time_many_files() -> None:
    print("\nCPU seconds of `course grade` for one student, and of a run with nothing to do.")
    for seconds in (0, SLOW_SECONDS):
        for number in NUMBERS:
            with tempfile.TemporaryDirectory() as folder:
                tiny = TinyCourse.create(Path(folder), lab())
                tiny.run("release")
                tiny.hand_in(tiny.solved(double=f"import time\ntime.sleep({seconds})\n{DOUBLE}"))
                files = {f"data/{n // 100}/{n}.txt": str(n).encode() for n in range(number)}
                write_files(tiny.path("submitted", "ada").parent, files)
                first, again = (timed(tiny.folder, "course", "grade") for _ in range(2))
            costs = f"{first.cpu_seconds:.2f}, {again.cpu_seconds:.2f}"
            print(f"{number} files, and a cell that sleeps {seconds} s: {costs}", flush=True)
