"""The package as a user installs it: in a clean environment, far from this checkout."""

import json
import os
import subprocess
import sys

import nbformat
import pytest

from grader.demo.samples import answered
from grader.sandbox.walls import why_unavailable
from tests.support import NOTEBOOKS, ROOT, full_only

pytestmark = full_only
LESSON = NOTEBOOKS[0].stem
PROBE = """
import helpers
for path in {paths!r}:
    try:
        open(path).close()
        print("read", path)
    except PermissionError:
        print("denied", path)
print("imported", helpers.__file__)
"""


def run(*command, cwd):
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    run(sys.executable, "-m", "venv", folder / "venv", cwd=folder)
    return folder / "venv"


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_it_starts_a_course_runs_the_demo_and_hides_its_solutions(environment, way, tmp_path):
    pip, course = environment / "bin" / "pip", environment / "bin" / "course"
    package = f"git+{ROOT.as_uri()}"
    if way == "wheel":
        run(pip, "wheel", "--no-deps", ROOT, cwd=tmp_path)
        (package,) = tmp_path.glob("*.whl")
    run(pip, "uninstall", "--yes", "bandits-to-language-models", cwd=tmp_path)
    run(pip, "install", "--constraint", ROOT / "constraints.txt", package, cwd=tmp_path)

    told = run(course, "demo", "--students", "2", cwd=tmp_path)
    assert all(path.stem in told for path in NOTEBOOKS)
    assert (tmp_path / "demo" / "exports" / "report.html").exists()

    run(course, "init", "new", cwd=tmp_path)
    run(course, "release", LESSON, cwd=(new := tmp_path / "new"))
    if cause := why_unavailable():
        pytest.skip(cause)
    copies = [str(path) for path in environment.rglob(f"{LESSON}*.*")]
    assert {path.rpartition(".")[2] for path in copies} >= {"ipynb", "py"}
    blank = nbformat.read(new / "release" / LESSON / f"{LESSON}.ipynb", 4)
    (folder := new / "submitted" / "made-up" / LESSON).mkdir(parents=True)
    work = answered(blank, {"greedy": PROBE.format(paths=copies)})
    (folder / "work.ipynb").write_text(json.dumps(work))
    run(course, "grade", cwd=new)
    graded = nbformat.read(new / "autograded" / "made-up" / LESSON / f"{LESSON}.ipynb", 4)
    (cell,) = (cell for cell in graded.cells if cell.id == "greedy")
    *tries, imported = cell.outputs[0].text.splitlines()
    assert tries == [f"denied {path}" for path in copies]
    assert imported.startswith(f"imported {environment}")
