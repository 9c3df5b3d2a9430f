"""The same hand-in draws the same random numbers on every regrade."""

import json
from contextlib import closing

import pytest
from nbformat.v4 import new_code_cell

from grader.engine.job import grade
from grader.engine.uploads import Uploads
from grader.sandbox.launcher import FIXED_VARIABLES, ColdLauncher
from tests.support import master_in
from tests.tiny_course import TinyCourse, cell, notebook

IMPORTS = "import gymnasium, multiprocessing, os, random, secrets, uuid, numpy as np, torch"
IN_A_CHILD = """
def in_a_child(draw):
    reading, writing = multiprocessing.Pipe()
    multiprocessing.get_context("fork").Process(target=lambda: writing.send(draw())).start()
    return reading.recv()
"""
SOURCES = [
    "random.random()",
    "np.random.rand()",
    "torch.rand(1).item()",
    "np.random.default_rng().random()",
    "np.random.SeedSequence().entropy",
    "np.random.Generator(np.random.Philox()).random()",
    "np.random.RandomState().rand()",
    "np.random.seed() or np.random.rand()",
    "random.Random().random()",
    "random.seed() or random.random()",
    "random.SystemRandom().random()",
    "secrets.token_hex(), os.urandom(8), uuid.uuid4()",
    "gymnasium.make('CartPole-v1').reset()[0]",
    "gymnasium.spaces.Discrete(10**9).sample()",
    "torch.seed(), torch.rand(1).item()",
    "torch.Generator().seed()",
    "in_a_child(lambda: (random.random(), np.random.default_rng().random()))",
]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """The instructor imports nothing, so the libraries are first loaded by the student."""
    source = notebook(cell("a", "a = 1", solution=True), cell("test", "assert a", points=1))
    tiny = TinyCourse.create(tmp_path_factory.mktemp("plain"), source)
    tiny.run("release")
    return tiny


def printed(tiny, launcher, setup, draws):
    work = tiny.solved(a=setup)
    work.cells += [new_code_cell(f"for _ in range(2): print({draw})") for draw in draws]
    files = {"lab.ipynb": json.dumps(work).encode()}
    graded = grade(master_in(tiny.folder, "lab"), Uploads(files), launcher).notebooks["lab.ipynb"]
    return {
        draw: each.outputs[0].text.splitlines()
        for draw, each in zip(draws, graded.cells[2:], strict=True)
    }


@pytest.fixture(scope="module")
def two_runs(plain):
    """Before the second, a classmate's notebook has had the server import libraries."""
    with closing(master_in(plain.folder, "lab").open_launcher()) as launcher:
        first = printed(plain, launcher, IMPORTS + IN_A_CHILD, SOURCES)
        launcher.preload(["scipy.stats", "torch"])
        return first, printed(plain, launcher, IMPORTS + IN_A_CHILD, SOURCES)


@pytest.mark.parametrize("source", SOURCES)
def test_unseeded_numbers_repeat_in_a_regrade_and_not_within_a_run(two_runs, source):
    first, second = (run[source] for run in two_runs)
    assert first == second
    assert len(set(first)) == 2


def test_so_they_do_where_processes_cannot_be_forked(plain, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "random")
    draws = ["np.random.rand(), np.random.default_rng().random(), hash('a')"]
    with closing(ColdLauncher(FIXED_VARIABLES)) as launcher:
        first, second = (printed(plain, launcher, "import numpy as np", draws) for _ in range(2))
    assert first == second
