"""Having nbgrader generate student versions, in a folder where a failure can do no harm."""

import contextlib
import logging
import tempfile
from collections.abc import Iterator
from logging.handlers import BufferingHandler
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import LoggingConfigurable

from grader.basics.errors import CourseError
from grader.course.folder import Course
from grader.engine.master import Master, load_master

UNRECORDED: dict[str, dict[str, object]] = {
    "GenerateAssignment": {"no_database": True},
    "SaveCells": {"enabled": False},
}


@contextlib.contextmanager
def generated(course: Course, assignment: str, **settings: dict[str, object]) -> Iterator[Path]:
    """A temporary folder with the student version. The tests go into the gradebook."""
    log, errors = logging.Logger("nbgrader", logging.ERROR), BufferingHandler(1000)
    log.addHandler(errors)
    with tempfile.TemporaryDirectory(prefix="course-release-") as staging:
        places: dict[str, object] = {"root": str(course.root), "db_url": course.directory.db_url}
        places.update(assignment_id=assignment, release_directory=staging)
        config = course.with_settings(CourseDirectory=places, **settings).config
        directory = CourseDirectory(config=config)
        parent = LoggingConfigurable(config=config, log=log)
        try:
            GenerateAssignment(coursedir=directory, parent=parent).start()
        except NbGraderException as error:
            raise CourseError(_explain(assignment, errors.buffer, error)) from None
        yield Course(config, directory).folder("release", assignment)


def registered_master(course: Course, gradebook: Gradebook, assignment: str) -> Master:
    """A fresh clone has release/ but no tests in its gradebook, and a killed run may leave some."""
    with contextlib.suppress(CourseError):
        return load_master(course, gradebook, assignment)
    is_in_use = any(a.name == assignment and a.num_submissions for a in gradebook.assignments)
    if not is_in_use and course.folder("release", assignment).exists():
        gradebook.db.rollback()
        with generated(course, assignment):
            gradebook.db.expire_all()
    return load_master(course, gradebook, assignment)


def _explain(assignment: str, log: list[logging.LogRecord], error: Exception) -> str:
    tracebacks = (message for r in log if (message := r.getMessage()).startswith("Traceback"))
    lines = next(tracebacks, str(error)).splitlines()
    cause = next((line for line in lines[1:] if not line.startswith(" ")), lines[0])
    advice = "Mend the notebook in source/ and try again."
    if "submissions associated with it" in cause:
        cause = "its graded cells have changed."
        advice = (
            "Once work has been graded, the cells' contents can change, but not which graded "
            "cells or notebooks there are. Put those back as they were. To drop a test, give it 0 "
            "points. To add one, write it into a test cell that exists, and raise its points."
        )
    return f"nbgrader could not generate {assignment}: {cause}\n{advice} release/ is unchanged."
