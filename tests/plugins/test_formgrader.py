"""Marking in nbgrader's formgrader, in a real browser."""

import json

from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from grader.course.folder import Course
from grader.demo.copying import copy_course
from tests.feedback.test_feedback import PIXEL
from tests.jupyter import jupyter_lab
from tests.support import NOTEBOOKS, ROOT, course, gradebook, hand_in_made_up_class

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
LINKS = r"[a](javascript:ran=1) ![b](/tracker) <javascript:ran=1> $\href{javascript:ran=1}{c}$"
LINKS += " http://127.0.0.1:9/ &#36;&#92;href{x}{y}&#36;"


def test_formgrader_opens_a_graded_notebook_and_saves_a_mark(tmp_path, page):
    name, student = NOTEBOOKS[0].stem, "made-up-01"
    copy_course(Course.open(ROOT), tmp_path)
    course(tmp_path, "release", name)
    hand_in_made_up_class(tmp_path, name, 1)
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


def test_students_text_and_names_stay_text_in_the_formgrader(tiny, page):
    picture = f"![mine](data:image/png;base64,{PIXEL})"
    work = tiny.solved(why=f"{SCRIPT}\n\n**So** {LINKS} {picture} ![gone](attachment:gone.png)")
    saved = [new_output("display_data", {"text/html": SCRIPT}), new_output("stream", text=SCRIPT)]
    work.cells[4].outputs = saved
    work.cells += [
        new_markdown_cell(f"```mermaid\n{SCRIPT}\n```\n\n[d]\n\n[d]: javascript:ran=1"),
        new_code_cell(
            f"from IPython.display import *\ndisplay(HTML({SCRIPT!r}), Javascript('ran=1'))"
        ),
    ]
    tiny.collect({"<img src=x onerror=ran=1>/lab.ipynb": json.dumps(work)})
    tiny.run("grade")
    with gradebook(tiny.folder) as book:
        (entry,) = book.notebook_submissions("lab", "lab")
        submission, student = entry.id, entry.student.id
    with jupyter_lab(tiny.folder, page) as address:
        for place in (f"manage_students/{student}", f"submissions/{submission}/"):
            page.goto(f"{address}/formgrader/{place}")
            page.wait_for_load_state("networkidle")
            assert page.evaluate("window.ran") is None
        shown = page.locator("#notebook").first
        assert SCRIPT in shown.inner_text().replace("\u2060", "")
        assert shown.locator("strong").all_inner_texts() == ["So"]
        assert shown.locator("a:not(.anchor-link)").count() == 0
        assert shown.locator("img").evaluate_all("all => all.map(img => img.naturalWidth)") == [1]


def test_a_mark_that_came_back_is_confirmed_with_resolve_and_generate_works(tiny, page):
    tiny.grade(tiny.solved())
    tiny.mark("why", 3)
    tiny.grade(tiny.solved(why="Another."))
    with gradebook(tiny.folder) as book:
        submission = book.find_submission_notebook("lab", "lab", "ada").id
    with jupyter_lab(tiny.folder, page) as address:
        page.goto(f"{address}/formgrader/submissions/{submission}/")
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator(".mark-graded:visible").click()
        assert tiny.standings() == {"ada": 8}
        tiny.edit_source('"points": 3', '"points": 6')
        page.goto(f"{address}/formgrader/manage_assignments")
        with page.expect_response("**/assign", timeout=120_000) as generated:
            page.locator("td.assign a").click()
        assert "8 automatic" in generated.value.json()["log"]
    tiny.run("grade")
    assert tiny.standings() == {"ada": 11}
