"""Checks that no solution, hidden test or mark scheme would go out to students."""

import copy
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme
from nbgrader.utils import is_grade

from grader.basics.errors import CourseError
from grader.course.folder import LOG, Course
from grader.notebook.cells import grade_id

LOOKS_LIKE_A_MARKER = re.compile(
    r"^[#= ]*(BEGIN|END)[ _-]*(HIDDEN[ _-]*TEST|MARK(ING)?[ _-]*SCHEME|SOLUTION)S?[#= ]*$",
    re.IGNORECASE | re.MULTILINE,
)
SHORT_COMMENT = re.compile(r"^ *[#=]+ *([a-z]+)[ _-]+([a-z _-]{4,20}?)[#= ]*$", re.I | re.M)
MARKER_WORDS = (("begin", "end"), ("hidden tests", "hidden", "mark scheme", "solution"))
ALIKE = 0.75
SECRET = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
EXPORT_ENDINGS = (".bak", ".html", ".orig", ".pdf")


def stray_marker(text: str) -> str:
    """The first line that is one of nbgrader's markers, or is a slip away from being one."""
    for line in SHORT_COMMENT.finditer(text):
        words = zip(line.groups(), MARKER_WORDS, strict=True)
        if all(get_close_matches(word.lower(), right, 1, ALIKE) for word, right in words):
            return line[0].strip()
    return found[0].strip() if (found := LOOKS_LIKE_A_MARKER.search(text)) else ""


def check_markers(course: Course, notebooks: Mapping[str, NotebookNode]) -> None:
    """Given a misspelt marker, nbgrader would release what lies behind it without a word."""
    step = ClearHiddenTests(config=course.config)
    begin, end = step.begin_test_delimeter, step.end_test_delimeter
    hidden_marker = re.compile(f"{re.escape(begin)}|{re.escape(end)}")
    for file, notebook in notebooks.items():
        without_schemes = copy.deepcopy(notebook)
        with suppress(RuntimeError, ValueError):  # a scheme that is left in is reported below
            ClearMarkScheme(config=course.config, log=LOG).preprocess(without_schemes, {})
        for number, cell in enumerate(without_schemes.cells, 1):
            markers = hidden_marker.findall(cell.source)
            if stray := stray_marker(hidden_marker.sub("", cell.source)):
                fault = f"has the line `{stray}`. Is that a misspelt marker?"
            elif markers != [begin, end] * (len(markers) // 2):
                fault = f"has a {begin} or an {end} without its partner."
            elif markers and step.enforce_metadata and not is_grade(cell):
                fault = "has hidden tests, but is not marked as an autograder test."
            else:
                continue
            raise CourseError(f"Cell {grade_id(cell) or number} of {file} {fault}")


def check_other_files(
    assignment: str, notebooks: Iterable[str], files: Mapping[str, bytes]
) -> None:
    """nbgrader releases every file beside a notebook, a backup or an export of it included."""
    stems = {Path(file).stem for file in notebooks}
    for name, content in files.items():
        is_a_copy = name.partition(".")[0] in stems and Path(name).suffix in EXPORT_ENDINGS
        if is_a_copy or SECRET.search(content):
            raise CourseError(
                f"{name}, in the source of {assignment}, looks like it holds the solution, and "
                "students would get it. Move or rename it, or list it in c.CourseDirectory.ignore."
            )
