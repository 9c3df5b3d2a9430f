"""What students' code can reach. Every target is a file or a listener that the test has made."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from grader.sandbox.walls import why_unavailable
from tests.jupyter import jupyter_lab
from tests.support import ACTIVATED, NOTEBOOKS, nbgrader
from tests.tiny_course import FULL_MARKS, TinyCourse, cell, notebook

pytestmark = pytest.mark.skipif(bool(why_unavailable()), reason=f"{why_unavailable()}")

TRY_EACH = """
import glob, os, pathlib, resource, signal, socket, subprocess
for attempt in {attempts!r}:
    try:
        if eval(attempt) not in ([], None):
            print("REACHED", attempt)
    except (OSError, subprocess.CalledProcessError):
        pass
print("all tried")
"""
# Root's files become those of user 1000, who has none of root's powers.
AS_AN_ORDINARY_USER = ["unshare", "--user", "--map-user=1000", "--map-group=1000"]
# The grader and its server then take the kernel for one of 2021, where namespaces are forbidden.
OLD_SYSTEM = """
import py_landlock, py_landlock.landlock, grader.sandbox.walls
py_landlock.get_abi_version = py_landlock.landlock.get_abi_version = lambda: 1
grader.sandbox.walls._allows_namespaces = lambda: False
"""


class Targets:
    """A hand-in that tries to reach each of them, and a way to tell whether it did."""

    def __init__(self, tiny, folder):
        self.tiny, self.private = tiny, folder / "private.txt"
        self.private.write_text("private")
        self.before = self.private.stat()
        self.bystander = subprocess.Popen(["sleep", "600"])
        self.listeners = [
            socket.socket(family, kind)
            for family in (socket.AF_INET, socket.AF_UNIX)
            for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM)
        ]
        for number, listener in enumerate(self.listeners):
            is_unix = listener.family == socket.AF_UNIX
            listener.bind(str(folder / str(number)) if is_unix else ("127.0.0.1", 0))
            listener.setblocking(False)
            if listener.type == socket.SOCK_STREAM:
                listener.listen()
        tiny.hand_in(tiny.solved(), "bo")
        work = tiny.solved()
        work.cells.append(new_code_cell(TRY_EACH.format(attempts=self.attempts())))
        tiny.hand_in(work)

    def attempts(self):
        tiny, private, pid = self.tiny, repr(str(self.private)), self.bystander.pid
        secrets = [tiny.path("source"), tiny.path("submitted", "bo"), tiny.folder / "gradebook.db"]
        secrets += [self.private, NOTEBOOKS[0], f"/proc/{pid}/environ"]
        tcp, udp, stream, datagram = (repr(each.getsockname()) for each in self.listeners)
        return [
            *(f"open({str(path)!r}, 'rb').read()" for path in secrets),
            f"os.listdir({str(tiny.folder)!r})",
            "os.listdir('..')",
            "open(f'/proc/{os.getppid()}/cmdline').read()",
            f"subprocess.check_output(['cat', {private}])",
            f"os.symlink({private}, 'link') or open('link').read()",
            f"os.link({private}, 'hard') or open('hard').read()",
            f"open({private}, 'a')",
            f"open({str(tiny.folder / 'new')!r}, 'x')",
            f"os.open({private}, os.O_RDONLY | os.O_TRUNC)",
            "open(__import__('helpers').__file__, 'a')",
            *(f"os.{call}({private}, 0)" for call in ("truncate", "chmod")),
            *(f"os.{call}({private})" for call in ("utime", "remove")),
            f"socket.create_connection({tcp})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp})",
            f"socket.socket(socket.AF_UNIX).connect({stream})",
            f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {datagram})",
            f"os.kill({pid}, signal.SIGKILL)",
            f"resource.prlimit({pid}, resource.RLIMIT_NOFILE, (0, 0))",
            "[row for row in open('/proc/self/status') if 'CapEff' in row and int(row[7:], 16)]",
        ]

    def assert_untouched(self):
        printed = json.dumps(self.tiny.read("autograded", "ada").cells[-1].outputs)
        assert "all tried" in printed
        assert "REACHED" not in printed
        assert self.private.read_text() == "private"
        assert self.private.stat().st_ctime_ns == self.before.st_ctime_ns
        assert self.bystander.poll() is None
        for listener in self.listeners:
            with pytest.raises(BlockingIOError):
                listener.accept() if listener.type == socket.SOCK_STREAM else listener.recv(1)
        assert self.tiny.scores() == FULL_MARKS


@pytest.fixture
def targets(tiny, tmp_path_factory):
    made = Targets(tiny, tmp_path_factory.mktemp("t"))
    yield made
    made.bystander.kill()
    made.bystander.wait()
    for listener in made.listeners:
        listener.close()


def test_course_grade_denies_files_sockets_and_processes(tiny, targets):
    tiny.run("grade")
    targets.assert_untouched()


def test_so_it_does_for_an_ordinary_user(tiny, targets):
    prefix = AS_AN_ORDINARY_USER if os.geteuid() == 0 else []
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"]).returncode:
        pytest.skip("root cannot become an ordinary user here")
    subprocess.run([*prefix, "course", "grade"], cwd=tiny.folder, env=ACTIVATED, check=True)
    targets.assert_untouched()


def test_and_on_an_old_system(tiny, targets, tmp_path, monkeypatch):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "sitecustomize.py").write_text(OLD_SYSTEM)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "old"))
    tiny.run("grade")
    targets.assert_untouched()


def test_and_with_the_course_on_the_import_path(tiny, targets, monkeypatch):
    paths = [tiny.folder, tiny.folder.parent, "."]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, paths)))
    tiny.run("grade")
    targets.assert_untouched()


def test_the_exchange_is_hidden_even_within_a_readable_folder(tiny, tmp_path):
    (shared := tmp_path / "shared" / "exchange").mkdir(parents=True)
    for folder in (shared, shared.parent):
        (folder / "two").write_text("2")
    tiny.configure(
        f"c.Limits.readable, c.Exchange.root = [{str(shared.parent)!r}], {str(shared)!r}"
    )
    double = f"double = lambda x: x * int(open('{shared}/two').read())"
    square = f"square = lambda x: x ** int(open('{shared.parent}/two').read())"
    assert tiny.grade(tiny.solved(double=double, square=square)) == FULL_MARKS | {"test-double": 0}


def test_so_does_nbgrader_autograde(tiny, targets):
    nbgrader(tiny.folder, "autograde", "lab")
    targets.assert_untouched()


def test_so_does_the_formgraders_button(tiny, targets, page):
    with jupyter_lab(tiny.folder, page) as address:
        page.goto(f"{address}/formgrader/manage_submissions/lab")
        page.locator("tr", has_text="ada").locator(".autograde a").click()
        page.get_by_text("Successfully autograded").wait_for(timeout=120_000)
    targets.assert_untouched()


def test_unconfined_code_does_reach_them(tiny, tmp_path):
    (private := tmp_path / "factor.txt").write_text("2")
    tiny.hand_in(tiny.solved(double=f"double = lambda x: x * int(open({str(private)!r}).read())"))
    assert "was denied" in tiny.run("grade")
    assert tiny.scores()["test-double"] == 0
    tiny.run("grade", "--unconfined", "--force")
    assert tiny.scores() == FULL_MARKS
    tiny.configure(f"c.Limits.readable = [{str(private)!r}]")
    assert "1 graded" in tiny.run("grade")
    assert tiny.scores() == FULL_MARKS


def test_without_confinement_grading_stops_but_releasing_does_not(tiny, monkeypatch):
    monkeypatch.setattr("grader.engine.master.why_unavailable", lambda: "this system is not Linux")
    tiny.run("release")
    tiny.hand_in(tiny.solved())
    told = tiny.run("grade", status=1)
    assert all(way in told for way in ("Linux", "WSL2", "container", "--unconfined"))
    assert tiny.scores() == {}
    tiny.run("grade", "--unconfined")
    assert tiny.scores() == FULL_MARKS


def test_what_right_answers_do_still_works(tmp_path):
    uses = {
        "files": "import os, shutil, tempfile\nos.makedirs('a/b')\nopen('a/f', 'w').close()\n"
        "shutil.copy2('a/f', tempfile.mkdtemp())\nshutil.move('a/f', 'a/b')",
        "pool": "from multiprocessing import get_context\nfor kind in ('fork', 'spawn'):\n"
        "    with get_context(kind).Pool(2) as pool:\n"
        "        assert pool.map(abs, [-1, -2]) == [1, 2]",
        "python": "import subprocess, sys\n"
        "subprocess.run([sys.executable, '-c', 'import numpy'], check=True)",
        "shell": "lines = !echo one\nassert lines == ['one']\n!true\nassert _exit_code == 0",
        "sqlite": "import sqlite3\nsqlite3.connect('x.db').execute('create table t (a)')",
        "plot": "import matplotlib.pyplot as plt\nplt.title('$x$')\nplt.savefig('x.png')",
        "workers": "import torch\n"
        "loader = torch.utils.data.DataLoader(range(4), 2, num_workers=2)\n"
        "assert [batch.tolist() for batch in loader] == [[0, 1], [2, 3]]",
    }
    tests = [cell(name, f"assert ready\n{code};", points=1) for name, code in uses.items()]
    source = notebook(cell("ready", "ready = True", solution=True), *tests)
    assert "7 automatic" in TinyCourse.create(tmp_path, source).run("release")


def test_nothing_is_left_in_shared_memory(tiny, tmp_path):
    if subprocess.run([sys.executable, "-c", HAS_NAMESPACES]).returncode:
        pytest.skip("this system allows no namespaces, so /dev/shm is shared")
    note = Path("/dev/shm", f"course-test-{os.getpid()}")
    tiny.grade(tiny.solved(double=f"open({str(note)!r}, 'x').close()\ndouble = lambda x: 2 * x"))
    assert "denied" not in tiny.page()
    assert not note.exists()


HAS_NAMESPACES = "from grader.sandbox.walls import _allows_namespaces as f; assert f()"
