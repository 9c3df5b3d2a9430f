"""How a class did in one assignment: what `course report` shows."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions
from nbgrader.utils import is_solution, is_task

from grader.basics.wording import count, points
from grader.course.folder import Course
from grader.course.students import Student
from grader.notebook.annotations import Hint, about
from grader.notebook.cells import grade_id, is_for_distinction, is_scored
from grader.notebook.headings import headings
from grader.notebook.reading import parse_notebook
from grader.record.releases import student_notebooks
from grader.record.scoresheets import Points, total
from grader.record.session import Record
from grader.record.standings import Standing, Standings, Status
from helpers.checks import Fault

# A student who leaves this share of the core exercises untouched may have got stuck.
MANY_UNTOUCHED = 1 / 3
FIRST_SENTENCE = re.compile(r"(?<=[.?!])\s+")


@dataclass
class Question:
    """A cell that a person marks, or a test that they have to look at."""

    exercise: str
    guide: str
    """The model answer and the rubric, in Markdown."""
    waiting: dict[str, Student] = field(default_factory=dict)
    """Under whom the formgrader has each answer. A group's is there once."""


@dataclass
class ExerciseSummary:
    title: str
    notebook: str
    cells: list[str] = field(default_factory=list)
    is_for_distinction: bool = False
    outcomes: Counter[str] = field(default_factory=Counter)
    """How many students' marks are in each state, or "blank"."""


@dataclass(frozen=True)
class Misconception:
    exercise: str
    name: str
    advice: str
    students: list[Student]


@dataclass
class Analysis:
    standings: Standings
    exercises: list[ExerciseSummary]
    questions: dict[tuple[str, str], Question]
    """By notebook and grade id."""
    misconceptions: list[Misconception] = field(default_factory=list)
    attention: list[tuple[Student, list[str]]] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.standings.name

    @property
    def scored(self) -> list[Standing]:
        return [standing for standing in self.standings.each if standing.sheets]

    @property
    def final(self) -> list[Standing]:
        return [standing for standing in self.scored if standing.status is Status.GRADED]


def analyse(record: Record, standings: Standings) -> Analysis:
    course, analysis = record.course, _outline(record, standings)
    mistaken: dict[tuple[str, str], list[Student]] = defaultdict(list)
    students = record.students()
    for standing in standings.each:
        folder = course.folder("autograded", analysis.name, standing.filed_under)
        hints = {name: _hints(folder, name, standing) for name in standing.sheets}
        untouched = 0
        for exercise in analysis.exercises if standing.sheets else []:
            own = standing.sheets[exercise.notebook].cells
            marks = {name: own[name] for name in exercise.cells if name in own}
            lost = [name for name, mark in marks.items() if mark.score < mark.maximum]
            told = [hint for name in lost if (hint := hints[exercise.notebook].get(name))]
            outcome = _outcome(total(marks.values()), told)
            exercise.outcomes[outcome] += 1
            untouched += outcome == "blank" and not exercise.is_for_distinction
            for text in {hint["text"] for hint in told if hint["kind"] == Fault.MISTAKE}:
                mistaken[exercise.title, text].append(standing.student)
            for name in (name for name, mark in marks.items() if mark.awaits_marking):
                waiting = analysis.questions[exercise.notebook, name].waiting
                waiting[standing.filed_under] = students[standing.filed_under]
        if reasons := list(_reasons(analysis, standing, untouched)):
            analysis.attention.append((standing.student, reasons))
    places = {exercise.title: place for place, exercise in enumerate(analysis.exercises)}
    for title, text in sorted(mistaken, key=lambda key: (-len(mistaken[key]), places[key[0]])):
        name, *advice = FIRST_SENTENCE.split(text, maxsplit=1)
        analysis.misconceptions.append(
            Misconception(title, name, "".join(advice), mistaken[title, text])
        )
    return analysis


def _outline(record: Record, standings: Standings) -> Analysis:
    analysis, notebooks = Analysis(standings, [], {}), student_notebooks(standings.release)
    sources = record.store.get(standings.release.sources)
    for file, notebook in notebooks.items():
        name = Path(file).stem
        guides = _guides(record.course, parse_notebook(sources[file])) if file in sources else {}
        found: dict[str, ExerciseSummary] = {}
        for heading, cell in zip(headings(notebook), notebook.cells, strict=True):
            if is_scored(cell) and (cell_name := grade_id(cell)):
                title = f"{name}: " * (len(notebooks) > 1) + (heading or cell_name)
                exercise = found.setdefault(title, ExerciseSummary(title, name))
                exercise.cells.append(cell_name)
                exercise.is_for_distinction |= is_for_distinction(cell)
                analysis.questions[name, cell_name] = Question(title, guides.get(cell_name, ""))
        analysis.exercises += found.values()
    return analysis


def _guides(course: Course, source: NotebookNode) -> dict[str, str]:
    step = ClearSolutions(config=course.config)
    markers = map(re.escape, (step.begin_solution_delimeter, step.end_solution_delimeter))
    marker_line = re.compile(rf"^.*({'|'.join(markers)}|(BEGIN|END) MARK SCHEME).*$", re.MULTILINE)
    return {
        grade_id(cell) or "": text if cell.cell_type == "markdown" else f"````\n{text}\n````"
        for cell in source.cells
        if is_solution(cell) or is_task(cell)
        for text in [marker_line.sub("", cell.source).strip()]
    }


def _hints(folder: Path, notebook: str, standing: Standing) -> dict[str, Hint]:
    path = folder / f"{notebook}.ipynb"
    marks = standing.sheets[notebook].cells.values()
    if all(mark.state in ("full", "waiting") for mark in marks) or not path.exists():
        return {}
    cells = (NotebookNode(metadata=c["metadata"]) for c in json.loads(path.read_bytes())["cells"])
    return {grade_id(cell) or "": hint for cell in cells if (hint := about(cell).hint)}


def _outcome(mark: Points, hints: list[Hint]) -> str:
    is_untouched = all(hint["kind"] == Fault.NOT_ATTEMPTED for hint in hints)
    return "blank" if mark.state == "none" and not mark.is_manual and is_untouched else mark.state


def _reasons(analysis: Analysis, standing: Standing, untouched: int) -> Iterator[str]:
    standings = analysis.standings
    if standing.status is Status.MISSING:
        yield "Handed in nothing."
    elif standing.status not in (Status.GRADED, Status.AWAITING_MARKING, Status.EXCUSED):
        yield f"{standing.status.capitalize()}. {standing.note}"
    if not standing.sheets:
        return
    if not standings.passes(standing, at_best=True):
        is_open = standing.unmarked_points > 0
        yield (
            f"Below the pass mark, with {'at most ' * is_open}"
            f"{points(standings.core(standing, at_best=True))} of the "
            f"{points(standings.points_to_pass)} core points needed."
        )
    core = sum(not exercise.is_for_distinction for exercise in analysis.exercises)
    if untouched and untouched >= MANY_UNTOUCHED * core:
        yield f"Left {untouched} of {count(core, 'exercise')} untouched."
    if standing.lateness.is_late:
        lost = standing.late_penalty
        cost = f" (−{points(lost)} points)" if lost else ""
        yield f"Handed in {standing.lateness}{cost}."
