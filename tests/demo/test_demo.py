"""`course demo`, on the first lesson. tests/test_install.py runs it on all of them."""

import csv
import shutil
from pathlib import Path

from grader.course.folder import Course
from grader.course.lessons import copy_lessons
from tests.lms_files import unzipped
from tests.support import NOTEBOOKS, ROOT, course


def test_it_goes_from_a_moodle_download_to_the_worksheet_the_zip_and_the_report(tmp_path):
    original, folder = tmp_path / "original", tmp_path / "demo"
    copy_lessons(Course.open(ROOT), [NOTEBOOKS[0].parent.name], original)
    shutil.copy(ROOT / "nbgrader_config.py", original)
    output = course(original, "demo", "--out", folder)
    for told in ("was recognised as", "cut off or damaged", "1 day 3 hours late", "lost their"):
        assert told in output
    named = [Path(line.split()[-1]) for line in output.split("Files to open\n")[1].split("\n")[:5]]
    assert all(path.is_file() for path in named)
    *_, worksheet, archive, report = named
    with worksheet.open(encoding="utf-8-sig", newline="") as file:
        grades = [float(row["Grade"]) for row in csv.DictReader(file) if row["Grade"]]
    assert len(grades) == 8
    assert 100 >= max(grades) > 90 > 60 > min(grades) > 0
    assert len(unzipped(archive.read_bytes())) == 10
    with (folder / "exports" / "term.csv").open(encoding="utf-8-sig", newline="") as file:
        first, second = (row for row in csv.DictReader(file) if row["group"] == "Made-up pair")
    assert float(first["score"]) - 1 == float(second["score"])
    assert 'class="listing misconceptions"' in report.read_text(encoding="utf-8")


def test_it_replaces_only_an_earlier_demo(tmp_path):
    (tmp_path / "thesis.tex").write_text("years of work")
    assert "not by a demo" in course(ROOT, "demo", "--out", tmp_path, status=1)
    assert "holds the course itself" in course(ROOT, "demo", "--out", ROOT.parent, status=1)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]
