"""`course collect`: uploads as students make them, in folders and zips."""

import io
import json
import os
import random
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from helpers import run_size
from tests.support import tree
from tests.tiny_course import FULL_MARKS, TinyCourse, cell, notebook, solution, zipped

MONDAY, TUESDAY = (2030, 1, 7, 12, 0, 0), (2030, 1, 8, 12, 0, 0)


@pytest.fixture
def right(tiny):
    return json.dumps(tiny.solved()).encode()


@pytest.fixture
def wrong(tiny):
    return json.dumps(tiny.solved(double="double = abs")).encode()


@pytest.mark.parametrize("name", ["Copy of lab (1).ipynb", "LAB.IPYNB", "lab.ipynb.txt", "a/b/lab"])
def test_a_renamed_notebook_is_found_by_its_content(tiny, right, name):
    assert f"{name} was recognised as lab.ipynb" in tiny.collect({f"ada/{name}": right})
    assert tiny.path("submitted", "ada").read_bytes() == right
    assert "was recognised" in tiny.run("grade")
    assert tiny.scores() == FULL_MARKS


def test_so_is_one_that_was_put_into_submitted_by_hand(tiny, right):
    tiny.hand_in(zipped({"mine.ipynb": right}))
    tiny.path("submitted", "ada").rename(tiny.path("submitted", "ada", ".zip"))
    tiny.run("grade")
    assert tiny.scores() == FULL_MARKS


def test_a_macs_zip_gives_its_notebook_and_the_files_beside_it(tiny, wrong):
    work = json.dumps(tiny.solved(double="from twice import double")).encode()
    inner = {
        "My lab/lab 2.ipynb": work,
        "My lab/twice.py": b"def double(x): return 2 * x",
        "My lab/timestamp.txt": b"1999-01-01",
        "My lab/.ipynb_checkpoints/lab-checkpoint.ipynb": wrong,
        "My lab/.DS_Store": b"\0",
        "__MACOSX/My lab/._lab 2.ipynb": b"\0\5",
    }
    upload = zipped({"again.zip": zipped(inner)})
    tiny.collect({"class/ada/Archive.zip": upload, "class/bo/lab.ipynb": wrong})
    tiny.run("grade")
    assert tiny.scores() == FULL_MARKS
    assert set(tree(tiny.path("submitted", "ada").parent)) == {
        "lab.ipynb",
        "twice.py",
        "collected.txt",
    }
    assert upload in tree(tiny.folder / "downloaded" / "lab" / "ada").values()


def test_a_folder_is_read_like_a_zip_and_left_untouched(tiny, right, wrong, tmp_path):
    (folder := tmp_path / "uploads" / "ada").mkdir(parents=True)
    for name, content, time in [("lab.ipynb", wrong, 1e9), ("fixed.ipynb", right, 1e9 + 60)]:
        (folder / name).write_bytes(content)
        os.utime(folder / name, (time, time))
    told = tiny.run("collect", "lab", folder.parent)
    assert "fixed.ipynb is graded as the latest upload, not lab.ipynb" in told
    assert tiny.path("submitted", "ada").read_bytes() == right
    assert tree(folder) == {"lab.ipynb": wrong, "fixed.ipynb": right}


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (("lab (1).ipynb", MONDAY), ("lab.ipynb", TUESDAY)),
        (("lab.ipynb", MONDAY), ("lab (1).ipynb", MONDAY)),
        (("lab-1.ipynb", MONDAY), ("lab-2.ipynb", MONDAY)),
        (("lab.ipynb", MONDAY), ("lab.ipynb", TUESDAY)),
    ],
)
def test_of_two_uploads_the_later_is_graded(tiny, right, wrong, earlier, later):
    entries = [zipfile.ZipInfo(f"ada/{name}", time) for name, time in (later, earlier)]
    assert "as the latest upload" in tiny.collect(dict(zip(entries, (right, wrong), strict=True)))
    assert tiny.path("submitted", "ada").read_bytes() == right


def test_a_fresh_download_of_the_assignment_does_not_displace_work(tiny, right):
    blank = {zipfile.ZipInfo("ada/lab.ipynb", TUESDAY): tiny.path("release").read_bytes()}
    tiny.collect({zipfile.ZipInfo("ada/mine.ipynb", MONDAY): right} | blank)
    assert tiny.path("submitted", "ada").read_bytes() == right


def test_two_versions_with_nothing_to_order_them_go_to_the_instructor(tiny, right, wrong):
    told = tiny.collect({"ada/final.ipynb": right, "ada/really final.ipynb": wrong}, status=1)
    assert "nothing tells which is the later" in told
    assert "nothing tells which is the later" in tiny.run("grade", status=1)
    tiny.path("submitted", "ada").with_name("really final.ipynb").unlink()
    tiny.run("grade")
    assert tiny.scores() == FULL_MARKS


def test_collecting_again_adds_what_is_new_and_loses_nothing(tiny, right, wrong):
    first = {
        zipfile.ZipInfo("ada/lab.ipynb", MONDAY): wrong,
        zipfile.ZipInfo("ada/x.py", MONDAY): b"",
    }
    tiny.collect(first)
    tiny.hand_in(mended := wrong + b"\n")
    assert "0 collected, 1 unchanged" in tiny.collect(first)
    assert "a later upload" in tiny.collect({zipfile.ZipInfo("ada/lab.ipynb", TUESDAY): right})
    assert "0 collected" in tiny.collect(first)
    assert "are older" in tiny.collect({zipfile.ZipInfo("ada/old.ipynb", MONDAY): wrong})
    assert tree(tiny.path("submitted", "ada").parent) == {"lab.ipynb": right}
    assert {wrong, mended, right} <= set(tree(tiny.folder / "downloaded").values())


def test_going_back_to_an_earlier_version_counts(tiny, right, wrong):
    for day, content in enumerate([right, wrong, right], 1):
        tiny.collect({zipfile.ZipInfo("ada/lab.ipynb", (2030, 1, day, 0, 0, 0)): content})
        assert tiny.path("submitted", "ada").read_bytes() == content


def test_a_later_upload_without_work_leaves_the_work_in_place(tiny, right):
    tiny.collect({"ada/lab.ipynb": right})
    blank = tiny.path("release").read_bytes()
    for name, content, status in [("lab.ipynb", blank, 0), ("a.pdf", b"%PDF", 1)]:
        assert "earlier" in tiny.collect({zipfile.ZipInfo(f"ada/{name}", MONDAY): content}, status)
        assert "stands" in tiny.run("grade")
        assert tiny.scores() == FULL_MARKS
    tiny.mark("why", 4)
    (row,) = tiny.exported()
    assert (row["status"], row["score"]) == ("on hold", "")
    assert "not final" in tiny.page()
    tiny.path("submitted", "ada").with_name("not-collected.txt").unlink()
    tiny.run("grade")
    assert tiny.exported()[0]["score"] == "9.0"


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["ada/lab/lab.ipynb"], "ada"),
        (["ada/my work/lab.ipynb"], "ada"),
        (["submissions/bo/lab.ipynb"], "bo"),
        (["lab/ada/lab.ipynb", "lab/bo/lab.ipynb"], "ada, bo"),
        (["ada/lab.ipynb", "ada/.graded-from/x", "ada/collected.txt/x", "ada/../x"], "ada"),
    ],
)
def test_students_are_told_from_other_folders(tiny, right, names, students):
    assert f"New to the course: {students}." in tiny.collect(dict.fromkeys(names, right))
    tiny.run("grade")


def test_a_folder_that_may_be_a_student_or_a_class_is_asked_about(tiny, right):
    uploads = {"cy/draft/lab.ipynb": right, "cy/final/lab.ipynb": right}
    assert "Is cy one student" in tiny.collect(uploads, status=1)


def another_assignment():
    """It has the same ids, as the assignments of one course often do."""
    return notebook(
        cell("setup", "from helpers import expect"),
        cell("double", solution("def halve(x):\n    return x / 2"), solution=True),
        cell("test-double", 'expect(halve(10), 5.0, "ten, halved")', points=2),
        cell("why", "YOUR ANSWER HERE", markdown=True, points=4, solution=True),
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("lab.ipynb", b"", "is empty"),
        ("lab.ipynb", b'{"cells": [{"cell_type": "co', "is cut off"),
        ("lab.pdf", b"%PDF-1.7", "no notebook, only lab.pdf"),
        ("lab.py", b"def double(x): return 2 * x", "no notebook, only lab.py"),
        ("lab.zip", zipped({"lab.ipynb": b"{}"})[:-30], "lab.zip is a broken zip"),
        ("lab.ipynb", json.dumps(another_assignment()).encode(), "another assignment"),
        ("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": b""})})}), "Limits.zip_depth"),
        ("bomb.zip", zipped({"zeros": bytes(3_000_000)}), "Limits.submission_mb allows 2"),
        ("many.zip", zipped({str(n): b"" for n in range(5001)}), "Limits.files allows 5000"),
        ("a/" * 21 + "lab.ipynb", b"", "Limits.folder_depth allows 20"),
        ("big.ipynb", bytes(3_000_000), "Limits.submission_mb allows 2"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_an_unreadable_upload_is_named_gets_no_score_and_stops_nobody(
    tiny, right, name, content, cause
):
    tiny.configure("c.Limits.submission_mb = 2")
    assert cause in tiny.collect({f"ada/{name}": content, "bo/lab.ipynb": right}, status=1)
    assert cause in tiny.run("collect", "lab", "class.zip", status=1)
    ada, bo = tiny.exported()
    assert (ada["status"], ada["score"], bo["status"]) == ("unreadable", "", "not graded")
    assert cause in ada["note"]
    assert tiny.scores() == {}


def test_an_archive_writes_nothing_outside_its_place(tiny, right, tmp_path):
    link = zipfile.ZipInfo("ada/link")
    link.external_attr = 0o120777 << 16
    escapes = ["../out", "ada/../../out", f"{tmp_path}/out", "ada\\..\\..\\out", "ada/C:/out"]
    files = dict.fromkeys([*escapes, "ada/link/out"], b"escaped") | {link: str(tmp_path).encode()}
    before = set(tree(tmp_path))
    told = tiny.collect(
        files | {"ada/in.zip": zipped({"lab.ipynb": right, "../out": b""})}, status=1
    )
    assert "../out is in no student's folder" in told
    places = {"/".join(name.split("/")[:4]) for name in set(tree(tmp_path)) - before}
    places = {place for place in places if not place.startswith("course/downloaded/_stored/")}
    assert places <= {
        "course/submitted/ada/lab",
        "course/downloaded/lab/ada",
        "course/class.zip",
        "course/.course.lock",
    }
    assert not any(path.is_symlink() for path in tmp_path.rglob("*"))
    assert tiny.path("submitted", "ada").read_bytes() == right


def test_a_link_in_a_folder_is_not_followed(tiny, tmp_path):
    (folder := tmp_path / "uploads" / "ada").mkdir(parents=True)
    (folder / "lab.ipynb").symlink_to(tiny.path("source"))
    assert "is a link" in tiny.run("collect", "lab", folder.parent, status=1)
    assert not tiny.path("submitted", "ada").exists()
    (folder / "mine.ipynb").write_text(json.dumps(tiny.solved()))
    tiny.run("collect", "lab", folder.parent)


def test_each_notebook_of_an_assignment_is_told_from_the_others(tiny, right):
    second = tiny.path("source").with_name("more.ipynb")
    second.write_text(json.dumps(another_assignment()))
    tiny.run("release")
    tiny.collect({"ada/lab.ipynb": second.read_bytes(), "ada/more.ipynb": right})
    assert tiny.path("submitted", "ada").read_bytes() == right
    assert tiny.path("submitted", "ada").with_name("more.ipynb").read_bytes() == second.read_bytes()


@pytest.mark.parametrize(
    ("make", "told"),
    [
        (lambda path: None, "There is no zip or folder"),
        (lambda path: path.write_bytes(b"PK"), "is a broken zip"),
        (lambda path: path.write_bytes(zipped({"lab.ipynb": b""})), "<student id>/<files>"),
    ],
)
def test_a_download_that_cannot_be_used_says_why(tiny, make, told):
    make(path := tiny.folder / "class.zip")
    assert told in tiny.run("collect", "lab", path, status=1)


def damaged_bytes(content, rng):
    start = rng.randrange(len(content))
    middle = rng.choice([b"", rng.randbytes(3), b'"', b"\0"])
    return content[:start] + middle + content[start + rng.choice([1, 3, 40, len(content)]) :]


def damaged_json(value, rng):
    if rng.random() < 0.03:
        return rng.choice([None, 7, "", "\ud800", [], [[None]], {}, {"data": 1}, True, 1e400])
    if isinstance(value, dict):
        return {key: damaged_json(item, rng) for key, item in value.items()}
    return [damaged_json(item, rng) for item in value] if isinstance(value, list) else value


@settings(max_examples=run_size(20, quick=1), suppress_health_check=list(HealthCheck))
@given(st.integers())
def test_damaged_files_get_a_grade_or_a_named_refusal(released_lab, tmp_path_factory, seed):
    tiny, rng = released_lab.copy_to(tmp_path_factory.mktemp("damage")), random.Random(seed)
    work = tiny.solved()
    work.cells[2].outputs = [{"output_type": "display_data", "data": {"text/html": ["<b>"]}}]
    whole = json.dumps(work).encode()
    uploads = {}
    for n in range(20):
        uploads[f"bytes{n}/lab.ipynb"] = damaged_bytes(whole, rng)
        uploads[f"json{n}/lab.ipynb"] = json.dumps(damaged_json(work, rng)).encode()
        uploads[f"zip{n}/lab.zip"] = damaged_bytes(zipped({"a/lab.ipynb": whole, "b": b"b"}), rng)
    told = tiny.collect(uploads, status=1) + tiny.run("grade", status=1)
    rows = tiny.exported()
    assert "failed with" not in told
    assert len(rows) == 60
    assert {row["status"] for row in rows} <= {"graded", "awaiting marking", "unreadable"}
    assert all(
        "lab" in row["note"] or "zip" in row["note"]
        for row in rows
        if row["status"] == "unreadable"
    )
    tiny.run("feedback")


def test_a_damaged_entry_of_the_download_costs_only_its_own_student(tiny, right):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("ada/lab.ipynb", b"spoilt")
        archive.writestr("bo/lab.ipynb", right)
    (path := tiny.folder / "class.zip").write_bytes(
        content.getvalue().replace(b"spoilt", b"SPOILT")
    )
    assert "ada cannot be graded" in tiny.run("collect", "lab", path, status=1)
    assert "ada was not graded. ada/lab.ipynb, in a zip, is damaged" in tiny.run("grade", status=1)
    assert tiny.scores("bo") == FULL_MARKS


def test_a_plain_course_with_bare_stubs_tells_its_assignments_apart(tmp_path):
    def plain(name, value):
        answer = cell("q1", f"{name} = {value}", solution=True)
        return notebook(answer, cell("q1-test", f"assert {name} == {value}", points=1))

    tiny = TinyCourse.create(tmp_path, plain("total", 12), configured=False)
    tiny.run("release")
    mine = tiny.solved(q1="total = 12")
    mine.cells[1].source = "pass"
    other = plain("mean_of_squares", 0.5)
    told = tiny.collect(
        {"ada/a.ipynb": json.dumps(mine), "bo/lab.ipynb": json.dumps(other)}, status=1
    )
    assert "bo cannot be graded" in told
    assert "ada cannot" not in told
