"""`course demo`."""

from pathlib import Path

from grader.basics.wording import TERM_FILE, count
from grader.cli import collect, export, feedback, grade, publish, release, report, status
from grader.cli.terminal import progress, say, shown, silence
from grader.course.folder import Course
from grader.course.lessons import bundled_course
from grader.demo.copying import copy_course
from grader.demo.made_up import made_up_work
from grader.demo.made_up_marks import make_up_marks
from grader.demo.made_up_moodle import PAIR, settings_for_the_pair, write_download


def run(here: Course, folder: Path, size: int) -> None:
    original = here if (here.root / "samples").exists() else bundled_course()
    course = copy_course(original, folder).for_own_code()
    say(f"A copy of the course is in {shown(folder)}, with {count(size, 'made-up student')}.")
    release.run(course)
    publish.run(course, folder / "published")
    first, *others = course.assignments()
    if has_a_pair := size > max(PAIR):
        with (folder / TERM_FILE).open("a", encoding="utf-8") as term:
            term.write(settings_for_the_pair(first))
    say(f"\n{first}, from a Moodle download with some hand-ins damaged on purpose", "bold")
    pages = _run_cycle(course, first, 0, size, has_a_pair)
    for turn, assignment in enumerate(others, 1):
        with progress(f"The same for {assignment}", None), silence():
            _run_cycle(course, assignment, turn, size)
        say(f"Collected, graded and returned {assignment} in the same way.")
    export.run(course, None, folder / "exports" / "term.csv")
    page = report.run(course)
    say("\nWhere the term stands, as `course status` shows it", "bold")
    status.run(course)
    say("\nFiles to open", "bold")
    for title, path in {
        "What students get": folder / "published" / "index.html",
        "A feedback page": max(pages),
        "The filled worksheet": folder / "exports" / f"{first}.csv",
        "The feedback zip": course.feedback_archive(first),
        "The class report": page,
    }.items():
        say(f"  {title:<22}{shown(path)}")
    say(f"To mark, run `jupyter lab` in {shown(folder)}, and choose Nbgrader > Formgrader.")


def _run_cycle(
    course: Course, assignment: str, turn: int, size: int, has_a_pair: bool = False
) -> list[Path]:
    worksheet = course.root / "moodle" / f"{assignment}.csv"
    download = worksheet.with_suffix(".zip")
    write_download(made_up_work(course, assignment, size), turn, download, worksheet, has_a_pair)
    collect.run(course, assignment, download, worksheet)
    grade.run(course, assignment)
    make_up_marks(course)
    say("\nMost written answers have been given made-up marks. The rest await yours.", "bold")
    export.run(course, assignment, course.root / "exports" / worksheet.name, worksheet)
    return feedback.run(course, assignment)
