"""A course or an assignment may lie in a folder of any name."""

import json
import shutil

import nbformat
import pytest
from nbgrader.api import Gradebook

from grader.course.folder import Course
from grader.course.gradebook_file import SETTING
from grader.demo.samples import answered
from tests.support import course, nbgrader
from tests.tiny_course import FULL_MARKS, RIGHT, TinyCourse, lab, zipped

NAME = "Why RL? 2030"


def beside(tiny):
    return [path.name for path in tiny.folder.parent.iterdir() if path != tiny.folder]


@pytest.mark.parametrize("name", [NAME, "RL [2030]", "100%25 #1 *{a} (b)"])
def test_every_command_works_and_keeps_to_the_folder(tmp_path, name):
    tiny = TinyCourse.create(tmp_path / name, lab())
    (tiny.folder / "source" / "lab").rename(tiny.folder / "source" / name)
    assert "5 automatic" in tiny.run("release", name)
    tiny.run("publish", "out")
    work = answered(nbformat.read(tiny.folder / "out" / name / "lab.ipynb", 4), RIGHT)
    (tiny.folder / "class.zip").write_bytes(zipped({"ada/lab.ipynb": json.dumps(work)}))
    tiny.run("collect", name, "class.zip")
    tiny.run("grade")
    with Gradebook(Course.open(tiny.folder).directory.db_url) as as_the_formgrader_has_it:
        mark = as_the_formgrader_has_it.find_grade("why", "lab", name, "ada")
        mark.manual_score, mark.needs_manual_grade = 3, False
        as_the_formgrader_has_it.db.commit()
    for command in ("feedback", "report", "status"):
        tiny.run(command)
    assert tiny.standings() == {"ada": 8}
    assert (tiny.folder / "feedback" / "ada" / name / "lab.html").exists()
    assert (tiny.folder / "gradebook.db").exists()
    assert beside(tiny) == []


def test_so_does_the_demo_and_nbgraders_own_command(tmp_path):
    tiny = TinyCourse.create(tmp_path / NAME, lab())
    (tiny.folder / "samples").mkdir()
    (tiny.folder / "samples" / "lab.py").write_text("# %% double | right: a sum\ndouble = abs\n")
    nbgrader(tiny.folder, "generate_assignment", "lab")
    course(tiny.folder, "demo", "--students", 2)
    assert (tiny.folder / "demo" / "gradebook.db").exists()
    assert beside(tiny) == []


def test_a_course_without_our_settings_is_told_what_the_formgrader_needs(tmp_path):
    tiny = TinyCourse.create(tmp_path / NAME, lab(), configured=False)
    assert SETTING in tiny.run("release")
    assert beside(tiny) == []
    tiny.configure(SETTING)
    assert "formgrader" not in tiny.run("release")


@pytest.fixture
def astray(tiny, tmp_path):
    """A marked course whose gradebook lies where nbgrader's own address leads."""
    assert tiny.grade(tiny.solved()) == FULL_MARKS
    tiny.mark("why", 3)
    (tiny.folder / "gradebook.db").rename(tmp_path / "Why RL")
    return TinyCourse(tiny.folder.rename(tmp_path / NAME))


def test_marks_that_went_to_the_parent_folder_still_count(astray, tmp_path):
    assert astray.standings() == {"ada": 8}
    assert f"Move it to {astray.folder}/gradebook.db" in astray.run("release")
    (tmp_path / "Why RL").rename(astray.folder / "gradebook.db")
    assert astray.standings() == {"ada": 8}
    assert beside(astray) == []


def test_next_years_course_does_not_take_them(astray, tmp_path):
    later = TinyCourse.create(tmp_path / "Why RL? 2031", lab())
    later.run("release")
    later.hand_in(later.solved(why="YOUR ANSWER HERE"), "bo")
    later.run("grade")
    assert later.standings() == {"bo": 5}
    assert astray.standings() == {"ada": 8}


def test_of_two_gradebooks_neither_is_chosen_in_silence(astray, tmp_path):
    shutil.copy(tmp_path / "Why RL", astray.folder / "gradebook.db")
    assert "has two gradebooks" in astray.run("status", status=1)


def test_a_name_that_nbgrader_forbids_is_refused_in_words(tiny):
    shutil.copytree(tiny.folder / "source" / "lab", tiny.folder / "source" / "c++")
    told = tiny.run("release", status=1)
    assert "nbgrader refuses the name c++" in told
    assert "Released release/lab" in told
