"""Having nbgrader generate student versions, in a folder where a failure can do no harm."""

import copy
import glob
import logging
import tempfile
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.nbgraderformat import SchemaTooNewError, SchemaTooOldError
from nbgrader.preprocessors import SaveCells
from traitlets import TraitError
from traitlets.config import LoggingConfigurable
from traitlets.utils.importstring import import_item

from grader.basics.errors import CourseError
from grader.course.folder import Course
from grader.course.leaks import check_markers


@dataclass(frozen=True)
class Generated:
    """Both are by file name."""

    for_students: dict[str, str]
    with_tests: dict[str, NotebookNode]
    """Each notebook as nbgrader would save it in the gradebook: no solutions, but all its tests."""


class GenerateOne(GenerateAssignment):
    def init_notebooks(self) -> None:
        """nbgrader takes the folder's path for a pattern, so it finds nothing in `RL [2030]`."""
        folder = self._format_source(self.coursedir.assignment_id, self.coursedir.student_id)
        self.assignments = {folder: glob.glob(f"{glob.escape(folder)}/*.ipynb")}  # noqa: PTH207


def generate(course: Course, assignment: str) -> Generated:
    """Nothing is written to the course or its gradebook."""
    log, errors = logging.Logger("nbgrader", logging.ERROR), BufferingHandler(1000)
    log.addHandler(errors)
    with_tests = {}

    def keep(notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        with_tests[f"{resources['nbgrader']['notebook']}.ipynb"] = copy.deepcopy(notebook)
        return notebook, resources

    with tempfile.TemporaryDirectory(prefix="course-release-") as staging:
        places: dict[str, object] = {"root": str(course.root), "release_directory": staging}
        places.update(assignment_id=assignment, notebook_id="*")
        config = course.with_settings(
            CourseDirectory=places, GenerateAssignment={"no_database": True}
        ).config
        try:
            directory = CourseDirectory(config=config)
        except TraitError as error:
            raise CourseError(f"nbgrader refuses the name {assignment}: {error}") from None
        converter = GenerateOne(directory, parent=LoggingConfigurable(config=config, log=log))
        converter.preprocessors = [keep if _saves(s) else s for s in converter.preprocessors]
        try:
            converter.start()
        except NbGraderException as error:
            check_markers(course, with_tests)  # it explains that kind of failure better
            raise CourseError(_explain(assignment, errors.buffer, error)) from None
        if not with_tests:
            raise CourseError("c.GenerateAssignment.preprocessors must include SaveCells.")
        check_markers(course, with_tests)
        staged = Course(config, directory).folder("release", assignment)
        texts = {name: (staged / name).read_bytes().decode() for name in sorted(with_tests)}
    return Generated(texts, with_tests)


def _saves(step: object) -> bool:
    kind = import_item(step) if isinstance(step, str) else step
    return isinstance(kind, type) and issubclass(kind, SaveCells)


def _explain(assignment: str, log: list[logging.LogRecord], error: Exception) -> str:
    if isinstance(error.__context__, SchemaTooOldError):
        return (
            f"The notebooks of {assignment} have the cell metadata of an older nbgrader. Back up "
            "the course. Run `nbgrader update .` in its folder, and then release again."
        )
    if isinstance(error.__context__, SchemaTooNewError):
        return (
            f"The notebooks of {assignment} have the cell metadata of a newer nbgrader than this "
            "one. Update nbgrader, and then release again."
        )
    tracebacks = (message for r in log if (message := r.getMessage()).startswith("Traceback"))
    lines = next(tracebacks, " ".join(str(error).split())).splitlines()
    cause = next((line for line in lines[1:] if not line.startswith(" ")), lines[0])
    advice = "Mend the notebook in source/ and try again. release/ is unchanged."
    return f"nbgrader could not generate {assignment}: {cause}\n{advice}"
