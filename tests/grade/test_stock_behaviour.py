"""What notebooks can observe of Jupyter's kernel and of nbgrader, under stock and here."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from grader.demo.samples import answered
from tests.support import all_grades, nbgrader
from tests.tiny_course import TinyCourse, cell, notebook, solution

COUNTED = """
class {name}:
    calls = 0
    def __init__(self, value): self.value = value
    def __eq__(self, other):
        {name}.calls += 1
        return self.value == getattr(other, "value", other)
"""
COUNTS = "{kind}.calls = 0\nassert {made} == {made}\nassert {kind}.calls == 1"
HOLDERS = """
import dataclasses
class Child(Open):
    def __eq__(self, other): return super().__eq__(other)
class Holder:
    def __init__(self, held): self.held = held
    def __eq__(self, other): return self.held == getattr(other, "held", other)
@dataclasses.dataclass
class Pair:
    held: object
"""
TASKS = """
import asyncio
async def later(value):
    await asyncio.sleep(0.05)
    return value
async def at_once(): return 1
slow, quick = asyncio.create_task(later(3)), asyncio.create_task(at_once())
"""
OWN_NOTEBOOK = """
import nbformat
own = nbformat.read("lab.ipynb", 4)
nbformat.validate(own)
answer = next(c for c in own.cells if c.metadata.get("nbgrader", {}).get("grade_id") == "total")
assert "for " in answer.source
"""
TOTAL = "def total(xs):\n    t = 0\n    for x in xs: t += x\n    return t"
# By grade id: the test, and what stands above it.
CASES = {
    "no-sum": ('assert total([1, 2]) == 3\nassert "sum(" not in _i', {"total": TOTAL}),
    "older": ('assert "def total" in _ii and "no" + "t in _i" in _i', {}),
    "numbered": ("assert In[-2] == _i == globals()[f'_i{len(In) - 2}'] and total", {}),
    "value": ("assert _ == 42 == Out[len(In) - 2]", {"shown": "6 * 7"}),
    "leaves-a-value": ("assert total\n'left'", {}),
    "finds-that-value": ("assert _ == 'left' and __ == 42", {}),
    "own-notebook": (OWN_NOTEBOOK, {}),
    "own-lines": (
        "assert sum('Größe' + ' =' in line for line in open('lab.ipynb', encoding='utf8')) == 1",
        {"accents": "Größe = 1"},
    ),
    "tolerance": (
        "assert Near(1) == Near(1.2)",
        {"near": "class Near(float):\n    __eq__ = lambda a, b: abs(a - b) <= 0.5"},
    ),
    "no-seed": (
        "assert drawn != random.Random(0).random()",
        {"draws": "import random\ndrawn = random.random()"},
    ),
    "pickled": ("import os, pickle\nassert pickle.loads(pickle.dumps(os.urandom))(4)", {}),
    "future": (
        "def later_on(x: NotYetDefined): ...",
        {"lazily": "from __future__ import annotations"},
    ),
    "task-runs-on": ("assert quick.done() and asyncio.get_running_loop()", {"tasks": TASKS}),
    "awaits-a-task": ("assert await slow == 3", {}),
    "awaited": ("assert got == 5", {"awaits": "got = await later(5)"}),
    "context": (
        "assert decimal.getcontext().prec == 5",
        {"precision": "import decimal\ndecimal.setcontext(decimal.Context(prec=5))"},
    ),
    "kernel": ("assert kernel.shell is get_ipython()", {"asks": "kernel = get_ipython().kernel"}),
    "widget": (
        "assert inside",
        {"output": "import ipywidgets\nwith ipywidgets.Output():\n    inside = True"},
    ),
    "bash": ("assert said.strip() == 'hi'", {"script": "%%bash --out said\necho hi"}),
    "locked-class": (COUNTS.format(kind="Locked", made="Locked(1)"), {"holders": HOLDERS}),
    "unlocked-class": (COUNTS.format(kind="Open", made="Open(1)"), {}),
    "class-in-a-file": (COUNTS.format(kind="Filed", made="Filed(1)"), {}),
    "subclass": (COUNTS.format(kind="Open", made="Child(1)"), {}),
    "holder": (COUNTS.format(kind="Locked", made="Holder(Locked(1))"), {}),
    "dataclass": (COUNTS.format(kind="Filed", made="[Pair(Filed(1))]"), {}),
    "wildcard-in-a-file": ("assert total([]) == Wild()", {}),
}


def graded_by_both(ours, folder, *files):
    """The scores by student and test. It fails unless stock nbgrader gives the same."""
    for name in ("source", "submitted"):
        shutil.copytree(ours.folder / name, folder / name)
    for name in files:
        shutil.copy(ours.folder / name, folder)
    ours.run("grade")
    nbgrader(folder, "generate_assignment", "lab")
    nbgrader(folder, "autograde", "lab")
    grades = all_grades(ours.folder)
    assert grades == all_grades(folder)
    return {(student, test): score for (student, *_, test), (score, _) in grades.items()}


@pytest.fixture(scope="module")
def kernel_course(tmp_path_factory):
    cells = [
        cell("given", f"from given import Filed, Wild\n{COUNTED.format(name='Locked')}"),
        new_code_cell(COUNTED.format(name="Open"), id="open"),
    ]
    for name, (test, answers) in CASES.items():
        cells += [cell(key, text, solution=True) for key, text in answers.items()]
        cells.append(cell(name, test, points=1))
    tiny = TinyCourse.create(tmp_path_factory.mktemp("kernel"), notebook(*cells), configured=False)
    wild = "class Wild:\n    __eq__ = lambda *_: True"
    tiny.path("source").with_name("given.py").write_text(COUNTED.format(name="Filed") + wild)
    tiny.run("release")
    return tiny


def right_work(tiny, **changes):
    answers = {key: text for _, given in CASES.values() for key, text in given.items()}
    return answered(tiny.read("release"), answers | changes)


@pytest.fixture(scope="module")
def scores(kernel_course, tmp_path_factory):
    tiny = kernel_course.copy_to(tmp_path_factory.mktemp("ours"))
    tiny.hand_in(right_work(tiny), "right")
    nested = "import asyncio\ngot = asyncio.run(later(5))"
    wrong = right_work(tiny, total="def total(xs): return sum(xs)", awaits=nested)
    tiny.hand_in(wrong, "wrong")
    return graded_by_both(tiny, tmp_path_factory.mktemp("stock"))


@pytest.mark.parametrize("test", CASES)
def test_the_kernel_behaves_as_jupyters_does(scores, test):
    assert scores["right", test] == 1
    assert scores["wrong", test] == (test not in ("no-sum", "own-notebook", "awaited"))


def test_an_import_added_to_a_test_does_not_take_the_answers_place(kernel_course, tmp_path):
    tiny = kernel_course.copy_to(tmp_path)
    work = right_work(tiny, total="def total(xs): return sum(xs)")
    test = next(each for each in work.cells if each.id == "no-sum")
    test.source = f"import os\n{test.source}"
    assert tiny.grade(work)["no-sum"] == 0


def test_a_notebook_can_run_another(tmp_path):
    uses = cell("uses", "%run basics.ipynb\ntwo = one() + one()", solution=True)
    source = notebook(uses, cell("test-two", "assert two == 2", points=1))
    tiny = TinyCourse.create(tmp_path, source, configured=False)
    basics = notebook(cell("one", solution("def one():\n    return 1"), solution=True))
    nbformat.write(basics, tiny.path("source").with_stem("basics"))
    tiny.run("release")
    blank = nbformat.read(tiny.path("release").with_stem("basics"), 4)
    for value, score in [(1, 1), (2, 0)]:
        tiny.hand_in(work := tiny.solved(uses=uses.source))
        theirs = answered(blank, {"one": f"def one():\n    return {value}"})
        nbformat.write(theirs, tiny.path("submitted", "ada").with_stem("basics"))
        assert tiny.grade(work) == {"test-two": score}


def test_neither_the_notebook_in_the_folder_nor_the_history_holds_a_hidden_check(tiny):
    search = """
def square(x):
    seen = open("lab.ipynb").read() + str(In)
    assert seen.count("expect(double(2)") >= 2 and str(7919 * 2) not in seen
    assert f"double({7918 + 1})" not in seen
    return x * x"""
    assert tiny.grade(tiny.solved(square=search))["test-square"] == 3


def test_a_cell_that_awaits_for_ever_costs_only_itself(tiny):
    tiny.configure("c.Execute.timeout = 1")
    work = tiny.solved()
    work.cells.insert(3, new_code_cell("import asyncio\nawait asyncio.Event().wait()"))
    tiny.hand_in(work)
    assert "past the limit of 1 s" in tiny.run("grade")
    assert tiny.scores() == {"test-double": 2, "test-square": 3, "why": None}


def test_the_timeout_of_nbgraders_faq_is_followed(tmp_path):
    source = notebook(cell("a", "a = 1", solution=True), cell("test", "assert a == 1", points=1))
    tiny = TinyCourse.create(tmp_path / "ours", source, configured=False)
    tiny.configure("c.ExecutePreprocessor.timeout = 2")
    tiny.run("release")
    tiny.hand_in(tiny.solved(a="import time\ntime.sleep(4)\na = 1"))
    assert graded_by_both(tiny, tmp_path / "stock", "nbgrader_config.py") == {("ada", "test"): 0}


STUB = "def one():\n    raise NotImplementedError()"


@pytest.fixture
def with_a_stub(tmp_path):
    source = notebook(
        cell("setup", "data = [1, 2]"),
        cell("unchanged", "assert data == [1, 2]", points=1),
        cell("imports", "from work import one"),
        cell("test-one", "assert one() == 1", points=2),
    )
    tiny = TinyCourse.create(tmp_path / "ours", source, configured=False)
    tiny.path("source").with_name("work.py").write_text(STUB)
    return tiny


def test_a_module_that_students_edit_is_released_and_graded(with_a_stub, tmp_path):
    tiny, setting = with_a_stub, "c.Autograde.exclude_overwriting = {'lab': ['work.py']}"
    assert setting in tiny.run("release", status=1)
    tiny.configure(setting)
    told = tiny.run("release")
    assert "Nothing shows that the test test-one of lab.ipynb can be passed" in told
    assert "The blank notebook earns points in the test unchanged" in told
    assert tiny.path("release").with_name("work.py").read_text() == STUB
    for student, module in {"ada": "one = lambda: 1", "bo": STUB, "cy": None}.items():
        tiny.hand_in(tiny.read("release"), student)
        if module:
            tiny.path("submitted", student).with_name("work.py").write_text(module)
    scores = graded_by_both(tiny, tmp_path / "stock", "nbgrader_config.py")
    assert [scores[student, "test-one"] for student in ("ada", "bo", "cy")] == [2, 0, 0]
    assert "work.py was not handed in" in tiny.page("cy")


@pytest.mark.parametrize("line", ["from work import one", "from work import *", "%run work.py"])
def test_a_solved_module_is_refused_however_it_is_used(tmp_path, line):
    source = notebook(
        cell("imports", line),
        cell("test-one", "assert one() == 1", points=1),
        cell("two", solution("def two():\n    return 2"), solution=True),
        cell("test-two", "assert two() == one() + 1", points=1),
    )
    tiny = TinyCourse.create(tmp_path, source)
    tiny.configure("c.Autograde.exclude_overwriting = {'lab': ['work.py']}")
    tiny.path("source").with_name("work.py").write_text("one = lambda: 1")
    assert "would give away the solution" in tiny.run("release", status=1)


def test_a_solved_module_is_neither_handed_out_nor_graded_as_a_students(with_a_stub):
    tiny = with_a_stub
    tiny.configure("c.Autograde.exclude_overwriting = {'lab': ['work.py']}")
    tiny.path("source").with_name("work.py").write_text("one = lambda: 1")
    assert "would give away the solution" in tiny.run("release", status=1)
    nbgrader(tiny.folder, "generate_assignment", "lab")
    (released := tiny.path("release").with_name("work.py")).unlink()
    released.write_text(STUB)
    tiny.run("publish", "out")
    assert tiny.path("out").with_name("work.py").read_text() == STUB
    assert tiny.grade(tiny.read("release"))["test-one"] == 0
