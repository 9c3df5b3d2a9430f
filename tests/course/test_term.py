"""term.toml: due dates, extensions, the late rule and the pass mark."""

import re

import pytest

from tests.lms_files import ADA, LATE, NAMESAKE, Canvas, Moodle, work

DUE = '[due]\nquiz = "2030-01-31 17:00"\n'
STRICT = 'overrule_lms = ["quiz"]\n'
DAILY = "[late]\npercent_per_day = 10\n"


def graded_with(lms, released_pair, folder):
    pair = released_pair.copy_to(folder)
    lms.collect(pair, dict.fromkeys([ADA, NAMESAKE, LATE], work(pair, "quiz")), "quiz")
    pair.run("grade")
    return pair


@pytest.fixture(scope="module")
def moodle(released_pair, tmp_path_factory):
    """Ada handed in at 16:30 on 31 January, and the late student at 19:00 the day after."""
    return graded_with(Moodle(), released_pair, tmp_path_factory.mktemp("moodle"))


@pytest.fixture(scope="module")
def canvas(released_pair, tmp_path_factory):
    return graded_with(Canvas(), released_pair, tmp_path_factory.mktemp("canvas"))


def results(pair, settings):
    pair.set_term(settings)
    rows = pair.exported()
    return [row["score"] or row["status"] for row in (rows[0], rows[3])]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", ["8.0", "8.0"]),
        (DAILY, ["8.0", "6.4"]),
        (DAILY + "percent = 5", ["8.0", "6.0"]),
        (DAILY + "zero_after_days = 1", ["8.0", "0.0"]),
        ("[late]\npercent_per_day = 70", ["8.0", "0.0"]),
        (DAILY + '[due]\nquiz = "2030-01-31"', ["8.0", "on hold"]),
        ('time_zone = "UTC"\n' + DAILY + '[due]\nquiz = "2030-01-31"', ["8.0", "7.2"]),
        (DAILY + '[due]\nquiz = "2030-02-01 17:00"', ["8.0", "7.2"]),
        (STRICT + DAILY + "[due]\nquiz = 2030-01-31T16:20:00", ["7.2", "6.4"]),
        (DAILY + 'grace_minutes = 10\n[due]\nquiz = "2030-01-31 16:20"', ["8.0", "6.4"]),
        (DAILY + f'[extensions.quiz]\n"{LATE.email}" = "2030-02-01 19:00"', ["8.0", "8.0"]),
        (DAILY + DUE + '[extensions]\nquiz."Зоя O\'Made_Up" = "2030-02-01 12:00"', ["8.0", "7.2"]),
        (DAILY + DUE + '[extensions]\nquiz."Ada Made-Up" = "2030-02-09"', ["8.0", "on hold"]),
        (
            DAILY + f'[due]\nquiz = 2030-02-02\n[extensions.quiz]\n"{LATE.email}" = 2030-01-31',
            ["8.0", "8.0"],
        ),
        (
            DAILY + f'[extensions.quiz]\n"{ADA.email}" = 2030-01-20\n"{LATE.email}" = 2030-01-20',
            ["8.0", "6.4"],
        ),
        (DAILY + DUE + '[extensions]\nquiz."a typo" = "2030-02-09"', ["8.0", "on hold"]),
        (
            STRICT
            + 'time_zone = "Europe/Berlin"\n'
            + DAILY
            + '[due]\nquiz = "2030-01-31 15:00 UTC"',
            ["7.2", "6.4"],
        ),
    ],
)
def test_the_rule_applies_to_moodles_times_whenever_it_is_set(moodle, settings, expected):
    assert results(moodle, settings) == expected


def test_an_extension_granted_in_moodle_counts(moodle, tmp_path):
    pair, rows = moodle.copy_to(tmp_path), Moodle().rows("quiz")
    rows[4][3] = "Submitted for grading - Extension granted until: Sunday, 3 February 2030, 5:00 PM"
    pair.run("collect", "quiz", "download.zip", *Moodle().roster(pair, rows))
    assert results(pair, DAILY + DUE) == ["8.0", "8.0"]


def test_so_does_one_granted_after_a_later_upload_without_work(moodle, tmp_path):
    pair, rows = moodle.copy_to(tmp_path), Moodle().rows("quiz")
    blank = {LATE: (pair.folder / "release" / "quiz" / "quiz.ipynb").read_bytes()}
    Moodle().collect(pair, blank, "quiz", day=2)
    rows[4][3] = "Submitted for grading - Extension granted until: Sunday, 3 February 2030, 5:00 PM"
    Moodle().collect(pair, blank, "quiz", day=2, rows=rows)
    pair.run("grade")
    assert results(pair, DAILY + DUE) == ["8.0", "8.0"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("[late]\npercent = 25", "6.0"),
        (DAILY + DUE, "on hold"),
        (DAILY + DUE + '[handed_in]\nquiz.1234 = "2030-02-03 09:00"', "5.6"),
        (DAILY + '[extensions]\nquiz.1234 = "2030-02-03"', "on hold"),
        (
            DAILY + "[extensions]\nquiz.1234 = 2030-02-03\n[handed_in]\nquiz.1234 = 2030-02-02",
            "8.0",
        ),
    ],
)
def test_canvas_says_that_work_is_late_but_not_when(canvas, settings, expected):
    assert results(canvas, settings) == ["8.0", expected]


def test_the_pass_mark_is_on_the_core_after_any_penalty(moodle):
    for settings, passed in [(DAILY, "yes"), ("pass_mark = 81\n" + DAILY, "no")]:
        moodle.set_term(settings)
        row = moodle.exported()[3]
        assert (row["core"], row["distinction"], row["passed"]) == ("4.8", "1.6", passed)


def test_every_example_in_a_new_file_works(pair):
    text = (pair.folder / "term.toml").read_text(encoding="utf-8")
    pair.set_term(re.sub(r'^# (?=("|\w+ = ))', "", text, flags=re.MULTILINE))
    assert "percent_per_day" in text
    pair.hand_in(pair.solved(), "1234")
    assert pair.exported()[0]["duedate"] == "2030-01-31 16:00:00"


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ('[due]\nquiz = "01/02/2030"', "[due] quiz is '01/02/2030'. Write the year first"),
        ("[due]\nquiz = 2030-01-31 17:00 h", "straight quotes"),
        ('[due]\nquizz = "2030-01-31"', "no setting quizz. It may have: lab, quiz"),
        ("[late]\nper_day = 10", "no setting per_day"),
        ('[late]\npercent = "10%"', "Write a number"),
        ('[handed_in]\nquiz.typo = "2030-01-31"', "'typo', which fits no student"),
        (DAILY + DAILY, "there twice"),
        (f'[handed_in]\nquiz."{ADA.email}" = "2030-01-31"', "needs a date for quiz under [due]"),
        ("pass_mark = 0.75", "write 75"),
        ("pass_mark = true", "pass_mark is True. Write a number"),
        ("[late]\npercent = 120", "[late] percent is 120. It is in percent"),
        ("late = 10", "late is 10. It is a heading"),
        ("passmark = 50", "the file has no setting passmark. It may have: time_zone, pass_mark"),
        ('[worksheet]\ndate_order = "dmy"', 'Write "day first" or "month first".'),
        ('[added_exercises]\nquiz = "full"', 'Write "full points" or "no points".'),
        ('time_zone = "Berlin"', "Europe/Berlin"),
        ('[extensions]\nquiz = "2030-01-31"', '"assignment"."student"'),
        ('overrule_lms = ["quizz"]', "overrule_lms is 'quizz'. Choose from: lab, quiz"),
        ("overrule_lms = true", "Write a list in brackets"),
        ('[groups]\nquiz = ["ada", "bo"]', '"assignment"."group" = ["student", '),
        ('[groups]\nquiz.A = "ada, bo"', "[groups] quiz A has the wrong form"),
        ('[groups]\nquiz.A = ["Ada Made-Up"]', "fits no student or several"),
        ('[groups]\nquiz.A = ["../ada"]', "fits no student or several"),
        ('[groups]\nquiz.A = ["x", "y"]\nquiz.B = ["x"]', "x is in both A and B for quiz"),
        ('[group_uploads]\nquiz.A = "x"', "'A', which is no group in quiz"),
        ('[groups]\nquiz.A = ["x"]\n[group_uploads]\nquiz.A = "x"', "has handed in nothing for A"),
        ('[excused]\nquiz = "ada"', '"assignment" = ["student", '),
        ('[excused]\nquiz = ["typo"]', "[excused] in term.toml has 'typo'"),
        ("[adjustments]\nquiz.x = -2", "{ points = -2, reason"),
        ("[adjustments]\nquiz.x = { points = -2 }", "{ points = -2, reason"),
        ('[adjustments]\nquiz.x = { points = nan, reason = "So." }', "{ points = -2, reason"),
        ('[adjustments]\nquiz.x = { points = 1, reason = " " }', "Write some text"),
        ('[adjustments]\nquiz.x = { points = 1, reason = "So." }', "has 'x', which fits no"),
        ('[extensions.quiz]\nada.made-up = "2030-01-31"', "an id in quotes"),
    ],
)
def test_a_slip_is_named(moodle, settings, told):
    moodle.set_term(settings)
    assert told in moodle.run("grade", status=1)
