"""The same scores as nbgrader, in this course and in one that knows nothing of it."""

import shutil
from pathlib import Path

import nbformat
import nbgrader as nbgrader_package
import pytest
from nbgrader.utils import is_solution

from grader.course.folder import Course
from grader.course.lessons import copy_lessons
from grader.demo.samples import answered
from grader.notebook.cells import grade_id
from helpers import run_size
from tests.support import (
    NOTEBOOKS,
    ROOT,
    all_grades,
    course,
    full_only,
    hand_in_made_up_class,
    nbgrader,
)

GUIDE = Path(nbgrader_package.__file__).parent / "docs" / "source" / "user_guide"
STUDENTS = run_size(6, quick=2)
LESSONS = NOTEBOOKS[: run_size(len(NOTEBOOKS), quick=1)]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder, names = tmp_path_factory.mktemp("graded"), [path.parent.name for path in LESSONS]
    copy_lessons(Course.open(ROOT), names, folder)
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    for name in names:
        shutil.copytree(ROOT / "release" / name, folder / "release" / name)
        hand_in_made_up_class(folder, name, STUDENTS)
    course(folder, "grade")
    return folder


def copy_ungraded(original, folder, *others):
    for name in ("source", "submitted"):
        shutil.copytree(original / name, folder / name)
    for name in others:
        shutil.copy(original / name, folder)
    return folder


@pytest.mark.parametrize(
    "settings", [pytest.param(["nbgrader_config.py"], marks=full_only), []], ids=["ours", "default"]
)
def test_nbgrader_gives_a_made_up_class_the_same_scores(graded, tmp_path, settings):
    folder = copy_ungraded(graded, tmp_path, *settings)
    nbgrader(folder, "generate_assignment", "*")
    nbgrader(folder, "autograde", "*")
    grades = all_grades(graded)
    assert all_grades(folder) == grades
    assert {score == 0 for score, _ in grades.values()} == {True, False}


def hand_in_from_release(folder, assignment, student, answers):
    for path in (folder / "release" / assignment).glob("*.ipynb"):
        target = folder / "submitted" / student / assignment / path.name
        target.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(answered(nbformat.read(path, 4), answers), target)


@pytest.mark.parametrize("assignment", ["ps1", pytest.param("ps1_autotest", marks=full_only)])
def test_a_plain_course_gets_the_scores_of_stock_nbgrader(tmp_path, assignment):
    ours, stock = tmp_path / "ours", tmp_path / "stock"
    shutil.copytree(GUIDE / "source" / assignment, ours / "source" / assignment)
    shutil.copy(GUIDE / "autotests.yml", ours)
    course(ours, "release")

    solution = {
        grade_id(cell): cell.source
        for path in (ours / "source" / assignment).glob("*.ipynb")
        for cell in filter(is_solution, nbformat.read(path, 4).cells)
    }
    unchecked = {"squares": "def squares(n):\n    return [i * i for i in range(1, n + 1)]"}
    hand_in_from_release(ours, assignment, "made-up-right", solution)
    hand_in_from_release(ours, assignment, "made-up-slip", solution | unchecked)
    if assignment == "ps1":
        shutil.copytree(GUIDE / "submitted", ours / "submitted", dirs_exist_ok=True)
    copy_ungraded(ours, stock, "autotests.yml")

    course(ours, "grade")
    nbgrader(stock, "generate_assignment", assignment)
    nbgrader(stock, "autograde", assignment)
    grades = all_grades(ours)
    assert grades == all_grades(stock)
    assert grades["made-up-right", assignment, "problem1", "squares_invalid_input"][0] == 1
    assert grades["made-up-slip", assignment, "problem1", "squares_invalid_input"][0] == 0
    assert "Wrote" in course(ours, "feedback")
