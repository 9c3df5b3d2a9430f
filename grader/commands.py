"""What each subcommand does, once its arguments have been read."""

from collections import Counter
from pathlib import Path

from grader import collecting
from grader import demo as made_up
from grader import export as exporting
from grader.course import Course
from grader.errors import CourseError
from grader.feedback import write_feedback
from grader.grading import grade_class, registered_master
from grader.marks import Marks
from grader.release import release as release_assignment
from grader.terminal import count, progress, say, show_collection, show_scores, shown


def release(course: Course, only: str | None = None) -> None:
    assignments = course.assignments(only)
    with course.lock():
        for assignment in assignments:
            with progress(f"Checking {assignment}", None):
                released = release_assignment(course, assignment)
            say(
                f"Released {shown(released.folder)}: {released.automatic_points:g} automatic "
                f"and {released.manual_points:g} manual points."
            )


def collect(course: Course, name: str, download: Path) -> bool:
    """Returns whether all of it can be graded."""
    (assignment,) = course.assignments(name)
    with course.lock():
        with course.gradebook() as gradebook:
            master = registered_master(course, gradebook, assignment)
        with progress(f"Collecting {assignment}", None):
            collection = collecting.collect(course, master, download)
    show_collection(assignment, collection)
    return not (collection.unreadable or collection.strays)


def grade(
    course: Course,
    only: str | None = None,
    student: str | None = None,
    jobs: int | None = None,
    force: bool = False,
) -> bool:
    """Returns whether every submission has a score."""
    classes = _classes(course, "submitted", only, student)
    if not classes:
        example = course.folder("submitted", only or "<assignment>", student or "<student id>")
        raise CourseError(
            f"There is nothing to grade. Put each hand-in in {shown(example)}/, as "
            "`course collect` does."
        )
    is_complete = True
    with course.lock():
        for assignment, students in classes.items():
            with progress(f"Grading {assignment}", len(students)) as advance:
                report = grade_class(
                    course, assignment, students, jobs=jobs, force=force, on_done=advance
                )
            say()
            show_scores(assignment, report)
            is_complete &= not report.ungradable
    return is_complete


def feedback(course: Course, only: str | None = None) -> dict[Path, Marks]:
    classes = _classes(course, "autograded", only)
    pages: dict[Path, Marks] = {}
    for assignment, students in classes.items():
        with course.lock(), progress(f"Feedback on {assignment}", len(students)) as advance:
            written = write_feedback(course, assignment, students, advance)
        place = shown(course.folder("feedback", assignment, "<student>"))
        say(f"Wrote {count(len(written), 'feedback page')} to {place}/.")
        folders = {page.parent for page in written}
        if left := [s for s in students if course.folder("feedback", assignment, s) not in folders]:
            say(f"Left out until `course grade` has graded them: {', '.join(left)}.", "yellow")
        if unfinished := sum(bool(marks.unmarked_points) for marks in written.values()):
            say(
                f"Marking is unfinished on {unfinished} of them, and those pages say so. "
                "Mark in the formgrader, then run `course feedback` again."
            )
        pages |= written
    if not pages:
        raise CourseError("Nothing has been graded yet. Run `course grade` first.")
    return pages


def export(course: Course, only: str | None, path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise CourseError(f"The grades are written as CSV, so {path.name} should end in .csv.")
    assignments = course.assignments(only) if only else list(_classes(course, "submitted", None))
    if not assignments:
        raise CourseError("Nothing has been handed in yet. Run `course collect` first.")
    with course.lock():
        rows = exporting.export(course, assignments, path)
    statuses = Counter(row["status"] for row in rows)
    tally = ", ".join(f"{number} {status}" for status, number in statuses.most_common())
    say(f"Wrote {shown(path)}: {tally or 'no students'}. Only those that are graded have a score.")


def demo(course: Course, folder: Path, size: int) -> bool:
    copy = made_up.copy_course(course, folder).for_own_code()
    say(f"A copy of the course is in {shown(folder)}, with {count(size, 'made-up student')}.")
    release(copy)
    for assignment in copy.assignments():
        made_up.make_up_class(copy, assignment, size)
    is_complete = grade(copy)
    pages = feedback(copy)
    first = copy.assignments()[0]
    weakest = copy.students("autograded", first)[-1]
    say("\nFiles to open", "bold")
    for title, path in {
        "What students get": min(copy.folder("release", first).glob("*.ipynb")),
        "What one handed in": min(copy.folder("submitted", first, weakest).glob("*.ipynb")),
        "Their feedback": min(
            p for p in pages if p.parent == copy.folder("feedback", first, weakest)
        ),
    }.items():
        say(f"  {title:<20}{shown(path)}")
    say(
        f"To mark the written answers, run `jupyter lab` in {shown(folder)}: Nbgrader > Formgrader."
    )
    return is_complete


def _classes(
    course: Course, step: str, only: str | None, student: str | None = None
) -> dict[str, list[str]]:
    """The students with a folder at this step, for each assignment that has any."""
    classes = {
        assignment: [name for name in course.students(step, assignment) if student in (None, name)]
        for assignment in course.assignments(only)
    }
    return {assignment: students for assignment, students in classes.items() if students}
