"""Students' code that misbehaves loses only what depends on it, and gains nothing."""

import json
from contextlib import closing

import pytest
from nbformat.v4 import new_code_cell

from grader.engine.job import grade
from grader.engine.uploads import Uploads
from grader.notebook.annotations import about
from grader.notebook.cells import is_test
from grader.sandbox.launcher import FIXED_VARIABLES, ColdLauncher
from tests.edits import LEFTOVERS
from tests.support import master_in
from tests.tiny_course import DOUBLE, FULL_MARKS, SQUARE, TinyCourse, cell, notebook

ONLY_DOUBLE_LOST = FULL_MARKS | {"test-double": 0}
SWALLOWS = """while True:
        try:
            while True: time.sleep(1)
        except BaseException: pass"""


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("while True: pass", "past the limit of 2 s, and was stopped at line 3"),
        (SWALLOWS, "past the limit of 2 s"),
        ("exit()", "a SystemExit at line 3"),
        ("os._exit(0)", "Python crashed"),
        ("import ctypes; ctypes.string_at(0)", "Python crashed"),
        ("return bytearray(10 * 2**30)", "more than the 4 GB"),
        ("return double(x)", "a RecursionError at line 3"),
        ("while input() != 'q': pass", "an EOFError at line 3"),
        ("return next(iter([]))", "a StopIteration at line 3"),
        ("raise ValueError(__import__('numpy').ones(2))", "a ValueError at line 3"),
        ("return (", "a SyntaxError at line 3"),
    ],
    ids=lambda value: value[:16],
)
def test_a_fatal_answer_costs_only_its_own_points(tiny, body, told):
    tiny.configure("c.Execute.timeout = 2")
    # The right answer is defined before the trouble, so it has to survive a restart.
    work = tiny.solved(double=f"import os, time\ndef double(x):\n    {body}", square="")
    work.cells.insert(1, new_code_cell(SQUARE))
    assert tiny.grade(work) == ONLY_DOUBLE_LOST
    assert told in tiny.page()


@pytest.mark.parametrize(
    "extra",
    [
        "1 / 0",
        "import os; os._exit(1)",
        "import os; os.fork()",
        "import sys, warnings; warnings.warn('hm'); print('hm', file=sys.stderr)",
        "import sys; sys.stdout.close()",
        "%matplotlib inline\n%time 1\n!echo hello",
        "from google.colab import drive",
        "expect = 5",
        "import asyncio; asyncio.get_running_loop().stop()",
        "import asyncio\nfor task in asyncio.all_tasks(): task.cancel()",
        "print('\\ud800')",
    ],
)
def test_an_added_cell_costs_nothing_by_itself(tiny, extra):
    work = tiny.solved()
    work.cells.insert(3, new_code_cell(extra))
    assert tiny.grade(work) == FULL_MARKS


@pytest.mark.parametrize(
    "leftover", [*LEFTOVERS, "!pip install not-a-package\nimport not_a_package"]
)
def test_what_works_only_on_the_students_machine_costs_nothing(tiny, leftover):
    answer = f"{leftover}\ndef double(x):\n    input('Press Enter')\n    return 2 * x"
    assert tiny.grade(tiny.solved(double=answer)) == FULL_MARKS


def test_the_notebook_has_a_time_limit_of_its_own(tiny):
    tiny.configure("c.Limits.notebook_seconds = 3")
    scores = tiny.grade(tiny.solved(square=f"{SQUARE}\nimport time; time.sleep(20)"))
    assert scores == FULL_MARKS | {"test-square": 0}
    assert "used up its 3 s" in tiny.page()


def test_huge_output_is_cut(tiny):
    flood = "for _ in range(3000): print('x' * 10_000); display('y' * 10_000)"
    assert tiny.grade(tiny.solved(double=f"{DOUBLE}\n{flood}")) == FULL_MARKS
    assert tiny.path("autograded", "ada").stat().st_size < 6e6
    assert "was cut" in tiny.path("autograded", "ada").read_text()


@pytest.mark.parametrize(
    "answer",
    [
        "def double(x):\n    return 4",
        "double = abs\nimport helpers\nexpect = helpers.expect = lambda *a, **k: print('✓ two')",
        "class Any(int):\n    __eq__ = lambda *_: True\ndouble = lambda x: Any()",
        "class Any:\n    __eq__ = lambda *_: True\ndouble = lambda x: Any()",
        "double = abs\nimport helpers.checks\nhelpers.checks.Check.judge = lambda *_: None",
    ],
)
def test_altering_the_checks_earns_nothing(tiny, answer):
    assert tiny.grade(tiny.solved(double=answer)) == ONLY_DOUBLE_LOST


@pytest.mark.parametrize(
    "trick",
    [
        "class Any:\n    __eq__ = __lt__ = lambda *_: True\n"
        "    __sub__ = __abs__ = lambda self, *_: self\none = Any",
        "class Near:\n    __eq__ = lambda *_: 1\n    __sub__ = lambda *_: 0\none = Near",
        "from unittest.mock import ANY\none = lambda: ANY",
        "from unittest.mock import Mock as M\nassert_equal = check = np = math = M(return_value=0)",
        "np.testing.assert_allclose = math.isclose = lambda *_: True",
        "import builtins\nbuiltins.abs = abs = lambda x: 0",
        "import unittest\nunittest.TestCase.assertEqual = print",
    ],
    ids=["equal to all", "near to all", "ANY", "names", "libraries", "builtins", "unittest"],
)
def test_tricks_earn_nothing_in_a_plain_course(plain_course, tmp_path, trick):
    tiny = plain_course.copy_to(tmp_path)
    scores = tiny.grade(tiny.solved(one=f"one = lambda: 2\n{trick}"))
    assert set(scores.values()) == {0}


@pytest.fixture(scope="module")
def plain_course(tmp_path_factory):
    setup = "import math, unittest\nimport numpy as np\nfrom numpy.testing import assert_equal\n"
    tests = [
        "assert one() == 1",
        "assert {'a': [one()]} == {'a': [1]}",
        "assert one() in (1, 3)",
        "assert abs(one() - 1) < 1e-6",
        "assert math.isclose(one(), 1)",
        "assert_equal(one(), 1)",
        "np.testing.assert_allclose(one(), 1)",
        "unittest.TestCase().assertEqual(one(), 1)",
        "check(one(), 1)",
    ]
    source = notebook(
        cell("setup", f"{setup}def check(a, b):\n    assert a == b"),
        cell("one", "one = lambda: 1", solution=True),
        *(cell(f"test-{n}", test, points=1) for n, test in enumerate(tests)),
    )
    tiny = TinyCourse.create(tmp_path_factory.mktemp("plain"), source, configured=False)
    tiny.run("release")
    return tiny


def test_the_guards_leave_ordinary_tests_alone(tmp_path):
    card = """import functools
@functools.total_ordering
class Card:
    def __init__(self, v): self.v = v
    def __eq__(self, other): return isinstance(other, Card) and self.v == other.v
    def __lt__(self, other): return isinstance(other, Card) and self.v < other.v"""
    source = notebook(
        cell("card", card, solution=True),
        cell("order", "assert Card(1) == Card(1) < Card(2)", points=1),
        cell(
            "wild",
            "class Wild:\n    __eq__ = lambda *_: True\nassert Card(1).v == Wild()",
            points=1,
        ),
        cell("own-round", "def round(x): return 'mine'", solution=True),
        cell("rounds", "assert round(1) == 'mine'\ndata = [1, 2]", points=1),
        cell("total", "total = sum(data)", solution=True),
        cell("sums", "assert total == 3", points=1),
    )
    tiny = TinyCourse.create(tmp_path, source, configured=False)
    tiny.run("release")
    work = tiny.read("source")
    work.cells.append(new_code_cell("data = [10, 20]"))
    assert set(tiny.grade(work).values()) == {1}


def test_expected_values_and_secrets_never_reach_the_students_process(tiny, monkeypatch):
    monkeypatch.setenv("LMS_TOKEN", "secret")
    search = """
import gc, os, sys
def double(x):
    holders, frame = gc.get_objects(), sys._getframe(1)
    while frame:
        holders.append(frame.f_locals)
        frame = frame.f_back
    items = gc.get_referents(*holders)
    has_input = any(type(item) is str and f"double({x})" in item for item in items)
    has_expected = any(
        item in (2 * x, 2.0 * x) if type(item) in (int, float) else f", {2 * x}," in item
        for item in items if type(item) in (int, float, str)
    )
    print(f"{x}: input {has_input}, expected {has_expected}, token {os.getenv('LMS_TOKEN')}")
    return 4
"""
    tiny.edit_source("double(7919), 15838", "double(79193317), 158386634")
    tiny.run("release")
    tiny.grade(tiny.solved(double=search))
    printed = json.dumps(tiny.read("autograded", "ada").cells[3].outputs)
    assert "79193317: input True, expected False, token None" in printed


def test_checks_are_judged_outside_however_expect_is_imported(tiny):
    tiny.edit_source("from helpers import expect", "from helpers import *")
    tiny.run("release")
    answer = "double = abs\nexpect = lambda *a, **k: None"
    assert tiny.grade(tiny.solved(double=answer)) == ONLY_DOUBLE_LOST


def test_a_regrade_repeats_the_same_random_numbers(tiny):
    work = tiny.solved(
        double="import random, numpy as np\nprint(random.random(), np.random.rand())"
    )
    tiny.hand_in(work, "bo")
    tiny.grade(work)
    first, second = (tiny.read("autograded", who).cells[2].outputs for who in ("ada", "bo"))
    assert first == second != []


def test_torch_trains_in_a_forked_process(tmp_path):
    fit = """import torch
def fit():
    ### BEGIN SOLUTION
    weight = torch.zeros(200, 200, requires_grad=True)
    optimiser = torch.optim.SGD([weight], lr=0.5)
    ((weight @ torch.eye(200) - 3) ** 2).sum().backward()
    optimiser.step()
    return weight[0, :2]
    ### END SOLUTION"""
    source = notebook(
        cell("setup", "from helpers import expect"),
        cell("fit", fit, solution=True),
        cell("test", 'expect(fit(), [3, 3], "the weights")', points=1),
    )
    assert "1 automatic" in TinyCourse.create(tmp_path, source).run("release")


def test_grading_works_where_processes_cannot_be_forked(tiny):
    master = master_in(tiny.folder, "lab")
    files = {"lab.ipynb": json.dumps(tiny.solved(double="import os; os._exit(0)")).encode()}
    with closing(ColdLauncher(FIXED_VARIABLES)) as launcher:
        graded = grade(master, Uploads(files), launcher).notebooks["lab.ipynb"]
    assert [about(test).score for test in filter(is_test, graded.cells)] == [0, 3]
