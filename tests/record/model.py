"""What the grades of a small course should be. It shares no code with the grader.

The lesson asks for a function that doubles, for an essay, and sometimes for a function that
negates. Times are hours since the term began.
"""

import math
from dataclasses import dataclass, field, replace

PERCENT_PER_DAY = 10


@dataclass(frozen=True)
class Lesson:
    wording: int = 0
    has_closing_words: bool = True
    hidden_input: int = 5
    has_second_test: bool = False
    has_negating: bool = False
    test_points: int = 2
    essay_points: int = 4

    @property
    def points(self):
        second = {"test-again": 1} if self.has_second_test else {}
        negating = {"test-negate": 3} if self.has_negating else {}
        return {"test-double": self.test_points, "why": self.essay_points} | second | negating


@dataclass(frozen=True)
class Upload:
    lesson: Lesson
    hour: int
    doubles_below: int | None = None
    essay: str | None = None
    negates: bool = False

    @property
    def is_untouched(self):
        return self.doubles_below is None

    def results(self, lesson):
        """For each cell, the answer and its automatic score. That is None for an essay."""
        below = self.doubles_below or 0
        found = {
            "test-double": (below, lesson.test_points * (below > lesson.hidden_input)),
            "test-again": (below, 1 * (below > 3)),
            "test-negate": (self.negates, 3 * self.negates),
            "why": (self.essay, None if self.essay else 0),
        }
        return {cell: found[cell] for cell in lesson.points}


@dataclass(frozen=True)
class Mark:
    cell: str
    points: float
    comment: str
    out_of: int
    result: tuple


@dataclass
class Student:
    in_lms: Upload | None = None
    collected: Upload | None = None
    work: Upload | None = None
    has_later_blank: bool = False
    graded: tuple | None = None
    results: dict = field(default_factory=dict)
    marks: dict = field(default_factory=dict)
    extension: int = 0


@dataclass
class Term:
    students: dict
    releases: list
    due: int

    @property
    def lesson(self):
        return self.releases[-1]

    def collect(self):
        for student in self.students.values():
            if student.in_lms == student.collected:
                continue
            student.collected = student.in_lms
            student.has_later_blank = student.in_lms.is_untouched and student.work is not None
            if not student.has_later_blank:
                student.work = student.in_lms

    def grade(self, name):
        student = self.students[name]
        if student.work:
            student.graded, student.results = (
                self._basis(student),
                student.work.results(self.lesson),
            )

    def mark(self, name, cell, points, comment):
        student = self.students[name]
        out_of, result = self.lesson.points[cell], student.results[cell]
        student.marks[cell] = Mark(cell, points, comment, out_of, result)

    def standing(self, name):
        """The status, and the score if that is final."""
        student = self.students[name]
        if student.work is None:
            return "missing", None
        if student.graded != self._basis(student):
            return "not graded", None
        scores = {cell: self._score(student, cell) for cell in self.lesson.points}
        never_saw_it = self.lesson.has_negating and not student.work.lesson.has_negating
        if never_saw_it and "test-negate" not in student.marks:
            return "on hold", None
        if None in scores.values():
            return "awaiting marking", None
        days = math.ceil(max(student.work.hour - max(self.due, student.extension), 0) / 24)
        return "graded", sum(scores.values()) * max(1 - days * PERCENT_PER_DAY / 100, 0)

    def _score(self, student, cell):
        out_of, mark = self.lesson.points[cell], student.marks.get(cell)
        if out_of == 0:
            return 0
        if mark is None:
            return student.results[cell][1]
        return (
            mark.points if (mark.out_of, mark.result) == (out_of, student.results[cell]) else None
        )

    def _basis(self, student):
        seen_by_students = frozenset(replace(lesson, hidden_input=0) for lesson in self.releases)
        return student.work, student.has_later_blank, self.lesson, seen_by_students
