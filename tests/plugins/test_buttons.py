"""The formgrader's buttons, through the API that they call, do what `course` does."""

import contextlib

import pytest
from nbgrader.apps.api import NbGraderAPI

from grader.course.folder import Course
from tests.lms_files import ADA, LATE, Moodle, unzipped, work
from tests.support import nbgrader, tree
from tests.tiny_course import cell


def press(tiny, button, *arguments):
    course = Course.open(tiny.folder)
    with contextlib.chdir(tiny.folder):
        api = NbGraderAPI(course.directory, config=course.config)
        return getattr(api, button)("lab", *arguments)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [("HIDDEN TESTS", "hidden tests", "a misspelt marker"), ("15838", "1", "The solution earns 0")],
)
def test_generate_refuses_what_release_refuses_and_keeps_the_release(tiny, old, new, told):
    before = tree(tiny.folder / "release")
    tiny.edit_source(old, new)
    outcome = press(tiny, "generate_assignment")
    assert not outcome["success"]
    assert told in outcome["log"]
    assert told in nbgrader(tiny.folder, "generate_assignment", "lab", "--force", status=1)
    assert tree(tiny.folder / "release") == before


def test_generate_adds_a_test_once_work_is_graded(tiny):
    tiny.grade(tiny.solved())
    tiny.mark("why", 3)
    source = tiny.read("source")
    source.cells.insert(4, cell("another", 'expect(double(1), 2, "one")', points=1))
    tiny.write_source(source)
    assert "6 automatic" in press(tiny, "generate_assignment")["log"]
    assert "changed from 8" in press(tiny, "autograde", "ada")["log"]
    assert tiny.standings() == {"ada": 9}


@pytest.mark.parametrize("student", [None, ADA.email])
def test_generate_feedback_leaves_nothing_stale_and_says_what_is_not_final(tiny, student):
    Moodle().collect(tiny, {ADA: work(tiny), LATE: work(tiny)})
    tiny.run("grade")
    for person in (ADA, LATE):
        tiny.mark("why", 3, student=person.email)
    assert "not final" not in tiny.page(ADA.email)
    Moodle().collect(tiny, {ADA: b"%PDF"}, day=2, status=1)
    tiny.run("grade")
    tiny.run("feedback")
    tiny.mark("why", 1, student=LATE.email)
    assert press(tiny, "generate_feedback", student)["success"]
    written = tree(tiny.folder / "feedback")
    assert b"not final" in written[f"{ADA.email}/lab/lab.html"]
    assert len(written) == (1 if student else 3)
    tiny.run("feedback")
    again = tree(tiny.folder / "feedback")
    for name, content in written.items():
        assert (
            unzipped(content) == unzipped(again[name]) if ".zip" in name else content == again[name]
        )
