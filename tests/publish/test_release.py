"""`course release` refuses whatever would grade wrongly or leak, and then changes nothing."""

import pytest
from nbformat.v4 import new_markdown_cell

from grader.course.leaks import stray_marker
from tests.tiny_course import FULL_MARKS, cell, lab


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("15838", "15839", "The solution earns 0 of 2 in the test test-double"),
        ("expect(square(", "expect((lambda x: x * x)(", "The blank notebook earns points"),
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
