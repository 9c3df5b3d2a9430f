"""The classes that nbgrader_config.py names, so that nbgrader's commands do what ours do."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.plugins import ExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor

from grader.basics.errors import CourseError
from grader.cli import export, feedback, grade, release
from grader.cli.opening import opened
from grader.cli.terminal import say, told_to
from grader.course.folder import Course
from grader.course.stock_settings import HOOKS
from grader.engine.hidden import HIDDEN
from grader.notebook.cells import is_test

STUB = re.compile(r"\n# YOUR CODE HERE\nraise NotImplementedError\(\)")


class TidyForStudents(NbGraderPreprocessor):
    """Folds the checks away, and drops the stub from a `fill-in` cell, which has `...` instead.

    It is also our hook into `generate_assignment`. A run that would write to the gradebook becomes
    `course release`, which has nbgrader generate the notebooks without one.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        converter = getattr(self.parent, "parent", None)
        if isinstance(converter, GenerateAssignment) and converter.no_database:
            converter.coursedir.ignore = [*converter.coursedir.ignore, HIDDEN]
        elif isinstance(converter, GenerateAssignment):
            _take_over(converter, _release)

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, index: int
    ) -> tuple[NotebookNode, Any]:
        if "fill-in" in cell.metadata.get("tags", []):
            cell.source = STUB.sub("", cell.source)
        if is_test(cell):
            cell.metadata.jupyter = {"source_hidden": True}
            cell.metadata.cellView = "form"  # the same, for Colab
        return cell, resources


def _release(course: Course, converter: Any) -> None:
    course = course.with_settings(
        GenerateAssignment={"create_assignment": converter.create_assignment}
    )
    wanted = []
    for name in _matching(course.assignments(), course.directory.assignment_id):
        if converter.force or not course.folder("release", name).exists():
            wanted.append(name)
        else:
            say(f"{name} has been released before. To release it again, add --force.", "yellow")
    try:
        release.release_each(course, wanted)
    finally:
        for name in wanted:
            if course.folder("release", name).exists():
                converter.set_permissions(name, ".")


def _take_over(converter: Any, job: Callable[[Course, Any], None]) -> None:
    """Do a command's whole job while nbgrader is still setting up, and leave it nothing to do.

    Its own loop would first delete the earlier output, and not put it back after a failure.
    """
    converter.notebooks = sorted(n for each in converter.assignments.values() for n in each)
    converter.assignments.clear()
    try:
        with told_to(converter.log):
            converter.run_pre_convert_hook()
            job(Course(converter.config, converter.coursedir), converter)
            converter.run_post_convert_hook()
    except (CourseError, OSError) as error:
        converter.log.error("%s", error)
        raise NbGraderException(str(error)) from None


class CourseExporter(Exporter):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        _take_over(self.parent, self.run)

    def run(self, course: Course, converter: Any) -> None:
        raise NotImplementedError


class GradingExporter(CourseExporter):
    def run(self, course: Course, converter: Any) -> None:
        # `_take_over` runs the hooks.
        settings = {"create_student": converter.create_student} | dict.fromkeys(HOOKS)
        course = course.with_settings(Autograde=settings)
        refused = []
        with opened(course, is_writable=True) as record:
            for name in _matching(record.handed_in(), course.directory.assignment_id):
                try:
                    everyone = grade.students_of(record, name)
                    students = _matching(everyone, course.directory.student_id)
                    done = grade.grade_and_show(record, name, students, force=converter.force)
                except CourseError as error:
                    say(f"{name}: {error}", "red")
                    refused.append(name)
                    continue
                for student in done.graded:
                    converter.set_permissions(name, student)
                refused += list(done.ungradable)
        if refused:
            raise CourseError(f"These were not graded: {', '.join(refused)}")


class FeedbackExporter(CourseExporter):
    """nbgrader's own page would show the hidden tests."""

    def run(self, course: Course, converter: Any) -> None:
        pattern, pages = course.directory.student_id, []
        with opened(course, is_writable=False) as record:
            for name in _matching(record.handed_in(), course.directory.assignment_id):
                students = _matching(grade.students_of(record, name), pattern)
                pages += feedback.write_and_show(record, name, None if pattern == "*" else students)
                for student in students:
                    converter.set_permissions(name, student)
        if not pages:
            raise CourseError("There is no current grade to give feedback on. Autograde first.")


class CsvExport(ExportPlugin):
    """nbgrader's own file quotes nothing, and has 0 for whatever is not graded."""

    def export(self, gradebook: Gradebook) -> None:
        course, wanted = Course(self.config, self.parent.coursedir), list(map(str, self.assignment))
        try:
            with told_to(self.log), opened(course, is_writable=False) as record:
                names = [name for name in record.released() if name in wanted or not wanted]
                path, students = Path(self.to or "grades.csv"), list(map(str, self.student))
                export.export_and_show(record, names, path, students)
        except (CourseError, OSError) as error:
            self.parent.fail("%s", error)


def _matching(names: list[str], pattern: str) -> list[str]:
    return [pattern] if pattern in names else [n for n in names if fnmatchcase(n, pattern)]
