"""`course grade --scheduler`, with a real Dask scheduler and workers on the loopback address."""

import contextlib
import shutil
import subprocess
import threading
import time

import pytest
from distributed import Client, LocalCluster

from grader.sandbox.walls import why_unavailable
from tests.sandbox.test_machines import REFUSES
from tests.support import ACTIVATED, ROOT, all_grades
from tests.tiny_course import DOUBLE

SLOW = "import time\ntime.sleep(0.5)\n"


@pytest.fixture
def scheduler():
    options = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://"}
    with LocalCluster(n_workers=0, **options) as cluster, Client(cluster) as client:
        yield client


@contextlib.contextmanager
def workers(scheduler, count, folder, **variables):
    """Each is a program of its own, in a folder that holds nothing of the course."""
    command = ["dask", "worker", scheduler.scheduler.address, "--host", "127.0.0.1"]
    command += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--local-directory", folder]
    started = [
        subprocess.Popen(command, cwd=folder, env=ACTIVATED | variables, stderr=subprocess.DEVNULL)
        for _ in range(count)
    ]
    try:
        scheduler.wait_for_workers(count, timeout=120)
        yield started
    finally:
        for worker in started:
            worker.kill()
            worker.wait()


def test_with_one_of_two_workers_killed_midway_the_grades_are_the_local_pools(
    tiny, scheduler, tmp_path
):
    answers = [DOUBLE, "double = abs", "def double(x):\n    return x * x", "x = 1 / 0"]
    for number in range(8):
        tiny.hand_in(tiny.solved(double=SLOW + answers[number % 4]), f"made-up-{number}")
    peek = f"def double(x):\n    open({str(tiny.path('source'))!r})\n    return 2 * x"
    tiny.hand_in(tiny.solved(double=peek), "made-up-peek")
    tiny.hand_in(b"%PDF", "made-up-unreadable")
    local, graded_at_the_kill = tiny.copy_to(tmp_path / "local"), []
    (tmp_path / "workers").mkdir()

    def kill_midway(worker):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and len(done := graded()) < 2:
            time.sleep(0.02)
        worker.kill()
        graded_at_the_kill.extend(done)

    def graded():
        return list(tiny.folder.glob("autograded/*/lab"))

    with workers(scheduler, 2, tmp_path / "workers") as (first, _):
        (killer := threading.Thread(target=kill_midway, args=[first])).start()
        told = tiny.run("grade", "--scheduler", scheduler.scheduler.address, status=1)
        killer.join()
        assert len(scheduler.nthreads()) == 1
    assert 2 <= len(graded_at_the_kill) < 8
    assert "9 graded, 0 unchanged, 1 not graded" in told
    assert "lab.ipynb is not a notebook" in told
    local.run("grade", status=1)
    assert all_grades(tiny.folder) == all_grades(local.folder)
    assert tiny.scores("made-up-0")["test-double"] == 2
    assert tiny.scores("made-up-peek")["test-double"] == (2 if why_unavailable() else 0)


def test_a_worker_with_other_versions_is_refused(tiny, scheduler, tmp_path):
    other = tmp_path / "other"
    shutil.copytree(ROOT / "helpers", other / "helpers")
    (other / "helpers" / "extra.py").write_text("")
    (other / "numpy-1.0.dist-info").mkdir()
    (other / "numpy-1.0.dist-info" / "METADATA").write_text("Name: numpy\nVersion: 1.0\n")
    tiny.hand_in(tiny.solved())
    grade = ("grade", "--scheduler", scheduler.scheduler.address)
    assert "has no workers" in tiny.run(*grade, status=1)
    with workers(scheduler, 1, other, PYTHONPATH=str(other)):
        told = tiny.run(*grade, status=1)
    assert all(words in told for words in ("is refused", "the course's helpers", "numpy 1.0, not"))
    assert tiny.scores() == {}


@pytest.mark.skipif(bool(why_unavailable()), reason=f"{why_unavailable()}")
def test_a_worker_whose_walls_do_not_work_is_refused(tiny, scheduler, tmp_path):
    (host := tmp_path / "host").mkdir()
    (host / "sitecustomize.py").write_text(REFUSES.format(test="True"))
    tiny.hand_in(tiny.solved())
    with workers(scheduler, 1, host, PYTHONPATH=str(host)):
        told = tiny.run("grade", "--scheduler", scheduler.scheduler.address, status=1)
    assert all(words in told for words in ("is refused", "refuses its rules"))
    assert tiny.scores() == {}
