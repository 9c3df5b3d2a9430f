"""`course collect`."""

from pathlib import Path

from grader.basics.wording import TERM_FILE, some
from grader.cli.opening import opened, roster_in
from grader.cli.tables import label_of, show_remarks
from grader.cli.terminal import progress, say
from grader.collect.run import Collection, Lists, collect
from grader.course.folder import Course
from grader.course.term import start_term_file
from grader.lms.lists import read_groups, read_times
from grader.lms.model import System


def run(
    course: Course,
    name: str,
    download: Path,
    roster: Path | None = None,
    groups: Path | None = None,
    times: Path | None = None,
) -> bool:
    """Returns whether all of it can be graded."""
    with opened(course, is_writable=True) as record:
        (assignment,) = record.assignments(name)
        titles = {assignment, record.term.canvas.get(assignment, assignment)}
        with progress(f"Collecting {assignment}", None):
            lists = Lists(
                roster_in(record, roster) if roster else None,
                read_groups(groups) if groups else None,
                read_times(times, titles, record.term.worksheet.date_order) if times else None,
            )
            start_term_file(course)
            collection = collect(record, assignment, download, lists)
    _show_collection(assignment, collection)
    return not (collection.unreadable or collection.strays)


def _show_collection(assignment: str, collection: Collection) -> None:
    students = collection.students
    show_remarks(students, collection.notes, collection.unreadable, "cannot be graded")
    for title, names in {
        "New to the course": collection.newcomers,
        f"Late, by {collection.system}'s account": collection.late,
        f"With a later due date in {collection.system}": collection.extended,
        "Excused": collection.excused,
        "Handed in nothing": collection.missing,
    }.items():
        if names:
            say(f"{title}: {some([label_of(students, name) for name in names])}.")
    for name in collection.strays:
        say(f"{name} is in no student's folder, and was not collected.", "red")
    _say_what_is_lacking(assignment, collection)
    say(
        f"{assignment}: {len(collection.new)} collected, {len(collection.unchanged)} unchanged, "
        f"{len(collection.unreadable)} unreadable. The originals are in downloaded/."
    )


def _say_what_is_lacking(assignment: str, collection: Collection) -> None:
    if collection.has_provisional_ids:
        say(
            "Moodle's numbers hold for one assignment only. For lateness, and for ids that last "
            "the term, collect again with --roster and a worksheet that has e-mail addresses.",
            "yellow",
        )
    if collection.is_anonymous:
        say(
            "These uploads are anonymous. Grade and mark them as usual. Then post the grades in "
            "Canvas, which shows the names, download the submissions again, and collect those.",
            "yellow",
        )
    if collection.unknown_groups:
        remedy = "--roster and a worksheet that is as new as the download"
        if collection.system is System.CANVAS:
            remedy = "--groups and the CSV file of the group set, from Canvas's People page"
        say(
            f"The members of these groups are not known: {some(collection.unknown_groups)}. "
            f"Collect again with {remedy}.",
            "yellow",
        )
    if not collection.knows_who_is_excused:
        say(
            f"The roster has excused students, but it is not clear which column is {assignment}. "
            f"Name it under [canvas] in {TERM_FILE}, and collect again.",
            "yellow",
        )
