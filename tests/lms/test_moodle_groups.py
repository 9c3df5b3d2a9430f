"""Groups that hand in through Moodle, whose numbers may be those of participants too."""

import pytest

from tests.lms_files import ABSENT, ADA, CLASS, LATE, MING, NAMESAKE, Moodle, returned, work

moodle = Moodle()
# Each group has the number of a participant in the other.
A, B = "Pair A_4703_assignsubmission_file/", "Pair B_4701_assignsubmission_file/"
GROUPS = {ADA: "Pair A", NAMESAKE: "Pair A", MING: "Pair B", LATE: "Pair B"}
FINAL = {ADA.email: "18", NAMESAKE.email: "18", MING.email: "13.5", LATE.email: "13.5"}
ON_TIME = ["Submitted for grading", "Thursday, 31 January 2030, 4:30 PM"]
DAY_LATE = ["Submitted for grading - 2 hours late", "Thursday, 31 January 2030, 7:00 PM"]


def worksheet(groups=GROUPS, assignment="quiz", timings=None):
    header, *rows = moodle.rows(assignment)
    for person, row in zip(CLASS, rows, strict=True):
        row[0] = f"Participant {4700 + person.number + 100 * (assignment == 'lab')}"
        if person in groups:
            row[3], row[7] = (timings or {}).get(person, ON_TIME)
        row.append(groups.get(person, "Default group"))
    return [[*header, "Group"], *rows]


def collect(pair, rows, folders=(A, B), **options):
    uploads = dict(zip(folders, [work(pair, "quiz"), work(pair, "quiz", cube="")], strict=False))
    return moodle.collect(pair, uploads, "quiz", rows=rows, **options)


def test_each_member_gets_their_own_groups_grade_and_feedback(pair):
    assert f"Handed in nothing: Bo Nobody ({ABSENT.email})." in collect(pair, worksheet())
    assert "2 graded" in pair.run("grade")
    assert moodle.grades(pair, "quiz", worksheet()) == FINAL
    assert [row["group"] for row in pair.exported()][:4] == list(GROUPS.values())
    assert list(pair.standings().values()) == [8, 8, 6, 6, "missing"]
    files = returned(pair, "quiz")
    assert list(files) == [f"{A}quiz-feedback.html", f"{B}quiz-feedback.html"]
    assert b"<strong>6</strong>" in files[f"{B}quiz-feedback.html"]
    pages = sorted(path.parts[-3] for path in pair.folder.glob("feedback/*/quiz/quiz.html"))
    assert pages == list(FINAL)
    assert "2 unchanged" in collect(pair, None)
    assert moodle.grades(pair, "quiz", worksheet()) == FINAL


def test_a_groups_answer_is_marked_once_and_groups_can_change_between_assignments(pair):
    collect(pair, worksheet())
    rows = worksheet({ADA: "Pair A", MING: "Pair A"}, "lab")
    moodle.collect(pair, {A: work(pair)}, rows=rows)
    pair.run("grade")
    pair.run("report", "lab")
    assert "1 to mark" in (pair.folder / "exports" / "lab-report.html").read_text()
    pair.mark("why", 3, student="Pair A group-4703 (lab)")
    assert moodle.grades(pair, "lab", rows) == {ADA.email: "16", MING.email: "16"}
    assert moodle.grades(pair, "quiz", worksheet()) == FINAL
    assert len(pair.exported()) == 10


def test_last_weeks_worksheet_is_refused_although_its_groups_are_the_same(pair):
    collect(pair, worksheet())
    told = moodle.collect(pair, {A: work(pair)}, rows=worksheet(), status=1)
    assert "is the worksheet of quiz" in told


def test_without_the_worksheet_no_grade_goes_by_number_and_with_it_the_marks_follow(tiny):
    rows = worksheet(assignment="lab")
    for number, row in enumerate(rows[1:], 4701):
        row[0] = f"Participant {number}"
    moodle.collect(tiny, {A: work(tiny), B: work(tiny, square="")}, rows=None)
    tiny.run("grade")
    tiny.mark("why", 4, student="Pair A 4703 (lab)")
    roster = moodle.roster(tiny, rows)
    assert "Collect the download again" in tiny.run("export", *roster, "--to", "x.csv", status=1)
    tiny.run("collect", "lab", "download.zip", *roster)
    assert "0 graded, 2 unchanged" in tiny.run("grade")
    assert moodle.grades(tiny, "lab", rows) == {ADA.email: "18", NAMESAKE.email: "18"}
    assert len(tiny.exported()) == 5


def test_work_that_was_once_filed_under_participants_goes_to_its_groups(pair, monkeypatch):
    with monkeypatch.context() as earlier_version:
        earlier_version.setattr("grader.collect.group_uploads.find_in_moodle", lambda *_: None)
        collect(pair, worksheet())
    pair.run("grade")
    assert pair.standings()[ADA.email] == 6
    roster = moodle.roster(pair, worksheet())
    assert "Collect the download again" in pair.run("export", *roster, "--to", "x.csv", status=1)
    collect(pair, worksheet())
    assert list(pair.standings().values()) == [8, 8, 6, 6, "missing"]
    assert moodle.grades(pair, "quiz", worksheet()) == FINAL


def test_a_worksheet_that_has_lost_its_groups_is_refused(pair):
    told = collect(pair, [row[:-1] for row in worksheet()], status=1)
    assert "If groups handed in, give a worksheet that has the column Group" in told
    assert not (pair.folder / "submitted").exists()


def test_the_groups_are_found_in_another_language_and_in_anonymous_marking(pair):
    header = ["ID", "Status", "Bewertung", "Bestwertung", "Änderbar", "Abgabe", "X", "Y", "Gruppe"]
    rows = [header, *([row[0], *row[3:]] for row in worksheet()[1:])]
    pair.set_term('[worksheet]\nhanded_in = "Abgabe"\ngrade = "Bewertung"\nmaximum = "Bestwertung"')
    collect(pair, rows)
    pair.run("grade")
    assert [row[2] for row in moodle.filled(pair, "quiz", rows)[1:]] == [*FINAL.values(), ""]


@pytest.mark.parametrize(
    ("names", "folders"),
    [
        (["Team 1.1", "Team 11"], ["Team 1.1", "Team 11"]),
        (["R&D: one", "under_score"], ["Ramp;D one", "under score"]),
        (["🐙", "=1+1"], ["🐙", "=1+1"]),
    ],
)
def test_a_group_is_known_by_the_name_that_moodle_gives_its_folder(pair, names, folders):
    rows = worksheet({person: names[group == "Pair B"] for person, group in GROUPS.items()})
    collect(pair, rows, [A.replace("Pair A", folders[0]), B.replace("Pair B", folders[1])])
    pair.run("grade")
    assert moodle.grades(pair, "quiz", rows) == FINAL
    assert not any(row[-1].startswith("=") for row in moodle.filled(pair, "quiz", rows))


def test_two_groups_of_one_name_are_refused(pair):
    rows = worksheet(dict.fromkeys(GROUPS, "Pair A"))
    told = collect(pair, rows, [A, B.replace("Pair B", "Pair A")], status=1)
    assert "Several groups are called Pair A" in told


def test_one_members_extension_is_theirs_alone_and_no_partner_is_told_of_it(pair):
    granted = "Submitted for grading - Extension granted until: Sunday, 3 February 2030, 5:00 PM"
    rows = worksheet(timings={ADA: [granted, DAY_LATE[1]], NAMESAKE: DAY_LATE})
    adjustment = f'quiz."{MING.email}" = {{ points = -1, reason = "You were away." }}'
    collect(pair, rows)
    pair.run("grade")
    for due in ("", '[due]\nquiz = "2030-01-31 17:00"'):
        pair.set_term(f"[late]\npercent = 50\n[adjustments]\n{adjustment}\n{due}")
        assert list(pair.standings().values()) == [8, 4, 5, 6, "missing"]
    told = pair.run("feedback")
    assert f"their own pages: Ada Made-Up ({NAMESAKE.email}), 小明 李 ({MING.email})." in told
    for page in map(bytes.decode, returned(pair, "quiz").values()):
        assert "Your own grade may differ" in page
        assert "penalty" not in page
        assert "away" not in page
    assert "You were away." in (pair.folder / f"feedback/{MING.email}/quiz/quiz.html").read_text()


def test_a_later_upload_or_a_move_that_is_not_collected_yet_is_not_graded_over(pair):
    collect(pair, worksheet())
    pair.run("grade")
    again = worksheet(timings={ADA: DAY_LATE, NAMESAKE: DAY_LATE})
    assert list(moodle.grades(pair, "quiz", again)) == [MING.email, LATE.email]
    moved = worksheet(GROUPS | {MING: "Pair A"})
    assert MING.email not in moodle.grades(pair, "quiz", moved)
    assert "They were in Pair B, and are now in Pair A." in collect(pair, moved)
    assert list(pair.standings().values()) == [8, 8, "on hold", 6, "missing"]
    pair.set_term(f'[groups]\nquiz."Pair B" = ["{MING.email}", "{LATE.email}"]')
    assert moodle.grades(pair, "quiz", moved) == FINAL
    assert "Send them their pages yourself" in pair.run("feedback")
    assert list(returned(pair, "quiz")) == [f"{B}quiz-feedback.html"]


def test_students_who_join_a_late_group_bring_it_no_extension(pair):
    granted = "Submitted - Extension granted until: Sunday, 3 February 2030, 5:00 PM"
    collect(pair, worksheet(timings={MING: DAY_LATE, LATE: DAY_LATE}))
    swapped = {
        person: "Pair B" if group == "Pair A" else "Pair A" for person, group in GROUPS.items()
    }
    collect(
        pair, worksheet(swapped, timings=dict.fromkeys([ADA, NAMESAKE], (granted, DAY_LATE[1])))
    )
    pair.set_term(
        f'[late]\npercent = 50\n[groups]\nquiz."Pair B" = ["{MING.email}", "{LATE.email}"]'
    )
    pair.run("grade")
    assert [pair.standings()[each.email] for each in (MING, LATE)] == [3, 3]


def test_a_group_that_is_renamed_is_the_same_group(pair):
    collect(pair, worksheet())
    pair.run("grade")
    rows = worksheet(GROUPS | {ADA: "Owls", NAMESAKE: "Owls"})
    collect(pair, rows, [A.replace("Pair A", "Owls"), B])
    assert moodle.grades(pair, "quiz", rows) == FINAL


def test_only_an_adjustment_of_the_whole_group_is_on_its_page(pair):
    collect(pair, worksheet())
    pair.run("grade")
    lines = (f'"{who}" = {{ points = 1, reason = "So." }}' for who in (*FINAL, "Pair A")[2:])
    pair.set_term("\n".join(["[adjustments.quiz]", *lines]))
    assert [b"So." in page for page in returned(pair, "quiz").values()] == [True, False]


def test_the_upload_of_all_who_are_in_no_group_is_held_until_it_is_known_whose_it_is(pair):
    rows = worksheet({ADA: "Pair A", NAMESAKE: "Pair A", MING: "Default group"})
    rows[4][3], rows[4][7] = "No submission", "-"
    collect(pair, rows, [A, "Default group_assignsubmission_file/"])
    assert '"quiz"."Default group" = [' in pair.run("grade")
    assert list(pair.standings().values()) == [8, 8, *["on hold"] * 3]
    pair.set_term(f'[groups]\nquiz."Default group" = ["{MING.email}"]')
    assert list(pair.standings().values()) == [8, 8, 6, "missing", "missing"]


def test_an_older_moodle_gives_each_member_a_folder(pair):
    folders = [f"Pair A-Ada Made-Up_{number}_assignsubmission_file_/" for number in (4701, 4702)]
    collect(pair, worksheet(), folders)
    pair.run("grade")
    assert moodle.grades(pair, "quiz", worksheet()) == {ADA.email: "18", NAMESAKE.email: "13.5"}


def test_a_partner_who_uploaded_nothing_in_an_individual_assignment_is_served_too(pair):
    rows = moodle.rows("quiz")
    rows[5][3] = "No submission - Extension granted until: Sunday, 3 February 2030, 5:00 PM"
    pair.set_term(f'[late]\npercent = 50\n[groups]\nquiz.A = ["{LATE.email}", "{ABSENT.email}"]')
    moodle.collect(pair, {LATE: work(pair, "quiz")}, "quiz", rows=rows)
    pair.run("grade")
    assert moodle.grades(pair, "quiz", rows) == {LATE.email: "9", ABSENT.email: "18"}
    page = returned(pair, "quiz")["Participant_4703_assignsubmission_file_/quiz-feedback.html"]
    assert b"Feedback for Bo Nobody, in A" in page


def test_an_extension_of_the_partner_who_uploads_is_not_the_others(pair):
    rows = moodle.rows("quiz")
    rows[4][3] = "Submitted - Extension granted until: Sunday, 3 February 2030, 5:00 PM"
    settings = f'[late]\npercent = 50\n[groups]\nquiz.A = ["{LATE.email}", "{ABSENT.email}"]\n'
    pair.set_term(settings)
    moodle.collect(pair, {LATE: work(pair, "quiz")}, "quiz", rows=rows)
    assert "The partner who handed it in has an extension" in pair.run("grade")
    pair.set_term(settings + '[due]\nquiz = "2030-01-31 17:00"')
    assert list(pair.standings().values())[3:] == [8, 4]


def test_the_commands_say_that_the_grades_go_up_before_the_feedback(pair):
    collect(pair, worksheet())
    pair.run("grade")
    told = pair.run("export", "--roster", "roster.csv", "--to", "filled.csv")
    assert "Upload it first, with `Upload grading worksheet`" in told
    assert "--roster` first, or Moodle will skip them all" in pair.run("feedback")
