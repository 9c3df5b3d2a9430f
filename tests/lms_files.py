"""The files of Moodle and Canvas, for made-up students."""

import csv
import io
import json
import zipfile
from dataclasses import dataclass

import nbformat

from grader.demo.samples import answered
from tests.tiny_course import CUBE, HALF, RIGHT, zipped


@dataclass(frozen=True)
class Person:
    first: str
    last: str
    number: int

    @property
    def email(self):
        return f"made-up-{self.number}@example.org"


ADA, NAMESAKE, MING, LATE, ABSENT = CLASS = [
    Person("Ada", "Made-Up", 1),
    Person("Ada", "Made-Up", 2),
    Person("小明", "李", 3),
    Person("Зоя", "O'Made_Up", 4),
    Person("Bo", "Nobody", 5),
]


def work(tiny, assignment="lab", **answers):
    blank = nbformat.read(tiny.folder / "release" / assignment / f"{assignment}.ipynb", 4)
    return json.dumps(answered(blank, RIGHT | {"half": HALF, "cube": CUBE} | answers)).encode()


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def returned(tiny, assignment="lab"):
    """The files in the feedback zip."""
    tiny.run("feedback", assignment)
    return unzipped((tiny.folder / "feedback" / f"{assignment}.zip").read_bytes())


class Lms:
    def collect(self, tiny, uploads, assignment="lab", *more, day=1, rows=True, status=0):
        """`uploads` is by person: a notebook, or files by name. `rows` is the roster, or True."""
        files = {
            zipfile.ZipInfo(self.path(person, assignment, name), (2030, 2, day, 0, 0, 0)): content
            for person, own in uploads.items()
            for name, content in (own if isinstance(own, dict) else {"my_1.ipynb": own}).items()
        }
        (tiny.folder / "download.zip").write_bytes(zipped(files))
        options = self.roster(tiny, self.rows(assignment) if rows is True else rows) if rows else []
        return tiny.run("collect", assignment, "download.zip", *options, *more, status=status)

    def path(self, sender, assignment, name):
        """A sender who is no Person is what the LMS puts before the file's name."""
        return sender + name if isinstance(sender, str) else self.file(sender, assignment, name)

    def roster(self, tiny, rows):
        content = rows if isinstance(rows, bytes) else as_csv(rows).encode("utf-8-sig")
        (tiny.folder / "roster.csv").write_bytes(content)
        return ["--roster", "roster.csv"]

    def filled(self, tiny, assignment="lab", rows=None, status=0):
        options = self.roster(tiny, rows or self.rows(assignment))
        tiny.run("export", assignment, *options, "--to", "filled.csv", status=status)
        with (tiny.folder / "filled.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))


class Moodle(Lms):
    def __init__(self, ending="/"):
        self.ending = ending

    def id(self, person):
        return person.email

    def participant(self, person, assignment):
        """The namesakes have each other's numbers in the second assignment."""
        return 4700 + (person.number if assignment == "lab" else (3 - person.number) % 5 or 5)

    def file(self, person, assignment, name):
        shown = f"{person.first} {person.last}".replace("_", " ").replace("'", "")
        number = self.participant(person, assignment)
        return f"{shown}_{number}_assignsubmission_file{self.ending}{name}"

    def grades(self, tiny, assignment="lab", rows=None):
        """Those that were filled in, by student id."""
        header, *filled = self.filled(tiny, assignment, rows)
        return {row[2]: grade for row in filled if (grade := row[header.index("Grade")])}

    def rows(self, assignment="lab"):
        header = ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]
        header += ["Grade can be changed", "Last modified (submission)", "Last modified (grade)"]
        rows = [[*header, "Feedback comments"]]
        for person in CLASS:
            status, time = {
                LATE: (
                    "Submitted for grading - 1 day 2 hours late -  -",
                    "Friday, 1 February 2030, 7:00 PM",
                ),
                ABSENT: ("No submission - Assignment is overdue by: 3 days", "-"),
            }.get(person, ("Submitted for grading -  -", "Thursday, 31 January 2030, 4:30 PM"))
            number, name = self.participant(person, assignment), f"{person.first} {person.last}"
            who = [f"Participant {number}", name, person.email]
            rows.append([*who, status, "", "18.00", "Yes", time, "-", "- Good, but; see me"])
        return rows


class Canvas(Lms):
    def id(self, person):
        return str(1230 + person.number)

    def file(self, person, assignment, name):
        shown = f"{person.last}{person.first}".lower().replace("'", "") + "_LATE" * (person == LATE)
        return f"{shown}_{self.id(person)}_{98760 + person.number + len(assignment)}_{name}"

    def grades(self, tiny, assignment="lab", rows=None):
        return {row[1]: row[5] for row in self.filled(tiny, assignment, rows)[1:]}

    def rows(self, assignment="lab"):
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        return [
            [*header, "Lab (5678)", "Quiz (5679)", "Essay (5680)", "Current Score"],
            ["", "", "", "", "", "Manual Posting", "", "", ""],
            ["Points Possible", "", "", "", "", "18.00", "18.00", "10.00", "(read only)"],
            *(
                [f"{p.last}, {p.first}", self.id(p), "007", p.email, "A", "", "", "7.50", "75"]
                for p in CLASS
            ),
            ["Student, Test", "99", "", "", "A", "", "", "", ""],
        ]
