"""What each subcommand does, once its arguments have been read."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from grader.basics.errors import CourseError
from grader.basics.folders import replace_file
from grader.basics.wording import count, some
from grader.cli import summaries
from grader.cli.terminal import progress, say, shown
from grader.collect import run as collecting
from grader.course.folder import Course
from grader.course.term import TERM_FILE, start_term_file
from grader.engine.master import Master
from grader.export import plain
from grader.export.filling import fill
from grader.feedback.writing import write_feedback
from grader.grade.pool import LocalPool, Pool
from grader.grade.run import grade_class
from grader.lms.roster import is_a_roster, read_roster
from grader.notebook.hosting import Hosting
from grader.publish import folder as publishing
from grader.publish import new_course
from grader.publish.release import release as release_assignment


def init(folder: Path) -> None:
    lessons = count(len(new_course.init(folder).assignments()), "lesson")
    say(f"Made a course of {lessons} in {shown(folder)}. It holds the answers: keep it private.")
    say(f"Go there and run `course release`. Due dates and the late rule go in {TERM_FILE}.")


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
            for name in released.misstated:
                say(f"The opening of {name} states other points than it has.", "yellow")
        start_term_file(course)


def publish(course: Course, folder: Path, url: str | None = None, only: Sequence[str] = ()) -> None:
    hosting = None if url is None else Hosting.at(url)
    released = [name for name in course.assignments() if course.folder("release", name).exists()]
    assignments = sorted({course.assignments(name)[0] for name in only}) or released
    if not assignments:
        raise CourseError("Nothing has been released yet. Run `course release` first.")
    with course.lock(), progress("Publishing", None):
        published = publishing.publish(course, assignments, folder, hosting)
    say(f"Published {count(len(published.notebooks), 'notebook')} to {shown(folder)}.")
    if published.attached:
        say(f"With them, from source/: {some(published.attached)}.")
    if published.removed:
        say(f"Removed, as they are no longer among them: {some(published.removed)}.", "yellow")
    if published.foreign:
        say(f"The folder also holds what is not ours: {some(published.foreign)}.", "yellow")
    if hosting:
        say(f"Put its contents online, so that {hosting.files}/index.html is public.")
    if hosting and not hosting.on_github:
        say(
            "Colab opens a notebook by a link only from GitHub. So these links lead to Colab, and "
            "tell students to upload the notebook. For one click, give an address on github.com.",
            "yellow",
        )


def collect(course: Course, name: str, download: Path, roster: Path | None = None) -> bool:
    """Returns whether all of it can be graded."""
    (assignment,) = course.assignments(name)
    with course.lock(), progress(f"Collecting {assignment}", None):
        listed = read_roster(course, roster) if roster else None
        start_term_file(course)
        collection = collecting.collect(course, assignment, download, listed)
    summaries.show_collection(assignment, collection)
    return not (collection.unreadable or collection.strays)


def grade(
    course: Course,
    only: str | None = None,
    student: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
) -> bool:
    """Returns whether every submission has a score."""
    open_pool, classes = _pools(jobs, scheduler), _classes(course, "submitted", only, student)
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
                run = grade_class(
                    course, assignment, students, open_pool=open_pool, force=force, on_done=advance
                )
            summaries.show_scores(assignment, run)
            is_complete &= not run.ungradable
    return is_complete


def feedback(course: Course, only: str | None = None) -> list[Path]:
    pages = []
    for assignment, students in _classes(course, "autograded", only).items():
        with course.lock(), progress(f"Feedback on {assignment}", len(students)) as advance:
            written = write_feedback(course, assignment, advance)
        summaries.show_feedback(shown(course.folder("feedback", assignment, "<student>")), written)
        pages += written.pages
    if not pages:
        raise CourseError("Nothing has been graded yet. Run `course grade` first.")
    return pages


def export(course: Course, only: str | None, path: Path, roster: Path | None = None) -> bool:
    """Returns whether everyone who handed in has a row."""
    if path.suffix.lower() != ".csv":
        raise CourseError(f"The grades are written as CSV, so {path.name} should end in .csv.")
    if roster and path.exists() and path.samefile(roster):
        raise CourseError(f"{path.name} is the roster itself. Give --to another name.")
    if not roster and path.exists() and is_a_roster(path):
        raise CourseError(f"{path.name} is an LMS's file. To fill it in, give it as --roster.")
    assignments = _handed_in(course, only)
    archives = [each for each in map(course.feedback_archive, assignments) if each.exists()]
    with course.lock():
        if roster:
            is_complete = _fill_in(course, assignments, path, roster)
        else:
            statuses = Counter(row["status"] for row in plain.export(course, assignments, path))
            tally = ", ".join(f"{number} {status}" for status, number in statuses.most_common())
            say(f"Wrote {shown(path)}: {tally or 'no students'}. Only the graded have a score.")
    for archive in (each for each in archives if not each.exists()):
        say(f"{shown(archive)} had older marks, and is gone. Run `course feedback`.", "yellow")
    return not roster or is_complete


def report(course: Course, only: str | None = None) -> Path:
    from grader.report.page import write_report  # the other commands need no matplotlib

    assignments = _handed_in(course, only)
    path = course.root / "exports" / (f"{assignments[0]}-report.html" if only else "report.html")
    with course.lock(), progress("Reading the class's work", None):
        write_report(course, assignments, path)
    say(f"Wrote {shown(path)}.")
    return path


def _fill_in(course: Course, assignments: list[str], path: Path, roster: Path) -> bool:
    listed = read_roster(course, roster)
    columns = fill(course, listed, assignments)
    replace_file(path, listed.as_csv())
    for filled in columns:
        summaries.show_filled(filled)
    if passed_over := sorted(set(assignments) - {filled.assignment for filled in columns}):
        say(f"Not in this file: {some(passed_over)}.", "yellow")
    say(f"Wrote {shown(path)}, to upload to {listed.system}.")
    return not any(filled.absent for filled in columns)


def _pools(jobs: int | None, scheduler: str | None) -> Callable[[Master], Pool]:
    if scheduler is None:
        return partial(LocalPool, size=jobs)
    if jobs:
        raise CourseError("With --scheduler, the workers' threads set the pace. Leave out --jobs.")
    if not find_spec("distributed"):
        raise CourseError("--scheduler needs Dask. Install it with `pip install distributed`.")
    from grader.grade.cluster import ClusterPool

    return partial(ClusterPool, address=scheduler)


def _handed_in(course: Course, only: str | None) -> list[str]:
    assignments = course.assignments(only) if only else list(_classes(course, "submitted", None))
    if not assignments:
        raise CourseError("Nothing has been handed in yet. Run `course collect` first.")
    return assignments


def _classes(
    course: Course, step: str, only: str | None, student: str | None = None
) -> dict[str, list[str]]:
    """The students with a folder at this step, for each assignment that has any."""
    classes = {
        assignment: [name for name in course.students(step, assignment) if student in (None, name)]
        for assignment in course.assignments(only)
    }
    return {assignment: students for assignment, students in classes.items() if students}
