"""`course export`, and the late rule as it reaches the totals."""

from datetime import timedelta

import pytest

from tests.lms_files import ADA, LATE, Moodle, work
from tests.support import gradebook, nbgrader


def test_zero_unreadable_missing_and_awaiting_marking_are_told_apart(tiny):
    with gradebook(tiny.folder) as book:
        book.add_student("absent")
    for student, notebook in {
        "ada": tiny.solved(),
        "blank": tiny.read("release"),
        "broken": b"%PDF",
        "changed": tiny.solved(why="YOUR ANSWER HERE"),
        "waiting": tiny.solved(),
    }.items():
        tiny.hand_in(notebook, student)
    tiny.run("grade", status=1)
    tiny.mark("why", 2.5)
    tiny.hand_in(tiny.solved(), "changed")
    rows = tiny.exported()
    assert {row["student_id"]: (row["status"], row["score"]) for row in rows} == {
        "absent": ("missing", ""),
        "ada": ("graded", "7.5"),
        "blank": ("graded", "0.0"),
        "broken": ("unreadable", ""),
        "changed": ("not graded", ""),
        "waiting": ("awaiting marking", ""),
    }
    ours = (tiny.folder / "grades.csv").read_bytes()
    nbgrader(tiny.folder, "export", "--to", "theirs.csv")
    assert (tiny.folder / "theirs.csv").read_bytes() == ours


def test_names_stay_text(tiny):
    names = ["=1+1", "@SUM(A1)", "Ann [TA]", "Smith, Jr.", "李;=1"]
    for name in names:
        tiny.hand_in(tiny.solved(), name)
    tiny.run("grade")
    assert [row["student_id"] for row in tiny.exported()] == ["'=1+1", "'@SUM(A1)", *names[2:]]
    assert '"李;=1"' in (tiny.folder / "grades.csv").read_text(encoding="utf-8")


def test_a_due_date_an_extension_and_a_rule_apply_to_the_final_total_whenever_set(tiny):
    tiny.hand_in(tiny.solved())
    tiny.path("submitted", "ada").with_name("timestamp.txt").write_text("2030-01-02 12:00:00 UTC")
    tiny.run("grade")
    with gradebook(tiny.folder) as book:
        book.update_or_create_assignment("lab", duedate="2030-01-01 12:00:00 UTC")
    tiny.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    tiny.mark("why", 3)
    (row,) = tiny.exported()
    assert (row["raw_score"], row["late_submission_penalty"], row["score"]) == ("8.0", "8.0", "0.0")
    assert "late penalty of 8" in tiny.page()
    tiny.run("grade")
    with gradebook(tiny.folder) as book:
        assert book.find_submission_notebook("lab", "lab", "ada").late_submission_penalty == 8
    with gradebook(tiny.folder) as book:
        book.find_submission("lab", "ada").extension = timedelta(days=2)
        book.db.commit()
    assert "was 0 of 9, and is now 8 of 9" in tiny.run("export", "--to", "grades.csv")
    assert tiny.exported()[0]["score"] == "8.0"
    tiny.path("submitted", "ada").with_name("timestamp.txt").write_text("soon")
    assert tiny.exported()[0]["status"] == "unreadable"
    tiny.path("submitted", "ada").with_name("timestamp.txt").unlink()
    assert "is dropped" in tiny.run("grade")


@pytest.mark.parametrize(
    ("file", "told"), [("gradebook.db", "should end in .csv"), ("a.csv", "Nothing has been")]
)
def test_export_says_what_is_amiss(tiny, file, told):
    assert told in tiny.run("export", "--to", file, status=1)


def test_the_grades_that_have_changed_since_the_last_export_are_listed(tiny):
    moodle, export = Moodle(), ("export", "--to", "grades.csv")
    moodle.collect(tiny, {ADA: work(tiny), LATE: work(tiny)})
    tiny.run("grade")
    for person in (ADA, LATE):
        tiny.mark("why", 4, student=person.email)
    filled = (*export[:2], "filled.csv", *moodle.roster(tiny, moodle.rows()))
    assert "Changed" not in tiny.run(*export) + tiny.run(*filled)
    tiny.mark("why", 2.5, student=ADA.email)
    tiny.hand_in(tiny.solved(why="Another."), LATE.email)
    for command in (export, filled):
        told = tiny.run(*command)
        assert f"({ADA.email}): was 9 of 9, and is now 7.5 of 9." in told
        assert f"({LATE.email}): was 9 of 9, and is now not graded." in told
    tiny.run("grade")
    tiny.mark("why", 4, student=LATE.email)
    assert "Changed" not in tiny.run(*export)
