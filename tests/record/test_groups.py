"""Groups, adjustments and excusals in term.toml, for a course with no LMS."""

import json

import pytest

from tests.lms_files import work

PAIR = '[groups]\nlab."Pair A" = ["ada", "bo"]\n'


def hand_in(tiny, uploads, status=0):
    tiny.collect({f"{folder}/lab.ipynb": each for folder, each in uploads.items()}, status)
    return tiny.run("grade", status=status)


def saved_again(notebook):
    return json.dumps(json.loads(notebook), indent=1).encode()


@pytest.mark.parametrize("folder", ["Pair A", "pair a", "bo"])
def test_a_group_hands_in_under_its_own_name_or_a_members(tiny, folder):
    tiny.set_term(PAIR)
    told = hand_in(tiny, {folder: work(tiny), "cy": work(tiny, square="")})
    assert "ada: Only [groups] in term.toml has this id." in told
    tiny.mark("why", 3, "Well argued.", folder)
    assert tiny.standings() == {"ada": 8, "bo": 8, "cy": "awaiting marking"}
    assert all("Well argued." in tiny.page(member) for member in ("ada", "bo"))
    assert "1 graded" in tiny.run("grade", "--student", "ada", "--force")


def test_a_folder_that_turns_out_to_be_a_groups_keeps_its_marks_and_loses_its_page(tiny):
    hand_in(tiny, {"Pair A": work(tiny)})
    tiny.mark("why", 3, student="Pair A")
    tiny.run("feedback")
    tiny.set_term(PAIR)
    assert tiny.standings() == {"ada": 8, "bo": 8}
    assert not tiny.path("feedback", "Pair A", ".html").exists()


def test_a_group_is_one_assignments_only(pair):
    pair.set_term(PAIR)
    (pair.folder / "in" / "Pair A").mkdir(parents=True)
    (pair.folder / "in" / "Pair A" / "quiz.ipynb").write_bytes(work(pair, "quiz"))
    pair.run("collect", "quiz", "in")
    assert "its members are not known" in pair.run("grade")
    assert pair.standings("quiz") == {"Pair A": "on hold", "ada": "missing", "bo": "missing"}
    pair.set_term(PAIR + 'quiz."Pair A" = ["ada", "cy"]')
    assert pair.standings("quiz") == {"ada": 8, "bo": "missing", "cy": 8}


def test_the_same_file_from_each_member_is_graded_once_and_the_earliest_time_counts(tiny):
    tiny.set_term(PAIR + '[late]\npercent = 50\n[due]\nlab = "2030-01-31"')
    (tiny.folder / "times.csv").write_text("id,time\nada,2030-02-01 10:00\nbo,2030-01-31 10:00")
    assert "1 graded" in hand_in(tiny, dict.fromkeys(["ada", "bo"], work(tiny)))
    tiny.run("collect", "lab", "class.zip", "--times", "times.csv")
    tiny.mark("why", 4)
    assert tiny.standings() == {"ada": 9, "bo": 9}


def test_two_saves_of_the_same_answers_are_marked_once_under_either(tiny):
    tiny.set_term(PAIR)
    hand_in(tiny, {"ada": work(tiny), "bo": saved_again(work(tiny))})
    tiny.mark("why", 3, student="bo")
    assert tiny.standings() == {"ada": 8, "bo": 8}
    tiny.mark("why", 1)
    assert tiny.standings() == {"ada": "on hold", "bo": "on hold"}
    assert "different marks for the same work, under ada, bo" in tiny.run("status")


def test_different_work_is_held_until_the_instructor_chooses(tiny):
    tiny.set_term(PAIR)
    uploads = {"ada": work(tiny, square=""), "bo": work(tiny), "Pair A": b"See Bo's."}
    assert '"lab"."Pair A" = ' in hand_in(tiny, uploads, status=1)
    tiny.mark("why", 4, student="bo")
    assert tiny.standings() == {"ada": "on hold", "bo": "on hold"}
    tiny.set_term(PAIR + '[group_uploads]\nlab."Pair A" = "bo"')
    tiny.run("grade")
    assert tiny.standings() == {"ada": 9, "bo": 9}


DUE = '[late]\npercent = 50\n[due]\nlab = "2030-01-31"\n'
ADA_ON_TIME = '[handed_in]\nlab.ada = "2030-01-30"\nlab.bo = "2030-02-04"\n'
BOS_COUNTS = '[group_uploads]\nlab."Pair A" = "bo"\n'


@pytest.mark.parametrize(("square", "expected"), [({}, 9), ({"square": ""}, 4.5)])
def test_a_choice_keeps_the_marks_and_the_time_of_the_same_answers_only(tiny, square, expected):
    tiny.set_term(PAIR + DUE + ADA_ON_TIME + BOS_COUNTS)
    hand_in(tiny, {"ada": work(tiny, **square), "bo": saved_again(work(tiny))})
    tiny.mark("why", 4)
    assert tiny.standings() == {"ada": expected, "bo": expected}
    tiny.mark("why", 0, student="bo")
    assert tiny.standings()["ada"] == pytest.approx(expected * 5 / 9)


def test_a_copy_without_a_time_does_not_make_late_work_on_time(tiny):
    tiny.set_term(PAIR + DUE + '[handed_in]\nlab.bo = "2030-02-04"')
    hand_in(tiny, dict.fromkeys(["ada", "bo"], work(tiny, why="YOUR ANSWER HERE")))
    assert tiny.standings() == {"ada": 2.5, "bo": 2.5}


def test_the_work_counts_for_the_others_if_its_uploader_is_excluded(tiny):
    tiny.set_term(PAIR)
    hand_in(tiny, {"ada": work(tiny, why="YOUR ANSWER HERE")})
    tiny.configure('c.CourseDirectory.student_id_exclude = "ada"')
    tiny.run("grade", "--force")
    assert tiny.standings() == {"bo": 5}


def test_ids_that_differ_only_in_punctuation_are_different_students(tiny):
    tiny.set_term('[groups]\nlab.A = ["ada", "li.na"]')
    blank = "YOUR ANSWER HERE"
    hand_in(tiny, {"ada": work(tiny, why=blank), "lina": work(tiny, why=blank, square="")})
    assert tiny.standings() == {"ada": 5, "li.na": 5, "lina": 2}


@pytest.fixture(scope="module")
def late_pair(released_pair, tmp_path_factory):
    """They have all 6 core points and the 2 for distinction, and are 2 days late."""
    pair = released_pair.copy_to(tmp_path_factory.mktemp("late-pair"))
    (folder := pair.folder / "submitted" / "ada" / "quiz").mkdir(parents=True)
    (folder / "quiz.ipynb").write_bytes(work(pair, "quiz"))
    (folder / "timestamp.txt").write_text("2030-02-02 12:00:00 UTC")
    pair.run("grade")
    return pair


def settle(pair, settings):
    rules = 'time_zone = "UTC"\n[late]\npercent_per_day = 25\n[due]\nquiz = "2030-01-31"'
    pair.set_term(f'{rules}\n[groups]\nquiz.Pair = ["ada", "bo"]\n{settings}')


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", [4, 4]),
        ('[extensions]\nquiz.bo = "2030-02-02"', [4, 8]),
        ('[extensions]\nquiz.ada = "2030-02-02"', [8, 4]),
        ('[extensions]\nquiz.Pair = "2030-02-01"\nquiz.bo = "2030-02-02"', [6, 8]),
        ('[handed_in]\nquiz.bo = "2030-02-01 09:00"', [6, 6]),
        ('[adjustments]\nquiz.bo = { points = 1.5, reason = "So." }', [4, 5.5]),
        ('[adjustments]\nquiz.ada = { points = -9, reason = "So." }', [0, 4]),
        (
            '[adjustments.quiz]\nPair = { points = 2, reason = "So." }\n'
            'bo = { points = -1, reason = "Thus." }',
            [6, 5],
        ),
        ('[excused]\nquiz = ["ada"]', ["excused", 4]),
        ('[excused]\nquiz = ["Pair"]', ["excused", "excused"]),
    ],
)
def test_each_member_has_their_own_extension_adjustment_and_excusal(late_pair, settings, expected):
    settle(late_pair, settings)
    assert list(late_pair.standings().values()) == expected


def test_an_adjustment_is_shown_with_its_reason_and_comes_off_the_core_first(late_pair):
    settle(late_pair, '[adjustments]\nquiz.bo = { points = -3.5, reason = "You <b>left</b>." }')
    columns = ("raw_score", "late_submission_penalty", "adjustment", "score", "core", "distinction")
    assert [float(late_pair.exported()[1][name]) for name in columns] == [8, 4, -3.5, 0.5, 0, 0.5]
    late_pair.run("feedback")
    ada, bo = (
        (late_pair.folder / "feedback" / name / "quiz" / "quiz.html").read_text()
        for name in ("ada", "bo")
    )
    assert "taken off 3.5 points. You &lt;b&gt;left" in bo
    assert "<strong>0.5</strong>" in bo
    assert "taken" not in ada


@pytest.mark.parametrize("uploaders", [["ada"], ["ada", "bo"]])
def test_erasing_a_member_never_takes_the_groups_work_with_them(tiny, uploaders):
    tiny.set_term(PAIR)
    hand_in(tiny, dict.fromkeys(uploaders, work(tiny)))
    tiny.mark("why", 4)
    assert "course reassign lab ada bo --all" in tiny.run("erase", "ada", "--yes", status=1)
    tiny.run("reassign", "lab", "ada", "bo", "--all")
    tiny.run("erase", "ada", "--yes")
    tiny.run("grade")
    assert tiny.standings()["bo"] == 9
