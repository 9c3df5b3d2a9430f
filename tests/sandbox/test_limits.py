"""Each limit stops what passes it, is named, and costs only what depends on that cell."""

import os
import subprocess
import sys

import psutil
import pytest
from nbformat.v4 import new_code_cell, new_output

from tests.tiny_course import DOUBLE, FULL_MARKS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="most limits need Linux")
WAIT = "\ntime.sleep(20)"


@pytest.mark.parametrize(
    ("code", "told"),
    [
        (
            "for _ in range(40): subprocess.Popen(['sleep', '61.5'], start_new_session=True)",
            "20 pro",
        ),
        ("for _ in range(6): os.fork()", "20 processes"),
        ("for _ in range(40): threading.Timer(60, print).start()", "20 processes and threads"),
        ("open('big', 'wb').write(bytes(30_000_000))", "5 MB of files"),
        ("for n in range(8): open(str(n), 'wb').write(bytes(10**6))", "5 MB of files"),
        ("for n in range(2000): os.mkdir('d'); os.chdir('d')", "5 MB of files"),
        ("held = tempfile.TemporaryFile(); held.write(bytes(8 * 10**6))", "5 MB of files"),
        ("m = mmap.mmap(-1, 2**30)\nfor n in range(0, 2**30, 4096): m[n] = 1", "0.6 GB of memory"),
    ],
    ids=["programs", "forks", "threads", "a file", "files", "folders", "no name", "shared memory"],
)
def test_a_greedy_cell_is_stopped_and_named(tiny, code, told):
    tiny.configure("c.Limits.processes, c.Limits.disk_mb, c.Limits.memory_gb = 20, 5, 0.6")
    work = tiny.solved()
    imports = "import mmap, os, subprocess, tempfile, threading, time\n"
    work.cells.insert(3, new_code_cell(imports + code + WAIT))
    tiny.hand_in(work)
    assert told in tiny.run("grade")
    assert tiny.scores() == FULL_MARKS
    assert told in tiny.page()
    assert ["sleep", "61.5"] not in [p.info["cmdline"] for p in psutil.process_iter(["cmdline"])]


def test_a_busy_machine_changes_no_score(tiny):
    tiny.configure("c.Execute.timeout = 1")
    # It shares one core with four others, so its 0.6 s of work take about three seconds.
    work = "import time\nend = time.process_time() + 0.6\nwhile time.process_time() < end: pass"
    tiny.hand_in(tiny.solved(double=f"{work}\n{DOUBLE}"))
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    spin = ["sh", "-c", "while :; do :; done"]
    rivals = [subprocess.Popen(spin, start_new_session=True) for _ in range(4)]
    try:
        tiny.run("grade")
    finally:
        os.sched_setaffinity(0, cores)
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert tiny.scores() == FULL_MARKS


def test_output_is_bounded_for_the_whole_notebook(tiny):
    tiny.configure("c.Limits.output_mb = 0.2")
    work = tiny.solved()
    saved = [new_output("stream", text="é" * 20_000)]
    work.cells += [new_code_cell("print('x' * 40_000)", outputs=saved) for _ in range(50)]
    assert tiny.grade(work) == FULL_MARKS
    assert tiny.path("autograded", "ada").stat().st_size < 500_000
    assert len(tiny.page().encode()) < 300_000


def test_too_much_text_is_refused(tiny):
    tiny.hand_in(tiny.solved(why="word " * 500_000))
    assert "Limits.text_mb allows 2" in tiny.run("grade", status=1)
