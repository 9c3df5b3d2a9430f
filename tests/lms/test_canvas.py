"""What goes back to Canvas, and its groups, excusals, anonymous uploads and Test Student."""

import csv

import pytest

from tests.lms_files import ABSENT, ADA, CLASS, LATE, MING, NAMESAKE, Canvas, as_csv, returned, work

canvas = Canvas()
IDENTITY = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
DAILY = '[late]\npercent_per_day = 10\n[due]\nquiz = "2030-01-31"\n'
PAIRS = {ADA: "Pair A", NAMESAKE: "Pair A", MING: "Pair B", LATE: "Pair B"}


def graded(pair, uploads, *options, **more):
    told = canvas.collect(pair, uploads, "quiz", *options, **more)
    pair.run("grade")
    return told


def with_excused(*people):
    rows = canvas.rows()
    for person in people:
        rows[2 + person.number][6] = "EX"
    return rows


def group_set(pair, groups=PAIRS):
    header = ["name", "canvas_user_id", "user_id", "login_id", "sections", "group_name", "group_id"]
    rows = [[p.last, canvas.id(p), "007", p.email, "A", groups.get(p, ""), ""] for p in CLASS]
    (pair.folder / "groups.csv").write_text(as_csv([header, *rows]), encoding="utf-8")
    return "--groups", "groups.csv"


def test_only_the_cells_that_were_filled_in_go_back(pair):
    graded(pair, {ADA: work(pair, "quiz"), MING: work(pair, "quiz", cube="")})
    rows = canvas.rows()
    rows[4][6] = "11.00"
    assert canvas.filled(pair, "quiz", rows) == [
        [*IDENTITY, "Quiz (5679)"],
        ["Made-Up, Ada", "1231", "007", ADA.email, "A", "18"],
        ["李, 小明", "1233", "007", MING.email, "A", "13.5"],
    ]
    assert (pair.folder / "filled.csv").read_bytes().startswith(b'"Student"')


def test_a_gradebook_with_other_identity_columns_goes_back_in_the_usual_form(pair):
    graded(pair, {ADA: work(pair, "quiz")})
    rows = [["LastName", "FirstName", "ID", "Quiz (5679)"], ["Points Possible", "", "", "4"]]
    filled = canvas.filled(pair, "quiz", [*rows, ["Made-Up", "Ada", "1231", ""]])
    assert filled == [[*IDENTITY, "Quiz (5679)"], ["Made-Up, Ada", "1231", "", "", "", "4"]]


def test_several_assignments_go_back_without_an_empty_cell(pair):
    canvas.collect(pair, dict.fromkeys([ADA, LATE], work(pair, why="YOUR ANSWER HERE")))
    graded(pair, dict.fromkeys([ADA, MING], work(pair, "quiz")))
    told = pair.run("export", "--roster", "roster.csv", "--to", "all.csv")
    assert "Wrote all.csv and all-lab.csv and all-quiz.csv.\nUpload each of them" in told
    files = {
        path.name: [[row[1], *row[5:]] for row in csv.reader(path.read_text().splitlines())]
        for path in pair.folder.glob("all*.csv")
    }
    assert files == {
        "all.csv": [["ID", "Lab (5678)", "Quiz (5679)"], ["1231", "10", "18"]],
        "all-lab.csv": [["ID", "Lab (5678)"], ["1234", "10"]],
        "all-quiz.csv": [["ID", "Quiz (5679)"], ["1233", "18"]],
    }


def test_a_student_whom_canvas_has_excused_is_neither_missing_nor_failed(pair):
    uploads = {ADA: work(pair, "quiz", half=""), MING: work(pair, "quiz"), LATE: b"%PDF"}
    told = graded(pair, uploads, rows=(rows := with_excused(ADA, LATE, ABSENT)), status=1)
    assert "Handed in nothing: Ada Made-Up (1232)." in told
    exported = [(row["status"], row["score"], row["passed"]) for row in pair.exported()]
    assert exported[0] == exported[3] == exported[4] == ("excused", "", "")
    assert canvas.grades(pair, "quiz", rows) == {"1233": "18"}
    pair.run("report")
    report = (pair.folder / "exports" / "report.html").read_text()
    assert "1 <small>of 2<" in report
    assert "Below the pass mark" not in report


def test_an_excusal_that_canvas_has_changed_since_is_never_written_over(pair):
    uploads = dict.fromkeys([ADA, MING, LATE], work(pair, "quiz"))
    graded(pair, uploads, rows=with_excused(ADA))
    assert canvas.grades(pair, "quiz", with_excused(MING)) == {"1234": "18"}
    graded(pair, uploads, rows=with_excused(MING))
    assert list(pair.standings().values())[:4] == [8, "missing", "excused", 8]


def test_an_excusal_in_term_toml_goes_to_canvas(pair):
    graded(pair, {ADA: work(pair, "quiz")})
    pair.set_term('[excused]\nquiz = [1231, "Bo Nobody"]')
    assert canvas.grades(pair, "quiz") == {"1231": "EX", "1235": "EX"}


def test_it_is_said_if_the_column_with_the_excusals_is_not_known(pair):
    rows = with_excused(ADA)
    rows[0][6] = "Week 2 (5679)"
    assert "not clear which column is quiz" in graded(pair, {ADA: work(pair, "quiz")}, rows=rows)


@pytest.mark.parametrize("rows", [True, None], ids=["with a roster", "without"])
def test_the_test_student_is_left_out(pair, rows):
    graded(pair, dict.fromkeys([ADA, "studenttest_99_5_"], work(pair, "quiz")), rows=rows)
    assert "99" not in pair.standings()
    assert len(returned(pair, "quiz")) == 1


def test_anonymous_uploads_are_marked_and_then_linked_to_their_students(tiny):
    tiny.set_term("[late]\npercent = 50")
    right, wrong = work(tiny), work(tiny, square="")
    anonymous = {"anon_aB3xZ_98764_": right, "LATE_anon_12345_98767_": wrong}
    assert "These uploads are anonymous" in canvas.collect(tiny, anonymous)
    tiny.run("grade")
    for name in ("aB3xZ", "12345"):
        tiny.mark("why", 4, student=f"Participant anon-{name} (lab)")
    assert list(tiny.standings().values()) == [*["on hold"] * 5, 3, 9]
    assert set(returned(tiny)) == {f"{prefix}my_1.ipynb" for prefix in anonymous}
    told = tiny.run("export", "--roster", "roster.csv", "--to", "x.csv", status=1)
    assert "Canvas takes no grades until they are posted" in told

    assert "0 collected, 2 unchanged" in canvas.collect(tiny, {ADA: right, LATE: wrong}, day=2)
    canvas.collect(tiny, anonymous)
    assert list(tiny.standings().values()) == [9, "missing", "missing", 3, "missing"]
    assert canvas.grades(tiny) == {"1231": "18", "1234": "6"}
    assert set(returned(tiny)) == {canvas.file(p, "lab", "my_1.ipynb") for p in (ADA, LATE)}


def test_a_student_may_be_called_anon(pair):
    graded(pair, {"anon_1231_555_": work(pair, "quiz")})
    assert pair.standings()["1231"] == 8


def test_an_anonymous_upload_that_was_replaced_can_be_given_to_its_student(tiny):
    canvas.collect(tiny, {"anon_aB3xZ_5_": work(tiny, square="")})
    tiny.run("grade")
    tiny.mark("why", 4, student=(nameless := "Participant anon-aB3xZ (lab)"))
    canvas.collect(tiny, {ADA: work(tiny)}, day=2)
    assert f"course reassign lab '{nameless}' STUDENT --all" in tiny.run("status")
    tiny.run("reassign", "lab", nameless, "1231", "--all")
    tiny.run("grade")
    assert canvas.grades(tiny) == {"1231": "18"}
    assert tiny.standings()["1232"] == "missing"


def test_students_are_not_taken_for_groups(pair):
    rows = canvas.rows()
    for row in rows[3:-1]:
        row[0] = " ".join(reversed(row[0].split(", ")))
    assert "groups" not in graded(pair, dict.fromkeys(CLASS[:4], work(pair, "quiz")), rows=rows)
    pair.set_term("[groups]\nquiz.A = [1231, 1232]")
    assert "groups" not in graded(pair, {"bonewname_1235_7_": work(pair, "quiz")})


def test_a_groups_upload_counts_for_all_once_the_groups_are_given(pair):
    uploads = {"paira_1232_70_": work(pair, "quiz"), "pairb_1233_71_": work(pair, "quiz", cube="")}
    assert "groups are not known: paira, pairb" in graded(pair, uploads)
    assert list(pair.standings().values()) == ["on hold"] * 7
    graded(pair, uploads, *group_set(pair))
    assert list(pair.standings().values()) == [8, 8, 6, 6, "missing"]
    assert canvas.grades(pair, "quiz") == {
        "1231": "18",
        "1232": "18",
        "1233": "13.5",
        "1234": "13.5",
    }
    assert set(returned(pair, "quiz")) == {f"{prefix}my_1.ipynb" for prefix in uploads}


def test_the_marks_stay_when_canvas_picks_another_member(tiny):
    canvas.collect(tiny, {"paira_1232_70_": work(tiny)}, "lab", *group_set(tiny), rows=None)
    tiny.run("grade")
    tiny.mark("why", 3, student="Pair A group-70 (lab)")
    canvas.collect(tiny, {"paira_1231_72_": work(tiny, square="")}, day=2)
    tiny.run("grade")
    assert canvas.grades(tiny) == {"1231": "10", "1232": "10"}
    assert list(returned(tiny)) == ["paira_1231_72_my_1.ipynb"]


def test_a_groups_work_that_was_filed_under_a_member_moves_with_its_marks(tiny):
    uploads = {"paira_LATE_1232_70_": work(tiny)}
    canvas.collect(tiny, uploads, rows=None)
    tiny.run("grade")
    tiny.mark("why", 3, student="1232")
    canvas.collect(tiny, uploads, "lab", *group_set(tiny))
    assert canvas.grades(tiny) == {"1231": "16", "1232": "16"}
    assert len(tiny.standings()) == 5


def test_the_work_stays_with_its_group_when_the_member_in_its_name_leaves(pair):
    graded(pair, {"paira_1232_70_": work(pair, "quiz")}, *group_set(pair))
    moved = group_set(pair, PAIRS | {NAMESAKE: "Pair B"})
    graded(pair, {"paira_1231_70_": work(pair, "quiz")}, *moved)
    assert list(pair.standings().values()) == [8, "on hold", *["missing"] * 3]
    pair.set_term('[groups]\nquiz."Pair A" = [1231, 1232]')
    assert list(pair.standings().values()) == [8, 8, *["missing"] * 3]


def test_a_student_who_joins_a_group_later_is_held_and_brings_it_no_other_time(pair):
    uploads = {"paira_LATE_1232_70_": work(pair, "quiz")}
    times = "id,time\n1231,2030-02-01 09:00\n1235,2030-02-04 09:00"
    (pair.folder / "times.csv").write_text(times)
    pair.set_term(settings := DAILY)
    graded(pair, uploads, *group_set(pair))
    graded(pair, uploads, *group_set(pair, PAIRS | {ABSENT: "Pair A"}), "--times", "times.csv")
    assert list(pair.standings().values()) == [7.2, 7.2, "missing", "missing", "on hold"]
    pair.set_term(settings + '[groups]\nquiz."Pair A" = [1231, 1232]')
    assert pair.standings()["1235"] == "missing"
    (pair.folder / "times.csv").write_text(times.replace("1235", "1232"))
    told = canvas.collect(pair, uploads, "quiz", "--times", "times.csv", status=1)
    assert "gives 1232 another time than the rest of their group" in told


def test_grades_that_differ_stay_out_for_students_who_are_in_one_group_by_now(pair):
    uploads = {"paira_1232_70_": work(pair, "quiz"), "pairb_1233_71_": work(pair, "quiz", cube="")}
    graded(pair, uploads, *group_set(pair))
    graded(pair, uploads, *group_set(pair, PAIRS | {NAMESAKE: "New", LATE: "New"}))
    pair.set_term('[groups.quiz]\n"Pair A" = [1231, 1232]\n"Pair B" = [1233, 1234]')
    assert canvas.grades(pair, "quiz") == {"1231": "18", "1233": "13.5"}


def test_the_members_copies_take_the_place_of_the_groups_upload(tiny):
    def collect(notebook, attachment, day):
        prefixes = (f"madeupada_LATE_{number}_{attachment}_" for number in (1231, 1232))
        canvas.collect(tiny, dict.fromkeys(prefixes, notebook), day=day)
        tiny.run("grade")

    (tiny.folder / "times.csv").write_text("group,time\nPair A,2030-02-01 09:00")
    options = (*group_set(tiny), "--times", "times.csv")
    canvas.collect(tiny, {"paira_LATE_1232_70_": work(tiny, square="")}, "lab", *options)
    tiny.run("grade")
    tiny.mark("why", 4, student="Pair A group-70 (lab)")
    tiny.set_term(DAILY.replace("quiz", "lab"))
    collect(work(tiny, square=""), 70, 2)
    assert tiny.standings()["1231"] == 5.4
    tiny.set_term("")
    collect(work(tiny), 80, 3)
    assert canvas.grades(tiny) == {"1231": "18", "1232": "18"}


def test_canvas_groups_can_be_listed_in_term_toml_afterwards(pair):
    graded(pair, dict.fromkeys(["paira_1232_70_", "pairb_1233_71_"], work(pair, "quiz")))
    pair.set_term('[groups.quiz]\n"Pair A" = [1231, 1232]\n"Pair B" = [1233, 1234]')
    assert list(pair.standings().values()) == [8, 8, 8, 8, "missing"]


def test_grades_that_differ_go_up_only_once_canvas_grades_the_members_one_by_one(pair):
    graded(pair, {"paira_1232_70_": work(pair, "quiz")}, *group_set(pair))
    pair.set_term('[adjustments]\nquiz.1231 = { points = -4, reason = "You were away." }')
    assert canvas.grades(pair, "quiz") == {}
    assert b"away" not in b"".join(returned(pair, "quiz").values())

    one_by_one = [f"madeupada_{number}_70_" for number in (1231, 1232)]
    canvas.collect(pair, dict.fromkeys(one_by_one, work(pair, "quiz")), "quiz", day=2)
    assert "0 graded" in pair.run("grade")
    assert canvas.grades(pair, "quiz") == {"1231": "9", "1232": "18"}
    files = returned(pair, "quiz")
    assert [b"away" in files[f"{prefix}my_1.ipynb"] for prefix in one_by_one] == [True, False]
