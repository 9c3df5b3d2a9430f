"""Hand-ins keep their times and their owners, whatever happens to the course's folders."""

import io
import os
import shutil
import subprocess

import pytest

from tests.killing import Killed, killed_at
from tests.lms_files import ADA, LATE, NAMESAKE, Canvas, Moodle, unzipped, work
from tests.support import gradebook, tree
from tests.tiny_course import TinyCourse, dated, zipped

BLANK, HALF_OFF = "YOUR ANSWER HERE", "[late]\npercent = 50\n"
moodle = Moodle()


def test_a_collect_that_is_stopped_at_any_point_loses_no_lateness(released_lab, tmp_path_factory):
    seen = set()
    for step in range(1, 1000, 3):
        tiny = released_lab.copy_to(tmp_path_factory.mktemp("stopped"))
        tiny.set_term(HALF_OFF)
        try:
            with killed_at(step, tiny.folder, tidies_up=True):
                moodle.collect(tiny, {LATE: work(tiny, why=BLANK)})
            break
        except Killed:
            seen.add(standing := tiny.standings("lab").get(LATE.email, "missing"))
        if standing != "missing":
            tiny.run("grade")
            assert tiny.standings()[LATE.email] == 2.5
    assert seen == {"missing", "not graded"}


@pytest.mark.parametrize("lms", [moodle, Canvas()], ids=["Moodle", "Canvas"])
def test_a_copied_course_takes_a_resubmission(tiny, tmp_path, lms):
    lms.collect(tiny, {ADA: work(tiny, double="", why=BLANK)})
    tiny.run("grade")
    subprocess.run(["cp", "-r", tiny.folder, tmp_path / "copy"], check=True)
    copy = TinyCourse(tmp_path / "copy")
    for path in copy.folder.rglob("*"):
        os.utime(path, (2**31, 2**31))  # the made-up downloads are from 2030
    assert copy.standings()[lms.id(ADA)] == 3
    assert "1 collected" in lms.collect(copy, {ADA: work(tiny, why=BLANK)}, day=2, rows=None)
    copy.run("grade")
    assert copy.standings()[lms.id(ADA)] == 5


def test_a_zip_is_not_taken_for_older_than_a_folder_that_was_unpacked_later(tiny, tmp_path):
    (folder := tmp_path / "uploads" / "ada").mkdir(parents=True)
    (folder / "lab.ipynb").write_bytes(work(tiny, double=""))
    os.utime(folder / "lab.ipynb", (2**31, 2**31))
    tiny.run("collect", "lab", folder.parent)
    assert "1 collected" in tiny.collect({dated("ada/lab.ipynb", 1): work(tiny)})


def test_a_hand_in_that_is_mended_by_hand_keeps_its_time(tiny):
    tiny.set_term(HALF_OFF)
    moodle.collect(tiny, {LATE: work(tiny)[:-9]}, status=1)
    tiny.hand_in(work(tiny, why=BLANK), LATE.email)
    tiny.run("grade")
    assert tiny.standings()[LATE.email] == 2.5


def test_the_untouched_notebook_is_pointed_out_to_both(tiny):
    tiny.hand_in(tiny.read("release"))
    told = "lab.ipynb is just as it was released"
    assert told in tiny.run("grade")
    assert told in tiny.page()
    (row,) = tiny.exported()
    assert (row["score"], row["note"].startswith(told)) == ("0.0", True)


@pytest.fixture
def marked(tiny):
    tiny.set_term(HALF_OFF)
    moodle.collect(tiny, {ADA: work(tiny, double=""), LATE: work(tiny, why="Late, but mine.")})
    tiny.run("grade")
    tiny.mark("why", 3, "A comment on late work.", LATE.email)
    tiny.mark("why", 4, student=ADA.email)
    return tiny


def finals(tiny):
    return {who.partition("@")[0][-1]: s for who, s in tiny.standings().items() if s != "missing"}


def test_a_deleted_gradebook_is_named_by_every_command(marked):
    (database := marked.folder / "gradebook.db").rename(backup := marked.folder / "backup")
    for command in (["grade"], ["release"], ["status"], ["export", "--to", "a.csv"], ["grade"]):
        assert "Restore gradebook.db from your backup" in marked.run(*command, status=1)
    shutil.copy(backup, database)
    assert finals(marked) == {"1": 7, "4": 4}
    database.unlink()
    marked.run("restore", "--without-gradebook")
    marked.run("grade")
    assert finals(marked) == {"1": "on hold", "4": "on hold"}
    marked.run("collect", "lab", "download.zip", "--roster", "roster.csv")
    marked.run("grade")
    marked.mark("why", 3, student=LATE.email)
    assert finals(marked) == {"1": "awaiting marking", "4": 4}


def test_an_older_gradebook_does_not_make_a_late_resubmission_punctual(marked):
    backup, rows = (marked.folder / "gradebook.db").read_bytes(), moodle.rows()
    rows[1][3], rows[1][7] = rows[4][3], rows[4][7]
    moodle.collect(marked, {ADA: work(marked)}, day=2, rows=rows)
    (marked.folder / "gradebook.db").write_bytes(backup)
    marked.run("grade")
    assert finals(marked)["1"] == "on hold"
    moodle.collect(marked, {ADA: work(marked)}, day=2, rows=rows)
    marked.run("grade")
    assert finals(marked)["1"] == 4.5


def test_a_renamed_assignment_is_named_and_cannot_start_again_without_its_marks(marked):
    folders = [*marked.folder.glob("*/lab"), *marked.folder.glob("*/*/lab")]
    for folder in folders:
        folder.rename(folder.with_name("week-1"))
    for command in (["release"], ["grade"], ["export", "--to", "a.csv"]):
        told = marked.run(*command, status=1)
        assert "source/lab is missing" in told
        assert "week-1 looks like lab under a new name" in told
    for folder in folders:
        folder.with_name("week-1").rename(folder)
    assert finals(marked) == {"1": 7, "4": 4}


def test_an_assignment_whose_source_is_gone_keeps_its_grades(pair):
    pair.grade(pair.solved(why=BLANK))
    shutil.rmtree(pair.path("source").parent)
    assert "source/lab is missing" in pair.run("status")
    assert pair.standings() == {"ada": 5}


@pytest.mark.parametrize("with_its_folder", [True, False])
def test_a_hand_in_that_was_moved_away_is_named_and_can_be_put_back(marked, with_its_folder):
    before = tree(marked.folder / "submitted")
    marked.path("submitted", LATE.email).unlink()
    if with_its_folder:
        shutil.rmtree(marked.folder / "submitted" / LATE.email)
    assert "is missing from submitted/" in marked.run("grade")
    assert "run `course restore`" in marked.run("status")
    assert finals(marked) == {"1": 7, "4": "on hold"}
    assert LATE.email in marked.run("restore")
    assert tree(marked.folder / "submitted") == before
    assert finals(marked) == {"1": 7, "4": 4}


def test_a_lost_stored_file_is_named(marked):
    shutil.rmtree(marked.folder / "downloaded")
    assert "Restore downloaded/ from your backup" in marked.run("report", status=1)
    marked.run("release")
    marked.run("report")
    marked.run("grade", "--force")
    assert finals(marked) == {"1": 7, "4": 4}


@pytest.mark.parametrize("by_hand_first", [False, True])
def test_a_misfiled_attempt_goes_to_its_student_with_its_time_and_marks(marked, by_hand_first):
    if by_hand_first:
        (folder := marked.folder / "submitted" / LATE.email).rename(
            folder.with_name(NAMESAKE.email)
        )
        assert f"course reassign lab {LATE.email} {NAMESAKE.email}" in marked.run("grade")
        assert finals(marked) == {"1": 7, "2": "on hold", "4": "on hold"}
    marked.run("reassign", "lab", LATE.email, NAMESAKE.email)
    marked.run("collect", "lab", "download.zip", "--roster", "roster.csv")
    marked.run("grade")
    assert finals(marked) == {"1": 7, "2": 4}
    assert "A comment on late work." in marked.page(NAMESAKE.email)
    assert [row[4] for row in moodle.filled(marked)[1:]] == ["14", "8", "", "", ""]
    returned = unzipped((marked.folder / "feedback" / "lab.zip").read_bytes())
    folders = [moodle.file(ADA, "lab", ""), "Participant_4702_assignsubmission_file_/"]
    assert list(returned) == [f"{folder}lab-feedback.html" for folder in folders]
    assert not marked.path("feedback", LATE.email, ".html").exists()


def test_the_attempt_before_a_misfiled_one_counts_again_with_its_own_marks(marked):
    rows = moodle.rows()
    rows[1][7] = "Thursday, 31 January 2030, 4:55 PM"
    moodle.collect(marked, {ADA: work(marked, why="Not Ada's.")}, day=2, rows=rows)
    marked.run("grade")
    marked.mark("why", 1, student=ADA.email)
    reassign = ("reassign", "lab", ADA.email, NAMESAKE.email)
    assert "2: upload-" in marked.run(*reassign, status=1)
    assert "handed in 2030-01-31 16:30" in marked.run(*reassign, "--attempt", 2)
    assert "Which attempts" in marked.run(*reassign, "--attempt", 2, status=1)
    moodle.collect(marked, {ADA: work(marked, why="Not Ada's.")}, day=2, rows=rows)
    marked.run("grade")
    assert finals(marked) == {"1": 7, "2": 6, "4": 4}
    assert [row[4] for row in moodle.filled(marked, rows=rows)[1:3]] == ["14", "12"]


def test_two_students_work_can_be_swapped_back(marked):
    assert "is later, and still counts" in marked.run("reassign", "lab", ADA.email, LATE.email)
    marked.run("grade")
    assert finals(marked) == {"4": 4}
    marked.run("reassign", "lab", LATE.email, ADA.email, "--attempt", 2)
    marked.run("collect", "lab", "download.zip", "--roster", "roster.csv")
    marked.run("grade")
    assert finals(marked) == {"1": 4, "4": 7}
    marked.run("feedback")
    returned = unzipped((marked.folder / "feedback" / "lab.zip").read_bytes())
    assert b"Late, but mine." in returned[moodle.file(ADA, "lab", "lab-feedback.html")]
    marked.run("erase", ADA.email, "--yes")
    assert b"Late, but mine." not in b"".join(tree(marked.folder / "downloaded").values())


def resubmit_late(tiny, upload, status=0):
    rows = moodle.rows()
    rows[1][3], rows[1][7] = rows[4][3], rows[4][7]
    moodle.collect(tiny, {ADA: upload}, day=2, rows=rows, status=status)


def test_work_that_was_on_time_is_so_again_when_it_is_put_back(marked):
    resubmit_late(marked, work(marked))
    marked.run("grade")
    assert finals(marked)["1"] == 4.5
    marked.hand_in(work(marked, double=""), ADA.email)
    marked.run("grade")
    assert finals(marked)["1"] == 7


def test_a_later_upload_that_is_mended_by_hand_has_its_own_time(marked):
    resubmit_late(marked, work(marked)[:-9], status=1)
    marked.hand_in(work(marked), ADA.email)
    marked.path("submitted", ADA.email).with_name("not-collected.txt").unlink()
    assert "Is it late? Collect again" in marked.run("grade")
    resubmit_late(marked, work(marked)[:-9])
    assert finals(marked)["1"] == 4.5


def test_reassigning_needs_two_known_students_and_an_attempt(marked):
    assert "Did you mean" in marked.run("reassign", "lab", ADA.email, "made-up-2", status=1)
    assert "no attempt" in marked.run("reassign", "lab", NAMESAKE.email, ADA.email, status=1)
    assert "same student" in marked.run("reassign", "lab", ADA.email, ADA.email, status=1)


def test_an_erased_student_leaves_no_trace(marked, monkeypatch):
    marked.run("feedback")
    shutil.copy(marked.folder / "feedback" / "lab.zip", marked.folder / "feedback" / ".lab.zip.new")
    marked.exported()
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    marked.run("erase", LATE.email, status=1)
    assert finals(marked) == {"1": 7, "4": 4}
    marked.run("erase", LATE.email, "--yes")
    assert LATE.email not in marked.standings()
    assert finals(marked) == {"1": 7}
    own = {"download.zip", "roster.csv"}
    left = {name: content for name, content in tree(marked.folder).items() if name not in own}
    for trace in (LATE.email, LATE.first, "Late, but mine.", "A comment on late work."):
        assert [n for n, content in left.items() if trace in n or trace.encode() in content] == []
    assert not any(".zip" in name for name in left)
    marked.run("grade", "--force")


def test_an_id_that_is_a_path_erases_nothing(marked):
    with gradebook(marked.folder) as book:
        book.add_student("..")
    assert "cannot be a folder's name" in marked.run("erase", "..", "--yes", status=1)
    assert finals(marked) == {"1": 7, "4": 4}


def test_one_piece_of_work_can_be_erased(pair):
    pair.hand_in(pair.solved(why=BLANK))
    (pair.folder / "class.zip").write_bytes(zipped({"ada/quiz.ipynb": work(pair, "quiz")}))
    pair.run("collect", "quiz", "class.zip")
    pair.run("grade")
    pair.run("erase", "ada", "--only", "lab", "--yes")
    assert (pair.standings("lab"), pair.standings("quiz")) == ({"ada": "missing"}, {"ada": 8})


@pytest.mark.parametrize("lms", [moodle, Canvas()], ids=["Moodle", "Canvas"])
def test_a_fresh_download_of_the_same_files_does_not_undo_a_reassignment(tiny, lms):
    tiny.set_term(HALF_OFF)
    uploads = {ADA: work(tiny, double="", why=BLANK), LATE: work(tiny, why=BLANK)}
    lms.collect(tiny, uploads)
    tiny.run("reassign", "lab", lms.id(LATE), lms.id(ADA))
    assert "0 collected" in lms.collect(tiny, uploads, day=2)
    tiny.run("grade")
    assert tiny.standings()[lms.id(ADA)] == 2.5


def test_on_canvas_a_late_attempt_of_their_own_is_later_than_one_that_was_on_time(tiny):
    Canvas().collect(tiny, {ADA: work(tiny, double=""), LATE: work(tiny)})
    assert "is later, and still counts" in tiny.run("reassign", "lab", "1231", "1234")


def test_an_attempt_that_was_reassigned_without_its_time_gets_it_from_the_worksheet(tiny):
    tiny.set_term(HALF_OFF)
    uploads = {ADA: work(tiny, double="", why=BLANK), LATE: work(tiny, why=BLANK)}
    moodle.collect(tiny, uploads, rows=None)
    ada, late = sorted(tiny.standings())
    tiny.run("reassign", "lab", late, ada)
    moodle.collect(tiny, uploads)
    tiny.run("grade")
    assert finals(tiny) == {"1": 2.5}


def test_a_typed_time_does_not_carry_over_to_a_resubmission(tiny):
    rules = (
        '[late]\npercent_per_day = 10\n[due]\nlab = "2030-01-31 17:00"\n[handed_in]\nlab.1234 = '
    )
    Canvas().collect(tiny, {LATE: work(tiny, double="", why=BLANK)})
    tiny.set_term(rules + '"2030-01-31 18:00"')
    Canvas().collect(tiny, {LATE: work(tiny, why=BLANK)}, day=9)
    assert "handed in again since" in tiny.run("grade")
    tiny.set_term(rules + '"2030-02-04 12:00"')
    assert tiny.standings()["1234"] == 3


def test_the_same_file_uploaded_to_canvas_again_stays_on_time(tiny):
    tiny.set_term(HALF_OFF)
    for name in ("ada_1231_100_lab.ipynb", *["ada_LATE_1231_900_lab.ipynb"] * 2):
        tiny.collect({name: work(tiny, why=BLANK)})
        tiny.run("grade")
        assert tiny.standings() == {"1231": 5}
    tiny.run("feedback")
    assert list(unzipped((tiny.folder / "feedback" / "lab.zip").read_bytes())) == [name]
