"""Stored runs are added to, survive a restart, and never outlive what they were made from."""

import importlib
import subprocess
import sys
import types

import numpy as np
import pytest

from helpers.testbed import cache

pytestmark = [pytest.mark.lesson("05"), pytest.mark.usefixtures("own_folder")]

NOTEBOOK = """
import functools
import numpy as np
from helpers.testbed import BanditEnvironment, BatchAgent, evaluate

WEIGHTS = np.array([1.0, 2.0])

def shifted(by):
    return lambda x: x + by

shift = shifted(1)

@functools.cache
def scale(power=1):
    return 3**power

class Bandit(BanditEnvironment):
    batched = True
    def bandit_step(self, a):
        return self.np_random.normal(WEIGHTS[a]), 1.0 - a

class Parent(BatchAgent):
    bias = 5
    @np.errstate(all="ignore")
    def reset(self):
        self.mood = "calm" in {"calm", "bold", "shy", "sly"}, np.random.rand()
    @functools.cached_property
    def spare(self):
        return 11
    @property
    def offset(self):
        return 7

class Child(Parent):
    def __init__(self, env, rate):
        super().__init__(env)
        self.rate = rate
    def pi(self, t):
        return np.array([shift(n) * scale() + self.bias + self.offset for n in self.rows]) % 2

env = Bandit(2)
agent = Child(env, 0.25)

def add_runs(steps=4, **options):
    return evaluate(env, {"a": agent}, 3, steps, max_episodes=8, **options)["a"]
"""


def run(source=NOTEBOOK):
    names = {"__name__": "__main__"}
    exec(source, names)
    return names


def test_calls_add_new_runs_up_to_the_maximum():
    calls = [run()["add_runs"]() for _ in range(4)]
    assert [curves.runs for curves in calls] == [3, 6, 8, 8]
    assert not np.allclose(calls[0].mean("reward"), calls[1].mean("reward"))
    assert np.array_equal(calls[2].sums, calls[3].sums)


def test_without_the_cache_nothing_is_read_or_written():
    assert run()["add_runs"](use_cache=False).runs == 3
    assert not cache.FOLDER.exists()
    run()["add_runs"]()
    assert run()["add_runs"](use_cache=False).runs == 3


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("0.25", "0.26"),
        ("% 2", "% 1"),
        ("[1.0, 2.0]", "[1.0, 2.5]"),
        ("shifted(1)", "shifted(2)"),
        ("x + by", "x - by"),
        ("3**power", "5**power"),
        ("power=1", "power=2"),
        ("bias = 5", "bias = 6"),
        ("return 7", "return 8"),
        ("return 11", "return 12"),
        ('"sly"', '"wry"'),
        ("np_random.normal", "np_random.laplace"),
        ("batched = True", "batched = False"),
        ("steps=4", "steps=5"),
        ("**options)[", "seed=1)["),
    ],
)
def test_any_change_starts_afresh(old, new):
    assert [run()["add_runs"]().runs for _ in range(2)] == [3, 6]
    assert run(NOTEBOOK.replace(old, new))["add_runs"]().runs == 3


def test_a_change_to_an_imported_file_starts_afresh(own_folder, monkeypatch):
    monkeypatch.syspath_prepend(own_folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    counts = []
    for source in (NOTEBOOK, NOTEBOOK, NOTEBOOK.replace("x + by", "x - by")):
        (own_folder / "my_agents.py").write_text(source)
        counts.append(importlib.import_module("my_agents").add_runs().runs)
        del sys.modules["my_agents"]
    assert counts == [3, 6, 3]


def test_a_change_to_what_a_method_imports_starts_afresh(monkeypatch):
    source = NOTEBOOK.replace("return 7", "from my_numbers import N; return N")
    monkeypatch.setitem(sys.modules, "my_numbers", module := types.ModuleType("my_numbers"))
    counts = []
    for module.N in (1, 1, 2):
        counts.append(run(source)["add_runs"]().runs)
    assert counts == [3, 6, 3]


def test_comments_earlier_use_and_a_restart_change_nothing():
    def runs_in_a_new_process(source):
        program = [sys.executable, "-c", f"{source}\nprint(add_runs().runs)"]
        return int(subprocess.check_output(program, stderr=subprocess.DEVNULL))

    assert runs_in_a_new_process(NOTEBOOK) == 3
    used = f"# A comment\n\n{NOTEBOOK}\nenv.reset(); env.step(1); agent.begin(5, 9); agent.pi(1)"
    assert runs_in_a_new_process(used) == 6


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:100], lambda b: b[:-9] + b"\x7f" + b[-8:], lambda b: b + b"1"],
)
def test_a_damaged_file_is_recomputed(damage):
    first = run()["add_runs"]()
    (path,) = cache.FOLDER.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert np.array_equal(run()["add_runs"]().sums, first.sums)
    assert run()["add_runs"]().runs == 6


def test_runs_that_cannot_be_stored_are_still_returned(capsys):
    cache.FOLDER.write_text("a file in the way")
    assert run()["add_runs"]().runs == 3
    assert "could not be stored" in capsys.readouterr().out


def test_what_cannot_be_compared_is_not_stored(capsys):
    source = NOTEBOOK.replace("return 7", "return next(ticks)") + "ticks = (1 for _ in range(999))"
    assert [run(source)["add_runs"]().runs for _ in range(2)] == [3, 3]
    assert "not stored" in capsys.readouterr().out
