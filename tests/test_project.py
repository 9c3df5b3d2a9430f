"""The project's own files agree with one another."""

import re
import subprocess
import sys
import tomllib
from collections import Counter

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from grader.basics.errors import CourseError
from grader.demo.samples import read_samples
from tests.support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
ONLY_ON_PYPI = ("py-landlock", "pyseccomp")
PYPI_NAMES = {"pytorch": "torch", "matplotlib-base": "matplotlib"}


def ranges(lines):
    return {PYPI_NAMES.get(r.name, r.name): r.specifier for r in map(Requirement, lines)}


def test_conda_environment_matches_pyproject():
    *packages, _pip, installs = yaml.safe_load((ROOT / "environment.yml").read_text())[
        "dependencies"
    ]
    wanted = [f"python{PROJECT['requires-python']}", *PROJECT["dependencies"]]
    wanted = [each for each in wanted if Requirement(each).name not in ONLY_ON_PYPI]
    assert ranges(packages) == ranges(wanted)
    assert installs == {"pip": ["--editable ."]}


def test_constraints_pin_every_dependency_within_its_range():
    lines = re.findall(r"^(\S+)==(\S+)", (ROOT / "constraints.txt").read_text(), re.MULTILINE)
    pins = {canonicalize_name(name): version for name, version in lines}
    wanted = ranges(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"])
    assert [name for name, allowed in wanted.items() if pins[name] not in allowed] == []


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("helpers.restaurants", {"grader", "nbgrader", "torch"}),
        (
            "helpers.lab, helpers.casino, helpers.workshop, helpers.testbed",
            {"grader", "nbgrader", "torch"},
        ),
        ("grader.cli", {"nbgrader", "numpy"}),
        ("grader.sandbox.server", {"nbgrader", "helpers", "sqlalchemy"}),
    ],
)
def test_a_module_loads_no_more_than_it_may(module, unwanted):
    program = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert unwanted.isdisjoint(loaded)


@pytest.mark.parametrize(
    ("text", "told"),
    [("# %% greedy: fine\n1", "should read"), ("# %% greedy | wrong: bad\n1", "# hint:")],
)
def test_a_malformed_sample_is_named(tmp_path, text, told):
    (tmp_path / "lab.py").write_text(text)
    with pytest.raises(CourseError, match=told):
        read_samples(tmp_path / "lab.py")


def test_no_two_classes_share_a_name():
    sources = [path for package in ("grader", "helpers") for path in (ROOT / package).rglob("*.py")]
    text = "\n".join(path.read_text(encoding="utf-8") for path in sources)
    names = Counter(re.findall(r"^class (\w+)", text, re.MULTILINE))
    assert [name for name, uses in names.items() if uses > 1] == []
