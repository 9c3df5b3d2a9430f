"""A right answer passes its checks whatever the random numbers are."""

import random

import nbformat
import numpy as np
import pytest

from grader.demo.samples import read_samples, samples_file
from grader.notebook.cells import grade_id, is_skipped, is_test
from helpers import run_size
from tests.solved import checks_after, definitions
from tests.support import NOTEBOOKS, ROOT

USE_NUMPYS_GENERATOR = [path for path in NOTEBOOKS if "default_rng" in path.read_text("utf-8")]
RIGHT = [
    pytest.param(path, sample, id=f"{path.stem[:2]} {sample.cell}: {sample.title}")
    for path in USE_NUMPYS_GENERATOR
    for sample in read_samples(samples_file(ROOT, path.name))
    if sample.verdict == "right"
]
default_rng = np.random.default_rng


def with_other_luck(luck):
    """Like np.random.default_rng, but every seed that a check gives leads to other numbers."""

    def generator(seed=None):
        if isinstance(seed, np.random.Generator):
            return seed
        return default_rng([luck, random.getrandbits(32) if seed is None else seed])

    return generator


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("path", "sample"), RIGHT)
def test_right_sample_passes_under_many_seeds(path, sample, monkeypatch, capsys):
    notebook = nbformat.read(path, 4)
    given = [cell.id for cell in notebook.cells if not is_skipped(cell) and not is_test(cell)]
    names = definitions(path.stem, *given)
    exec(sample.source, names)
    own = checks_after(notebook)[sample.cell]
    checks = "\n".join(cell.source for cell in notebook.cells if grade_id(cell) in own)
    compiled, seeds = compile(checks, "checks", "exec"), run_size(200, quick=5)
    for luck in range(seeds):
        random.seed(luck)
        np.random.seed(luck)
        monkeypatch.setattr(np.random, "default_rng", with_other_luck(luck))
        exec(compiled, names)
    assert capsys.readouterr().out.count("✓") == seeds * checks.count("expect(")
