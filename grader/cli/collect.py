"""`course collect`."""

from pathlib import Path

from grader.basics.wording import some
from grader.cli.opening import opened, roster_in
from grader.cli.tables import label_of, show_remarks
from grader.cli.terminal import progress, say
from grader.collect.run import Collection, collect
from grader.course.folder import Course
from grader.course.term import start_term_file


def run(course: Course, name: str, download: Path, roster: Path | None = None) -> bool:
    """Returns whether all of it can be graded."""
    with opened(course, is_writable=True) as record:
        (assignment,) = record.assignments(name)
        with progress(f"Collecting {assignment}", None):
            listed = roster_in(record, roster) if roster else None
            start_term_file(course)
            collection = collect(record, assignment, download, listed)
    _show_collection(assignment, collection)
    return not (collection.unreadable or collection.strays)


def _show_collection(assignment: str, collection: Collection) -> None:
    students = collection.students
    show_remarks(students, collection.notes, collection.unreadable, "cannot be graded")
    for title, names in {
        "New to the course": collection.newcomers,
        f"Late, by {collection.system}'s account": collection.late,
        "Handed in nothing": collection.missing,
    }.items():
        if names:
            say(f"{title}: {some([label_of(students, name) for name in names])}.")
    for name in collection.strays:
        say(f"{name} is in no student's folder, and was not collected.", "red")
    if collection.has_provisional_ids:
        say(
            "Moodle's numbers hold for one assignment only. For lateness, and for ids that last "
            "the term, collect again with --roster and a worksheet that has e-mail addresses.",
            "yellow",
        )
    say(
        f"{assignment}: {len(collection.new)} collected, {len(collection.unchanged)} unchanged, "
        f"{len(collection.unreadable)} unreadable. The originals are in downloaded/."
    )
