"""The page that a student gets back."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests.lms_files import LATE, Moodle, work
from tests.support import nbgrader
from tests.tiny_course import TinyCourse, cell, notebook, solution

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501


def test_page_shows_scores_hints_marks_and_comments(tiny, page):
    tiny.grade(tiny.solved(double="def double(x):\n    return x * x"))
    assert "not final" in tiny.page()
    tiny.mark("why", 2.5, "Say <why>.")
    page.set_content(tiny.page())
    rows = [" ".join(row.split()) for row in page.locator(".overview tbody tr").all_inner_texts()]
    assert rows == ["✗ Doubling 0 / 2", "✓ Squaring 3 / 3", "◐ Thinking 2.5 / 4"]
    assert page.locator(".total").inner_text() == "5.5 / 9"
    assert "That is a square." in page.locator(".hint").inner_text()
    assert "Say <why>." in page.locator(".comment").inner_text()
    assert "not final" not in page.content()


@pytest.mark.parametrize(
    "body",
    [
        "print(x); return 0",
        "raise ValueError(x)",
        "raise type(f'Leak{x}', (Exception,), {})()",
        "return str(x)",
        "exec(compile(f'1/0 # {x}', '<cell 2>', 'exec'))",
    ],
)
def test_nothing_of_the_graded_run_reaches_the_student(tiny, body):
    tiny.grade(tiny.solved(double=f"def double(x):\n    if x == 2: return 4\n    {body}"))
    page = tiny.page()
    assert 'class="hint"' in page
    assert not any(secret in page for secret in ("7919", "15838", "613", "model answer"))


def test_an_error_is_traced_to_the_students_own_line(tiny):
    tiny.grade(tiny.solved(double="\n\ndef double(x):\n    y = x\n    return y.twice"))
    assert "an AttributeError at line 5 of your cell" in tiny.page()
    assert "<pre>return y.twice</pre>" in tiny.page()


def test_students_text_stays_text_and_the_page_needs_no_network(tiny, page):
    script = "<script>document.title = 'ran'</script><img src='http://127.0.0.1:9/x'>"
    work = tiny.solved(why=script)
    bundles = [{"text/html": f"<b>table</b>{script}"}, {"image/png": PIXEL}, {"image/png": '"><p'}]
    outputs = [new_output("display_data", bundle) for bundle in bundles]
    work.cells.insert(3, new_code_cell(f"# {script}", outputs=outputs))
    work.cells.insert(3, new_markdown_cell(f"# {script}"))
    tiny.grade(work)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_content(tiny.page())
    assert requests == []
    assert page.locator("script").count() == 0
    assert page.locator("img").evaluate_all("all => all.map(img => img.naturalWidth)") == [1]
    assert page.locator(".html b").inner_text() == "table"
    assert script in page.locator("main").inner_text()


def test_nbgrader_generate_feedback_writes_the_same_page(tiny):
    tiny.grade(tiny.solved(double="double = abs"))
    nbgrader(tiny.folder, "generate_feedback", "lab")
    written = tiny.path("feedback", "ada", ".html").read_text()
    assert written == tiny.page()


def test_a_plain_assert_is_quoted_only_if_the_student_was_shown_it(tmp_path):
    hidden = "### BEGIN HIDDEN TESTS\nassert half(86) == 43\n### END HIDDEN TESTS"
    scheme = "# Task\n=== BEGIN MARK SCHEME ===\n# Secret scheme\n=== END MARK SCHEME ==="
    task = cell("task", scheme, markdown=True)
    task.metadata.nbgrader.update(task=True, points=1)
    source = notebook(
        cell("half", solution("def half(x):\n    return x / 2"), solution=True),
        cell("test", f"assert half(2) == 1\n{hidden}", points=1),
        task,
    )
    tiny = TinyCourse.create(tmp_path, source, configured=False)
    tiny.run("release")
    tiny.grade(tiny.solved(half="half = lambda x: 0"))
    assert "assert half(2) == 1" in tiny.page()
    tiny.grade(tiny.solved(half="half = lambda x: 1"))
    page = tiny.page()
    assert "an AssertionError" in page
    assert "half(86)" not in page
    assert "Secret" not in page


def test_a_late_students_page_shows_the_penalty_and_the_core_that_decides_the_pass(pair, page):
    pair.set_term("[late]\npercent_per_day = 10")
    Moodle().collect(pair, {LATE: work(pair, "quiz")}, "quiz")
    pair.run("grade")
    pair.run("feedback")
    page.goto((pair.folder / "feedback" / LATE.email / "quiz" / "quiz.html").as_uri())
    assert [" ".join(row.split()) for row in page.locator("tfoot tr").all_inner_texts()] == [
        "Points earned 8 / 8",
        "Late penalty −1.6",
        "Core, after the late penalty 4.8 / 6",
        "Distinction, after the late penalty 1.6 / 2",
    ]
    assert pair.exported()[3]["core"] == "4.8"
