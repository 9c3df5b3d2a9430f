"""A run may be killed at any moment."""

import os
import random
import signal
import subprocess
import sys
import time

import psutil
import pytest

from helpers import run_size
from tests.support import ACTIVATED, all_grades, gradebook
from tests.tiny_course import DOUBLE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs forked shells")
STUDENTS = ["ada", *(f"made-up-{n}" for n in range(11))]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def start(tiny, temporary):
    return subprocess.Popen(
        ["course", "grade"],
        cwd=tiny.folder,
        env=ACTIVATED | {"TMPDIR": str(temporary)},
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def working_in(folder):
    processes = psutil.process_iter(["cwd", "name"])
    return [each for each in processes if (each.info["cwd"] or "").startswith(str(folder))]


def state_of(tiny):
    with gradebook(tiny.folder) as book:
        marks = [
            (grade.student.id, grade.name, grade.manual_score, grade.score)
            for entry in book.notebook_submissions("lab", "lab")
            for grade in entry.grades
        ]
        comment = book.find_comment("why", "lab", "lab", "ada").manual_comment
    graded = tiny.folder / "autograded"
    files = {p.relative_to(graded): p.read_bytes() for p in graded.rglob("*") if p.is_file()}
    return all_grades(tiny.folder), sorted(marks), comment, files


def test_after_a_kill_a_new_run_gives_the_grades_of_an_unbroken_one(tiny, tmp_path_factory):
    for number, student in enumerate(STUDENTS):
        tiny.hand_in(tiny.solved(double=f"double = lambda x: 2 * x * (x < {10**number})"), student)
        if number == 5:
            tiny.run("grade")
    tiny.mark("why", 3, "Good.")
    tiny.edit_source("double(7919), 15838", "double(50), 100")
    tiny.run("release")
    rng, span, unbroken = random.Random(0), None, None
    for _ in range(1 + run_size(20, quick=2)):
        copy = tiny.copy_to(tmp_path_factory.mktemp("copy"))
        temporary = tmp_path_factory.mktemp("temporary")
        run = start(copy, temporary)
        eventually(lambda: any(temporary.glob("course-run-*/tmp*")) or run.poll() == 0)  # noqa: B023
        began = time.monotonic()
        if span is None:
            assert run.wait() == 0
            span, unbroken = time.monotonic() - began, state_of(copy)
            continue
        time.sleep(rng.uniform(0, 0.7 * span))
        run.kill()
        run.wait()
        copy.run("grade")
        assert state_of(copy) == unbroken
        eventually(lambda: not working_in(temporary))  # noqa: B023


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_process_no_file_and_no_half_grade(tiny, tmp_path_factory, how):
    tiny.configure("c.Execute.timeout = 600")
    stays = "import subprocess\nsubprocess.Popen(['sleep', '600'], start_new_session=True)"
    tiny.hand_in(tiny.solved(double=f"{DOUBLE}\n{stays}\nwhile True: pass"))
    run = start(tiny, temporary := tmp_path_factory.mktemp("temporary"))
    eventually(lambda: "sleep" in [each.info["name"] for each in working_in(temporary)])
    os.kill(run.pid, how)
    assert run.wait(60) != 0
    eventually(lambda: not working_in(temporary) and not any(temporary.iterdir()))
    assert tiny.scores() == {}


def test_tests_that_were_only_half_registered_are_registered_again(tiny):
    with gradebook(tiny.folder) as book:
        book.db.delete(book.find_source_cell("test-square", "lab", "lab"))
        book.db.commit()
    assert tiny.grade(tiny.solved())["test-square"] == 3
