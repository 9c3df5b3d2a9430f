"""The classes that nbgrader_config.py names, so that nbgrader's commands do what ours do."""

import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor

from grader.basics.errors import CourseError
from grader.course.folder import Course
from grader.course.students import enrolled
from grader.engine.master import read_notebook
from grader.export.plain import export
from grader.feedback.writing import render_page
from grader.grade.run import grade_class
from grader.notebook.cells import is_test
from grader.record.penalties import settled_marks

STUB = re.compile(r"\n# YOUR CODE HERE\nraise NotImplementedError\(\)")


class TidyForStudents(NbGraderPreprocessor):
    """Folds the checks away, and drops the stub from a `fill-in` cell, which has `...` instead."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, index: int
    ) -> tuple[NotebookNode, Any]:
        if "fill-in" in cell.metadata.get("tags", []):
            cell.source = STUB.sub("", cell.source)
        if is_test(cell):
            cell.metadata.jupyter = {"source_hidden": True}
            cell.metadata.cellView = "form"  # the same, for Colab
        return cell, resources


class CourseExporter(Exporter):
    @property
    def course(self) -> Course:
        converter: Any = self.parent
        return Course(self.config, converter.coursedir)


class GradingExporter(CourseExporter):
    """Grades the class as soon as nbgrader has made it, and leaves nbgrader nothing to do.

    Its own loop would first delete the earlier result, and enter an empty one in the gradebook.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        converter: Any = self.parent
        course = self.course.with_settings(Autograde={"create_student": converter.create_student})
        converter.notebooks = sorted(n for each in converter.assignments.values() for n in each)
        converter.assignments.clear()
        try:
            with course.lock():
                converter.run_pre_convert_hook()
                names = _matching(course.assignments(), course.directory.assignment_id)
                refused = [student for name in names for student in self._grade(course, name)]
                converter.run_post_convert_hook()
        except CourseError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None
        if refused:
            raise NbGraderException(f"These were not graded: {', '.join(refused)}")

    def _grade(self, course: Course, assignment: str) -> list[str]:
        converter: Any = self.parent
        students = _matching(course.students("submitted", assignment), course.directory.student_id)
        run = grade_class(course, assignment, students, force=converter.force)
        for student in run.graded:
            converter.set_permissions(assignment, student)
            self.log.info("%s", " ".join([f"{student} was graded.", *run.notes[student]]))
        for student, cause in run.ungradable.items():
            self.log.error("%s was not graded. %s", student, cause)
        return list(run.ungradable)


def _matching(names: list[str], pattern: str) -> list[str]:
    return [pattern] if pattern in names else [n for n in names if fnmatchcase(n, pattern)]


class FeedbackExporter(CourseExporter):
    """nbgrader's own page would show the hidden tests."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.file_extension = ".html"

    def from_filename(self, filename: str, resources: Any = None, **_kwargs: Any) -> Any:
        resources["output_extension"] = self.file_extension
        assignment, student, name = (
            resources["nbgrader"][key] for key in ("assignment", "student", "notebook")
        )
        with self.course.gradebook() as gradebook:
            marks = settled_marks(self.course, gradebook, assignment, student)[student][name]
            shown = enrolled(gradebook)[student].name or student
        return render_page(read_notebook(Path(filename)), marks, name, shown), resources


class CsvExport(ExportPlugin):
    """nbgrader's own file quotes nothing, and has 0 for whatever is not graded."""

    def export(self, gradebook: Gradebook) -> None:
        directory: CourseDirectory = self.parent.coursedir
        course, wanted = Course(self.config, directory), list(map(str, self.assignment))
        names = [a.name for a in gradebook.assignments if a.notebooks]
        try:
            with course.lock():
                chosen = [name for name in names if name in (wanted or names)]
                export(course, chosen, Path(self.to or "grades.csv"), list(map(str, self.student)))
        except CourseError as error:
            self.parent.fail("%s", error)
