"""A course from before there was a record opens whole.

The zip is a course of made-up students, just as commit 45e3095 left it. Its grades.csv is that
version's own export. It has marks, comments, extra credit, a test scored by hand, rival answers
that a marker has accepted, an essay that went back to the marker, an unreadable later upload,
lateness by Moodle and by timestamp.txt, and an extension in nbgrader's gradebook.
"""

import contextlib
import csv
import shutil
import sqlite3
from pathlib import Path

import nbformat
import pytest

from helpers import run_size
from tests.killing import Killed, killed_at
from tests.lms_files import ADA, LATE, MING, NAMESAKE, Moodle, unzipped, work
from tests.support import gradebook, tree
from tests.tiny_course import TinyCourse

OLD_COURSE = Path(__file__).with_name("course-before-the-record.zip")


def unpacked(folder):
    shutil.unpack_archive(OLD_COURSE, folder)
    return TinyCourse(folder)


@pytest.fixture
def old(tmp_path):
    return unpacked(tmp_path)


def without_notes(rows):
    """And without the columns that the old export lacks."""
    return [{**row, "note": "", "group": "", "adjustment": ""} for row in rows]


@pytest.fixture
def before(old):
    with (old.folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = without_notes(csv.DictReader(file))
    assert sum(row["status"] == "graded" for row in rows) == 8
    return rows


def solve_the_release(old):
    nbformat.write(old.solved(), old.path("release"))


def lose_what_is_not_backed_up(old):
    for name in ("release", "autograded", "feedback"):
        shutil.rmtree(old.folder / name)


def release_first(old):
    old.edit_source("## Doubling", "## Twice")
    old.run("release")


@pytest.mark.parametrize(
    "mishap", [repr, solve_the_release, lose_what_is_not_backed_up, release_first]
)
def test_one_grade_leaves_every_row_of_the_export_as_it_was(old, before, mishap):
    mishap(old)
    assert "changed from" not in old.run("grade")
    assert without_notes(old.exported()) == before
    assert "Neat code." in old.page(ADA.email)
    assert f"A comment for {MING.email}." in old.page(MING.email)
    returned = unzipped((old.folder / "feedback" / "lab.zip").read_bytes())
    assert b"late penalty of 1.8" in returned[Moodle().file(LATE, "lab", "lab-feedback.html")]
    filled = Moodle().filled(old, status=1)  # three of the students are not in Moodle
    assert [row[4] for row in filled[1:]] == ["15", "", "16", "14.4", ""]


def test_before_that_nothing_is_final_and_reading_changes_nothing(old):
    files = tree(old.folder / "downloaded"), (old.folder / "gradebook.db").read_bytes()
    assert "course grade lab" in old.run("status")
    assert {row["status"] for row in old.exported()} == {"not graded", "missing"}
    assert (tree(old.folder / "downloaded"), (old.folder / "gradebook.db").read_bytes()) == files


def test_an_upgrade_that_is_killed_is_finished_by_the_next_run(before, tmp_path_factory):
    for step in range(1, 120, run_size(4, quick=29)):
        old = unpacked(tmp_path_factory.mktemp("killed"))
        with contextlib.suppress(Killed), killed_at(step, old.folder):
            old.run("grade", "lab")
        old.run("grade")
        assert without_notes(old.exported()) == before


def test_its_marks_are_for_the_answers_that_it_had_graded(old):
    old.hand_in(old.solved(double="double = round"), ADA.email)
    old.hand_in(old.solved(why="Another."), LATE.email)
    old.run("grade")
    standings = old.standings("lab")
    assert standings[ADA.email] == standings[LATE.email] == "awaiting marking"


@pytest.mark.parametrize(("points", "standing"), [(2, "awaiting marking"), (0, 4)])
def test_a_mark_that_was_left_above_its_points_is_not_final(old, points, standing):
    with gradebook(old.folder) as book:
        book.find_grade_cell("why", "lab", "lab").max_score = points
        book.db.commit()
    for step in ("source", "release"):
        old.path(step).write_text(
            old.path(step).read_text().replace('"points": 4', f'"points": {points}')
        )
    old.run("grade")
    assert old.standings("lab")[LATE.email] == standing


def test_its_uploads_are_known_and_a_later_one_is_taken(old):
    same = {LATE: work(old), ADA: work(old, double="double = abs")}
    assert "0 collected, 2 unchanged" in Moodle().collect(old, same)
    assert "1 collected" in Moodle().collect(old, {ADA: work(old)}, day=3, rows=None)


def test_going_back_to_one_of_its_uploads_counts_if_the_worksheet_says_so(old):
    first, rows = {NAMESAKE: work(old)}, Moodle().rows()
    assert "are older" in Moodle().collect(old, first, rows=rows)
    rows[2][7] = "Thursday, 31 January 2030, 4:58 PM"
    assert "1 collected" in Moodle().collect(old, first, day=3, rows=rows)


def test_its_deleted_gradebook_is_noticed(old):
    (old.folder / "gradebook.db").unlink()
    assert "Restore gradebook.db" in old.run("grade", status=1)


def test_a_gradebook_of_a_later_version_is_left_alone(tiny):
    with contextlib.closing(sqlite3.connect(tiny.folder / "gradebook.db")) as database, database:
        database.execute("UPDATE course_format SET version = 2")
    assert "later version" in tiny.run("status", status=1)


def test_an_edit_that_was_never_released_changes_nothing(old, before):
    source = old.read("source")
    del source.cells[4]
    source.cells[1].source = "## Twice"
    old.write_source(source)
    assert "has changed since the release" in old.run("grade")
    assert without_notes(old.exported()) == before
    old.run("publish", "out")
    assert old.path("out").read_bytes() == old.path("release").read_bytes()


def test_an_assignment_that_it_had_dropped_stops_no_other(old, before):
    for step in ("source", "release"):
        shutil.rmtree(old.folder / step / "quiz")
    old.run("erase", "rival", "--yes")
    assert "source/quiz is missing" in old.run("grade")
    assert without_notes(old.exported()) == before[:7]
