"""The classes that nbgrader_config.py names, so that nbgrader's commands do what ours do."""

import re
import weakref
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from grader.cells import is_test
from grader.course import Course
from grader.errors import CourseError
from grader.feedback import render_page
from grader.handin import read_files
from grader.job import Graded, grade
from grader.marks import read_marks
from grader.master import Master, load_master, read_notebook
from grader.records import Records
from grader.sandbox.launcher import Launcher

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
    """Does the whole job on nbgrader's first pass, which leaves nothing for its second."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.file_extension = ".ipynb"
        self._masters: dict[str, tuple[Master, Launcher]] = {}
        self._latest: dict[tuple[str, str], Graded] = {}

    def from_filename(self, filename: str, resources: Any = None, **_kwargs: Any) -> Any:
        resources["output_extension"] = self.file_extension
        path = Path(filename)
        assignment, student = (resources["nbgrader"][key] for key in ("assignment", "student"))
        if path.parent == self.course.folder("autograded", assignment, student):
            return path.read_text(encoding="utf-8"), resources
        try:
            with self.course.lock(), self.course.gradebook() as gradebook:
                if assignment not in self._masters:
                    master = load_master(self.course, gradebook, assignment)
                    self._masters[assignment] = master, (launcher := master.open_launcher())
                    weakref.finalize(self, launcher.close)
                graded = self._graded(assignment, student)
                Records(self.course, gradebook, assignment).save(student, graded, only=path.name)
        except CourseError as error:
            self.log.error("%s: %s", student, error)
            raise
        return nbformat.v4.writes(graded.notebooks[path.name]), resources

    def _graded(self, assignment: str, student: str) -> Graded:
        """nbgrader asks notebook by notebook, but one job grades all of a student's."""
        if (assignment, student) not in self._latest:
            master, launcher = self._masters[assignment]
            graded = grade(master, read_files(self.course, assignment, student), launcher)
            self._latest = {(assignment, student): graded}
        return self._latest[assignment, student]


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
            marks = read_marks(gradebook, assignment, student)[student][name]
        return render_page(read_notebook(Path(filename)), marks, name, student), resources
