"""`course publish` and `course init`."""

import errno
import json
from pathlib import Path

import nbformat
import pytest

from grader.demo.samples import answered
from tests.support import NOTEBOOKS, ROOT, course, nbgrader, tree
from tests.tiny_course import FULL_MARKS, RIGHT, TinyCourse, cell, lab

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


def test_the_released_version_goes_out_whatever_has_happened_to_the_source(tiny):
    source = tiny.read("source")
    source.cells.append(cell("new", "A question.", markdown=True, points=1, solution=True))
    tiny.write_source(source)
    tiny.edit_source("HIDDEN TESTS", "Hidden Tests")
    tiny.path("source").with_name("later.csv").write_text("1")
    assert "run `course release lab`" in tiny.run("publish", "out")
    assert tiny.path("out").read_bytes() == tiny.path("release").read_bytes()
    assert names_in(tiny.path("out").parent) == ["lab.ipynb"]


@pytest.mark.parametrize(("name", "text"), [("lab.pdf", "%PDF"), ("a.py", "# ### BEGIN SOLUTION")])
def test_a_copy_of_the_solution_beside_it_never_goes_out(tiny, name, text):
    tiny.path("source").with_name(name).write_text(text)
    assert f"{name}, in the source of lab, looks like" in tiny.run("release", status=1)
    tiny.forget_all_but_release()
    tiny.run("publish", "out")
    assert names_in(tiny.path("out").parent) == ["lab.ipynb"]
    tiny.path("release").with_name(name).write_text(text)
    assert f"{name}, in the source of lab, looks like" in tiny.run("publish", "out", status=1)


@pytest.mark.parametrize("room", range(7))
def test_publishing_recovers_from_a_full_disk(tiny, monkeypatch, room):
    tiny.run("publish", "whole")
    write, written = Path.write_bytes, []

    def until_full(path, content):
        if len(written) < room:
            written.append(path)
            return write(path, content)
        write(path, content[:3])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", until_full)
        assert "No space left" in tiny.run("publish", "out", status=1)
    assert "not ours" not in tiny.run("publish", "out")
    assert tree(tiny.folder / "out") == tree(tiny.folder / "whole")


def test_a_folder_whose_list_was_cut_off_is_still_ours(tiny):
    tiny.run("publish", "out")
    (tiny.folder / "out" / ".published").write_text("")
    assert "Published 1 notebook" in tiny.run("publish", "out")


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
    assert f"{len(NOTEBOOKS)} lessons" in course(tmp_path, "init", "new")
    made = tmp_path / "new"
    assert names_in(made / "source") == [path.name for path in NOTEBOOKS]
    assert names_in(made / "samples") == [f"{path.stem}.py" for path in NOTEBOOKS]
    assert (made / "nbgrader_config.py").read_text() == (ROOT / "nbgrader_config.py").read_text()
    assert {"/submitted/", "/term.toml"} <= set((made / ".gitignore").read_text().split())
    assert "Run `course release` first" in course(made, "publish", "out", status=1)
    assert "is in use" in course(tmp_path, "init", "new", status=1)


def test_a_marker_that_nbgrader_alone_let_through_stops_it(tmp_path):
    tiny = TinyCourse.create(tmp_path, lab(), configured=False)
    tiny.edit_source("HIDDEN TESTS", "Hidden Tests")
    nbgrader(tmp_path, "generate_assignment", "lab")
    assert "still has `### BEGIN Hidden Tests`" in tiny.run("publish", "out", status=1)


def test_a_fresh_clone_publishes_what_release_has(tiny):
    tiny.forget_all_but_release()
    tiny.edit_source("double = square = None", "a_draft = True")
    assert "has changed since the release" in tiny.run("publish", "out")
    assert tiny.path("out").read_bytes() == tiny.path("release").read_bytes()
    tiny.edit_source("double(2), 4", "double(3), 6")
    assert "Run `course release lab`" in tiny.run("publish", "out", status=1)
