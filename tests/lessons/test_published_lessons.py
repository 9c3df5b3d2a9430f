"""The lessons as students get them: the published folder, and every cell of it run."""

import functools
import io
import json
import re
import shutil
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from operator import sub

import nbformat
import pytest
import yaml
from nbformat.v4 import new_code_cell
from nbgrader.utils import is_solution

from grader.basics.folders import write_files
from grader.demo.samples import answered, read_samples, samples_file
from grader.notebook.cells import grade_id, is_test
from helpers import run_size
from tests.solved import HIDDEN, SOLUTION
from tests.student_run import complaints, edited, errors_in, printed, run_as_student, with_data
from tests.support import LESSONS_THAT_DOWNLOAD, NOTEBOOKS, ROOT, course, lesson_path

COLAB_PYTHON = ROOT / ".venv" / "colab" / "bin" / "python"
NO_COLAB = pytest.mark.skip(reason="needs micromamba, mamba or conda, for `make colab`")
WITHOUT_CONDA = ["clone", pytest.param("colab", marks=NO_COLAB)]
# The quick run has time for one of them.
PLACES = ["colab", "clone"][: run_size(2, quick=1)] if COLAB_PYTHON.exists() else WITHOUT_CONDA
SURROUNDINGS = """
import json, platform, helpers
from importlib.metadata import distributions
found = {each.name.lower().replace("_", "-"): each.version for each in distributions()}
print(json.dumps({"python": platform.python_version(), "helpers": helpers.__file__, **found}))
"""
MOCK_COLAB = """
import sys, types
files = types.SimpleNamespace(upload=lambda: {"helpers (1).zip": b""})
sys.modules["google"] = types.ModuleType("google")
sys.modules["google.colab"] = types.SimpleNamespace(files=files)
"""


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A new course, published on a loopback server. Gives the folder."""
    home, folder = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("site")
    course(ROOT, "init", home)
    shutil.copytree(ROOT / "release", home / "release")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        course(home, "publish", folder, "--url", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever).start()
        yield folder
        server.shutdown()


def use_colabs_kernel(notebook, folder, monkeypatch):
    kernel = folder / "kernels" / "colab" / "kernel.json"
    kernel.parent.mkdir(parents=True)
    argv = [str(COLAB_PYTHON), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel.write_text(json.dumps({"argv": argv, "display_name": "Colab", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(folder))
    monkeypatch.setenv("COURSE_QUICK", "1")
    notebook.metadata.kernelspec.name = "colab"


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_every_cell_of_a_solved_lesson_runs(path, place, site, tmp_path, monkeypatch, request):
    folder = (site if place == "colab" else ROOT / "release") / path.parent.name
    answers = {grade_id(c): c.source for c in nbformat.read(path, 4).cells if is_solution(c)}
    notebook = answered(nbformat.read(folder / path.name, 4), answers)
    notebook.cells.append(new_code_cell(SURROUNDINGS, id="surroundings"))
    if path in LESSONS_THAT_DOWNLOAD:
        request.getfixturevalue("hub")
        monkeypatch.setenv("COURSE_QUICK", "1")  # the full runs are benchmarks
        notebook = edited(notebook, 'pick_device("auto")', 'pick_device("cpu")')
    if place == "colab":
        use_colabs_kernel(notebook, tmp_path, monkeypatch)
    ran = run_as_student(with_data(notebook, "practice"), tmp_path, no_proxy="127.0.0.1")

    assert complaints(ran) == []
    checks = sum(map(is_test, ran.cells))
    assert f"{checks} of {checks} checks passed" in printed(ran, "progress")
    if place == "colab":
        assert_like_colab(json.loads(printed(ran, "surroundings")), tmp_path)
    if path == lesson_path("06"):
        assert "download of 0.53 GB" in printed(ran, "load")
        assert printed(ran, "pipeline").startswith("EleutherAI/gpt-neo-125m writes")
        assert printed(ran, "match").count("✓ same") == 3
        assert "MODEL-WRITTEN" in printed(ran, "data")
        before, after = printed(ran, "run").rstrip(".\n").split()[-3::2]
        assert float(after) < float(before)


def assert_like_colab(found, folder):
    listed = yaml.safe_load((ROOT / "tests" / "colab-environment.yml").read_text())
    pins = dict(line.split("==") for line in listed["dependencies"][-1]["pip"] if "==" in line)
    assert {name: found[name] for name in pins} == pins
    assert found["python"].startswith("3.13.")
    assert found.keys().isdisjoint({"nbgrader", "bandits-to-language-models"})
    assert found["helpers"].startswith(str(folder / "helpers.zip"))


def test_the_folder_holds_no_solution_hidden_test_rubric_or_sample(site):
    files = {p.relative_to(site).as_posix(): p.read_bytes() for p in site.rglob("*") if p.is_file()}
    assert set(files) == {
        *(f"{path.parent.name}/{path.name}" for path in NOTEBOOKS),
        *("README.md", "index.html", "environment.yml", "requirements.txt"),
        *("helpers.zip", ".published"),
    }
    with zipfile.ZipFile(io.BytesIO(files.pop("helpers.zip"))) as archive:
        assert all(re.fullmatch(r"helpers/[\w/]+\.py", name) for name in archive.namelist())
        texts = [archive.read(name).decode() for name in archive.namelist()]
    for name, content in files.items():
        cells = nbformat.reads(content.decode(), 4).cells if name.endswith(".ipynb") else []
        texts += [content.decode(), *(cell.source for cell in cells)]
    published = squeezed("\n".join(texts))
    assert not re.search("BEGIN SOLUTION|HIDDEN TESTS|MARK SCHEME|Rubric|Model answer", published)
    for path in NOTEBOOKS:
        source = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
        public = squeezed(SOLUTION.sub("", HIDDEN.sub("", source)))
        samples = [each.source for each in read_samples(samples_file(ROOT, path.name))]
        found = map(squeezed, [*SOLUTION.findall(source), *HIDDEN.findall(source), *samples])
        secrets = [each for each in found if len(each) > 25 and each not in public]
        assert len(secrets) > 50
        assert [each for each in secrets if each in published] == []


def squeezed(text):
    return " ".join(text.split())


def test_the_index_has_each_lessons_goals_time_and_points(site, page):
    page.goto((site / "index.html").as_uri())
    text = page.inner_text("main")
    assert text.count("You will learn to") == text.count("Time: about") == len(NOTEBOOKS)
    openings = [nbformat.read(path, 4).cells[0].source for path in NOTEBOOKS]
    totals = [int(re.search(r"\*\*Points:\*\* (\d+)", opening)[1]) for opening in openings]
    extra = [sum(map(int, re.findall(r"(\d+) \*\*for distinction", each))) for each in openings]
    assert list(map(int, re.findall(r"Points: (\d+)", text))) == list(map(sub, totals, extra))
    assert re.findall(r"(\d+) more for distinction", text) == [str(n) for n in extra if n] != []
    links = [link.get_attribute("href") for link in page.locator("a[href$='.ipynb']").all()]
    assert [(site / link).is_file() for link in links] == [True] * len(NOTEBOOKS)


def test_every_lesson_finds_helpers_in_the_same_way():
    cells = (next(c for c in nbformat.read(p, 4).cells if c.id == "setup") for p in NOTEBOOKS)
    assert len({cell.source.partition("restart the kernel")[0] for cell in cells}) == 1


@pytest.mark.parametrize(
    ("archive", "before", "found_at"),
    [
        ("a/b/helpers (1).zip", MOCK_COLAB, "a/b/helpers.zip"),
        ("a/helpers.zip", "", "a/helpers.zip"),
        ("elsewhere.zip", "", None),
    ],
    ids=["uploaded to Colab", "in the published folder", "missing"],
)
def test_without_an_address_the_set_up_cell_finds_the_archive_and_no_stranger(
    site, tmp_path, archive, before, found_at
):
    (folder := tmp_path / "a" / "b").mkdir(parents=True)
    write_files(folder, {"helpers/__init__.py": b"'An unrelated package of the same name.'"})
    shutil.copy(site / "helpers.zip", tmp_path / archive)
    lesson = nbformat.read(ROOT / "release" / NOTEBOOKS[0].parent.name / NOTEBOOKS[0].name, 4)
    report = new_code_cell("print(restaurants.__file__)", id="report")
    lesson.cells = [new_code_cell(before), lesson.cells[1], report]
    ran = run_as_student(lesson, folder)
    assert ("Please upload helpers.zip" in printed(ran, "setup")) == bool(before)
    if found_at:
        assert printed(ran, "report").startswith(str(tmp_path / found_at))
    else:
        assert "Put the course's helpers.zip beside" in errors_in(ran.cells[1])[0].evalue
