"""`course feedback`: one self-contained page for each graded notebook."""

import functools
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markdown_it import MarkdownIt
from markupsafe import Markup
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from grader.autograded import is_from
from grader.cells import noted
from grader.course import Course
from grader.exercises import exercises, subtotals
from grader.lateness import apply_late_rule
from grader.marks import Marks, read_marks
from grader.master import read_notebook
from grader.outputs import clean_html
from grader.records import Records

# `nbgrader release_feedback` looks for these beside the pages.
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")


def write_feedback(
    course: Course,
    assignment: str,
    students: Sequence[str],
    on_done: Callable[[], object] = lambda: None,
) -> dict[Path, Marks]:
    """Write the pages and return their marks. Work that plain nbgrader graded has no hints, so
    it is passed over.
    """
    with course.gradebook() as gradebook:
        apply_late_rule(course, gradebook, assignment)
        marks = read_marks(gradebook, assignment)
        ours = Records(course, gradebook, assignment).fingerprints() if marks else {}
    pages = {}
    for student in filter(ours.__contains__, students):
        graded = course.folder("autograded", assignment, student)
        if not is_from(graded, ours[student]):
            continue
        folder = course.folder("feedback", assignment, student)
        for name, notebook_marks in marks.get(student, {}).items():
            path, page = graded / f"{name}.ipynb", folder / f"{name}.html"
            if not path.exists():
                page.unlink(missing_ok=True)
                continue
            folder.mkdir(parents=True, exist_ok=True)
            html = render_page(read_notebook(path), notebook_marks, name, student)
            page.write_text(html, encoding="utf-8")
            pages[page] = notebook_marks
        for name in EXCHANGE_FILES:
            if (graded / name).exists() and folder.exists():
                (folder / name).unlink(missing_ok=True)
                shutil.copyfile(graded / name, folder / name)
        on_done()
    return pages


def render_page(notebook: NotebookNode, marks: Marks, name: str, student: str) -> str:
    found = exercises(notebook, marks)
    return _template().render(
        name=name,
        student=student,
        marks=marks,
        exercises=found,
        subtotals=subtotals(found),
        notes=noted(notebook, "notes", []),
    )


@functools.cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("grader"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    lexer, formatter = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)
    markdown = MarkdownIt("zero").enable("backticks")
    environment.filters.update(
        clean_html=lambda html: Markup(clean_html(html)),
        points=lambda number: f"{round(number, 2):g}",
        python=lambda source: Markup(highlight(source, lexer, formatter)),
        with_code=lambda text: Markup(markdown.renderInline(text)),
    )
    return environment.get_template("feedback.html")
