"""A copy of the course, in which the demo can do no harm."""

import shutil
from pathlib import Path

from grader.basics.errors import CourseError
from grader.basics.wording import TERM_FILE
from grader.course.folder import Course
from grader.course.lessons import copy_lessons
from grader.demo.samples import samples_file

MARKER = ".course-demo"
TERM = """\
# The demo's rule. `course init` writes a file that explains every setting.
[late]
percent_per_day = 10
"""
# The demo must stay in its own folder, whatever the real course's settings point to.
OWN_PLACES = """
# The demo keeps to this folder.
from pathlib import Path

from grader.course.gradebook_file import address_of

c.CourseDirectory.root = str(Path(__file__).parent)
c.CourseDirectory.db_url = address_of(Path(__file__).with_name("gradebook.db"))
for step in ["source", "release", "submitted", "autograded", "feedback"]:
    c.CourseDirectory[step + "_directory"] = step
"""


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
