"""Where each student stands in an assignment, and whether that is final."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from nbgrader.api import Gradebook

from grader.basics.errors import UngradableError
from grader.course.folder import Course
from grader.course.generation import registered_master
from grader.course.students import Student, read_students
from grader.course.term import read_term
from grader.engine.job import fingerprint
from grader.engine.master import Master
from grader.engine.recognition import REFUSAL_FILE, read_submitted, recognise, refusal_in
from grader.notebook.cells import grade_id, is_for_distinction, total_points
from grader.record.gradebook import Records, timestamp_in
from grader.record.identities import takes_part
from grader.record.lateness import Lateness, due_date
from grader.record.marks import Marks
from grader.record.penalties import settled_marks


class Status(StrEnum):
    GRADED = "graded"
    AWAITING_MARKING = "awaiting marking"
    ON_HOLD = "on hold"
    NOT_GRADED = "not graded"
    UNREADABLE = "unreadable"
    MISSING = "missing"


@dataclass(frozen=True)
class Standing:
    student: Student
    status: Status
    note: str = ""
    marks: dict[str, Marks] = field(default_factory=dict)
    """By notebook. Empty, unless the gradebook speaks for what is handed in now."""

    @property
    def earned(self) -> float:
        return sum(each.earned for each in self.marks.values())

    @property
    def score(self) -> float:
        return sum(each.score for each in self.marks.values())

    @property
    def lateness(self) -> Lateness:
        return next((each.lateness for each in self.marks.values()), Lateness())


@dataclass(frozen=True)
class Standings:
    master: Master
    each: list[Standing]
    due: datetime | None
    pass_mark: float
    """In percent of the core."""
    core_maximum: float
    distinction_maximum: float
    for_distinction: set[tuple[str, str | None]]
    """As notebook and grade id."""

    @property
    def maximum(self) -> float:
        return self.core_maximum + self.distinction_maximum

    @property
    def points_to_pass(self) -> float:
        return self.core_maximum * self.pass_mark / 100

    def core(self, standing: Standing, *, at_best: bool = False) -> float:
        """Less its share of any late penalty. At best, all that awaits marking is right."""
        return sum(
            (mark.maximum if at_best and mark.awaits_marking else mark.score) * marks.share_kept
            for notebook, marks in standing.marks.items()
            for name, mark in marks.cells.items()
            if (notebook, name) not in self.for_distinction
        )

    def passes(self, standing: Standing, *, at_best: bool = False) -> bool:
        return round(self.core(standing, at_best=at_best) - self.points_to_pass, 6) >= 0


def read_standings(course: Course, gradebook: Gradebook, assignment: str) -> Standings:
    master, term = registered_master(course, gradebook, assignment), read_term(course)
    distinction = total_points(master.notebooks.values(), is_for_distinction)
    return Standings(
        master=master,
        each=list(_standings(course, gradebook, master)),
        due=due_date(gradebook, assignment, term),
        pass_mark=term.pass_mark,
        core_maximum=total_points(master.notebooks.values()) - distinction,
        distinction_maximum=distinction,
        for_distinction={
            (file.removesuffix(".ipynb"), grade_id(cell))
            for file, notebook in master.notebooks.items()
            for cell in filter(is_for_distinction, notebook.cells)
        },
    )


def why_on_hold(submitted: Path, marks: dict[str, Marks]) -> str:
    """What the instructor has to settle about work that has been graded, if anything."""
    if not (path := submitted / REFUSAL_FILE).is_file():
        return _doubt(marks)
    advice = f"To accept that, delete their {REFUSAL_FILE} in submitted/, and grade again."
    return f"{refusal_in({REFUSAL_FILE: path.read_bytes()})} {advice}"


def _doubt(marks: dict[str, Marks]) -> str:
    return next((each.doubt for each in marks.values()), "")


def _standings(course: Course, gradebook: Gradebook, master: Master) -> Iterator[Standing]:
    marks = settled_marks(course, gradebook, master.name)
    known = Records(course, gradebook, master.name).fingerprints()
    handed_in, assignments = set(course.students("submitted", master.name)), course.assignments()
    for name, student in sorted(read_students(course, gradebook).items()):
        if name in course.excluded or not takes_part(name, master.name, assignments):
            continue
        if name in handed_in:
            yield _of_hand_in(course, master, student, known.get(name), marks.get(name, {}))
        elif name in marks:
            yield _of_marks(student, marks[name])
        else:
            yield Standing(student, Status.MISSING)


def _of_hand_in(
    course: Course,
    master: Master,
    student: Student,
    graded_from: str | None,
    marks: dict[str, Marks],
) -> Standing:
    try:
        uploads = read_submitted(course, master, student.id)
        if fingerprint(master, uploads) != graded_from:
            timestamp_in(recognise(master, uploads).files)
            return Standing(student, Status.NOT_GRADED, "Run `course grade`.")
    except UngradableError as error:
        return Standing(student, Status.UNREADABLE, str(error))
    if why := why_on_hold(course.folder("submitted", master.name, student.id), marks):
        return Standing(student, Status.ON_HOLD, why, marks)
    return _of_marks(student, marks)


def _of_marks(student: Student, marks: dict[str, Marks]) -> Standing:
    notebooks = marks.values()
    if doubt := _doubt(marks):
        return Standing(student, Status.ON_HOLD, doubt, marks)
    if any(mark.awaits_marking for each in notebooks for mark in each.cells.values()):
        score = round(sum(each.score for each in notebooks), 6)
        note = f"{score:g} so far, and {sum(each.unmarked_points for each in notebooks):g} to mark"
        return Standing(student, Status.AWAITING_MARKING, note, marks)
    return Standing(student, Status.GRADED, "", marks)
