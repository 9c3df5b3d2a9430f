"""Noticing that a part of the course has gone, before its marks vanish without a word."""

from collections.abc import Iterable
from pathlib import Path

from nbgrader.api import Gradebook

from grader.basics.errors import CourseError
from grader.course.folder import Course
from grader.engine.recognition import STAMP_FILE
from grader.record.facts import Release
from grader.record.registration import registered_cells
from grader.record.store import Store
from grader.record.submissions import graded_assignments

# An assignment that has more than this share of another's cells is taken for that one.
SAME_ASSIGNMENT = 0.75


def require_gradebook(course: Course, gradebook: Gradebook, store: Store) -> None:
    """For one that has no record. nbgrader makes an empty gradebook wherever it finds none."""
    stamps = (
        course.folder("autograded", name, student) / STAMP_FILE
        for name in course.assignments()
        for student in course.students("autograded", name)
    )
    if not graded_assignments(gradebook) and (
        store.folder.exists() or any(map(Path.exists, stamps))
    ):
        raise CourseError(
            "The gradebook is missing or empty, though this course has had one. It holds the "
            "marks, the releases and the times of hand-in. Restore gradebook.db from your "
            "backup. To go on without it, run `course restore --without-gradebook`."
        )


def refuse_a_new_name(
    gradebook: Gradebook, name: str, first_release: Release, vanished: Iterable[str]
) -> None:
    """Under a new name, an assignment would start again with no marks and no times of hand-in."""
    texts = {cell.source for cell in first_release.cells.values()}
    for old in () if name in graded_assignments(gradebook) else set(vanished) - {name}:
        own = [cell.source for cell in registered_cells(gradebook, old).values()]
        if sum(text in texts for text in own) > SAME_ASSIGNMENT * len(own):
            raise CourseError(
                f"{name} looks like {old} under a new name. The students' work and marks are "
                f"recorded under {old}, so give its folders that name again."
            )
