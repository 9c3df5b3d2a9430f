"""`course publish` and `course init`."""

import json

import nbformat
import pytest

from grader.demo.samples import answered
from tests.support import NOTEBOOKS, ROOT, course
from tests.tiny_course import FULL_MARKS, RIGHT, TinyCourse, lab

COLAB = "https://colab.research.google.com/"


def names_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    source = lab()
    source.cells[0].source = 'HELPERS_URL = ""\nfrom helpers import expect'
    tiny = TinyCourse.create(tmp_path_factory.mktemp("hosted"), source)
    tiny.run("release")
    return tiny


@pytest.mark.parametrize(
    ("url", "place"),
    [
        ("https://github.com/made-up/rl", "main"),
        ("https://github.com/made-up/rl.git", "main"),
        ("https://github.com/made-up/rl/tree/spring/week 1/", "spring/week%201"),
        ("https://raw.githubusercontent.com/made-up/rl/refs/heads/spring", "spring"),
    ],
)
def test_an_address_on_github_gives_colab_links_and_fetches_from_there(
    hosted, tmp_path, url, place
):
    hosted.run("publish", tmp_path, "--url", url)
    link, setup, *_ = nbformat.read(tmp_path / "lab" / "lab.ipynb", 4).cells
    assert link.source == f"[Open in Colab]({COLAB}github/made-up/rl/blob/{place}/lab/lab.ipynb)"
    assert link.source in (tmp_path / "README.md").read_text()
    assert f'"https://raw.githubusercontent.com/made-up/rl/{place}/helpers.zip"' in setup.source


@pytest.mark.parametrize("url", ["https://github.com/made-up/rl", "https://example.org/rl"])
def test_what_publishing_adds_is_not_taken_for_the_students_work(hosted, tmp_path, url):
    tiny = hosted.copy_to(tmp_path)
    assert ("only from GitHub" in tiny.run("publish", "out", "--url", url)) == ("example" in url)
    published = nbformat.read(tiny.folder / "out" / "lab" / "lab.ipynb", 4)
    tiny.hand_in(answered(published, RIGHT | {"why": "YOUR ANSWER HERE"}))
    assert "ada: " not in tiny.run("grade")
    assert tiny.scores() == FULL_MARKS | {"why": 0}
    assert "Colab" not in tiny.page()


def test_answers_saved_in_release_are_not_published(tiny):
    tiny.path("release").write_text(json.dumps(tiny.solved()))
    tiny.run("publish", "out")
    assert "2 * x" not in (tiny.folder / "out" / "lab" / "lab.ipynb").read_text()


def test_a_marker_misspelt_since_the_release_stops_it(tiny):
    tiny.edit_source("HIDDEN TESTS", "Hidden Tests")
    assert "course release" in tiny.run("publish", "out", status=1)
    assert not (tiny.folder / "out").exists()


@pytest.mark.parametrize(("name", "text"), [("lab.pdf", "%PDF"), ("a.py", "# ### BEGIN SOLUTION")])
def test_a_copy_of_the_solution_beside_it_stops_both_release_and_publish(tiny, name, text):
    tiny.path("source").with_name(name).write_text(text)
    for command in (["release"], ["publish", "out"]):
        assert f"{name}, in the source of lab, looks like" in tiny.run(*command, status=1)


def test_publishing_again_removes_only_what_it_wrote_before(pair):
    (out := pair.folder / "out" / ".git").mkdir(parents=True)
    pair.run("publish", "out")
    (out.parent / "slides.pdf").write_text("mine")
    told = pair.run("publish", "out", "--only", "quiz")
    assert "not ours: slides.pdf" in told
    assert "no longer among them: lab/lab.ipynb" in told
    assert {"quiz.ipynb", "slides.pdf"} <= set(names_in(out.parent))
    assert out.exists()
    assert not (out.parent / "lab").exists()


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["."], "part of the course"),
        (["source/out"], "part of the course"),
        (["mine"], "already holds notes.txt"),
        (["out", "--url", "example.org"], "Start it with https://"),
        (["out", "--url", "https://github.com/made-up"], "OWNER/REPO"),
        (["out", "--url", "https://me:secret@example.org"], "no password"),
    ],
)
def test_publish_says_what_is_amiss(tiny, arguments, told):
    (tiny.folder / "mine").mkdir()
    (tiny.folder / "mine" / "notes.txt").write_text("mine")
    assert told in tiny.run("publish", *arguments, status=1)


def test_init_starts_a_course_and_overwrites_none(tmp_path):
    assert "7 lessons" in course(tmp_path, "init", "new")
    made = tmp_path / "new"
    assert names_in(made / "source") == [path.name for path in NOTEBOOKS]
    assert names_in(made / "samples") == [f"{path.stem}.py" for path in NOTEBOOKS]
    assert (made / "nbgrader_config.py").read_text() == (ROOT / "nbgrader_config.py").read_text()
    assert {"/submitted/", "/term.toml"} <= set((made / ".gitignore").read_text().split())
    assert "Run `course release` first" in course(made, "publish", "out", status=1)
    assert "is in use" in course(tmp_path, "init", "new", status=1)
