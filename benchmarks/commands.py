"""Every `course` subcommand, from a Moodle download of the first lesson to the report."""

import shutil
import tempfile
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path

from nbgrader.api import Grade
from sqlalchemy import update

from benchmarks.classes import class_of
from benchmarks.stopwatch import Cost, timed
from grader.course.folder import Course
from grader.demo.made_up_moodle import FATES, write_download
from tests.support import NOTEBOOKS

LESSON = NOTEBOOKS[0].stem


def time_commands(sizes: Sequence[int]) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder, new = Path(temporary), Path(temporary, "new")
        print("\nSeconds, for all the lessons")
        for place, command in [
            (folder, ["--help"]),
            (folder, ["init", "new"]),
            (new, ["release"]),
            (new, ["publish", "../published"]),
            (folder, ["demo"]),
        ]:
            print(f"{command[0]:<30}{timed(place, 'course', *command).seconds:8.2f}", flush=True)
        costs = [_time_class(shutil.copytree(new, folder / str(size)), size) for size in sizes]
    print(f"\n{'Seconds, and peak MB':<30}" + "".join(f"{size:>16}" for size in sizes))
    for name in costs[0]:
        cells = (f"{each[name].seconds:10.1f}{each[name].megabytes:6.0f}" for each in costs)
        print(f"{name:<30}{''.join(cells)}", flush=True)


def _time_class(folder: Path, size: int) -> dict[str, Cost]:
    course, roster = Course.open(folder), ["--roster", "worksheet.csv"]
    write_download(class_of(course, LESSON, size), 0, folder / "download.zip", folder / roster[1])
    (folder / "term.toml").write_text("[late]\npercent_per_day = 10")
    status = int("cut off" in FATES[:size])
    collect = ("course", "collect", LESSON, "download.zip", *roster)
    costs = {
        "collect": timed(folder, *collect, status=status),
        "collect, with nothing new": timed(folder, *collect, status=status),
        "grade": timed(folder, "course", "grade", status=status),
    }
    with course.gradebook() as gradebook:
        waiting = update(Grade).filter_by(needs_manual_grade=True)
        gradebook.db.execute(waiting.values(manual_score=1, needs_manual_grade=False))
        gradebook.db.commit()
    idle = [timed(folder, "course", "grade", status=status) for _ in range(3)]
    return costs | {
        "grade, with nothing to do": sorted(idle, key=attrgetter("seconds"))[1],
        "status": timed(folder, "course", "status"),
        "feedback": timed(folder, "course", "feedback"),
        "export": timed(folder, "course", "export", "--to", "grades.csv"),
        "export --roster": timed(folder, "course", "export", "--to", "filled.csv", *roster),
        "report": timed(folder, "course", "report"),
    }
