"""Our account of lateness beside the LMS's, and times of hand-in from a file."""

import time
from datetime import datetime

import pytest
from tzlocal import reload_localzone

from tests.lms_files import ADA, LATE, MING, NAMESAKE, Canvas, Moodle, as_csv, work
from tests.support import gradebook

moodle, canvas = Moodle(), Canvas()
DAILY = "[late]\npercent_per_day = 10\n"
DUE = '[due]\nquiz = "2030-01-31 17:00"\n'
EVERYONE = [ADA, NAMESAKE, MING, LATE]


def scores(pair):
    return list(pair.standings("quiz").values())[:4]


def graded(pair, lms, *options, people=EVERYONE, **more):
    told = lms.collect(pair, dict.fromkeys(people, work(pair, "quiz")), "quiz", *options, **more)
    pair.run("grade")
    return told


def with_overrides(number):
    """So many students may hand in three days later, and do. The others keep to the date."""
    header, *rows = moodle.rows("quiz")
    for place, row in enumerate(rows):
        row.append("Thursday, 31 January 2030, 5:00 PM")
        if place < number:
            row[3], row[7] = "Submitted for grading", "Sunday, 3 February 2030, 4:00 PM"
            row[-1] = "Sunday, 3 February 2030, 5:00 PM"
    return [[*header, "Due date"], *rows]


@pytest.mark.parametrize(
    ("number", "expected"), [(1, [8, 8, 8, 6.4]), (3, [8, 8, 8, 6.4]), (5, ["on hold"] * 4)]
)
def test_an_override_counts_however_many_have_it(pair, number, expected):
    pair.set_term(DAILY + DUE)
    graded(pair, moodle, rows=with_overrides(number))
    assert scores(pair) == expected


@pytest.fixture(scope="module")
def from_berlin(released_pair, tmp_path_factory):
    """Moodle shows times in Berlin, where the work was due at 17:00. That is 16:00 in UTC."""
    pair, rows = released_pair.copy_to(tmp_path_factory.mktemp("berlin")), moodle.rows("quiz")
    rows[3][3], rows[3][7] = "Submitted - 30 mins late", "Thursday, 31 January 2030, 5:30 PM"
    graded(pair, moodle, rows=rows)
    with gradebook(pair.folder) as book:
        book.update_or_create_assignment("quiz", duedate=datetime(2030, 1, 31, 16))
    return pair


@pytest.fixture
def set_zone(monkeypatch):
    def set_zone(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()
        reload_localzone()

    yield set_zone
    monkeypatch.undo()
    time.tzset()
    reload_localzone()


RIGHT = [8, 8, 7.2, 6.4]
TOO_HARSH, TOO_MILD = ["on hold", "on hold", 7.2, 6.4], [8, 8, "on hold", "on hold"]


@pytest.mark.parametrize(
    ("zone", "settings", "expected"),
    [
        ("Europe/Berlin", DAILY, RIGHT),
        ("UTC", DAILY, TOO_HARSH),
        ("Asia/Tokyo", DAILY, TOO_MILD),
        ("UTC", DAILY + '[due]\nquiz = "2030-01-31 16:00 UTC"', TOO_HARSH),
        ("Asia/Tokyo", DAILY + '[due]\nquiz = "2030-01-31 16:00 UTC"', TOO_MILD),
        ("UTC", DAILY + '[due]\nquiz = "2030-01-31 16:00"', TOO_HARSH),
        ("Asia/Tokyo", DAILY + '[due]\nquiz = "2030-02-01 01:00"', TOO_MILD),
        ("UTC", DAILY + DUE, RIGHT),
        ("Asia/Tokyo", 'time_zone = "Europe/Berlin"\n' + DAILY, RIGHT),
        ("UTC", 'overrule_lms = ["quiz"]\n' + DAILY, [7.2, 7.2, 7.2, 6.4]),
        ("UTC", DAILY + "grace_minutes = 100", [8, 8, 8, 6.4]),
        ("UTC", "", [8, 8, 8, 8]),
    ],
)
def test_a_grade_is_held_where_moodle_would_give_another(
    from_berlin, set_zone, zone, settings, expected
):
    set_zone(zone)
    from_berlin.set_term(settings)
    assert scores(from_berlin) == expected


def test_the_hold_gives_both_accounts_and_the_remedy(from_berlin, set_zone):
    set_zone("UTC")
    from_berlin.set_term(DAILY)
    note = from_berlin.exported()[0]["note"]
    assert "Moodle says that it is on time, but it is 30 minutes late for a due date of" in note
    assert "set time_zone" in note


def test_a_worksheet_that_knows_of_a_new_extension_is_not_filled_with_the_old_penalty(pair):
    pair.set_term(DAILY + DUE)
    graded(pair, moodle)
    granted, moved = moodle.rows("quiz"), moodle.rows("quiz")
    granted[4][3] = "Submitted - Extension granted until: Sunday, 3 February 2030, 5:00 PM"
    moved[4][3] = "Submitted"
    for rows in (granted, moved):
        assert list(moodle.grades(pair, "quiz", rows)) == [each.email for each in EVERYONE[:3]]
    assert "With a later due date in Moodle: Зоя" in graded(pair, moodle, rows=granted)
    assert moodle.grades(pair, "quiz", granted)[LATE.email] == "18"
    assert "Their extension is not in roster.csv" in graded(pair, moodle)


def test_a_draft_is_handed_in_when_it_is_submitted(pair):
    pair.set_term(DAILY + DUE)
    draft = moodle.rows("quiz")
    draft[4][3], draft[4][7] = "Draft (not submitted)", draft[1][7]
    graded(pair, moodle, rows=draft)
    graded(pair, moodle, day=2)
    assert scores(pair)[3] == 6.4


@pytest.mark.parametrize("day", [1, 2], ids=["the same download", "another old one"])
def test_a_new_worksheet_with_an_old_download_does_not_keep_the_new_work_out(pair, day):
    pair.set_term(DAILY)
    old, rows = {ADA: work(pair, "quiz", cube="")}, moodle.rows("quiz")
    moodle.collect(pair, old, "quiz")
    rows[1][7] = "Thursday, 31 January 2030, 4:55 PM"
    assert "Is the download old?" in moodle.collect(pair, old, "quiz", day=day, rows=rows)
    pair.run("grade")
    assert (ADA.email in moodle.grades(pair, "quiz", rows)) == (day == 2)
    graded(pair, moodle, people=[ADA], day=3, rows=rows)
    assert moodle.grades(pair, "quiz", rows) == {ADA.email: "18"}


def times(pair, rows, **options):
    (pair.folder / "times.csv").write_text(as_csv(rows, **options), encoding="utf-8")
    return "--times", "times.csv"


@pytest.mark.parametrize(
    "rows",
    [
        [["student_id", "handed_in"], ["1234.0", "2030-02-02 17:30"], ["1235", ""]],
        [["email", "submitted_at"], [LATE.email, "2030-02-02T16:30:00Z"]],
        [["Name", "Time"], ["O'Made_Up, Зоя", "Feb 2, 2030 5:30pm"], ["Test Student", "1"]],
        [["id", "user_id", "Submitted", "Time"], ["1231", "1234", "Yes", "2030-02-02 17:30"]],
        [
            ["Student Name", "Student ID", "Assignment Name", "Submitted Date"],
            ["Зоя", "1234", "Lab", "2030-01-05 10:00"],
            ["Зоя", "1234", "Quiz", "2030-02-02 16:30:00 UTC"],
        ],
    ],
)
def test_times_of_hand_in_come_from_a_file(pair, rows):
    pair.set_term('time_zone = "Europe/Berlin"\n' + DAILY + DUE)
    graded(pair, canvas, *times(pair, rows, delimiter=";"))
    assert scores(pair) == [8, 8, 8, 5.6]


@pytest.mark.parametrize(
    ("rows", "told"),
    [
        ([["who", "when"], ["1234", "2030-02-02 17:30"]], "columns student_id and handed_in"),
        ([["id", "time"], ["4321", "2030-02-02 17:30"]], "times.csv has '4321', which fits no"),
        ([["id", "time"], ["1234", "2030-02-02"]], "no date and time"),
        ([["id", "time"], ["1234", "0001-01-01T00:00:00"]], "no date and time"),
        ([["id", "submitted"], ["1234", "Yes"]], "no date and time"),
        ([["id", "time"], ["1234", "2030-02-02 17:30 IST"]], "short names of zones"),
        ([["id", "time"], ["1234", "01/02/2030 17:30"]], "Is the day or the month first?"),
        ([["id", "time"], ["1234", "2030-02-02 17:30"], ["1234", "2030-02-03 17:30"]], "Leave one"),
        ([["id", "assignment", "time"], ["1234", "Lab", "2030-02-02 17:30"]], "and none for quiz"),
    ],
)
def test_a_file_of_times_that_cannot_be_used_says_why(pair, rows, told):
    uploads = {LATE: work(pair, "quiz")}
    assert told in canvas.collect(pair, uploads, "quiz", *times(pair, rows), status=1)
    assert not (pair.folder / "submitted").exists()


def test_an_imported_time_that_canvas_contradicts_is_held(pair):
    pair.set_term(DAILY + DUE)
    rows = [["id", "time"], ["1231", "2030-02-01 09:00"], ["1234", "2030-01-29 09:00"]]
    graded(pair, canvas, *times(pair, rows))
    assert scores(pair) == ["on hold", 8, 8, "on hold"]


def test_an_imported_time_needs_a_due_date_and_can_be_taken_back(pair):
    def collect(*row):
        options = times(pair, [["id", "time"], row])
        return graded(pair, canvas, *options, people=["ada/", "bo/"], rows=None)

    pair.set_term(DAILY)
    collect("ada", "2030-02-01 09:00")
    assert scores(pair) == ["on hold", 8]
    pair.set_term(DAILY + DUE)
    assert "from an earlier file, stands" in collect("bo", "2030-02-01 09:00")
    assert scores(pair) == [7.2, 7.2]
    collect("ada", "")
    assert scores(pair) == [8, 7.2]


@pytest.mark.parametrize("sender", [LATE, "ada/"], ids=["Canvas", "plain folders"])
def test_an_imported_time_is_for_one_upload_and_survives_its_mending(pair, sender):
    name = "1234" if sender == LATE else "ada"

    def score_after(notebook, day, time=None):
        options = times(pair, [["id", "time"], [name, time]]) if time else ()
        canvas.collect(pair, {sender: notebook}, "quiz", *options, day=day, rows=None)
        pair.run("grade")
        return pair.standings()[name]

    pair.set_term(DAILY + DUE)
    first, second = work(pair, "quiz", cube=""), work(pair, "quiz")
    assert score_after(first, 1, "2030-02-01 09:00") == 5.4
    blank = (pair.folder / "release" / "quiz" / "quiz.ipynb").read_bytes()
    assert score_after(blank, 2, "2030-02-02 09:00") == 5.4
    assert score_after(second, 3) == "on hold"
    assert score_after(second, 3, "2030-02-01 09:00") == "on hold"
    assert score_after(second, 3, "2030-02-03 09:00") == 5.6
    (pair.folder / "submitted" / name / "quiz" / "quiz.ipynb").write_bytes(second + b"\n")
    pair.run("grade")
    assert pair.standings()[name] == 5.6
