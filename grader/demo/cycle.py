"""`course demo`: the whole cycle on a made-up class, in a copy of the course."""

import random
import shutil
from pathlib import Path

from nbgrader.api import Grade

from grader.basics.errors import CourseError
from grader.basics.wording import count
from grader.cli import commands
from grader.cli.terminal import progress, say, shown, silence
from grader.course.folder import Course
from grader.course.term import TERM_FILE
from grader.demo.made_up import made_up_work
from grader.demo.made_up_moodle import write_download
from grader.demo.samples import samples_file
from grader.publish.new_course import bundled_course, copy_lessons

MARKER = ".course-demo"
TERM = """\
# The demo's rule. `course init` writes a file that explains every setting.
[late]
percent_per_day = 10
"""
# The demo must stay in its own folder, whatever the real course's settings point to.
OWN_PLACES = """
# The demo keeps to this folder.
import os

c.CourseDirectory.root = os.path.dirname(__file__)
c.CourseDirectory.db_url = "sqlite:///" + os.path.join(c.CourseDirectory.root, "gradebook.db")
for step in ["source", "release", "submitted", "autograded", "feedback"]:
    c.CourseDirectory[step + "_directory"] = step
"""


def demo(here: Course, folder: Path, size: int) -> None:
    original = here if (here.root / "samples").exists() else bundled_course()
    course = copy_course(original, folder).for_own_code()
    say(f"A copy of the course is in {shown(folder)}, with {count(size, 'made-up student')}.")
    commands.release(course)
    commands.publish(course, folder / "published")
    first, *others = course.assignments()
    say(f"\n{first}, from a Moodle download with some hand-ins damaged on purpose", "bold")
    pages = _run_cycle(course, first, 0, size)
    for turn, assignment in enumerate(others, 1):
        with progress(f"The same for {assignment}", None), silence():
            _run_cycle(course, assignment, turn, size)
        say(f"Collected, graded and returned {assignment} in the same way.")
    commands.export(course, None, folder / "exports" / "term.csv")
    report = commands.report(course)
    say("\nFiles to open", "bold")
    for title, path in {
        "What students get": folder / "published" / "index.html",
        "A feedback page": max(pages),
        "The feedback zip": course.feedback_archive(first),
        "The filled worksheet": folder / "exports" / f"{first}.csv",
        "The class report": report,
    }.items():
        say(f"  {title:<22}{shown(path)}")
    say(f"To mark, run `jupyter lab` in {shown(folder)}, and choose Nbgrader > Formgrader.")


def copy_course(course: Course, folder: Path) -> Course:
    """Copy the assignments that have samples. Only an earlier demo is ever replaced."""
    assignments = [
        name
        for name in course.assignments()
        if any(
            samples_file(course.root, path.name).exists()
            for path in course.folder("source", name).glob("*.ipynb")
        )
    ]
    if not assignments:
        raise CourseError(
            f"The demo takes its answers from samples/<notebook>.py, and {course.root} has none."
        )
    if course.root.resolve().is_relative_to(folder.resolve()):
        raise CourseError(f"{folder} holds the course itself. Choose another folder with --out.")
    if (folder / MARKER).exists():
        shutil.rmtree(folder)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} is in use, and not by a demo. Choose another with --out.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARKER).write_text("`course demo` made this folder, and will replace it.\n")
    config = course.root / "nbgrader_config.py"
    settings = config.read_text(encoding="utf-8") if config.exists() else ""
    (folder / config.name).write_text(settings + OWN_PLACES, encoding="utf-8")
    (folder / TERM_FILE).write_text(TERM)
    copy_lessons(course, assignments, folder)
    return Course.open(folder)


def _run_cycle(course: Course, assignment: str, turn: int, size: int) -> list[Path]:
    worksheet = course.root / "moodle" / f"{assignment}.csv"
    download = worksheet.with_suffix(".zip")
    write_download(made_up_work(course, assignment, size), turn, download, worksheet)
    commands.collect(course, assignment, download, worksheet)
    commands.grade(course, assignment)
    _make_up_marks(course)
    say("\nMost written answers have been given made-up marks. The rest await yours.", "bold")
    pages = commands.feedback(course, assignment)
    commands.export(course, assignment, course.root / "exports" / worksheet.name, worksheet)
    return pages


def _make_up_marks(course: Course) -> None:
    """For all but every fourth student."""
    with course.gradebook() as gradebook:
        skipped = sorted(student.id for student in gradebook.students)[3::4]
        for grade in gradebook.db.query(Grade).filter_by(needs_manual_grade=True).all():
            if (student := grade.student.id) in skipped:
                continue
            lost = random.Random(f"{student} {grade.name}").choice([0, 0, 0.5, 1])
            grade.manual_score, grade.needs_manual_grade = max(grade.max_score - lost, 0), False
            for comment in grade.notebook.comments:
                if comment.name == grade.name:
                    comment.manual_comment = "This mark is made up. Your comment would stand here."
        gradebook.db.commit()
