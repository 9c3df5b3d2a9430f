"""`course init`."""

from pathlib import Path

from grader.basics.wording import TERM_FILE, count
from grader.cli.terminal import say, shown
from grader.publish.new_course import init


def run(folder: Path) -> None:
    lessons = count(len(init(folder).assignments()), "lesson")
    say(f"Made a course of {lessons} in {shown(folder)}. It holds the answers: keep it private.")
    say(f"Go there and run `course release`. Due dates and the late rule go in {TERM_FILE}.")
