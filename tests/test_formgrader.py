"""Marking in nbgrader's formgrader, in a real browser."""

from grader import demo
from grader.course import Course
from tests.jupyter import jupyter_lab
from tests.support import NOTEBOOKS, ROOT, course, gradebook


def test_formgrader_opens_a_graded_notebook_and_saves_a_mark(tmp_path, page):
    name, student = NOTEBOOKS[0].stem, "made-up-01"
    copy = demo.copy_course(Course.open(ROOT), tmp_path)
    course(tmp_path, "release", name)
    demo.make_up_class(copy, name, 1)
    course(tmp_path, "grade")
    with gradebook(tmp_path) as book:
        entry = book.find_submission_notebook(name, name, student)
        submission, before = entry.id, entry.score
    with jupyter_lab(tmp_path, page) as address:
        page.goto(f"{address}/formgrader/submissions/{submission}/")
        page.wait_for_load_state("networkidle")
        assert "✓ one mean for each restaurant" in page.locator("body").inner_text()
        for field, text in {"#why-stuck": "2.5", "#why-stuck-comment": "Well argued."}.items():
            with page.expect_response(lambda response: response.request.method == "PUT") as saved:
                page.fill(field, text)
                page.locator(field).blur()
            assert saved.value.ok
    with gradebook(tmp_path) as book:
        assert book.find_submission_notebook(name, name, student).score == before + 2.5
    course(tmp_path, "feedback", name)
    assert "Well argued." in (tmp_path / "feedback" / student / name / f"{name}.html").read_text()
