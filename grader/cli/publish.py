"""`course publish`."""

from collections.abc import Sequence
from pathlib import Path

from grader.basics.errors import CourseError
from grader.basics.wording import count, some
from grader.cli.opening import opened, say_if_unreleased
from grader.cli.terminal import progress, say, shown
from grader.course.folder import Course
from grader.notebook.hosting import Hosting
from grader.publish.folder import publish


def run(course: Course, folder: Path, url: str | None = None, only: Sequence[str] = ()) -> None:
    hosting = None if url is None else Hosting.at(url)
    with opened(course, is_writable=False) as record:
        assignments = sorted({record.assignments(name)[0] for name in only}) or record.released()
        if not assignments:
            raise CourseError("Nothing has been released yet. Run `course release` first.")
        with progress("Publishing", None):
            published = publish(record, assignments, folder, hosting)
        for assignment in sorted(set(assignments) - published.refused.keys()):
            say_if_unreleased(record, assignment)
    say(f"Published {count(len(published.notebooks), 'notebook')} to {shown(folder)}.")
    if published.attached:
        say(f"With them: {some(published.attached)}.")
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
    for assignment, cause in published.refused.items():
        say(f"{assignment} was left out. {cause}", "red")
    if published.refused:
        raise CourseError(f"Not published: {', '.join(published.refused)}.")
