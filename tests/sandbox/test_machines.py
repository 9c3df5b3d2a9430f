"""A fault of the machine stops the run or leaves no result. It never costs a student points."""

import os
import subprocess
from pathlib import Path
from unittest import mock

import nh3
import pytest
from nbformat.v4 import new_code_cell

from grader.sandbox.scratch import ENTRY_BYTES, Scratch
from grader.sandbox.walls import why_unavailable
from tests.support import ACTIVATED
from tests.tiny_course import DOUBLE, FULL_MARKS

pytestmark = pytest.mark.skipif(bool(why_unavailable()), reason=f"{why_unavailable()}")

# Each of these is run by the grader's server as it starts, to imitate a kind of host.
IGNORES_RULES_ON = """
from py_landlock import Landlock
add = Landlock.add_path_rule
Landlock.add_path_rule = lambda rules, path, access: (
    rules if {test} else add(rules, path, access=access)
)
"""
REFUSES = """
from py_landlock import RulesetError, landlock
create = landlock.create_ruleset
def refuse(wanted):
    if {test}:
        raise RulesetError("unknown scope")
    return create(wanted)
landlock.create_ruleset = refuse
"""
FIRST_VERSION = """
import py_landlock, py_landlock.landlock
py_landlock.get_abi_version = py_landlock.landlock.get_abi_version = lambda: 1
"""
MOVES = """
import os, pathlib, subprocess
os.makedirs("a/inner"), os.mkdir("b")
pathlib.Path("a/inner/one").write_text("1"), pathlib.Path("b/two").write_text("old")
with open(os.open("a/script", os.O_CREAT | os.O_WRONLY, 0o700), "w") as script:
    script.write("#!/bin/sh")
os.rename("a/script", "b/script")
subprocess.run("b/script", check=True)
os.link("a/inner/one", "linked")
pathlib.Path("linked").replace("b/two")
os.rename("a/inner", "b/inner")
try:
    os.rename("b/inner", "a/../b")
except OSError:
    assert sorted(os.listdir("b")) == ["inner", "script", "two"] and not os.listdir("a")
    factor = int(open("b/two").read()) + int(open("b/inner/one").read())
double = lambda x: factor * x
"""


@pytest.fixture
def imitate(tmp_path, monkeypatch):
    def host(code):
        (tmp_path / "host").mkdir()
        (tmp_path / "host" / "sitecustomize.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "host"), prepend=os.pathsep)

    return host


@pytest.mark.parametrize(
    ("host", "told"),
    [
        (
            IGNORES_RULES_ON.format(
                test=f"{str(Path(nh3.__file__).resolve())!r}.startswith(str(path))"
            ),
            "confined code cannot read",
        ),
        (IGNORES_RULES_ON.format(test="'course-run-' in str(path)"), "set TMPDIR"),
        (REFUSES.format(test="True"), "refuses its rules (unknown scope)"),
    ],
    ids=["libraries", "temporary folder", "rules"],
)
def test_walls_that_do_not_work_stop_the_run_with_the_cause(tiny, imitate, host, told):
    imitate(host)
    tiny.hand_in(tiny.solved(double=f"import nh3\n{DOUBLE}"))
    said = tiny.run("grade", status=1)
    assert told in said
    assert "--unconfined" in said
    assert tiny.scores() == {}
    tiny.run("release")
    tiny.run("grade", "--unconfined")
    assert tiny.scores() == FULL_MARKS


def test_a_kernel_that_refuses_only_the_signal_scope_still_confines(tiny, imitate):
    imitate(REFUSES.format(test="wanted.scoped"))
    with subprocess.Popen(["sleep", "600"]) as bystander:
        try:
            double = f"import os\nos.kill({bystander.pid}, 9)\n{DOUBLE}"
            square = f"square = lambda x: open({str(tiny.path('source'))!r}) and x * x"
            scores = tiny.grade(tiny.solved(double=double, square=square))
            assert scores == FULL_MARKS | {"test-square": 0}
            assert bystander.poll() is None
        finally:
            bystander.kill()


@pytest.mark.parametrize("host", ["", FIRST_VERSION], ids=["this kernel", "first version"])
def test_files_move_between_a_students_own_folders(tiny, imitate, host):
    imitate(host)
    assert tiny.grade(tiny.solved(double=MOVES)) == FULL_MARKS


@pytest.fixture
def on_a_small_disk(tiny, tmp_path):
    """Grades with a temporary disk of 20 MB, which only that command can see."""
    (disk := tmp_path / "disk").mkdir()
    private = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c"]
    mount = f"mount -t tmpfs -o size=20M tmpfs '{disk}'"
    if subprocess.run(f"unshare -rm {mount}", shell=True, capture_output=True).returncode:
        pytest.skip("needs namespaces, to mount a small disk")

    def grade(megabytes_taken):
        fill = f"head -c {int(megabytes_taken * 2**20)} /dev/zero > '{disk}/taken'"
        command = [*private, f"{mount} && {fill} && course grade --jobs 1"]
        options = {"cwd": tiny.folder, "env": ACTIVATED | {"TMPDIR": str(disk)}, "text": True}
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
        return done.returncode, done.stdout

    return grade


def test_a_full_temporary_disk_stops_the_run(tiny, on_a_small_disk):
    tiny.hand_in(tiny.solved(double=f"open('x', 'wb').write(bytes(500_000))\n{DOUBLE}"))
    status, told = on_a_small_disk(19.7)
    assert (status, tiny.scores()) == (1, {})
    assert "ran out of room" in told
    assert "TMPDIR" in told


def test_a_disk_that_fills_in_the_run_gives_no_result(tiny, on_a_small_disk):
    ways = {
        "plain": "open('x', 'wb').write(bytes(9 * 10**6))",
        "tidy": "with tempfile.TemporaryFile() as file: file.write(bytes(9 * 10**6))",
        "numpy": "with tempfile.TemporaryDirectory() as d: np.save(d + '/x', np.ones(10**6))",
        "caught": "try: open('x', 'wb').write(bytes(9 * 10**6))\n    except OSError: return 0",
        "modest": "open('x', 'wb').write(bytes(1000))",
    }
    for student, way in ways.items():
        answer = f"import tempfile, numpy as np\ndef double(x):\n    {way}\n    return 2 * x"
        tiny.hand_in(tiny.solved(double=answer), student)
    status, told = on_a_small_disk(15)
    assert status == 1
    assert "1 graded, 0 unchanged, 4 not graded" in told
    assert "ran out of room" in told
    assert tiny.scores("modest") == FULL_MARKS
    assert "4 graded, 1 unchanged" in tiny.run("grade")
    assert [tiny.scores(student) for student in ways] == [FULL_MARKS] * len(ways)


def test_filling_ones_own_allowance_costs_only_that_cell(tiny, on_a_small_disk):
    tiny.configure("c.Limits.disk_mb = 4")
    work = tiny.solved()
    work.cells.insert(
        3, new_code_cell("for n in range(99): open(str(n), 'wb').write(bytes(10**6))")
    )
    tiny.hand_in(work)
    status, told = on_a_small_disk(10)
    assert (status, tiny.scores()) == (0, FULL_MARKS)
    assert "more than the 4 MB" in told


def test_claiming_that_the_disk_is_full_is_a_wrong_answer(tiny):
    tiny.configure("c.Limits.disk_mb = 10")
    answer = "def double(x):\n    raise OSError(28, 'No space left on device')"
    assert tiny.grade(tiny.solved(double=answer)) == FULL_MARKS | {"test-double": 0}


def test_many_files_are_not_measured_at_every_look(tmp_path):
    scratch = Scratch(tmp_path, {f"{n}.txt": b"" for n in range(100)})
    clock = mock.Mock(monotonic=iter(range(1000)).__next__)
    with (
        mock.patch("grader.sandbox.scratch.time", clock),
        mock.patch("os.scandir", wraps=os.scandir) as listing,
    ):
        assert not any(scratch.has_grown_by(10**10) for _ in range(50))
    assert listing.call_count == 1
    (scratch.folder / "large").write_bytes(bytes(2 * ENTRY_BYTES))
    assert scratch.has_grown_by(ENTRY_BYTES, must_be_exact=True)


def test_a_students_own_words_are_not_taken_for_a_full_disk(tiny):
    tiny.configure("c.Limits.disk_mb = 1e9")
    full = "def square(x):\n    raise OverflowError('No space left in the queue')"
    assert tiny.grade(tiny.solved(square=full)) == FULL_MARKS | {"test-square": 0}


def test_a_ulimit_below_the_courses_limits_is_named(tiny):
    tiny.hand_in(tiny.solved())
    options = {"cwd": tiny.folder, "env": ACTIVATED, "capture_output": True, "text": True}
    done = subprocess.run(["sh", "-c", "ulimit -f 100000; course grade"], **options)
    assert "`ulimit -f` allows less than c.Limits.disk_mb needs" in done.stdout
    assert tiny.standings() == {"ada": "not graded"}
