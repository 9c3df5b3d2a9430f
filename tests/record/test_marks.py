"""A mark is for one answer, out of so many points."""

import json

import pytest
from nbformat.v4 import new_code_cell

from grader.grade import run
from tests.support import gradebook, history_in, nbgrader, tree
from tests.tiny_course import cell

WRONG = "double = abs"


def set_points(tiny, name, points):
    tiny.release_with(lambda named, _: named[name].metadata.nbgrader.update(points=points))
    return tiny.run("grade")


def in_formgrader(tiny, name):
    with gradebook(tiny.folder) as book:
        grade = book.find_grade(name, "lab", "lab", "ada")
        return grade.score, grade.needs_manual_grade


@pytest.mark.parametrize("points", [4, 20])
def test_a_mark_goes_back_when_the_points_change_and_counts_0_of_0(tiny, points):
    tiny.hand_in(tiny.solved())
    set_points(tiny, "why", 10)
    tiny.mark("why", 8)
    assert f"it is now worth {points}" in set_points(tiny, "why", points)
    assert tiny.standings() == {"ada": "awaiting marking"}
    assert in_formgrader(tiny, "why") == (8, True)
    set_points(tiny, "why", 0)
    assert tiny.standings() == {"ada": 5}
    assert in_formgrader(tiny, "why") == (0, False)
    set_points(tiny, "why", 10)
    assert tiny.standings() == {"ada": 13}
    assert in_formgrader(tiny, "why") == (8, False)


def test_a_mark_that_came_back_is_settled_by_a_score_and_not_by_a_comment(tiny):
    tiny.grade(tiny.solved())
    tiny.mark("why", 3, "For the first answer.")
    tiny.grade(tiny.solved(why="Another."))
    assert "For the first answer" not in tiny.page()
    with gradebook(tiny.folder) as book:
        book.find_comment("why", "lab", "lab", "ada").manual_comment = "Let me think."
        book.db.commit()
    tiny.run("grade")
    assert tiny.standings() == {"ada": "awaiting marking"}
    tiny.mark("why", 3)
    assert tiny.standings() == {"ada": 8}
    tiny.run("grade")
    comments = [mark.comment for mark in history_in(tiny.folder, "lab").of("ada").marks]
    assert comments == ["For the first answer.", "Let me think.", "Let me think."]


def with_helper(tiny, helper):
    work = tiny.solved(double="double = lambda x: mine(x)")
    work.cells.insert(1, new_code_cell(helper))
    return work


@pytest.mark.parametrize(
    ("resubmission", "standing"),
    [
        (lambda tiny: tiny.solved(double="double = round"), "awaiting marking"),
        (lambda tiny: with_helper(tiny, "mine = round"), "awaiting marking"),
        (lambda tiny: with_square(with_helper(tiny, "mine = abs"), "square = abs"), 5.5),
    ],
    ids=["the answer", "what it uses", "another exercise"],
)
def test_a_score_set_by_hand_goes_back_only_if_its_own_answer_changes(tiny, resubmission, standing):
    tiny.grade(with_helper(tiny, "mine = abs"))
    tiny.mark("why", 4)
    tiny.mark("test-double", 1.5)
    assert tiny.standings() == {"ada": 8.5}
    tiny.grade(resubmission(tiny))
    assert tiny.standings() == {"ada": standing}


def with_square(work, source):
    next(cell for cell in work.cells if cell.id == "square").source = source
    return work


def test_a_score_set_by_hand_outlasts_a_mended_test_unless_that_scores_differently(tiny):
    tiny.grade(tiny.solved(double="double = lambda x: 2 * x * (x < 100)", why="YOUR ANSWER HERE"))
    tiny.mark("test-double", 1)
    for old, new, standing in [
        ("7919), 15838", "500), 1000", 4),
        ("500), 1000", "5), 10", "awaiting marking"),
    ]:
        tiny.edit_source(old, new)
        tiny.run("release")
        tiny.run("grade")
        assert tiny.standings() == {"ada": standing}


def test_a_mark_is_for_the_answer_that_the_formgrader_showed(tiny):
    tiny.grade(tiny.solved())
    tiny.collect({"ada/lab.ipynb": json.dumps(tiny.solved(why="Another."))})
    tiny.mark("why", 3)
    tiny.run("grade")
    assert tiny.standings() == {"ada": "awaiting marking"}


def test_so_is_one_that_is_made_while_grading_runs(tiny, monkeypatch):
    tiny.grade(tiny.solved())
    write = run.write_autograded

    def mark_first(*arguments):
        tiny.mark("why", 3, "Just in time.")
        write(*arguments)

    monkeypatch.setattr(run, "write_autograded", mark_first)
    tiny.grade(tiny.solved(double=WRONG))
    assert tiny.standings() == {"ada": 6}
    assert "Just in time." in tiny.page()


def test_a_mark_under_nbgrader_alone_is_for_the_answer_that_it_graded(tiny):
    (tiny.folder / "nbgrader_config.py").unlink()
    tiny.hand_in(tiny.solved())
    nbgrader(tiny.folder, "autograde", "lab")
    tiny.mark("why", 3)
    tiny.mark("test-square", 1)
    tiny.grade(tiny.solved(why="Another."))
    assert tiny.exported()[0]["note"].startswith("3 so far, and 4 to mark")


def test_commands_that_only_read_write_nothing_to_the_record(tiny):
    tiny.grade(tiny.solved())
    tiny.mark("why", 3)
    tiny.hand_in(tiny.solved(why="Not graded yet."), "bo")

    def record():
        return (tiny.folder / "gradebook.db").read_bytes(), tree(tiny.folder / "downloaded")

    before = record()
    for command in (["status"], ["feedback"], ["report"], ["publish", "out"]):
        tiny.run(*command)
    assert tiny.standings() == {"ada": 8, "bo": "not graded"}
    assert record() == before


def test_a_fault_of_the_machine_is_no_result(tiny, monkeypatch):
    tiny.hand_in(tiny.solved(why="YOUR ANSWER HERE"))
    with monkeypatch.context() as patch:
        patch.setattr("grader.sandbox.kernel.START_SECONDS", 1e-9)
        assert "could not be started" in tiny.run("grade", status=1)
    assert tiny.standings() == {"ada": "not graded"}
    tiny.run("grade")
    assert tiny.standings() == {"ada": 5}


def test_a_tasks_mark_is_for_the_cells_below_it(tiny):
    task = cell("task", "Explain your code.", markdown=True)
    task.metadata.nbgrader.update(task=True, points=5)
    tiny.release_with(lambda _, cells: cells.extend([task, cell("free", "?", solution=True)]))
    blank = {"why": "YOUR ANSWER HERE"}
    tiny.grade(tiny.solved(free="a = 1", **blank))
    tiny.mark("task", 1)
    tiny.grade(tiny.solved(free="a = 1", double=WRONG, **blank))
    assert tiny.standings() == {"ada": 4}
    tiny.grade(tiny.solved(free="a = 2", **blank))
    assert tiny.standings() == {"ada": "awaiting marking"}


def test_a_comment_on_code_goes_when_the_code_changes(tiny):
    def comment(text):
        with gradebook(tiny.folder) as book:
            book.find_comment("double", "lab", "lab", "ada").manual_comment = text
            book.db.commit()

    tiny.grade(tiny.solved(double=WRONG))
    comment("That is not doubling.")
    assert "not doubling" in tiny.page()
    tiny.grade(tiny.solved())
    assert "not doubling" not in tiny.page()
    comment("Better.")
    assert "Better." in tiny.page()


def test_a_mark_is_for_what_nbgrader_alone_has_graded_since(tiny):
    (tiny.folder / "nbgrader_config.py").unlink()
    tiny.grade(tiny.solved())
    tiny.hand_in(tiny.solved(why="Another."))
    nbgrader(tiny.folder, "autograde", "lab", "--force")
    tiny.mark("why", 3)
    tiny.run("grade")
    assert tiny.standings() == {"ada": 8}


def test_rows_that_were_removed_from_nbgraders_tables_come_back(tiny):
    tiny.grade(tiny.solved())
    tiny.mark("why", 3)
    tiny.run("grade")
    with gradebook(tiny.folder) as book:
        book.remove_student("ada")
    tiny.run("grade")
    assert in_formgrader(tiny, "why") == (3, False)
