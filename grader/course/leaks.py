"""Checks that no solution, hidden test or mark scheme would go out to students."""

import copy
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme
from nbgrader.utils import is_grade, is_solution

from grader.basics.errors import CourseError
from grader.basics.wording import some
from grader.course.folder import LOG, Course
from grader.course.mentions import named_by_folder, named_in, named_outright
from grader.engine.hidden import HIDDEN, only_hidden, without_hidden
from grader.engine.master import Master
from grader.notebook.cells import as_released, grade_id, is_test
from grader.notebook.reading import parse_notebook

LOOKS_LIKE_A_MARKER = re.compile(
    r"^[#= ]*(BEGIN|END)[ _-]*(HIDDEN[ _-]*TEST|MARK(ING)?[ _-]*SCHEME|SOLUTION)S?[#= ]*$",
    re.IGNORECASE | re.MULTILINE,
)
SHORT_COMMENT = re.compile(r"^ *[#=]+ *([a-z]+)[ _-]+([a-z _-]{4,20}?)[#= ]*$", re.I | re.M)
MARKER_WORDS = (("begin", "end"), ("hidden tests", "hidden", "mark scheme", "solution"))
ALIKE = 0.75
SECRET = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
EXPORT_ENDINGS = (".bak", ".html", ".orig", ".pdf")
# Files that may name other files: code, and what students are meant to read.
TEXT_ENDINGS = (".ipynb", ".md", ".py", ".rst", ".sh", ".toml", ".yaml", ".yml")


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


def check_other_files(master: Master, sources: Mapping[str, bytes]) -> None:
    """`sources` are the instructor's notebooks."""
    _refuse_copies(master.name, master.notebooks, without_hidden(master.files))
    if names := sorted(_for_hidden_tests_alone(master, sources)):
        raise CourseError(
            f"Only hidden tests name {some(names)}, in the source of {master.name}, and students "
            f"would get {'it' if len(names) == 1 else 'them'}. To hide a file, move it into a "
            f"folder {HIDDEN}/ beside the notebook, and have the test use {HIDDEN}/{names[0]}. To "
            "hand it out on purpose, name it anywhere that students can see, such as in the text."
        )


def hidden_files_in_view(master: Master) -> list[str]:
    """Those that the students' own notebooks name, although students will not have them."""
    text = "\n".join(map(as_released, _cells_of(master)))
    return [name for name in only_hidden(master.files) if name in text]


def _for_hidden_tests_alone(master: Master, sources: Mapping[str, bytes]) -> set[str]:
    files, cells = master.files, _cells_of(master)
    if not (public := without_hidden(files).keys() - master.students_may_replace):
        return set()
    unseen = [line for cell in cells if is_test(cell) for line in _hidden_lines(cell)]
    secret = "\n".join([*unseen, _text_of(files, only_hidden(files))])
    outright = named_outright(secret, public)
    suspects = outright | named_by_folder(secret, public, outright)
    # What the solution uses, students need too.
    seen = "\n".join([*map(as_released, cells), *_solutions_in(sources)]) if suspects else ""
    singled_out = named_outright(secret, public, by_ending=False)
    while suspects:
        text = f"{seen}\n{_text_of(files, without_hidden(files).keys() - suspects)}"
        named = named_in(text, public, by_ending=False) | (named_in(text, public) - singled_out)
        if suspects.isdisjoint(named):
            break
        suspects -= named
    return suspects


def _solutions_in(sources: Mapping[str, bytes]) -> Iterator[str]:
    for content in sources.values():
        # An adopted release is stored with whatever lay in source/ on that day.
        with suppress(AttributeError, TypeError, ValueError):
            yield from (cell.source for cell in parse_notebook(content).cells if is_solution(cell))


def _cells_of(master: Master) -> list[NotebookNode]:
    return [cell for each in master.notebooks.values() for cell in each.current.notebook.cells]


def _hidden_lines(test: NotebookNode) -> list[str]:
    shown = set(as_released(test).split("\n"))
    return [line for line in test.source.split("\n") if line not in shown]


def _text_of(files: Mapping[str, bytes], names: Collection[str]) -> str:
    readable = (name for name in names if name.endswith(TEXT_ENDINGS) or "README" in name)
    return "\n".join(files[name].decode(errors="replace") for name in sorted(readable))


def _refuse_copies(assignment: str, notebooks: Iterable[str], files: Mapping[str, bytes]) -> None:
    """nbgrader releases every file beside a notebook, a backup or an export of it included."""
    stems = {Path(file).stem for file in notebooks}
    for name, content in files.items():
        is_a_copy = name.partition(".")[0] in stems and Path(name).suffix in EXPORT_ENDINGS
        if is_a_copy or SECRET.search(content):
            raise CourseError(
                f"{name}, in the source of {assignment}, looks like it holds the solution, and "
                f"students would get it. If a test needs it, move it into a folder {HIDDEN}/. "
                "Otherwise move or rename it, or list it in c.CourseDirectory.ignore."
            )
