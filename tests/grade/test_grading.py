"""`course grade` over a term: what is regraded, what is kept, and what the instructor is told."""

import json
import shutil

import pytest
from filelock import FileLock
from nbformat.v4 import new_markdown_cell

from tests import lms_files
from tests.support import ROOT, all_grades, gradebook, nbgrader
from tests.tiny_course import FULL_MARKS, TinyCourse, cell, notebook, solution


def manual_mark(tiny, name):
    with gradebook(tiny.folder) as book:
        grade = book.find_grade(name, "lab", "lab", "ada")
        return grade.manual_score, grade.needs_manual_grade


def test_only_what_is_new_or_changed_is_graded(tiny):
    for student in ("ada", "bo"):
        tiny.hand_in(tiny.solved(), student)
    assert "2 graded, 0 unchanged" in tiny.run("grade")
    assert "0 graded, 2 unchanged" in tiny.run("grade")
    tiny.hand_in(tiny.solved(double="double = abs"), "bo")
    assert "1 graded, 1 unchanged" in tiny.run("grade")
    assert tiny.scores("bo")["test-double"] == 0
    assert "1 graded, 0 unchanged" in tiny.run("grade", "lab", "--student", "ada", "--force")
    shutil.rmtree(tiny.folder / "autograded" / "ada")
    assert "1 graded, 1 unchanged" in tiny.run("grade", "--jobs", 1)


def test_a_mended_test_regrades_and_keeps_manual_marks(tiny):
    only_large_fails = "def double(x):\n    return 2 * x if x < 100 else 0"
    assert tiny.grade(tiny.solved(double=only_large_fails))["test-double"] == 0
    tiny.mark("why", 3)
    tiny.edit_source("double(7919), 15838", "double(50), 100")
    tiny.run("release")
    assert "changed from 6" in tiny.run("grade")
    assert tiny.scores() == FULL_MARKS
    assert manual_mark(tiny, "why") == (3, False)


def test_a_hand_in_is_still_recognised_after_all_its_tests_were_rewritten(tiny):
    tiny.hand_in(tiny.solved())
    tiny.edit_source(
        "expect(double(2), 4, ", "result = double(21) - 2\\nexpect(result, 40, hint='', label="
    )
    tiny.edit_source(
        "expect(square(3), 9, ", "result = square(5) + 1\\nexpect(result, 26, hint='', label="
    )
    tiny.run("release")
    tiny.run("grade")
    assert tiny.scores() == FULL_MARKS


def test_a_changed_written_answer_goes_back_to_the_marker(tiny):
    tiny.grade(tiny.solved())
    tiny.mark("why", 3)
    tiny.page()
    tiny.grade(tiny.solved(why="On second thoughts, no."))
    assert not tiny.path("feedback", "ada", ".html").exists()
    assert manual_mark(tiny, "why") == (3, True)


def test_so_does_a_changed_answer_in_an_added_cell(tiny):
    work = tiny.solved(why="YOUR ANSWER HERE")
    work.cells.append(new_markdown_cell("Because."))
    tiny.grade(work)
    tiny.mark("why", 3)
    work.cells[-1].source = "Why not?"
    tiny.grade(work)
    assert manual_mark(tiny, "why") == (3, True)


def test_marks_given_under_plain_nbgrader_stay_final(tiny):
    (tiny.folder / "nbgrader_config.py").unlink()
    tiny.hand_in(tiny.solved())
    nbgrader(tiny.folder, "autograde", "lab")
    tiny.mark("why", 3)
    assert "Left out, with no current grade" in tiny.run("feedback", status=1)
    assert "1 graded" in tiny.run("grade")
    assert manual_mark(tiny, "why") == (3, False)


def test_a_test_changed_but_not_released_is_pointed_out(tiny):
    tiny.hand_in(tiny.solved())
    assert "has changed" not in tiny.run("grade")
    tiny.edit_source("double(7919), 15838", "double(50), 100")
    assert "run `course release lab`" in tiny.run("grade")


def test_a_fresh_clone_needs_no_release_first(tiny):
    tiny.forget_all_but_release()
    assert tiny.grade(tiny.solved()) == FULL_MARKS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b'{"cells": [{"cell_type": "co', "is cut off"),
        (b"%PDF-1.7 \xff\xfe", "is not a notebook"),
        (b"[1, 2]", "is not a notebook"),
        (b"[" * 100_000, "is not a notebook"),
        (json.dumps(notebook(cell("other", "1"))).encode(), "another assignment"),
        (json.dumps({"cells": [{}] * 3000}).encode(), "Limits.cells allows 2000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_hand_in_gets_no_score_and_stops_nobody(tiny, content, cause):
    tiny.hand_in(content, "ada")
    tiny.hand_in(tiny.solved(), "bo")
    assert cause in tiny.run("grade", status=1)
    assert tiny.scores("ada") == {}
    assert tiny.scores("bo") == FULL_MARKS


def test_a_failed_regrade_leaves_the_earlier_result(tiny):
    tiny.grade(tiny.solved())
    before = tiny.path("autograded", "ada").read_bytes()
    tiny.hand_in(b"")
    assert "earlier result is kept" in tiny.run("grade", status=1)
    assert tiny.scores() == FULL_MARKS
    assert tiny.path("autograded", "ada").read_bytes() == before


def test_so_does_one_under_nbgrader_autograde_which_enters_no_empty_row(tiny):
    tiny.grade(tiny.solved())
    for student, work in {"ada": b"", "bo": b"", "Ann [TA]": tiny.solved()}.items():
        tiny.hand_in(work, student)
    assert "is empty" in nbgrader(tiny.folder, "autograde", "lab", "--force", status=1)
    assert tiny.scores() == tiny.scores("Ann [TA]") == FULL_MARKS
    assert tiny.path("autograded", "ada").exists()
    assert tiny.scores("bo") == {}


def test_a_change_to_helpers_regrades(tiny, tmp_path, monkeypatch):
    copy = shutil.copytree(ROOT / "helpers", tmp_path / "helpers")
    monkeypatch.setattr("helpers.__file__", str(copy / "__init__.py"))
    tiny.grade(tiny.solved())
    assert "0 graded" in tiny.run("grade")
    (copy / "checks.py").write_text("mended = True")
    assert "1 graded" in tiny.run("grade")


def test_a_link_to_the_solution_is_not_followed(tiny):
    tiny.path("submitted", "ada").parent.mkdir(parents=True)
    tiny.path("submitted", "ada").symlink_to(tiny.path("source"))
    assert "is a link" in tiny.run("grade", status=1)


def test_a_submission_past_the_size_limit_is_refused(tiny):
    tiny.configure("c.Limits.submission_mb = 0.001")
    tiny.hand_in(tiny.solved())
    assert "Limits.submission_mb" in tiny.run("grade", status=1)


@pytest.mark.parametrize("student", ["Ann [TA]", "[bold]x", "Smith, Jr.", "李*"])
def test_any_folder_name_is_a_student_id(tiny, student):
    tiny.hand_in(tiny.solved(), student)
    assert student in tiny.run("grade", "--student", student)
    assert tiny.scores(student) == FULL_MARKS


def test_a_second_run_says_why_it_cannot_start(tiny):
    tiny.hand_in(tiny.solved())
    with FileLock(tiny.folder / ".course.lock"):
        assert "Another run" in tiny.run("grade", status=1)


def test_the_late_rule_of_nbgrader_is_applied(tiny):
    tiny.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    with gradebook(tiny.folder) as book:
        book.update_or_create_assignment("lab", duedate="2030-01-01 12:00:00 UTC")
    tiny.hand_in(tiny.solved())
    tiny.path("submitted", "ada").with_name("timestamp.txt").write_text("2030-01-02 12:00:00 UTC")
    tiny.run("grade")
    assert "late penalty of 5" in tiny.page()


def test_nbgrader_autograde_shares_the_record_of_what_is_graded(tiny):
    tiny.hand_in(tiny.solved())
    nbgrader(tiny.folder, "autograde", "lab")
    assert all_grades(tiny.folder)["ada", "lab", "lab", "test-square"] == (3, False)
    assert "0 graded, 1 unchanged" in tiny.run("grade")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["grade"], "Put each hand-in in submitted/<student id>/<assignment>/"),
        (["grade", "lad"], "Choose from: lab"),
        (["feedback"], "Run `course grade` first"),
    ],
)
def test_errors_say_what_to_do(tiny, arguments, advice):
    assert advice in tiny.run(*arguments, status=1)


def test_errors_in_the_folder_say_what_to_do(tiny, tmp_path):
    assert "in a course folder" in TinyCourse(tmp_path).run("grade", status=1)
    tiny.hand_in(tiny.solved())
    tiny.forget_all_but_release()
    shutil.rmtree(tiny.folder / "release")
    assert "Run `course release lab`" in tiny.run("grade", status=1)
    tiny.configure("c.Limits.memory_gb = 'plenty'")
    assert "mend nbgrader_config.py" in tiny.run("grade", status=1)


def test_plain_tests_give_partial_credit_and_need_positive_evidence(tmp_path):
    source = notebook(
        cell("share", solution("def share():\n    return 1"), solution=True),
        cell("number", "4 * share()", points=4),
        cell("numpy", "import numpy as np\nnp.float64(4 * share())", points=4),
        cell("truth", "share() == 1", points=4),
        cell("warns", "import warnings\nwarnings.warn('careful')\nassert share()", points=4),
    )
    tiny = TinyCourse.create(tmp_path, source, configured=False)
    tiny.run("release")
    scores = tiny.grade(tiny.solved(share="def share():\n    return 0.25"))
    assert scores == {"number": 1, "numpy": 1, "truth": 0, "warns": 4}
    scores = tiny.grade(tiny.solved(share="import os\ndef share():\n    os._exit(0)"))
    assert set(scores.values()) == {0}


def test_plain_tests_may_use_what_jupyter_offers(tmp_path):
    tests = {
        "captured": "%%capture\nassert one() == 1",
        "script": "%run -i check.py",
        "program": "import subprocess, sys\nsubprocess.run(['./is_one', str(one())], check=True, "
        "stdout=sys.stdout)",
        "quiet": "assert one() == 1\nlen([]);",
        "history": "assert one() == 1 and any('def one' in source for source in In)",
        "awaits": "import asyncio\nawait asyncio.sleep(0)\nassert one() == 1",
        "library": "import wave\nassert one() == 1 and wave.open",
    }
    answer = cell("one", solution("def one():\n    return 1"), solution=True)
    source = notebook(answer, *(cell(name, text, points=1) for name, text in tests.items()))
    tiny = TinyCourse.create(tmp_path, source, configured=False)
    tiny.path("source").with_name("check.py").write_text("assert one() == 1")
    tiny.path("source").with_name("is_one").write_text('#!/bin/sh\ntest "$1" = 1')
    tiny.run("release")
    tiny.hand_in(tiny.solved())
    tiny.path("submitted", "ada").with_name("wave.py").write_text("")
    assert tiny.grade(tiny.solved(one="def one(): return 1")) == dict.fromkeys(tests, 1)
    assert tiny.grade(tiny.solved(one="def one(): return 2")) == dict.fromkeys(tests, 0)
    silencer = "get_ipython().input_transformers_post.append(lambda lines: ['pass'])"
    scores = tiny.grade(tiny.solved(one=f"def one(): return 2\n{silencer}"))
    assert set(scores.values()) == {0}


def test_another_course_keeps_its_own_helpers_and_files(tmp_path):
    source = notebook(
        cell("setup", "from helpers import expect\nfrom grader import LIMIT"),
        cell(
            "size",
            solution("def size():\n    return len(open('data/a.txt').read())"),
            solution=True,
        ),
        cell("test", "expect(size(), LIMIT)", points=1),
    )
    tiny = TinyCourse.create(tmp_path, source, configured=False)
    folder = tiny.path("source").parent
    (folder / "helpers.py").write_text("def expect(a, b):\n    assert a == b")
    (folder / "grader.py").write_text("LIMIT = 3")
    (folder / "data").mkdir()
    (folder / "data" / "a.txt").write_text("abc")
    tiny.run("release")
    assert tiny.grade(tiny.solved(size="size = lambda: 3")) == {"test": 1}
    tiny.path("submitted", "ada").with_name("helpers.py").write_text("expect = print")
    assert tiny.grade(tiny.solved(size="size = lambda: 4")) == {"test": 0}


def test_a_graded_notebook_that_was_deleted_is_graded_again(tiny):
    tiny.grade(tiny.solved())
    tiny.path("autograded", "ada").rename(tiny.path("autograded", "ada").with_stem("other"))
    assert "1 graded" in tiny.run("grade")


def test_an_assignment_that_cannot_be_graded_stops_no_other(pair):
    pair.hand_in(pair.solved())
    (folder := pair.folder / "submitted" / "ada" / "quiz").mkdir()
    (folder / "quiz.ipynb").write_bytes(lms_files.work(pair, "quiz"))
    pair.set_term('[excused]\nlab = ["a typo"]')
    assert "lab: [excused] in term.toml has 'a typo'" in pair.run("grade", status=1)
    assert pair.standings("quiz") == {"ada": 8}
