"""What the grades of a small course should be. It shares no code with the grader.

The lesson asks for a function that doubles, for an essay, and sometimes for a function that
negates. Two of the students may work as a pair. Times are hours since the term began.
"""

import math
from dataclasses import dataclass, field, replace

PERCENT_PER_DAY = 10
DUE_IN_MOODLE = 45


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
    adjustment: int = 0
    is_excused: bool = False


@dataclass
class Term:
    students: dict
    releases: list
    due: int
    overrules_moodle: bool = False
    pair: tuple = ()
    chosen: str | None = None
    """The member of the pair whose upload counts, if the instructor has said so."""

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

    def partners(self, name):
        return self.pair if name in self.pair else (name,)

    def uploaders(self, name):
        """Those whose work may count for this student. One who is chosen comes first."""
        names = sorted(self.partners(name), key=lambda each: each != self.chosen)
        return [each for each in names if self.students[each].work]

    def worth_grading(self):
        counting = (name for name, student in self.students.items() if not student.is_excused)
        return {uploader for name in counting for uploader in self.uploaders(name)}

    def has_a_scoresheet(self, name):
        status, _ = self.standing(name)
        return status not in ("missing", "not graded", "excused") and not self._needs_a_choice(name)

    def standing(self, name):
        """The status, and the score if that is final."""
        student, copies = self.students[name], [self.students[n] for n in self.uploaders(name)]
        if student.is_excused:
            return "excused", None
        if not copies:
            return "missing", None
        if any(copy.graded != self._basis(copy) for copy in copies):
            return "not graded", None
        if self._needs_a_choice(name):
            return "on hold", None
        scores = {cell: self._score(copies, cell) for cell in self.lesson.points}
        if self._never_saw_negating(copies[0]) and not self._has_a_mark(copies, "test-negate"):
            return "on hold", None
        automatic = {cell: score or 0 for cell, (_, score) in copies[0].results.items()}
        earned = sum(automatic[cell] if score is None else score for cell, score in scores.items())
        hour = min(copy.work.hour for copy in self._alike(copies))
        lost = earned * _share_lost(hour - max(self.due, student.extension))
        # Moodle drops the minutes, so work that is just two days late there may be in its third.
        in_moodle = hour - DUE_IN_MOODLE + (hour > DUE_IN_MOODLE)
        if lost > earned * _share_lost(in_moodle) and not self.overrules_moodle:
            return "on hold", None
        if None in scores.values():
            return "awaiting marking", None
        return "graded", max(earned - lost + student.adjustment, 0)

    def _needs_a_choice(self, name):
        copies = [self.students[each] for each in self.uploaders(name)]
        marks = (set(self._given(copies, cell)) for cell in self.lesson.points)
        differ = len(self._alike(copies)) < len(copies) or any(len(each) > 1 for each in marks)
        return differ and self.chosen not in self.partners(name)

    def _alike(self, copies):
        def answers(copy):
            return copy.results, self._never_saw_negating(copy)

        return [copy for copy in copies if answers(copy) == answers(copies[0])]

    def _never_saw_negating(self, student):
        return self.lesson.has_negating and not student.work.lesson.has_negating

    def _score(self, copies, cell):
        if self.lesson.points[cell] == 0:
            return 0
        if not self._has_a_mark(copies, cell):
            return copies[0].results[cell][1]
        return next(iter(self._given(copies, cell)), None)

    def _has_a_mark(self, copies, cell):
        return self._given(copies, cell) or any(cell in each.marks for each in self._alike(copies))

    def _given(self, copies, cell):
        """The points of the marks that still hold."""
        now = (self.lesson.points[cell], copies[0].results[cell])
        marks = filter(None, (copy.marks.get(cell) for copy in copies))
        return [mark.points for mark in marks if (mark.out_of, mark.result) == now]

    def _basis(self, student):
        seen_by_students = frozenset(replace(lesson, hidden_input=0) for lesson in self.releases)
        return student.work, student.has_later_blank, self.lesson, seen_by_students


def _share_lost(hours_late):
    return min(math.ceil(max(hours_late, 0) / 24) * PERCENT_PER_DAY / 100, 1)
