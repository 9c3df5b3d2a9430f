import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from grader.sandbox.walls import why_unavailable
from tests.tiny_course import TinyCourse, lab

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

if why_unavailable():
    # The tests' students are made up, so here they can do without. nbgrader reads this folder.
    os.environ["JUPYTER_CONFIG_PATH"] = folder = tempfile.mkdtemp()
    Path(folder, "nbgrader_config.py").write_text("c.Limits.confined = False")


@pytest.fixture(scope="session")
def released_lab(tmp_path_factory):
    tiny = TinyCourse.create(tmp_path_factory.mktemp("lab"), lab())
    tiny.run("release")
    return tiny


@pytest.fixture
def tiny(released_lab, tmp_path):
    """A released course of this test's own."""
    return released_lab.copy_to(tmp_path)


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    """An empty working folder, which is where the games save their play."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs chromium or google-chrome on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page(viewport={"width": 1280, "height": 1000})
        browser.close()
