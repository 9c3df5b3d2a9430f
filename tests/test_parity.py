"""The same scores as nbgrader, in this course and in one that knows nothing of it."""

import shutil
from pathlib import Path

import nbformat
import nbgrader as nbgrader_package
import pytest
from nbgrader.utils import is_solution

from grader.cells import grade_id
from grader.samples import answered
from helpers import run_size
from tests.support import NOTEBOOKS, ROOT, all_grades, course, nbgrader

GUIDE = Path(nbgrader_package.__file__).parent / "docs" / "source" / "user_guide"
STUDENTS = run_size(6, quick=2)
# Stock nbgrader is slow, so the quick run has one lesson without torch and one with it.
LESSONS = NOTEBOOKS[:: run_size(1, quick=5)]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder, original = tmp_path_factory.mktemp("demo"), tmp_path_factory.mktemp("original")
    for path in LESSONS:
        shutil.copytree(path.parent, original / "source" / path.parent.name)
    shutil.copytree(ROOT / "samples", original / "samples")
    shutil.copy(ROOT / "nbgrader_config.py", original)
    output = course(original, "demo", "--out", folder, "--students", STUDENTS)
    return folder, output


def copy_ungraded(original, folder, *others):
    for name in ("source", "submitted"):
        shutil.copytree(original / name, folder / name)
    for name in others:
        shutil.copy(original / name, folder)
    return folder


def test_demo_grades_a_varied_class_and_names_files_to_open(demo):
    folder, output = demo
    totals = {}
    for (student, *_), (score, _) in all_grades(folder).items():
        totals[student] = totals.get(student, 0) + (score or 0)
    assert len(totals) == STUDENTS
    assert totals["made-up-01"] == max(totals.values()) > min(totals.values()) > 0
    assert len(list(folder.glob("feedback/*/*/*.html"))) == STUDENTS * len(LESSONS)
    named = [Path(word) for word in output.split() if word.endswith((".ipynb", ".html"))]
    assert len(named) == 3
    assert all(path.is_file() for path in named)


@pytest.mark.parametrize("settings", [["nbgrader_config.py"], []], ids=["ours", "default"])
def test_nbgrader_gives_the_demo_class_the_same_scores(demo, tmp_path, settings):
    folder = copy_ungraded(demo[0], tmp_path, *settings)
    for assignment in (path.parent.name for path in LESSONS):
        nbgrader(folder, "generate_assignment", assignment)
        nbgrader(folder, "autograde", assignment)
    assert all_grades(folder) == all_grades(demo[0])


def hand_in_from_release(folder, assignment, student, answers):
    for path in (folder / "release" / assignment).glob("*.ipynb"):
        target = folder / "submitted" / student / assignment / path.name
        target.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(answered(nbformat.read(path, 4), answers), target)


@pytest.mark.parametrize("assignment", ["ps1", "ps1_autotest"])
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
