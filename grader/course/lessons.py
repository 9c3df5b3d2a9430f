"""The lessons that come with this package, and copying a course's lessons to a new folder."""

from pathlib import Path

from grader.basics.bundle import bundled_courses
from grader.basics.errors import CourseError
from grader.basics.folders import write_files
from grader.course.folder import Course


def bundled_course() -> Course:
    if not (found := bundled_courses()):
        raise CourseError("This installation has lost its lessons. Install the package again.")
    return Course.open(found[0])


def copy_lessons(course: Course, assignments: list[str], folder: Path) -> None:
    """Their source and the samples, without what working on them has left behind."""
    parts = {f"source/{name}": course.folder("source", name) for name in assignments}
    for place, original in (parts | {"samples": course.root / "samples"}).items():
        write_files(folder / place, course.read_files(original))
