"""Whole terms, played through `course` and through a model, which must agree after every step."""

import contextlib
import copy
import html
import re
import shutil
import statistics
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from grader.course.folder import Course
from grader.engine.master import Master
from grader.record import lateness, releases, roll, scoresheets
from grader.record.session import open_record
from helpers import run_size
from tests.killing import Killed, killed_at
from tests.lms_files import unzipped
from tests.record import model, model_course
from tests.support import full_only, history_in, master_in
from tests.tiny_course import TinyCourse

NAMES = ("ada", "bo", "cy")
TERMS, SHARES, STEPS = run_size(300, quick=12), run_size(6, quick=2), 9
COLLECT = ("collect", "lab", "download.zip", "--roster", "roster.csv")

students = st.sampled_from(NAMES)
usually = st.sampled_from([True, True, False])
kills = st.one_of(st.none(), st.none(), st.integers(1, 40))
pairs = st.sampled_from([("ada", "cy"), ("bo", "cy"), ("ada", "bo"), ()])
hours = st.sampled_from([10, 45, 100, 400])
edits = st.sampled_from(
    [
        *({"wording": number} for number in range(3)),
        *({"has_closing_words": has} for has in (False, True)),
        *({"hidden_input": number} for number in (5, 500)),
        *({"has_second_test": has} for has in (True, False)),
        *({"has_negating": has} for has in (True, False)),
        *({"test_points": number} for number in (2, 3, 0)),
        *({"essay_points": number} for number in (4, 2, 10, 0)),
    ]
)


class Player:
    """Does each thing to the course and to the model."""

    def __init__(self, folder):
        self.source = model.Lesson()
        self.course = TinyCourse.create(folder, model_course.source_of(self.source))
        self.term = model.Term({name: model.Student() for name in NAMES}, [], model.DUE_IN_MOODLE)
        self.blanks, self.hour, self.kept_marks = {}, 0, set()
        self.was_grading_killed = False
        self.write_settings()
        self.release()

    def move_to(self, folder):
        """Like `cp -r`, which gives every file a new time."""
        made = shutil.copytree(self.course.folder, folder, copy_function=shutil.copyfile)
        self.course = TinyCourse(made)

    def write_settings(self):
        self.course.set_term(model_course.settings_of(self.term))

    def run(self, command, kill):
        """Returns whether it ran to its end."""
        with contextlib.suppress(Killed), killed_at(kill or 10**9, self.course.folder):
            self.course.run(*command)
            self.kept_marks |= self.latest_marks()
            return True
        return False

    def latest_marks(self):
        marks = ((name, m) for name, s in self.term.students.items() for m in s.marks.values())
        return {(name, f"lab/{m.cell}", m.points, m.comment) for name, m in marks}

    def history(self):
        return history_in(self.course.folder, "lab")

    def release(self, kill=None):
        """After a kill, the record is asked which of the two allowed outcomes it was."""
        before = len(self.history().releases)
        if self.run(["release"], kill) or len(self.history().releases) > before:
            self.term.releases.append(self.source)
            self.course.run("publish", "out")
            self.blanks[self.source] = self.course.read("out")

    def upload(self, name, lesson, **answers):
        self.hour += 15
        self.term.students[name].in_lms = model.Upload(lesson, self.hour, **answers)
        (self.course.folder / "roster.csv").write_text(model_course.worksheet_of(self.term))

    def collect(self, kill=None):
        download = model_course.download_of(self.term, self.blanks)
        (self.course.folder / "download.zip").write_bytes(download)
        before = self.attempts()
        if self.run(COLLECT, kill) or self.attempts() > before:
            self.term.collect()

    def attempts(self):
        return sum(len(dossier.attempts) for dossier in self.history().dossiers.values())

    def grade(self, kill=None):
        self.was_grading_killed = not self.run(["grade"], kill)
        for name in self.term.worth_grading():
            if not self.was_grading_killed or self.has_a_result(name):
                self.term.grade(name)

    def has_a_result(self, name):
        with open_record(Course.open(self.course.folder), is_writable=False) as record:
            return record.history("lab").of(name).result_for(record.grading_digest("lab"))

    def mark(self, name, cell, share):
        out_of, student = self.term.lesson.points.get(cell), self.term.students[name]
        if out_of and cell in student.results:
            comment = f"Comment {self.hour} on {share}." if cell == "why" else None
            self.course.mark(cell, share * out_of, comment, name)
            self.term.mark(name, cell, share * out_of, comment or "")


@pytest.fixture(scope="module")
def week_one(tmp_path_factory):
    """Two students have handed in, and have a final grade. The second was late."""
    player = Player(tmp_path_factory.mktemp("week-one"))
    player.upload("ada", player.source, doubles_below=1000, essay="One reason.")
    player.hour += 30
    player.upload("bo", player.source, doubles_below=2, essay="Another reason.")
    player.collect()
    player.grade()
    for name, cell in [("ada", "why"), ("bo", "why"), ("bo", "test-double")]:
        player.mark(name, cell, 0.75)
    return player


@pytest.fixture
def play(week_one, monkeypatch):
    """To save time, one server runs all the notebooks, and no chart is drawn."""
    launcher = master_in(week_one.course.folder, "lab").open_launcher()
    close, launcher.close = launcher.close, lambda: None
    monkeypatch.setattr(Master, "open_launcher", lambda _: launcher)
    for chart in ("spread", "pass_rates"):
        monkeypatch.setattr(f"grader.report.charts.{chart}", lambda _: "")

    def play(terms, luck):
        options = {"derandomize": False, "suppress_health_check": list(HealthCheck)}
        options |= {"phases": [Phase.generate], "report_multiple_bugs": False}
        chosen = settings(max_examples=terms, stateful_step_count=STEPS, **options)
        run_state_machine_as_test(seed(luck)(lambda: WholeTerm(week_one)), settings=chosen)

    yield play
    close()


class WholeTerm(RuleBasedStateMachine):
    def __init__(self, week_one):
        super().__init__()
        self.home, self.player = Path(tempfile.mkdtemp()), copy.deepcopy(week_one)
        self.term = self.player.term
        self.player.move_to(self.home / "0")

    def teardown(self):
        shutil.rmtree(self.home)

    @rule(edit=edits, releases=usually, kill=kills, grades=usually)
    def edit_the_lesson(self, edit, releases, kill, grades):
        self.player.source = replace(self.player.source, **edit)
        self.player.course.write_source(model_course.source_of(self.player.source))
        if releases:
            self.player.release(kill and kill % 8 + 1)
        if grades:
            self.player.grade()

    @rule(
        name=students,
        age=st.integers(0, 3),
        below=st.sampled_from([1000, 10, 4, 2, None]),
        essay=st.sampled_from(["One reason.", "Another reason.", None]),
        negates=st.booleans(),
        kill=kills,
        grades=usually,
    )
    def hand_in(self, name, age, below, essay, negates, kill, grades):
        lesson = self.term.releases[-1 - age % len(self.term.releases)]
        answers = {
            "doubles_below": below,
            "essay": essay,
            "negates": negates and lesson.has_negating,
        }
        self.player.upload(name, lesson, **(answers if below else {}))
        self.player.collect(kill)
        if grades:
            self.player.grade()

    @rule(collects=st.booleans(), kill=kills)
    def catch_up(self, collects, kill):
        if collects:
            self.player.collect()
        self.player.grade(kill)

    @rule(
        names=st.sets(students, min_size=1),
        cell=st.sampled_from(["why", "why", "test-double", "test-again", "test-negate"]),
        share=st.sampled_from([1, 0.5, 0]),
    )
    def mark(self, names, cell, share):
        for name in sorted(names):
            self.player.mark(name, cell, share)

    @rule(due=hours, name=students, extension=st.one_of(hours, st.just(0)), overrules=usually)
    def change_the_dates(self, due, name, extension, overrules):
        self.term.due, self.term.students[name].extension = due, extension
        self.term.overrules_moodle = overrules
        self.player.write_settings()

    @rule(pair=pairs, chosen=st.one_of(st.none(), students), grades=usually)
    def change_the_groups(self, pair, chosen, grades):
        self.term.pair = pair
        self.term.chosen = chosen if chosen in pair and self.term.students[chosen].work else None
        self.player.write_settings()
        if grades:
            self.player.grade()

    @rule(pair=pairs.filter(bool), kill=kills)
    def hand_in_a_partners_answers(self, pair, kill):
        self.term.pair, self.term.chosen = pair, None
        self.player.write_settings()
        if work := self.term.students[pair[0]].work:
            answers = {name: getattr(work, name) for name in ("doubles_below", "essay", "negates")}
            self.player.upload(pair[1], work.lesson, **answers)
            self.player.collect()
            self.player.grade(kill)

    @rule(name=students, is_excused=st.booleans(), adjustment=st.sampled_from([0, 2, -1, -50]))
    def make_an_exception(self, name, is_excused, adjustment):
        student = self.term.students[name]
        student.is_excused, student.adjustment = is_excused, adjustment
        self.player.write_settings()

    @rule(kill=st.integers(1, 12), command=st.sampled_from(["feedback", "report", "status"]))
    def copy_the_course_after_a_kill(self, kill, command):
        with contextlib.suppress(Killed), killed_at(kill, self.player.course.folder):
            self.player.course.run(command, status=None)
        self.player.move_to(self.home / str(len(list(self.home.iterdir()))))

    @invariant()
    def everything_agrees(self):
        expected = {name: self.term.standing(name) for name in NAMES}
        maximum, course = sum(self.term.lesson.points.values()), self.player.course
        for row in (rows := course.exported()):
            status, score = expected[row["student_id"]]
            assert (row["status"], float(row["max_score"])) == (status, maximum)
            assert (float(row["score"]) if row["score"] else None) == pytest.approx(score)
        assert len(rows) == len(NAMES)
        self.check_marks()
        self.check_feedback(expected, is_fresh=False)
        course.run("feedback", status=None)
        self.check_feedback(expected, is_fresh=not self.player.was_grading_killed)
        self.check_report(expected, maximum)
        self.check_worksheet(expected, maximum)

    def check_marks(self):
        dossiers = self.player.history().dossiers.items()
        kept = {(name, m.cell, m.points, m.comment) for name, own in dossiers for m in own.marks}
        assert kept >= self.player.kept_marks | self.player.latest_marks()

    def check_feedback(self, expected, *, is_fresh):
        folder = self.player.course.folder / "feedback"
        pages = {path.parts[-3]: path.read_text() for path in folder.glob("*/lab/lab.html")}
        if (folder / "lab.zip").exists() or (is_fresh and pages):
            zipped = unzipped((folder / "lab.zip").read_bytes())
            by_name = {NAMES[int(n.split("_")[1]) - 1]: page.decode() for n, page in zipped.items()}
            assert by_name == pages if is_fresh else by_name.items() <= pages.items()
        scored = set(filter(self.term.has_a_scoresheet, NAMES))
        assert set(pages) == scored if is_fresh else set(pages) <= scored
        for name, page in pages.items():
            status, score = expected[name]
            assert ("not final" in page) == (status != "graded")
            assert "differed" not in page
            assert "was missing" not in page
            if status == "graded":
                total = re.search(r'class="total"><strong>(.*?)<', page)[1]
                assert float(total) == pytest.approx(score, abs=0.0051)
            student, *copies = (self.term.students[each] for each in self.term.uploaders(name))
            if status == "graded" and not copies and (mark := student.marks.get("why")):
                assert (mark.comment in html.unescape(page)) == (
                    mark.result == student.results["why"]
                )

    def check_report(self, expected, maximum):
        self.player.course.run("report")
        page = (self.player.course.folder / "exports" / "report.html").read_text()
        handed_in, passed, median, _ = re.findall(r"<dd>(.*?)(?: <small>of (.*?)<|</dd>)", page)
        finals = [score for status, score in expected.values() if status == "graded"]
        statuses = [status for status, _ in expected.values() if status != "excused"]
        assert handed_in == (str(len(statuses) - statuses.count("missing")), str(len(statuses)))
        passes = sum(score >= 0.75 * maximum - 1e-9 for score in finals)
        assert passed == (str(passes), str(len(finals)))
        if finals:
            assert float(median[0]) == pytest.approx(statistics.median(finals), abs=0.0051)

    def check_worksheet(self, expected, maximum):
        for row in self.player.course.exported("lab", "--roster", "roster.csv", to="filled.csv"):
            _, score = expected[row["Username"]]
            partners = (self.term.students[name] for name in self.term.partners(row["Username"]))
            if score is None or any(each.in_lms != each.collected for each in partners):
                assert row["Grade"] == ""
            else:
                scaled = min(score / (maximum or 1), 1) * model_course.MOODLE_MAXIMUM
                assert float(row["Grade"]) == pytest.approx(scaled, abs=0.0051)


@pytest.mark.parametrize(
    "share", [pytest.param(n, marks=pytest.mark.xdist_group(f"terms {n}")) for n in range(SHARES)]
)
def test_every_export_page_and_file_agrees_with_the_model(play, share):
    play(TERMS // SHARES, share)


def forget_earlier_releases(patch):
    master_of = releases.master_of
    patch.setattr(
        "grader.record.session.master_of", lambda c, name, all_, s: master_of(c, name, all_[-1:], s)
    )


def keep_marks_when_the_points_change(patch):
    why_back = scoresheets.why_back
    patch.setattr(scoresheets, "why_back", lambda mark, _, part: why_back(mark, mark.out_of, part))


def keep_a_tests_mark_when_the_answer_changes(patch):
    why_back = scoresheets.why_back

    def faulty(mark, maximum, part):
        return why_back(
            replace(mark, answer=part.answer) if "test" in mark.cell else mark, maximum, part
        )

    patch.setattr(scoresheets, "why_back", faulty)


def let_an_extension_replace_a_later_due_date(patch):
    right = lateness.Deadlines.lateness

    def faulty(deadlines, share):
        own = copy.copy(deadlines)
        own.due = deadlines._extensions.get(share.student, deadlines.due)
        return right(own, share)

    patch.setattr(lateness.Deadlines, "lateness", faulty)


def give_a_whole_group_what_one_member_was_granted(patch):
    patch.setattr(roll.Roll, "meant_by", lambda roll, name: roll.places_of(name))


def forget_who_is_excused(patch):
    patch.setattr(roll.Roll, "excused", frozenset())


@full_only
@pytest.mark.parametrize(
    "fault",
    [
        forget_earlier_releases,
        keep_marks_when_the_points_change,
        keep_a_tests_mark_when_the_answer_changes,
        let_an_extension_replace_a_later_due_date,
        give_a_whole_group_what_one_member_was_granted,
        forget_who_is_excused,
    ],
)
def test_the_model_notices_a_fault_that_is_put_back(play, monkeypatch, fault):
    fault(monkeypatch)
    with pytest.raises(AssertionError) as failure:
        play(TERMS, 0)
    assert "everything_agrees" in [entry.name for entry in failure.traceback]
