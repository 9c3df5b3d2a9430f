"""Which grades have changed since they were last exported."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from grader.basics.folders import replace_file
from grader.course.folder import Course
from grader.course.students import Student
from grader.record.standings import Standing, Standings, Status

MEMORY_FILE = ".exported.json"
Scores = dict[str, dict[str, dict[str, list[float]]]]
"""Each final score and its maximum, by kind of export, assignment and student."""


@dataclass(frozen=True)
class Change:
    assignment: str
    student: Student
    before: list[float]
    now: list[float] | Status
    """The score and its maximum, or why there is none any more."""


class LastExport:
    """Each kind has its own, so that a look at the plain file hides no change from the LMS's."""

    def __init__(self, course: Course) -> None:
        self._path = course.exports / MEMORY_FILE
        self._scores: Scores = {}
        with suppress(FileNotFoundError, ValueError):
            self._scores = json.loads(self._path.read_bytes())

    def update(self, kind: str, standings: Standings, exported: Collection[str]) -> list[Change]:
        """`exported` has the students whose final scores went into the file this time."""
        known, changes = self._scores.setdefault(kind, {}).setdefault(standings.name, {}), []
        for standing in standings.each:
            student, is_final = standing.student, standing.status is Status.GRADED
            score = _score(standing, standings)
            before, now = known.get(student.id), score if is_final else standing.status
            if before and before != now:
                changes.append(Change(standings.name, student, before, now))
            if is_final and student.id in exported:
                known[student.id] = score
        return changes

    def has_all_of(self, standings: Standings) -> bool:
        """Whether each final score, as it is now, has gone out in one kind of export or another."""
        kinds = [known.get(standings.name, {}) for known in self._scores.values()]
        return all(
            _score(standing, standings) in (known.get(standing.student.id) for known in kinds)
            for standing in standings.each
            if standing.status is Status.GRADED
        )

    def forget(self, student: str, assignments: Collection[str]) -> None:
        for known in (kind.get(name, {}) for kind in self._scores.values() for name in assignments):
            known.pop(student, None)

    def save(self) -> None:
        if self._scores:
            replace_file(self._path, json.dumps(self._scores).encode())


def _score(standing: Standing, standings: Standings) -> list[float]:
    return [round(standing.score, 6), standings.maximum]
