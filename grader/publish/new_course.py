"""`course init`: a new course folder, with the lessons that this package carries."""

import shutil
from pathlib import Path

from grader.basics.errors import CourseError
from grader.basics.folders import write_files
from grader.course.folder import Course
from grader.course.lessons import bundled_course, copy_lessons
from grader.course.term import start_term_file
from grader.pages.rendering import text_of


def init(folder: Path) -> Course:
    if folder.exists() and (not folder.is_dir() or {p.name for p in folder.iterdir()} - {".git"}):
        raise CourseError(f"{folder} is in use. Choose a new or an empty folder.")
    write_files(
        folder,
        {
            ".gitignore": text_of("new-course.gitignore").encode(),
            "README.md": text_of("new-course.md").encode(),
        },
    )
    bundled = bundled_course()
    copy_lessons(bundled, bundled.assignments(), folder)
    shutil.copyfile(bundled.root / "nbgrader_config.py", folder / "nbgrader_config.py")
    course = Course.open(folder)
    start_term_file(course)
    return course
