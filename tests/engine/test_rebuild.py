"""Hand-ins as students and their tools really leave them."""

import copy
import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests.tiny_course import DOUBLE, FULL_MARKS


def named(work, name):
    return next(cell for cell in work.cells if cell.get("id") == name)


def duplicate_with_stub_last(work, blank):
    work.cells.insert(3, copy.deepcopy(named(blank, "double")))


def scratch_copy_at_the_end(work, blank):
    scratch = copy.deepcopy(named(work, "double"))
    scratch.id, scratch.source = "pasted", "double = abs"
    work.cells += [scratch, new_code_cell("del double, square")]


def answer_in_a_copy_of_a_test(work, blank):
    pasted = copy.deepcopy(named(work, "test-double"))
    pasted.id, pasted.source = "pasted", DOUBLE
    work.cells[2:3] = [named(blank, "double"), pasted]


def prose_turned_into_code(work, blank):
    work.cells[1] = new_code_cell("TWO = 2", id="doubling")
    named(work, "double").source = "double = lambda x: TWO * x"


def delete_all_but_answers(work, blank):
    work.cells = [named(work, name) for name in ("double", "square", "why")]


def reverse(work, blank):
    work.cells.reverse()


def strip_metadata(work, blank):
    for cell in work.cells:
        cell.metadata = {}


def strip_metadata_and_ids(work, blank):
    for cell in work.cells:
        cell.metadata = {}
        del cell["id"]


def retype_an_answer(work, blank):
    work.cells[2] = new_code_cell("double = lambda number: number + number")


def answer_in_added_cells(work, blank):
    work.cells[2:3] = [named(blank, "double"), new_code_cell(DOUBLE)]
    work.cells[-1:] = [named(blank, "why"), new_markdown_cell("It is so.")]


def change_a_cell_type(work, blank):
    named(work, "double").cell_type = "raw"


def import_in_the_locked_cell(work, blank):
    named(work, "setup").source += "\nimport math"
    named(work, "square").source = "def square(x):\n    return math.pow(x, 2)"


def function_in_the_skipped_cell(work, blank):
    named(work, "slow").source += "\ndef times(a, b):\n    return a * b"
    named(work, "square").source = "square = lambda x: times(x, x)"


def untag_the_skipped_cell(work, blank):
    named(work, "slow").metadata.tags = []
    work.cells.insert(3, work.cells.pop(4))


def answer_at_the_end_with_its_helper_later_still(work, blank):
    work.cells[2] = named(blank, "double")
    work.cells += [new_code_cell("double = lambda x: TWO * x"), new_code_cell("TWO = 2")]


def constant_in_the_locked_cell(work, blank):
    named(work, "setup").source += "\nimport math, helpers.plain\nTWO = math.tau / math.pi"
    named(work, "double").source = "double = lambda x: TWO * x"


def many_notes_in_place_of_all_else(work, blank):
    work.cells = [named(work, name) for name in ("double", "square", "why")]
    work.cells += [new_markdown_cell(f"Note {number}.") for number in range(30)]


def written_answer_above_its_cell(work, blank):
    work.cells[-1:] = [new_markdown_cell("It is so."), named(blank, "why")]


def written_answer_at_the_very_top(work, blank):
    work.cells = [new_markdown_cell("It is so."), *work.cells[:-1]]


def written_answer_in_the_question(work, blank):
    work.cells[-1] = named(blank, "why")
    named(work, "thinking").source += "\nIt is so."


def saved_by_colab_for_another_kernel(work, blank):
    work.nbformat_minor = 0
    work.metadata = {"kernelspec": {"name": "conda-env"}, "widgets": {"x": {}}, "colab": {}}
    for cell in work.cells:
        cell.metadata = {"id": cell.pop("id"), "executionInfo": {"user": {}}}


@pytest.mark.parametrize(
    "edit",
    [
        duplicate_with_stub_last,
        scratch_copy_at_the_end,
        answer_in_a_copy_of_a_test,
        prose_turned_into_code,
        delete_all_but_answers,
        reverse,
        strip_metadata,
        strip_metadata_and_ids,
        retype_an_answer,
        answer_in_added_cells,
        change_a_cell_type,
        import_in_the_locked_cell,
        function_in_the_skipped_cell,
        untag_the_skipped_cell,
        answer_at_the_end_with_its_helper_later_still,
        constant_in_the_locked_cell,
        many_notes_in_place_of_all_else,
        written_answer_above_its_cell,
        written_answer_at_the_very_top,
        written_answer_in_the_question,
        saved_by_colab_for_another_kernel,
    ],
)
def test_a_harmless_edit_changes_no_score(tiny, edit):
    work = tiny.solved()
    edit(work, tiny.read("release"))
    assert tiny.grade(json.dumps(work).encode()) == FULL_MARKS
    nbformat.validate(json.loads(tiny.path("autograded", "ada").read_text()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(tiny, encoding):
    text = json.dumps(tiny.solved(), indent=1).replace("\\n", "\\r\\n").replace("\n", "\r\n")
    assert tiny.grade(text.encode(encoding)) == FULL_MARKS


@pytest.mark.parametrize(
    ("edit", "told"),
    [
        (duplicate_with_stub_last, "was copied"),
        (reverse, "had been moved"),
        (strip_metadata, "lost their metadata"),
        (import_in_the_locked_cell, "added to the cell setup"),
        (answer_at_the_end_with_its_helper_later_still, "was in another cell"),
    ],
)
def test_a_repair_is_reported(tiny, edit, told):
    work = tiny.solved()
    edit(work, tiny.read("release"))
    tiny.hand_in(json.dumps(work).encode())
    assert told in tiny.run("grade")


def test_a_failing_answer_that_has_a_rival_goes_to_the_marker(tiny):
    work = tiny.solved(double="double = abs", why="YOUR ANSWER HERE")
    work.cells.insert(5, named(tiny.solved(), "double"))
    tiny.hand_in(json.dumps(work).encode())
    assert "several answers to double" in tiny.run("grade")
    assert tiny.exported()[0]["note"] == "3 so far, and 2 to mark"


def test_edits_to_a_test_are_undone(tiny):
    work = tiny.solved(double="double = abs")
    test = named(work, "test-double")
    test.source, test.metadata.tags, test.metadata.nbgrader.points = "", ["skip-execution"], 99
    test.metadata.course = {"score": 2}
    assert tiny.grade(work)["test-double"] == 0


def test_a_missing_answer_stays_a_stub(tiny):
    work = tiny.solved()
    work.cells = [cell for cell in work.cells if cell.id not in ("double", "why")]
    tiny.hand_in(work)
    assert "The cell double was missing" in tiny.run("grade")
    assert tiny.scores() == {"test-double": 0, "test-square": 3, "why": 0}
    assert "2 * x" not in tiny.path("autograded", "ada").read_text()


def test_a_skipped_cell_shows_the_students_saved_output_as_theirs(tiny):
    work = tiny.solved()
    named(work, "slow").outputs = [new_output("stream", text="my long run")]
    tiny.grade(work)
    label, saved = named(tiny.read("autograded", "ada"), "slow").outputs
    assert "the student saved" in label.text
    assert saved.text == "my long run"
