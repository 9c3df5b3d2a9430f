"""The instructor edits a lesson in mid-term, and releases it again."""

import json
import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from grader.engine import dependencies
from tests.support import ROOT, gradebook, nbgrader
from tests.tiny_course import CUBE, DOUBLE, FULL_MARKS, cell, dated, quiz, solution

BLANK = "YOUR ANSWER HERE"


def fix_typos(named, _cells):
    named["doubling"].source += "\n\nDouble the number."
    named["thinking"].source = "## Why?"


def add_cubing(_named, cells):
    cells += [
        new_markdown_cell("## Cubing", id="cubing"),
        cell("cube", solution(CUBE), solution=True),
        cell("test-cube", 'expect(cube(3), 27, "three")', points=1),
        cell("how", "The model answer.", markdown=True, points=2, solution=True),
    ]


@pytest.fixture
def marked(tiny):
    """Ada has all 5 automatic points, and 3 of the 4 for her essay."""
    tiny.grade(tiny.solved())
    tiny.mark("why", 3, "Nearly.")
    return tiny


@pytest.mark.parametrize("at_once", [True, False])
def test_an_untouched_earlier_release_never_displaces_work(tiny, at_once):
    first = tiny.path("release").read_bytes()
    work = {dated("ada/mine.ipynb", 1): json.dumps(tiny.solved(why=BLANK))}
    tiny.release_with(fix_typos)
    later = {dated("ada/lab.ipynb", 2): first}
    for files in [work | later] if at_once else [work, later]:
        tiny.collect(files)
    tiny.run("grade")
    assert tiny.standings() == {"ada": 5}


@pytest.mark.parametrize("is_stored", [True, False], ids=["stored", "adopted"])
def test_a_solved_notebook_in_release_gives_nothing_away(tiny, is_stored):
    work = tiny.solved(why=BLANK)
    del work.cells[2]
    solved = tiny.solved(why="The instructor's essay.")
    solved.cells.insert(3, new_code_cell(DOUBLE))
    nbformat.write(solved, tiny.path("release"))
    if not is_stored:
        tiny.forget_all_but_release()
    tiny.hand_in(work)
    tiny.run("grade")
    assert tiny.standings() == {"ada": 3}
    tiny.run("publish", "out")
    for text in (re.sub("<.*?>", "", tiny.page()), tiny.path("out").read_text()):
        assert "2 * x" not in text
        assert "s essay" not in text


def test_nothing_is_said_against_a_student_for_the_instructors_changes(tiny):
    def mend(named, cells):
        named["test-double"].source = named["test-double"].source.replace("(2), 4", "(3), 6")
        named["setup"].source += "\nimport math"
        fix_typos(named, cells)
        cells[:] = [cells[0], *cells[5:8], *cells[1:4], *cells[8:]]
        cells.append(cell("another", 'expect(double(1), 2, "one")', points=1))

    tiny.hand_in(tiny.solved(why=BLANK))
    tiny.release_with(mend)
    assert "ada:" not in tiny.run("grade")
    assert tiny.standings() == {"ada": 6}
    page = tiny.page()
    assert 'class="notice"' not in page
    assert "Thinking" not in page


@pytest.mark.parametrize("edit", ["delete", "reword", "insert"])
def test_editing_the_prose_below_an_essay_disturbs_no_mark(tiny, edit):
    tiny.release_with(lambda _, cells: cells.append(new_markdown_cell("Well done.", id="end")))
    notes, below, blank = tiny.solved(), tiny.solved(), tiny.solved(why=BLANK)
    notes.cells.append(new_markdown_cell("A note to myself."))
    below.cells.insert(-1, new_markdown_cell("And another reason."))
    for student, work in {"ada": tiny.solved(), "bo": notes, "cy": below, "di": blank}.items():
        tiny.hand_in(work, student)
    tiny.run("grade")
    for student in ("ada", "bo", "cy"):
        tiny.mark("why", 3, student=student)
    changes = {
        "delete": lambda _, cells: cells.pop(),
        "reword": lambda named, _: named["end"].update(source="That is all for this week."),
        "insert": lambda _, cells: cells.insert(-1, new_markdown_cell("Recap.", id="recap")),
    }
    tiny.release_with(changes[edit])
    tiny.run("grade")
    assert tiny.standings() == {"ada": 8, "bo": 8, "cy": 8, "di": 5}


def test_given_code_that_was_deleted_still_serves_those_who_used_it(tiny):
    tiny.release_with(lambda _, cells: cells.insert(1, cell("given", "TWO = 2")))
    tiny.hand_in(tiny.solved(double="double = lambda x: TWO * x", why=BLANK))
    tiny.release_with(lambda _, cells: cells.pop(1))
    tiny.run("grade")
    assert tiny.standings() == {"ada": 5}


def test_an_answer_may_equal_code_that_an_earlier_release_gave(tiny):
    tiny.release_with(lambda _, cells: cells.append(cell("cube", CUBE)))
    tiny.release_with(lambda named, cells: (cells.pop(), add_cubing(named, cells)))
    tiny.hand_in(tiny.solved(cube=CUBE, why=BLANK))
    tiny.run("grade")
    assert tiny.standings() == {"ada": 6}


def translated(work):
    for each in work.cells:
        if each.cell_type == "markdown" and "nbgrader" not in each.metadata:
            each.source = f"## Aufgabe {len(each.source)}"
    return work


def test_translated_prose_is_graded_after_a_test_was_mended(tiny):
    tiny.hand_in(translated(tiny.solved()))
    tiny.edit_source("expect(double(2), 4, ", "n = double(21) - 2\\nexpect(n, 40, hint='', label=")
    tiny.run("release")
    tiny.run("grade")
    assert tiny.scores() == FULL_MARKS


def test_the_instructor_can_overrule_a_doubt_about_the_assignment(tiny):
    work = translated(tiny.solved(why=BLANK))
    work.cells = [each for each in work.cells if each.id != "test-square"]
    work.cells[3].source, work.cells[3].metadata.nbgrader.checksum = "print('geprüft')", ""
    tiny.hand_in(work)
    assert "course grade lab --student ID --accept" in tiny.run("grade", status=1)
    assert "one hand-in" in tiny.run("grade", "--accept", status=1)
    tiny.run("grade", "lab", "--student", "ada", "--accept")
    tiny.release_with(fix_typos)
    tiny.run("grade")
    assert tiny.scores()["test-double"] == 2
    assert tiny.scores()["test-square"] == 3


def test_a_test_can_be_added_and_removed_once_work_is_graded(marked):
    marked.mark("test-square", 1)
    marked.release_with(
        lambda _, cells: cells.insert(4, cell("more", "expect(double(1), 2, 'one')", points=1))
    )
    assert marked.standings() == {"ada": "not graded"}
    marked.run("grade")
    assert marked.standings() == {"ada": 7}
    source = marked.read("source")
    assert "its 1 mark will not count" in marked.release_with(
        lambda n, c: c.remove(n["test-square"])
    )
    marked.run("grade")
    assert marked.standings() == {"ada": 6}
    with gradebook(marked.folder) as book:
        submission = book.find_submission("lab", "ada")
        assert (submission.score, submission.max_score) == (6, 7)
    marked.write_source(source)
    marked.run("release")
    marked.run("grade")
    assert marked.standings() == {"ada": 7}


@pytest.mark.parametrize(
    ("gone", "score", "maximum"), [(slice(1, 4), 6, 7), (slice(8, 10), 5, 5)], ids=["code", "essay"]
)
def test_an_exercise_can_be_withdrawn(marked, gone, score, maximum):
    marked.release_with(lambda _, cells: cells.__delitem__(gone))
    assert "ada:" not in marked.run("grade")
    (row,) = marked.exported()
    assert (float(row["score"]), float(row["max_score"])) == (score, maximum)


def test_an_exercise_that_a_student_did_not_have_waits_for_the_instructor(marked):
    marked.release_with(add_cubing)
    marked.hand_in(marked.solved(why=BLANK), "bo")
    assert "did not have test-cube, how" in marked.run("grade")
    assert marked.standings() == {"ada": "on hold", "bo": 5}
    assert "not final" in marked.page()
    for credit, score in {"no points": 8, "full points": 11}.items():
        marked.set_term(f'[added_exercises]\nlab = "{credit}"')
        assert marked.standings() == {"ada": score, "bo": 5}
    assert "includes 3 for exercises that were added" in marked.page()
    marked.set_term("")
    marked.mark("test-cube", 1)
    assert marked.standings()["ada"] == "on hold"
    marked.mark("how", 0)
    assert marked.standings()["ada"] == 9


def test_so_does_a_function_that_was_renamed_and_a_notebook_that_was_added(marked):
    source = marked.path("source").read_text()
    marked.edit_source("square(", "squared(")
    marked.run("release")
    assert "did not have test-square" in marked.run("grade")
    marked.path("source").write_text(source)
    nbformat.write(quiz(), marked.path("source").with_name("more.ipynb"))
    marked.run("release")
    assert "did not have test-half, test-cube" in marked.run("grade")


def test_only_the_part_of_helpers_that_an_assignment_uses_regrades_it(
    marked, tmp_path, monkeypatch
):
    copy = shutil.copytree(ROOT / "helpers", tmp_path / "helpers")
    monkeypatch.setattr("helpers.__file__", str(copy / "__init__.py"))
    (copy / "next_lesson.py").write_text("NEW = True")
    (copy / "casino" / "game.py").write_text("mended = True")
    assert marked.standings() == {"ada": 8}
    (copy / "plain.py").write_text("mended = True")  # imported by what helpers itself imports
    assert marked.standings() == {"ada": "not graded"}


@pytest.mark.parametrize(
    ("file", "status"), [("report/page.py", 8), ("engine/scoring.py", "not graded")]
)
def test_a_change_to_the_engine_regrades(marked, tmp_path, monkeypatch, file, status):
    copy = shutil.copytree(ROOT / "grader", tmp_path / "grader")
    (copy / file).write_text("mended = True")
    monkeypatch.setattr(dependencies, "__file__", str(copy / "engine" / "dependencies.py"))
    monkeypatch.setattr(
        "grader.record.releases.engine_digest", dependencies.engine_digest.__wrapped__
    )
    assert marked.standings() == {"ada": status}


def test_a_new_rubric_or_solution_leaves_grades_final_and_reaches_the_report(marked):
    marked.edit_source("The model answer", "A better answer")
    marked.edit_source("2 * x", "x + x")
    assert "A better answer" not in report_of(marked)
    marked.run("release")
    assert marked.standings() == {"ada": 8}
    assert "A better answer" in report_of(marked)


def report_of(tiny):
    tiny.run("report")
    return (tiny.folder / "exports" / "report.html").read_text()


def test_what_nbgrader_alone_releases_is_adopted(marked):
    (marked.folder / "nbgrader_config.py").unlink()
    marked.run("grade")
    source = marked.read("source")
    source.cells[1].source = "## Twice"
    marked.write_source(source)
    nbgrader(marked.folder, "generate_assignment", "lab", "--force")
    marked.run("publish", "out")
    assert "## Twice" in marked.path("out").read_text()
    marked.run("grade")
    assert marked.standings() == {"ada": 8}
    marked.edit_source('"points": 4', '"points": 2')
    nbgrader(marked.folder, "generate_assignment", "lab", "--force")
    assert "now worth 2" in marked.run("grade")
    assert marked.standings() == {"ada": "awaiting marking"}


def test_a_newer_source_and_release_from_elsewhere_count_only_once_released(marked, tmp_path):
    other = marked.copy_to(tmp_path / "other")
    other.release_with(lambda named, _: named["setup"].update(source="from helpers import *"))
    for step in ("source", "release"):
        shutil.copy(other.path(step), marked.path(step))
    assert "has changed since the release" in marked.run("publish", "out")
    assert "import *" not in marked.path("out").read_text()
    assert marked.standings() == {"ada": 8}


@pytest.mark.parametrize("place", [2, 3, 7])
def test_a_test_is_unseen_by_what_it_asks_for_and_not_by_its_place(tiny, place):
    def add(_named, cells):
        cells.insert(8, cell("test-cube", 'expect(cube(3), 27, "three")', points=1))
        cells.insert(place, cell("cube", solution(CUBE), solution=True))

    tiny.hand_in(tiny.solved(double="double = abs", square="square = abs", why=BLANK))
    tiny.release_with(add)
    assert "did not have test-cube." in tiny.run("grade")
    tiny.set_term('[added_exercises]\nlab = "full points"')
    assert tiny.standings() == {"ada": 1}


def test_a_notebook_that_their_release_had_is_not_unseen_and_may_be_withdrawn(tiny):
    nbformat.write(quiz(), more := tiny.path("source").with_name("more.ipynb"))
    tiny.release_with(fix_typos)
    for student in ("ada", "bo"):
        tiny.hand_in(tiny.solved(why=BLANK), student)
    shutil.copy(more, tiny.path("submitted", "bo").parent)
    tiny.run("grade")
    assert tiny.standings() == {"ada": 5, "bo": 13}
    more.unlink()
    tiny.run("release")
    assert "bo:" not in tiny.run("grade")
    assert tiny.standings() == {"ada": 5, "bo": 5}


def test_marks_follow_a_notebook_that_is_renamed(marked):
    marked.path("source").rename(marked.path("source").with_name("week-1.ipynb"))
    assert "will not count" not in marked.run("release")
    marked.run("grade")
    assert marked.standings() == {"ada": 8}


def test_an_assignment_that_was_dropped_before_its_release_stops_no_other(marked):
    (marked.folder / "source" / "quiz").mkdir()
    nbformat.write(quiz(), marked.folder / "source" / "quiz" / "quiz.ipynb")
    (marked.folder / "submitted" / "ada" / "quiz").mkdir()
    assert "Run `course release quiz`" in marked.run("grade", status=1)
    shutil.rmtree(marked.folder / "source" / "quiz")
    marked.run("grade")
    assert marked.standings() == {"ada": 8}


def essay(name):
    return cell(name, "The model answer.", markdown=True, points=2, solution=True)


def test_an_essay_that_takes_the_place_of_another_is_unseen(marked):
    marked.release_with(lambda _, cells: cells.__setitem__(-1, essay("how")))
    assert "did not have how." in marked.run("grade")


def test_withdrawing_one_essay_leaves_the_mark_of_another(tiny):
    tiny.release_with(lambda _, cells: cells.append(essay("how")))
    work = tiny.solved(why=BLANK, how="Like this.")
    work.cells.insert(-1, new_markdown_cell("My answer, in a cell of its own."))
    tiny.grade(work)
    tiny.mark("why", 3)
    tiny.release_with(lambda _, cells: cells.pop())
    tiny.run("grade")
    assert tiny.standings() == {"ada": 8}


def test_an_answer_follows_a_cell_whose_grade_id_has_changed(tiny):
    work = tiny.solved()
    for each in work.cells:
        del each["id"]
    tiny.hand_in(json.dumps(work).encode())
    tiny.release_with(lambda named, _: named["why"].metadata.nbgrader.update(grade_id="reason"))
    tiny.run("grade")
    assert tiny.scores() == {"test-double": 2, "test-square": 3, "reason": None}


def swap_the_exercises(_named, cells):
    cells[:] = [cells[0], *cells[5:8], *cells[1:4], *cells[8:]]


def add_a_parameter(named, _cells):
    named["square"].source = solution("def square(x, plus=0):\n    return x * x + plus")
    named["test-square"].source = 'expect(square(3, 1), 10, "three, plus one")'


def give_doubling_away(_named, cells):
    cells[2:4] = [cell("double", "def double(x):\n    return x + x")]


@pytest.mark.parametrize("change", [swap_the_exercises, add_a_parameter, give_doubling_away])
def test_nobody_silently_loses_points_because_the_code_around_their_answer_changed(tiny, change):
    double = f"POWER = int('2')\n{DOUBLE}"
    tiny.hand_in(tiny.solved(double=double, square="square = lambda x: x**POWER", why=BLANK))
    tiny.hand_in(tiny.solved(square="square = abs", why=BLANK), "bo")
    tiny.release_with(change)
    assert "With its code they do better in test-square." in tiny.run("grade")
    doubling = 0 if change is give_doubling_away else 2
    assert tiny.standings() == {"ada": "on hold", "bo": doubling}
    tiny.set_term('[added_exercises]\nlab = "full points"')
    assert tiny.standings() == {"ada": doubling + 3, "bo": doubling}


def test_an_edit_to_a_cell_that_is_no_longer_locked_is_no_tampering(tiny):
    tiny.release_with(lambda _, cells: cells.append(cell("play", "N = 1")))
    tiny.release_with(lambda named, _: named["play"].metadata.pop("nbgrader"))
    work = tiny.solved()
    work.cells[-1].source = "N = int('2')"
    tiny.hand_in(work)
    assert "ada:" not in tiny.run("grade")
