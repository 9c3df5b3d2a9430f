"""`course release` refuses whatever would grade wrongly or leak, and then changes nothing."""

import shutil

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from grader.course.leaks import stray_marker
from tests.support import nbgrader
from tests.tiny_course import FULL_MARKS, SQUARE, cell, lab


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("15838", "15839", "The solution earns 0 of 2 in the test test-double"),
        ("15838", "double(7919)", "uses `double` outside its first argument"),
        ("7919**2", "lambda got: got == square(7919)", "uses `square` outside"),
        ("expect(square(613)", "if True: expect(square(613)", "is inside another statement"),
        ("hint=", "hnt=", "fails with TypeError"),
        ("BEGIN HIDDEN TESTS", "BEGIN HIDDEN TEST", "a misspelt marker"),
        ("HIDDEN TESTS", "hidden tests", "a misspelt marker"),
        ("HIDDEN TESTS", "HIDEN TESTS", "a misspelt marker"),
        ("HIDDEN TESTS", "HIDDEN", "a misspelt marker"),
        ("### BEGIN HIDDEN TESTS", "", "without its partner"),
        ("import expect", "import expect, expect as check", "under their own names"),
        ("END SOLUTION", "END", "no end solution statement found"),
        ('"language": "python"', '"language": "R"', "runs only Python"),
        ('"cells": [', '"cells": ', "nbgrader could not generate lab"),
    ],
)
def test_a_faulty_notebook_is_not_released(tiny, old, new, told):
    before = tiny.path("release").read_bytes()
    tiny.edit_source(old, new)
    assert told in tiny.run("release", status=1)
    assert tiny.path("release").read_bytes() == before
    assert tiny.grade(tiny.solved()) == FULL_MARKS


def test_fill_in_cells_lose_their_stub_and_checks_are_folded(tiny):
    source = tiny.read("source")
    text = "answer = ...\n### BEGIN SOLUTION\nanswer = 6.2\n### END SOLUTION"
    source.cells.append(cell("by-hand", text, solution=True, tags=["fill-in"]))
    tiny.write_source(source)
    assert "5 automatic and 4 manual points" in tiny.run("release")
    assert tiny.read("release").cells[-1].source == "answer = ..."
    folded = [c.id for c in tiny.read("release").cells if "jupyter" in c.metadata]
    assert folded == ["test-double", "test-square"]


def test_saved_play_is_neither_released_nor_deleted(tiny):
    source, release = (tiny.path(step).parent for step in ("source", "release"))
    for name in ("rlexp-teacher.csv", "slot-machines.save"):
        (source / name).write_text("the instructor's play")
    (release / "rlexp-me.save").write_text("a student's play")
    (release / "withdrawn.txt").write_text("no longer part of the assignment")
    (release / ".ipynb_checkpoints").mkdir()
    tiny.run("release")
    assert {path.name for path in release.iterdir()} == {"lab.ipynb", "rlexp-me.save"}


def test_an_opening_that_states_other_points_is_named(tiny):
    for stated, is_named in [("9", False), ("8", True)]:
        source = lab()
        source.cells.insert(0, new_markdown_cell(f"**Points:** {stated}.", id="title"))
        tiny.write_source(source)
        assert ("states other points" in tiny.run("release")) == is_named


@pytest.mark.parametrize(
    "line", ["# find solution", "## Hidden tests", "# begin simulation", "# end of loop"]
)
def test_an_ordinary_comment_is_no_marker(line):
    assert stray_marker(f"x = 1\n{line}\n") == ""


def test_a_test_that_the_blank_passes_is_released_with_a_warning(tiny):
    tiny.edit_source("expect(square(", "expect((lambda x: x * x)(")
    assert "The blank notebook earns points in the test test-square" in tiny.run("release")
    assert "lambda" in tiny.path("release").read_text()


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (
            cell(
                "square", f"{SQUARE}\n    ### BEGIN SOLUTION\n    ### END SOLUTION", solution=True
            ),
            "the cell square",
        ),
        (new_code_cell(SQUARE, id="square"), "the cell that defines square"),
    ],
    ids=["outside the markers", "not an answer cell"],
)
def test_an_answer_that_would_go_out_solved_is_refused(tiny, answer, told):
    source = tiny.read("source")
    source.cells[6] = answer
    tiny.write_source(source)
    assert f"{told} would go out with the solution" in tiny.run("release", status=1)
    assert "x * x" not in tiny.path("release").read_text()


@pytest.mark.parametrize(
    ("version", "told"),
    [(1, "Run `nbgrader update .`"), (2, "Run `nbgrader update .`"), (4, "Update nbgrader")],
)
def test_metadata_of_another_nbgrader_gets_the_remedy(tiny, version, told):
    tiny.edit_source('"schema_version": 3', f'"schema_version": {version}')
    assert told in tiny.run("release", status=1)
    if version == 2:
        nbgrader(tiny.folder, "update", ".")
        tiny.run("release")


@pytest.mark.parametrize("is_nbgraders", [False, True])
def test_a_refused_assignment_does_not_stop_the_next(pair, is_nbgraders):
    pair.edit_source("15838", "15839")
    shutil.rmtree(pair.folder / "release" / "quiz")
    if is_nbgraders:
        told = nbgrader(pair.folder, "generate_assignment", "*", "--force", status=1)
    else:
        told = pair.run("release", status=1)
    assert "Not released: lab." in told
    assert (pair.folder / "release" / "quiz" / "quiz.ipynb").exists()


def test_nor_does_it_stop_publishing(pair):
    pair.forget_all_but_release()
    for step in ("source", "release"):
        pair.path(step).with_suffix(".pdf").write_text("%PDF")
    assert "lab was left out. lab.pdf" in pair.run("publish", "out", status=1)
    assert [path.name for path in (pair.folder / "out").glob("*/*")] == ["quiz.ipynb"]
