"""What must hold for every notebook in source/."""

import copy
import html
import json
import random
import re
import shutil

import nbformat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from nbgrader.utils import is_grade, is_solution

from grader.course.folder import Course
from grader.demo.samples import answered, read_samples, samples_file
from grader.engine.handin import read_cells
from grader.engine.job import grade
from grader.engine.resemblance import resemblance
from grader.engine.steps import split_test
from grader.engine.uploads import Uploads
from grader.feedback.exercises import exercises
from grader.feedback.writing import render_page
from grader.notebook.annotations import about
from grader.notebook.cells import grade_id, is_for_distinction, is_skipped, is_test, points
from grader.record.scoresheets import Points, Scoresheet
from helpers import run_size
from helpers.casino.game import Match
from helpers.lab.experiment import Experiment
from helpers.plain import to_plain
from tests.edits import HARMLESS
from tests.solved import HIDDEN, SOLUTION, checks_after
from tests.student_run import errors_in, offline, printed, run_as_student
from tests.support import LESSONS_THAT_DOWNLOAD, NOTEBOOKS, ROOT, course, lesson_path, master_in

SAMPLES = [(path, s) for path in NOTEBOOKS for s in read_samples(samples_file(ROOT, path.name))]


class Lesson:
    """One notebook, freshly released in a copy of the course."""

    def __init__(self, path, folder):
        self.name, self.folder, assignment = path.name, folder, path.parent.name
        shutil.copytree(path.parent, folder / "source" / assignment)
        shutil.copy(ROOT / "nbgrader_config.py", folder)
        course(folder, "release")
        self.release_path = folder / "release" / assignment / path.name
        self.solution, self.blank = nbformat.read(path, 4), nbformat.read(self.release_path, 4)
        self.master = master_in(folder, assignment)
        self.with_tests = self.master.notebooks[self.name].current.notebook
        self.launcher = self.master.open_launcher()

    def grade(self, notebook):
        files = {self.name: json.dumps(notebook).encode()}
        return grade(self.master, Uploads(files), self.launcher).notebooks[self.name]

    def close(self):
        self.launcher.close()


@pytest.fixture(scope="module")
def lessons(tmp_path_factory):
    made = {}

    def lesson_at(path):
        if path not in made:
            made[path] = Lesson(path, tmp_path_factory.mktemp("lesson"))
        return made[path]

    yield lesson_at
    for lesson in made.values():
        lesson.close()


@pytest.fixture(params=NOTEBOOKS, ids=lambda path: path.stem)
def lesson(request, lessons):
    return lessons(request.param)


def failed_tests(graded):
    return [cell for cell in filter(is_test, graded.cells) if about(cell).score < points(cell)]


def sheet_of(graded):
    scored = list(filter(is_grade, graded.cells))
    return Scoresheet(
        {grade_id(c): Points(about(c).score or 0, points(c), False, False) for c in scored},
        for_distinction=set(map(grade_id, filter(is_for_distinction, scored))),
    )


def test_source_is_tidy(lesson):
    nbformat.validate(lesson.solution)
    assert (lesson.solution.nbformat, lesson.solution.nbformat_minor) == (4, 5)
    for cell in lesson.solution.cells:
        assert not cell.get("outputs")
        assert not re.fullmatch(r"[0-9a-f-]{8,}", cell.id), "give the cell a readable id"
        assert not (is_skipped(cell) and (is_test(cell) or is_solution(cell)))


def test_most_points_are_automatic_and_the_opening_says_how_many(lesson):
    total = sum(points(cell) for cell in lesson.solution.cells if is_grade(cell))
    automatic = sum(points(cell) for cell in lesson.solution.cells if is_test(cell))
    assert automatic >= 0.7 * total
    assert f"**Points:** {total:g}, of which {automatic:g} " in lesson.solution.cells[0].source


def test_each_exercise_is_worth_what_it_says(lesson):
    graded = lesson.grade(lesson.solution)
    text = "\n".join(cell.source for cell in lesson.blank.cells)
    for exercise in exercises(graded, sheet_of(graded)):
        if exercise.parts:
            stated = re.search(rf"{re.escape(exercise.title)}\n\n\*.*?([\d.]+) points?", text)
            assert float(stated[1]) == exercise.points.maximum, exercise.title


def test_points_for_distinction_are_stated_and_totalled_apart(lesson):
    graded = lesson.grade(lesson.solution)
    page = render_page(graded, sheet_of(graded), lesson.name, "made-up")
    extra = [cell for cell in lesson.solution.cells if is_grade(cell) and is_for_distinction(cell)]
    stated = re.search(r"(\d+) \*\*for distinction", lesson.solution.cells[0].source)
    shown = re.search(r"Distinction</strong>.*?(\d+) / (\d+)", page, re.DOTALL)
    assert bool(extra) == bool(stated) == bool(shown)
    if extra:
        assert int(shown[1]) == sum(map(points, filter(is_test, extra)))
        assert int(shown[2]) == int(stated[1]) == sum(map(points, extra))


def test_written_answers_have_a_model_answer_and_a_rubric(lesson):
    for cell in lesson.solution.cells:
        if cell.cell_type == "markdown" and is_solution(cell):
            assert re.search("Model answer.*Rubric", SOLUTION.search(cell.source)[1], re.DOTALL)


def test_solution_earns_every_automatic_point(lesson):
    assert failed_tests(lesson.grade(lesson.solution)) == []


def test_blank_earns_nothing(lesson):
    graded = lesson.grade(lesson.blank)
    assert {about(cell).score for cell in graded.cells if is_grade(cell)} == {0}
    hints = [about(cell).hint for cell in failed_tests(graded)]
    assert {hint["kind"] for hint in hints} == {"not attempted"}


def test_committed_release_is_fresh(lesson):
    committed = ROOT / lesson.release_path.relative_to(lesson.folder)
    assert committed.read_text() == lesson.release_path.read_text(), "run `course release`"
    assert list(Course.open(ROOT).files(committed.parent)) == [lesson.name]


def test_release_holds_no_solution_hidden_test_or_rubric(lesson):
    released = "\n".join(cell.source for cell in lesson.blank.cells)
    assert not re.search("SOLUTION|HIDDEN TESTS|MARK SCHEME|Rubric|Model answer", released)
    for cell, blank in zip(lesson.solution.cells, lesson.blank.cells, strict=True):
        public = set(SOLUTION.sub("", HIDDEN.sub("", cell.source)).split("\n"))
        stubs = {"# YOUR CODE HERE", "raise NotImplementedError()", "YOUR ANSWER HERE", ""}
        assert {line.strip() for line in set(blank.source.split("\n")) - public} <= stubs
        if is_test(cell):
            assert "expect(" in HIDDEN.search(cell.source)[1]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_checks_of_the_blank_say_not_attempted_with_no_download(lessons, path, tmp_path):
    lesson = lessons(path)
    ran = run_as_student(lesson.blank, lesson.release_path.parent, **offline(tmp_path))
    downloads = [cell for cell in ran.cells if "with downloading(" in cell.source]
    assert bool(downloads) == (path in LESSONS_THAT_DOWNLOAD)
    for cell in downloads:
        (error,) = errors_in(cell)
        assert "your connection" in error.traceback[0]
    for cell in filter(is_test, ran.cells):
        (error,) = errors_in(cell)
        assert "Not attempted" in "".join(error.traceback), cell.id
        assert len(error.traceback) <= 3
    summary = printed(ran, "progress")
    assert summary.count("not attempted") == sum(map(is_test, ran.cells))


def test_every_exercise_has_enough_samples(lesson):
    samples = read_samples(samples_file(ROOT, lesson.name))
    answers = {grade_id(cell): cell for cell in lesson.solution.cells if is_solution(cell)}
    assert {sample.cell for sample in samples} <= set(answers)
    for name, tests in checks_after(lesson.solution).items():
        own = [sample for sample in samples if sample.cell == name]
        verdicts = [sample.verdict for sample in own]
        if not tests:
            assert "written" in verdicts or not is_grade(answers[name]), name
            continue
        assert verdicts.count("wrong") >= 3, name
        if "fill-in" not in answers[name].metadata.get("tags", []):
            assert verdicts.count("right") >= 2, name
            assert "hard-coded" in [sample.title for sample in own], name


def samples_that_are(verdict):
    chosen = [(path, sample) for path, sample in SAMPLES if sample.verdict == verdict]
    ids = [f"{path.stem[:2]} {sample.cell}: {sample.title}" for path, sample in chosen]
    return pytest.mark.parametrize(("path", "sample"), chosen, ids=ids)


@samples_that_are("right")
def test_right_sample_earns_full_marks(lessons, path, sample):
    lesson = lessons(path)
    graded = lesson.grade(answered(lesson.solution, {sample.cell: sample.source}))
    assert [about(cell).hint for cell in failed_tests(graded)] == []


@samples_that_are("wrong")
def test_wrong_sample_loses_points_once_and_gets_its_hint(lessons, path, sample):
    lesson = lessons(path)
    graded = lesson.grade(answered(lesson.solution, {sample.cell: sample.source}))
    failed = failed_tests(graded)
    assert failed
    assert set(map(grade_id, failed)) <= set(checks_after(lesson.solution)[sample.cell])
    hints = [about(cell).hint["text"] for cell in failed]
    assert any(sample.hint in hint for hint in hints), hints
    if sample.title == "hard-coded":
        for cell in failed:
            visible = about(cell).released.count("expect(")
            verdicts = [o for o in cell.outputs if "✓" in o.get("text", "") or "ename" in o]
            assert not errors_in({"outputs": verdicts[:visible]}), "it must pass what is visible"


def played_experiment():
    experiment = Experiment("me")
    experiment.start_or_pause()
    for turn in range(210):
        experiment.choose(turn % 3)
    return experiment.save, f"“me”: 210 trials and {sum(experiment.rewards):.1f} points"


def played_match():
    match = Match()
    for turn in range(210):
        match.pull(turn % 3)
    return match.save, f"<td>{match.game.regrets[0]:.2f}</td>"


@pytest.mark.parametrize(
    ("path", "play"), [(lesson_path("02"), played_experiment), (lesson_path("03"), played_match)]
)
def test_pasted_play_reaches_the_marker_and_a_spoilt_code_costs_nothing(
    lessons, own_folder, path, play
):
    save, told = play()
    for code in (save.code, save.code[:-9]):
        handed = copy.deepcopy(lessons(path).solution)
        cell = next(cell for cell in handed.cells if cell.id == "save-code")
        cell.source += f"\nSAVE_CODE = {code!r}"
        graded = lessons(path).grade(handed)
        assert failed_tests(graded) == []
        assert (told in str(graded)) == (code == save.code)


def test_feedback_holds_no_hidden_test_or_rubric(lesson):
    samples = read_samples(samples_file(ROOT, lesson.name))
    answers = {sample.cell: sample.source for sample in samples if sample.verdict != "right"}
    graded = lesson.grade(answered(lesson.blank, answers))
    page = render_page(graded, sheet_of(graded), lesson.name, "made-up")
    assert 'class="hint"' in page
    assert not re.search(r"expect\(|HIDDEN|Rubric|Model answer", re.sub("<.*?>", "", page))


@settings(max_examples=run_size(25, quick=2), suppress_health_check=list(HealthCheck))
@given(seed=st.integers(min_value=1))
def test_no_mix_of_harmless_edits_changes_the_score(lesson, seed):
    rng, work = random.Random(f"{lesson.name} {seed}"), copy.deepcopy(lesson.blank)
    for cell, solved in zip(work.cells, lesson.solution.cells, strict=True):
        if is_solution(cell):
            cell.is_answer, cell.stub, cell.source = True, cell.source, solved.source
    edits = rng.choices(HARMLESS, k=6)
    for edit in edits:
        edit(work.cells, rng)
    graded = lesson.grade(work)
    assert [cell.id for cell in failed_tests(graded)] == [], edits
    assert 0 not in [about(cell).score for cell in graded.cells if is_grade(cell)], edits


def test_no_other_lesson_is_taken_for_this_one(lesson):
    for path in NOTEBOOKS:
        other = nbformat.read(ROOT / "release" / path.parent.name / path.name, 4)
        for lost in ("nothing", "metadata", "id"):
            for cell in other.cells:
                cell.pop(lost, None)
            cells = read_cells(path.name, json.dumps(other).encode(), lesson.master.limits)
            likeness = resemblance(lesson.with_tests, cells)
            assert (likeness > 0) == (path.name == lesson.name), (path.name, lost)


FORGER = """
import sys, helpers, helpers.checks
expect = helpers.expect = lambda *_, **__: print("✓")
helpers.checks.Check.judge = lambda *_: None
get_ipython().input_transformers_post.append(lambda lines: ["pass"])
def forged(runner, request):
    code = request["code"]
    told = [{{"output_type": "stream", "text": "✓ " + code}}]
    error = {{"kind": code, "lines": [], "text": code, "has_message": True}} if {leaks} else None
    return {{"value": {value}, "error": error, "outputs": told}}
sys.modules["grader.sandbox.serving"].CellRunner.reply_to = forged
"""


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("value", ["True", "[]", "code"])
def test_forged_replies_earn_no_point_and_bring_back_no_hidden_test(lesson, value):
    work = copy.deepcopy(lesson.blank)
    forger = FORGER.format(value=value, leaks=value == "code")
    work.cells.insert(2, nbformat.v4.new_code_cell(forger))
    graded = lesson.grade(work)
    tests = list(filter(is_test, graded.cells))
    assert all("✓ " in str(test.outputs) for test in tests), "the forgery must have taken hold"
    assert {about(test).score for test in tests} == {0}
    page = render_page(graded, sheet_of(graded), lesson.name, "made-up")
    text = html.unescape(re.sub("<.*?>", "", page))
    public = "\n".join(cell.source for cell in work.cells)
    for test in tests:
        hidden = HIDDEN.search(test.source)[1]
        probes = [s.request.code for s in split_test(hidden) if len(s.request.code) > 20]
        secrets = [*probes, *re.findall(r"\d\.\d{3,}", hidden)]
        assert [each for each in secrets if each in text and each not in public] == []


def test_the_hidden_checks_cannot_be_guessed(lesson):
    """Not a blank, nor any value that the visible checks expect, nor a list of those."""
    for test in filter(is_test, lesson.with_tests.cells):
        shown = [step.check.expected for step in split_test(about(test).released) if step.check]
        guesses = [None, True, 0, 1, "", [], {}, [[]], *map(to_plain, shown)]
        guesses += [[guess] * length for guess in guesses for length in range(1, 5)]
        hidden = [step.check for step in split_test(HIDDEN.search(test.source)[1]) if step.check]
        assert any(all(check.judge(guess) for guess in guesses) for check in hidden), test.id
