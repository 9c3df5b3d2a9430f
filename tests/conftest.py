import os
import shutil
import tempfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from grader.sandbox.walls import why_unavailable
from helpers.arguments import InputError
from tests.support import NOTEBOOKS, lesson_path
from tests.tiny_course import TinyCourse, lab, quiz

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

if why_unavailable():
    # The tests' students are made up, so here they can do without. nbgrader reads this folder.
    os.environ["JUPYTER_CONFIG_PATH"] = folder = tempfile.mkdtemp()
    Path(folder, "nbgrader_config.py").write_text("c.Limits.confined = False")


def lesson_of(test):
    """A test is about the lesson that its marker names, or whose source is a parameter."""
    if marker := test.get_closest_marker("lesson"):
        return lesson_path(*marker.args).stem
    values = test.callspec.params.values() if hasattr(test, "callspec") else ()
    return next((v.stem for v in values if isinstance(v, Path) and v in NOTEBOOKS), None)


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(items):
    """A module's tests share fixtures, so they go to one worker. Each lesson is a group apart."""
    if start := os.environ.get("LESSON"):
        wanted = [path.stem for path in NOTEBOOKS if path.stem.startswith(start)]
        if not wanted:
            raise pytest.UsageError(f"No lesson's name starts with {start}.")
        items[:] = [test for test in items if lesson_of(test) in wanted]
    for test in items:
        if not test.get_closest_marker("xdist_group"):
            group = " ".join(filter(None, [test.path.stem, lesson_of(test)]))
            test.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session")
def released_lab(tmp_path_factory):
    tiny = TinyCourse.create(tmp_path_factory.mktemp("lab"), lab())
    tiny.run("release")
    return tiny


@pytest.fixture
def tiny(released_lab, tmp_path):
    """A released course of this test's own."""
    return released_lab.copy_to(tmp_path)


@pytest.fixture(scope="session")
def released_pair(released_lab, tmp_path_factory):
    pair = released_lab.copy_to(tmp_path_factory.mktemp("pair"))
    (pair.folder / "source" / "quiz").mkdir()
    nbformat.write(quiz(), pair.folder / "source" / "quiz" / "quiz.ipynb")
    pair.run("release", "quiz")
    return pair


@pytest.fixture
def pair(released_pair, tmp_path):
    """The same, with the assignments lab and quiz."""
    return released_pair.copy_to(tmp_path)


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    """An empty working folder, which is where the games save their play."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def hub():
    from transformers import AutoModel, AutoTokenizer

    from helpers.language import downloading
    from tests.random_models import JUDGE, SMALL

    for name in (SMALL, JUDGE):
        try:
            with downloading(name):
                AutoTokenizer.from_pretrained(name)
                AutoModel.from_pretrained(name)
        except InputError as error:
            pytest.skip(f"needs {name} from huggingface.co: {str(error).splitlines()[-1].strip()}")


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs chromium or google-chrome on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page(viewport={"width": 1280, "height": 1000})
        browser.close()
