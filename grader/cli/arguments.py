"""The `course` command's arguments and help. nbgrader is slow to import, so help goes without."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from grader.course.folder import Course

app = typer.Typer(
    help="Release, grade and return notebooks. Run it in this course's folder, or in any "
    "nbgrader course. New here? Try `course demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

Assignment = Annotated[
    str | None,
    typer.Argument(help="A folder's name in source/. Without it, all of them.", show_default=False),
]
Roster = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Moodle's grading worksheet, or Canvas's gradebook export."),
]


@app.command()
def demo(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to put it. An earlier demo is replaced.")
    ] = Path("demo"),
    students: Annotated[int, typer.Option(metavar="N", min=1, help="The size of the class.")] = 12,
) -> None:
    """Run the whole cycle on a made-up class.

    It works in a folder of its own, with answers from samples/. The real course is not touched.
    """
    from grader.cli.demo import run

    run(_course(), out.absolute(), students)


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Start a course folder, with the lessons and their answers."""
    from grader.cli.init import run

    run(folder.absolute())


@app.command()
def release(assignment: Assignment = None) -> None:
    """Write student versions to release/.

    Each release is kept, and grading and publishing use the latest. An assignment is refused unless
    its solution earns every automatic point and nothing secret would go out. The others are still
    released.
    """
    from grader.cli.release import run

    run(_course(), assignment)


@app.command()
def publish(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="New, or published before.")],
    url: Annotated[
        str | None,
        typer.Option(
            "--url",
            metavar="URL",
            help="Where DIR will be online, as in https://github.com/OWNER/REPO/tree/main.",
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="ASSIGNMENT", help="Leave only these in DIR. It can be repeated."),
    ] = None,
) -> None:
    """Write the folder that students may see.

    It holds the notebooks, helpers.zip, an environment file and an index. With --url, each notebook
    has an Open in Colab link and fetches helpers.zip from there.
    """
    from grader.cli.publish import run

    run(_course(), folder, url, only or [])


@app.command()
def collect(
    assignment: Annotated[str, typer.Argument(help="A folder's name in source/.")],
    path: Annotated[
        Path,
        typer.Argument(help="A zip or folder: Moodle's, Canvas's, or of <student id>/<files>."),
    ],
    roster: Roster = None,
    groups: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Who is in which group, such as Canvas's group set CSV."),
    ] = None,
    times: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A CSV file with the columns student_id and handed_in."),
    ] = None,
) -> None:
    """Take a class's uploads into submitted/.

    Notebooks are recognised by their content, whatever they are called, and in zips too. The
    roster gives names, lasting ids and lateness. Collecting again adds what is new. The exit status
    is 1 if anything cannot be graded.
    """
    from grader.cli.collect import run

    raise typer.Exit(0 if run(_course(), assignment, path, roster, groups, times) else 1)


@app.command()
def grade(
    assignment: Assignment = None,
    student: Annotated[str | None, typer.Option(metavar="ID", help="Only this student.")] = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Notebooks run at once. By default, one a core."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Also regrade what is unchanged.")] = False,
    accept: Annotated[
        bool,
        typer.Option("--accept", help="With --student: grade what looks like another assignment."),
    ] = False,
    unconfined: Annotated[
        bool,
        typer.Option("--unconfined", help="Let students' code reach your files and the network."),
    ] = False,
) -> None:
    """Grade what is new or changed, and show the scores.

    Each hand-in belongs in submitted/<student id>/<assignment>/. Manual marks are kept, and the
    late rule in term.toml is applied. The exit status is 1 if any submission could not be graded.
    """
    from grader.cli.grade import run

    course = _course().with_settings(Limits={"confined": False} if unconfined else {})
    is_complete = run(course, assignment, student, jobs, scheduler, force, accept)
    raise typer.Exit(0 if is_complete else 1)


@app.command()
def feedback(assignment: Assignment = None) -> None:
    """Write feedback pages, and the zip for the LMS.

    Each page in feedback/ works offline, and shows the score for each exercise, a hint for each
    lost point and the marker's comments. It never shows a hidden test.
    """
    from grader.cli.feedback import run

    run(_course(), assignment)


@app.command()
def export(
    to: Annotated[Path, typer.Option(metavar="FILE", help="The CSV file to write.")],
    assignment: Assignment = None,
    roster: Roster = None,
) -> None:
    """Write the grades as CSV, or into the LMS's own file.

    Each student has a status: graded, awaiting marking, on hold, not graded, unreadable, missing or
    excused. Only the first has a score. With --roster, scores are scaled to that file's maximum.
    Upload the grades before the feedback. Those that have changed since the last export are listed.
    """
    from grader.cli.export import run

    raise typer.Exit(0 if run(_course(), assignment, to, roster) else 1)


@app.command()
def report(assignment: Assignment = None) -> None:
    """Write one page on how the class did, to exports/.

    It shows the spread of scores, pass rates, misconceptions, what awaits marking with its model
    answer, and who needs attention.
    """
    from grader.cli.report import run

    run(_course(), assignment)


@app.command()
def status(assignment: Assignment = None) -> None:
    """Show where each assignment stands, and the next command to run."""
    from grader.cli.status import run

    run(_course(), assignment)


@app.command()
def reassign(
    assignment: Annotated[str, typer.Argument(help="A folder's name in source/.")],
    old: Annotated[str, typer.Argument(metavar="FROM", help="The id that it was filed under.")],
    new: Annotated[str, typer.Argument(metavar="TO", help="The id of the student who did it.")],
    attempt: Annotated[
        list[int] | None,
        typer.Option(metavar="N", help="Which one, if there are several. It can be repeated."),
    ] = None,
    all_of_them: Annotated[bool, typer.Option("--all", help="Give every attempt.")] = False,
) -> None:
    """Give a misfiled attempt to the right student.

    Its time of hand-in and its marks go with it, and it counts unless that student has a later one.
    """
    from grader.cli.reassign import run

    run(_course(), assignment, old, new, attempt or [], all_of_them)


@app.command()
def restore(
    assignment: Assignment = None,
    without_gradebook: Annotated[
        bool,
        typer.Option("--without-gradebook", help="Start a new gradebook. All marks are lost."),
    ] = False,
) -> None:
    """Put back the hand-ins that have gone from submitted/."""
    from grader.cli.restore import run

    run(_course(), assignment, without_gradebook)


@app.command()
def erase(
    student: Annotated[str, typer.Argument(help="The student's id.")],
    only: Annotated[
        str | None, typer.Option(metavar="ASSIGNMENT", help="Erase only this work of theirs.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Delete a student, with all their work, marks and feedback. It cannot be undone."""
    from grader.cli.erase import run

    run(_course(), student, only, yes)


def _course() -> "Course":
    from grader.course.folder import Course

    return Course.open(Path.cwd())
