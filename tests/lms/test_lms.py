"""A term's files from Moodle and Canvas, there and back."""

import os
import shutil

import nbformat
import pytest

from tests.lms_files import (
    ABSENT,
    ADA,
    CLASS,
    LATE,
    MING,
    NAMESAKE,
    Canvas,
    Moodle,
    returned,
    unzipped,
    work,
)
from tests.tiny_course import zipped

SQUARED = "def double(x):\n    return x * x"
moodle, canvas = Moodle(), Canvas()
both = pytest.mark.parametrize("lms", [moodle, canvas], ids=["Moodle", "Canvas"])


def resubmitted():
    rows = moodle.rows()
    rows[1][7] = "Thursday, 31 January 2030, 4:55 PM"
    return rows


def students(tiny):
    return sorted(path.name for path in (tiny.folder / "submitted").iterdir())


@both
def test_two_assignments_go_there_and_back(pair, lms):
    pair.set_term("[late]\npercent = 50")
    right, wrong = work(pair), work(pair, double=SQUARED)
    told = lms.collect(pair, {ADA: wrong, NAMESAKE: wrong, MING: right, LATE: right})
    assert f"Handed in nothing: Bo Nobody ({lms.id(ABSENT)})" in told
    pair.run("grade")
    for person in (ADA, NAMESAKE, LATE):
        pair.mark("why", 3, f"A comment for {person.number}.", lms.id(person))
    again = {ADA: right, NAMESAKE: wrong, MING: right, LATE: right}
    rows = resubmitted() if lms is moodle else True
    assert "1 collected, 3 unchanged" in lms.collect(pair, again, day=2, rows=rows)
    assert lms.id(ADA) not in lms.grades(pair)
    quizzes = {ADA: work(pair, "quiz", half="half = abs"), NAMESAKE: work(pair, "quiz", cube="")}
    lms.collect(pair, quizzes | {MING: work(pair, "quiz"), LATE: b"%PDF"}, "quiz", status=1)
    pair.run("grade", status=1)

    assert students(pair) == [lms.id(person) for person in CLASS[:4]]
    for name, grades in {"lab": ["16", "12", "", "8", ""], "quiz": ["4.5", "13.5", "18"]}.items():
        expected = {lms.id(p): grade for p, grade in zip(CLASS, grades, strict=False) if grade}
        assert lms.grades(pair, name) == expected
        if lms is moodle:
            rows = [[*row[:4], expected.get(row[2], row[4]), *row[5:]] for row in lms.rows(name)]
            assert lms.filled(pair, name) == rows
    columns = ("status", "core", "distinction", "passed")
    assert [tuple(row[column] for column in columns) for row in pair.exported()] == [
        ("graded", "8.0", "0.0", "yes"),
        ("graded", "6.0", "0.0", "no"),
        ("awaiting marking", "", "", ""),
        ("graded", "4.0", "0.0", "no"),
        ("missing", "", "", ""),
        ("graded", "0.0", "2.0", "no"),
        ("graded", "6.0", "0.0", "yes"),
        ("graded", "6.0", "2.0", "yes"),
        ("unreadable", "", "", ""),
        ("missing", "", "", ""),
    ]

    name = "lab-feedback.html" if lms is moodle else "my_1.ipynb"
    files = returned(pair)
    assert set(files) == {lms.file(person, "lab", name) for person in CLASS[:4]}
    texts = {person: files[lms.file(person, "lab", name)].decode() for person in CLASS[:4]}
    assert [p for p, text in texts.items() if "That is a square." in text] == [NAMESAKE]
    assert [p for p, text in texts.items() if "not final" in text] == [MING]
    assert [p for p, text in texts.items() if "late penalty of 4" in text] == [LATE]
    assert all(f"A comment for {p.number}." in texts[p] for p in (ADA, NAMESAKE, LATE))
    assert not any(secret in "".join(texts.values()) for secret in ("7919", "model answer"))
    assert len(returned(pair, "quiz")) == 3
    if lms is canvas:
        for text in texts.values():
            nbformat.validate(nbformat.reads(text, 4))


def test_a_zip_whose_marks_are_outdated_does_not_outlast_an_export(tiny):
    moodle.collect(tiny, {ADA: work(tiny)})
    assert "awaiting marking" in tiny.run("grade")
    returned(tiny)
    assert "out of date" not in tiny.run("export", "--to", "grades.csv")
    tiny.mark("why", 2, student=ADA.email)
    assert "out of date: feedback/lab.zip and 1 feedback page" in tiny.run(
        "export", "--to", "grades.csv"
    )
    assert not (tiny.folder / "feedback" / "lab.zip").exists()


@pytest.mark.parametrize("ending", ["_/", "_"], ids=["before 4.1", "without folders"])
def test_moodles_other_layouts_come_back_as_they_went(tiny, ending):
    lms = Moodle(ending)
    lms.collect(tiny, {ADA: {"lab.ipynb": work(tiny), "notes_2.txt": b"x"}})
    assert tiny.path("submitted", ADA.email).with_name("notes_2.txt").exists()
    tiny.run("grade")
    assert list(returned(tiny)) == [lms.file(ADA, "lab", "lab-feedback.html")]


@both
def test_a_download_may_be_unpacked_and_zipped_again(tiny, lms, tmp_path):
    files = {f"week 1/{lms.file(p, 'lab', 'lab.ipynb')}": work(tiny) for p in (ADA, NAMESAKE)}
    (tmp_path / "again.zip").write_bytes(zipped(files | {"__MACOSX/week 1/._x": b""}))
    shutil.unpack_archive(tmp_path / "again.zip", tmp_path / "unpacked")
    roster = lms.roster(tiny, lms.rows())
    assert "2 collected" in tiny.run("collect", "lab", tmp_path / "again.zip", *roster)
    assert "2 unchanged" in tiny.run("collect", "lab", tmp_path / "unpacked" / "week 1")


def test_without_a_worksheet_namesakes_stay_apart_and_with_it_their_marks_follow_them(pair):
    pair.set_term("[late]\npercent = 50")
    uploads = {ADA: work(pair), NAMESAKE: work(pair, double=SQUARED)}
    assert "--roster" in moodle.collect(pair, uploads, rows=None)
    moodle.collect(pair, {NAMESAKE: work(pair, "quiz")}, "quiz", rows=None)
    assert students(pair) == [
        f"Ada Made-Up {n}" for n in ("4701 (lab)", "4701 (quiz)", "4702 (lab)")
    ]
    pair.run("grade")
    pair.mark("why", 4, student="Ada Made-Up 4702 (lab)")
    assert [row["status"] for row in pair.exported()] == ["on hold"] * 3
    moodle.collect(pair, uploads)
    assert "0 graded, 2 unchanged" in pair.run("grade", "lab")
    assert [row["score"] for row in pair.exported("lab")] == ["", "7.0", "", "", ""]
    assert [row[4] for row in moodle.filled(pair)[1:3]] == ["", "14"]


def test_anonymous_marking_goes_back_by_number(tiny):
    rows = [[row[0], *row[3:]] for row in moodle.rows()]
    (tiny.folder / "a.zip").write_bytes(
        zipped({"Participant_4702_assignsubmission_file/lab.ipynb": work(tiny)})
    )
    tiny.run("collect", "lab", "a.zip", *moodle.roster(tiny, rows))
    tiny.run("grade")
    tiny.mark("why", 4, student="Participant 4702 (lab)")
    assert [row[2] for row in moodle.filled(tiny, rows=rows)[1:]] == ["", "18", "", "", ""]


def test_another_assignments_worksheet_is_refused(pair):
    assert "another assignment's" in moodle.collect(
        pair, {MING: work(pair)}, rows=moodle.rows("quiz"), status=1
    )
    moodle.collect(pair, {MING: work(pair)}, rows=None)
    roster = moodle.roster(pair, moodle.rows("quiz"))
    assert "is 小明 李 in the" in pair.run("export", "lab", *roster, "--to", "x.csv", status=1)
    moodle.collect(pair, {ADA: work(pair)})
    roster = moodle.roster(pair, moodle.rows("quiz"))
    assert "another assignment's" in pair.run("export", "lab", *roster, "--to", "x.csv", status=1)


def test_a_download_and_a_worksheet_of_different_days_give_no_final_grade(tiny):
    tiny.set_term("[late]\npercent = 50")
    first, second = (work(tiny, why="YOUR ANSWER HERE", square=text) for text in ("", "x = 1"))
    moodle.collect(tiny, {ADA: first})
    tiny.run("grade")
    assert moodle.filled(tiny)[1][4] == "4"
    assert moodle.filled(tiny, rows=resubmitted())[1][4] == ""
    for _ in range(2):
        told = moodle.collect(tiny, {ADA: second, ABSENT: second}, day=2)
        assert told.count("The worksheet is from before this hand-in") == 2
    tiny.run("grade")
    assert [row["status"] for row in tiny.exported()][::4] == ["on hold"] * 2
    moodle.collect(tiny, {ADA: second}, day=2, rows=resubmitted())
    assert moodle.filled(tiny, rows=resubmitted())[1][4] == "4"


def test_an_old_download_that_was_unpacked_later_displaces_nothing(tiny, tmp_path):
    canvas.collect(tiny, {ADA: work(tiny, double="")})
    shutil.unpack_archive(tiny.folder / "download.zip", tmp_path / "old")
    canvas.collect(tiny, {ADA: work(tiny)}, day=2)
    for path in (tmp_path / "old").iterdir():
        os.utime(path, (2**31, 2**31))
    assert "were replaced by them" in tiny.run("collect", "lab", tmp_path / "old")
    assert tiny.path("submitted", "1231").read_bytes() == work(tiny)


def test_a_student_cannot_upload_the_time_of_their_hand_in(tiny):
    tiny.set_term('time_zone = "UTC"\n[due]\nlab = "2030-01-31 17:00"')
    moodle.collect(tiny, {LATE: {"lab.ipynb": work(tiny), "timestamp.txt": b"2001-01-01 00:00"}})
    assert "1 day 2 hours late" in tiny.run("grade")


def test_work_that_stands_keeps_its_own_time(tiny):
    on_time = moodle.rows()
    on_time[4][3] = "Submitted for grading"
    moodle.collect(tiny, {LATE: work(tiny)}, rows=on_time)
    for _ in range(2):
        moodle.collect(tiny, {LATE: tiny.path("release").read_bytes()}, day=2)
    assert " late" not in tiny.run("grade").replace(" later", "")


def test_canvas_gets_a_zip_back_for_a_zip_and_a_link_is_no_hand_in(tiny):
    files = {
        "made_up_7_late_1231_555_2_work.zip": zipped({"lab.ipynb": work(tiny)}),
        "made-upada_1232_link.html": b"<a href='https://example.org'>",
    }
    (tiny.folder / "submissions.zip").write_bytes(zipped(files))
    told = tiny.run("collect", "lab", "submissions.zip", status=1)
    assert "(1232) cannot be graded. There is no notebook, only link.html" in told
    assert "Late, by Canvas's account: made_up_7 (1231)" in told
    tiny.run("grade", status=1)
    assert list(unzipped(returned(tiny)["made_up_7_late_1231_555_2_work.zip"])) == ["lab.ipynb"]


@pytest.fixture(scope="module")
def marked(released_pair, tmp_path_factory):
    made = released_pair.copy_to(tmp_path_factory.mktemp("marked"))
    canvas.collect(made, dict.fromkeys([ADA, MING], work(made, "quiz")), "quiz")
    made.run("grade")
    return made


def test_a_name_stays_text(marked):
    rows = canvas.rows()
    rows[3][0] = "=1+1, Ada"
    assert canvas.filled(marked, "quiz", rows)[1][0] == "'=1+1, Ada"


def test_a_column_with_another_title_is_asked_for_and_can_be_named(marked, tmp_path):
    tiny, rows = marked.copy_to(tmp_path), canvas.rows()
    rows[0][6] = "Week 2 (5679)"
    told = tiny.run("export", "quiz", *canvas.roster(tiny, rows), "--to", "x.csv", status=1)
    assert "Week 2 (5679); Essay (5680). Under [canvas] in term.toml" in told
    only_one = [[*row[:5], row[6]] for row in rows]
    assert canvas.filled(tiny, "quiz", only_one)[1][5] == "18"
    only_one[3][5] = "3.00"
    roster = canvas.roster(tiny, only_one)
    assert "Which column" in tiny.run("export", "quiz", *roster, "--to", "x.csv", status=1)
    tiny.set_term('[canvas]\nquiz = "week 2"')
    assert canvas.filled(tiny, "quiz", rows)[1][5] == "18"


def test_a_student_who_is_not_in_the_file_is_named(marked):
    roster = canvas.roster(marked, canvas.rows()[:5])
    told = marked.run("export", "quiz", *roster, "--to", "x.csv", status=1)
    assert "not in this file: 小明 李 (1233)" in told
    assert "roster itself" in marked.run("export", *roster, "--to", "roster.csv", status=1)
    assert "an LMS's file" in marked.run("export", "--to", "roster.csv", status=1)
