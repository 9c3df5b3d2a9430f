"""A small course for testing the grader, with one assignment and made-up students."""

import csv
import io
import shutil
import zipfile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from grader.demo.samples import answered
from tests.support import ROOT, all_grades, course, gradebook

DOUBLE = "def double(x):\n    return 2 * x"
SQUARE = "def square(x):\n    return x * x"
HALF = "def half(x):\n    return x / 2"
CUBE = "def cube(x):\n    return x**3"
RIGHT = {"double": DOUBLE, "square": SQUARE, "why": "Because it is so."}
FULL_MARKS = {"test-double": 2, "test-square": 3, "why": None}


def cell(name, source, *, markdown=False, points=None, solution=False, tags=()):
    made = (new_markdown_cell if markdown else new_code_cell)(source, id=name)
    made.metadata.nbgrader = {
        "grade_id": name,
        "grade": points is not None,
        "solution": solution,
        "locked": not solution,
        "schema_version": 3,
    } | ({} if points is None else {"points": points})
    made.metadata.tags = list(tags)
    return made


def notebook(*cells):
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return new_notebook(cells=list(cells), metadata={"kernelspec": kernel})


def solution(definition):
    header, body = definition.split("\n")
    return f"{header}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"


def lab():
    return notebook(
        cell("setup", "from helpers import expect"),
        new_markdown_cell("## Doubling", id="doubling"),
        cell("double", solution(DOUBLE), solution=True),
        cell(
            "test-double",
            'expect(double(2), 4, "two")\n'
            "### BEGIN HIDDEN TESTS\n"
            'expect(double(7919), 15838, "a large number", hint="Any number.",\n'
            '       mistakes={"That is a square.": 7919**2})\n'
            "### END HIDDEN TESTS",
            points=2,
        ),
        new_code_cell("double = square = None", id="slow", metadata={"tags": ["skip-execution"]}),
        new_markdown_cell("## Squaring", id="squaring"),
        cell("square", solution(SQUARE), solution=True),
        cell(
            "test-square",
            'expect(square(3), 9, "three")\n'
            "### BEGIN HIDDEN TESTS\n"
            'expect(square(613), 375769, "a large number")\n'
            "### END HIDDEN TESTS",
            points=3,
        ),
        new_markdown_cell("## Thinking", id="thinking"),
        cell("why", "The model answer and rubric.", markdown=True, points=4, solution=True),
    )


def quiz():
    """A second assignment: 6 core points, and 2 for distinction."""
    return notebook(
        cell("setup", "from helpers import expect"),
        new_markdown_cell("## Halving", id="halving"),
        cell("half", solution(HALF), solution=True),
        cell("test-half", 'expect(half(10), 5, "ten")', points=6),
        new_markdown_cell("## Cubing", id="cubing"),
        cell("cube", solution(CUBE), solution=True),
        cell("test-cube", 'expect(cube(3), 27, "three")', points=2, tags=["distinction"]),
    )


def dated(name, day):
    return zipfile.ZipInfo(name, (2030, 1, day, 12, 0, 0))


def zipped(files):
    """`files` maps a name, or a ZipInfo, to the content. Those with a name share one time."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name) if isinstance(name, str) else name
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


class TinyCourse:
    def __init__(self, folder):
        self.folder = folder

    @classmethod
    def create(cls, folder, source, *, configured=True):
        tiny = cls(folder)
        tiny.write_source(source)
        if configured:
            shutil.copy(ROOT / "nbgrader_config.py", folder)
        return tiny

    def run(self, *arguments, status=0):
        return course(self.folder, *arguments, status=status)

    def copy_to(self, folder):
        return TinyCourse(shutil.copytree(self.folder, folder / "course"))

    def collect(self, files, status=0):
        (self.folder / "class.zip").write_bytes(zipped(files))
        return self.run("collect", "lab", "class.zip", status=status)

    def exported(self, *arguments, status=0, to="grades.csv"):
        self.run("export", *arguments, "--to", to, status=status)
        with (self.folder / to).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def forget_all_but_release(self):
        """Leave what a fresh clone has."""
        (self.folder / "gradebook.db").unlink()
        shutil.rmtree(self.folder / "downloaded")

    def standings(self, *arguments):
        """Each student's score in the plain export, or their status if they have none."""
        rows = self.exported(*arguments)
        return {r["student_id"]: float(r["score"]) if r["score"] else r["status"] for r in rows}

    def release_with(self, change):
        """`change` is given the source's cells by id, and then the list of them."""
        source = self.read("source")
        change({each.id: each for each in source.cells}, source.cells)
        self.write_source(source)
        return self.run("release", "lab")

    def configure(self, line):
        with (self.folder / "nbgrader_config.py").open("a") as file:
            file.write(f"{line}\n")

    def path(self, step, student="", suffix=".ipynb"):
        return self.folder / step / student / "lab" / f"lab{suffix}"

    def read(self, step, student=""):
        return nbformat.read(self.path(step, student), 4)

    def write_source(self, source):
        self.path("source").parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(source, self.path("source"))

    def edit_source(self, old, new):
        text = self.path("source").read_text()
        assert old in text
        self.path("source").write_text(text.replace(old, new))

    def solved(self, **answers):
        return answered(self.read("release"), RIGHT | answers)

    def hand_in(self, work, student="ada"):
        path = self.path("submitted", student)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(work if isinstance(work, bytes) else nbformat.v4.writes(work).encode())

    def scores(self, student="ada"):
        grades = all_grades(self.folder).items()
        return {name: score for (who, *_, name), (score, _) in grades if who == student}

    def grade(self, work):
        self.hand_in(work)
        self.run("grade")
        return self.scores()

    def mark(self, name, score, comment=None, student="ada", assignment="lab"):
        with gradebook(self.folder) as book:
            grade = book.find_grade(name, assignment, assignment, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment is not None:
                book.find_comment(name, assignment, assignment, student).manual_comment = comment
            book.db.commit()

    def set_term(self, text):
        (self.folder / "term.toml").write_text(text, encoding="utf-8")

    def page(self, student="ada"):
        self.run("feedback")
        return self.path("feedback", student, ".html").read_text()
