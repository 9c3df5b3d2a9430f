"""`course report`, as a browser shows and prints it."""

import json
import re

import pytest

from tests.support import gradebook
from tests.tiny_course import DOUBLE

SQUARED = "def double(x):\n    return x * x"
HOSTILE = "<img src=x onerror=alert(1)> $x$"


@pytest.fixture(scope="module")
def reported(released_pair, tmp_path_factory):
    pair = released_pair.copy_to(tmp_path_factory.mktemp("report"))
    with gradebook(pair.folder) as book:
        book.add_student("absent", last_name=HOSTILE)
    for student, double in {"ada": DOUBLE, "bo": SQUARED, "cy": SQUARED, "di": "x = 1/0"}.items():
        pair.hand_in(pair.solved(double=double), student)
    pair.hand_in(pair.read("release"), "blank")
    pair.hand_in(json.dumps(pair.solved()).encode()[:-9], "cut")
    pair.run("grade", status=1)
    pair.mark("why", 4)
    pair.mark("why", 1, student="bo")
    pair.run("report", "lab")
    pair.run("feedback")
    return pair


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def test_the_report_counts_what_the_class_did(reported, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (reported.folder / "exports" / "lab-report.html").as_uri())
    assert texts(page, ".figures dd") == ["6 of 7", "1 of 3", "4 of 9", "2"]
    assert texts(page, ".misconceptions tbody tr") == ["Doubling That is a square. Who 2 of 5"]
    assert "bo, cy" in page.locator(".misconceptions details").text_content()
    assert texts(page, ".question") == ["Thinking 2 to mark Who The model answer and rubric."]
    assert texts(page, ".attention tbody tr") == [
        f"{HOSTILE} absent Handed in nothing.",
        "blank Below the pass mark, with 0 of the 6.75 core points needed. "
        "Left 3 of 3 exercises untouched.",
        "bo Below the pass mark, with 4 of the 6.75 core points needed.",
        "cut Unreadable. lab.ipynb is cut off or damaged.",
    ]
    _spread, rates = page.locator("img").all()
    assert "Doubling: 1 of 5. Squaring: 4 of 5. Thinking: 1 of 5." in rates.get_attribute("alt")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert [url for url in requests if not url.startswith("data:")] == [address]


@pytest.mark.parametrize("file", ["exports/lab-report.html", "feedback/bo/lab/lab.html"])
def test_a_page_fits_paper_and_a_phone(reported, page, file):
    page.goto((reported.folder / file).as_uri())
    assert 1 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 2
    for media, width in [("print", 670), ("screen", 360)]:
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_terms_report_has_every_assignment_graded_or_not(reported, tmp_path, page):
    pair = reported.copy_to(tmp_path)
    (pair.folder / "submitted" / "ada" / "quiz").mkdir()
    pair.run("report")
    page.goto((pair.folder / "exports" / "report.html").as_uri())
    assert texts(page, ".overview tbody tr") == [
        "lab 6 of 7 3 1 4 / 9 2",
        "quiz 1 of 7 0 0 – / 8 0",
    ]
    assert "Nothing has been graded yet" in page.inner_text("#quiz")
