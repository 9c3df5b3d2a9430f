"""Grade files as spreadsheets save them, and as other languages have them."""

import re

import pytest

from tests.lms_files import ADA, LATE, MING, Canvas, Moodle, as_csv, work
from tests.support import history_in
from tests.tiny_course import zipped

moodle, canvas = Moodle(), Canvas()
GERMAN = ["ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung"]
GERMAN += ["Bewertung kann geändert werden", "Zuletzt geändert (Abgabe)", "Zuletzt", "Feedback"]


def with_decimal_commas(rows):
    return [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]


SAVED = {
    "semicolons": lambda rows: as_csv(with_decimal_commas(rows), delimiter=";").encode(),
    "tabs, in UTF-16": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "capitals": lambda rows: as_csv([[c.upper() for c in rows[0][:6]] + rows[0][6:], *rows[1:]]),
    "empty rows": lambda rows: as_csv(each for row in rows for each in (row, [], [""] * 4)),
    "a title": lambda rows: as_csv([["Grades, week 1", "", ""], [], *rows]),
    "a margin": lambda rows: as_csv(["", *row, "", ""] for row in rows),
    "sep=": lambda rows: "sep=;\r\n" + as_csv(rows, delimiter=";"),
}


@pytest.fixture(scope="module", params=[moodle, canvas], ids=["Moodle", "Canvas"])
def graded(request, released_pair, tmp_path_factory):
    pair, lms = released_pair.copy_to(tmp_path_factory.mktemp("graded")), request.param
    lms.collect(pair, dict.fromkeys([ADA, MING, LATE], work(pair, "quiz", cube="")), "quiz")
    pair.run("grade")
    return pair, lms


@pytest.mark.parametrize("saved", SAVED)
def test_a_spreadsheets_copy_gives_the_same_result(graded, saved):
    pair, lms = graded
    clean, before = (
        lms.filled(pair, "quiz"),
        (history_in(pair.folder, "quiz").receipts, pair.exported()),
    )
    copy = SAVED[saved](lms.rows("quiz"))
    roster = lms.roster(pair, copy := copy if isinstance(copy, bytes) else copy.encode())
    pair.run("collect", "quiz", "download.zip", *roster)
    assert (history_in(pair.folder, "quiz").receipts, pair.exported()) == before
    filled = lms.filled(pair, "quiz", copy)
    assert [name.casefold() for name in filled[0]] == [name.casefold() for name in clean[0]]
    assert filled[0][:5] == clean[0][:5]
    assert filled[1:] == clean[1:]
    assert sum(row.count("13.5") for row in filled) == 3


def test_canvas_gets_its_columns_back_in_its_own_order(released_pair, tmp_path):
    pair, rows = released_pair.copy_to(tmp_path), canvas.rows()
    canvas.collect(pair, {ADA: work(pair, "quiz")}, "quiz")
    pair.run("grade")
    filled = canvas.filled(pair, "quiz", [[*row[2:], row[1], row[0]] for row in rows])
    assert filled == [[*rows[0][:5], "Quiz (5679)"], [*rows[3][:5], "18"]]


def in_german():
    rows = [GERMAN, *moodle.rows()[1:]]
    for row in rows[1:]:
        row[0], row[5] = row[0].replace("Participant ", "Teilnehmer/in"), "18,00"
        row[3], row[7] = "Zur Bewertung abgegeben", "Donnerstag, 31. Januar 2030, 16:30"
    rows[4][3] += " - 1 Tag 2 Stunden zu spät"
    rows[4][7] = "Freitag, 1. Februar 2030, 19:00"
    return rows


def test_a_worksheet_in_another_language_is_asked_about_and_then_read(tiny):
    uploads, rows = {LATE: work(tiny)}, in_german()
    told = moodle.collect(tiny, uploads, rows=rows, status=1)
    assert "Zuletzt geändert (Abgabe)" in told
    assert 'Under [worksheet] in term.toml, write handed_in = "<its header>"' in told
    settings = (
        '[late]\npercent_per_day = 25\n[worksheet]\nhanded_in = "Zuletzt geändert (Abgabe)"\n'
    )
    tiny.set_term(settings)
    moodle.collect(tiny, uploads, rows=rows)
    assert "put the due date under [due]" in tiny.run("grade")
    tiny.mark("why", 4, student=LATE.email)
    roster = moodle.roster(tiny, rows)
    assert 'maximum = "<its' in tiny.run("export", *roster, "--to", "x.csv", status=1)
    settings += 'grade = "bewertung"\nmaximum = "Bestwertung"\n[due]\nlab = "2030-01-31 17:00"'
    tiny.set_term(settings)
    filled = moodle.filled(tiny, rows=rows)
    assert (filled[0], filled[4][4]) == (GERMAN, "9")


def test_such_a_worksheet_may_lack_addresses_and_so_its_names(tiny):
    rows = [[*row[:2], *row[3:]] for row in in_german()]
    tiny.set_term('[worksheet]\nhanded_in = "Zuletzt geändert (Abgabe)"')
    assert "2 collected" in moodle.collect(tiny, dict.fromkeys([ADA, LATE], work(tiny)), rows=rows)


def test_a_short_name_may_stand_in_the_other_order(tiny):
    uploads = {"Li Yu_4701_assignsubmission_file/": work(tiny)}
    assert "1 collected" in moodle.collect(tiny, uploads, rows=changed(moodle, 1, 1, "Yu Li"))


def test_a_date_in_figures_is_asked_about_and_then_read(tiny):
    rows = moodle.rows()
    rows[4][7] = "01/02/2030 19:00"
    told = moodle.collect(tiny, {LATE: work(tiny)}, rows=rows, status=1)
    assert "'01/02/2030 19:00'. Is the day or the month first?" in told
    tiny.set_term('time_zone = "Asia/Tokyo"\n[worksheet]\ndate_order = "day first"')
    moodle.collect(tiny, {LATE: work(tiny)}, rows=rows)
    tiny.run("grade")
    assert tiny.exported()[3]["timestamp"] == "2030-02-01 10:00:00"


def test_letters_that_a_spreadsheet_could_not_save_are_taken_from_the_download(tiny):
    rows = as_csv(moodle.rows()).encode("cp1252", "replace")
    moodle.collect(tiny, {MING: work(tiny)}, rows=rows)
    assert [tiny.exported()[2][name] for name in ("first_name", "last_name")] == ["小明", "李"]


def changed(lms, row, column, value):
    rows = lms.rows()
    rows[row][column] = value
    return rows


@pytest.mark.parametrize(
    ("lms", "rows", "told"),
    [
        (moodle, zipped({"xl/workbook.xml": b""}), "save it as CSV"),
        (moodle, b"Name,Points,Date", "is neither"),
        (moodle, as_csv(changed(moodle, 1, 1, "Иван Петров")).encode("cp1251", "replace"), "UTF-8"),
        (moodle, moodle.rows()[:1], "lists no students"),
        (moodle, [*moodle.rows(), moodle.rows()[1]], "2 rows for the student 4701"),
        (moodle, [*moodle.rows(), ["Mean", "", "", "", "3"]], "Delete that row"),
        (moodle, changed(moodle, 1, 7, "45 Smarch 2030"), "no date and time"),
        (moodle, canvas.rows(), "not a download from Canvas"),
        (canvas, changed(canvas, 3, 1, "1.23E+03"), "A spreadsheet may have changed it"),
        (canvas, [*canvas.rows(), ["a", "7", *"abcdefgh"]], "more values than"),
    ],
)
def test_a_roster_that_cannot_be_used_says_why_and_changes_nothing(tiny, lms, rows, told):
    assert told in lms.collect(tiny, {ADA: work(tiny)}, rows=rows, status=1)
    assert not (tiny.folder / "submitted").exists()
