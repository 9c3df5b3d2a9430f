"""Time every command, grading beside stock nbgrader, and the notebooks, on two cores of Linux.

python -m benchmarks [PART ...]
"""

import argparse

from benchmarks.classes import SURVEY, WITH_TORCH
from benchmarks.commands import time_commands
from benchmarks.grading import compare
from benchmarks.many_files import time_many_files
from benchmarks.notebooks import time_notebooks
from benchmarks.runs import keep_to_two_cores
from tests.support import NOTEBOOKS


def main() -> None:
    parts = {
        "commands": lambda: time_commands(options.sizes),
        "files": time_many_files,
        "fixed": lambda: compare(
            [SURVEY, WITH_TORCH], options.students, options.stock, in_full=True
        ),
        "lessons": lambda: compare(lessons, options.students, options.stock, in_full=False),
        "notebooks": lambda: time_notebooks(options.data, options.lesson),
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, 100, 1000])
    parser.add_argument("--students", type=int, default=100, help="the class to compare on")
    parser.add_argument("--stock", type=int, default=10, help="how many stock grades: 4, 6, 8, ...")
    parser.add_argument("--lesson", default="", help="only the lessons whose names start so")
    parser.add_argument("--data", default="practice", help="the questions for lesson 06")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    lessons = [path.stem for path in NOTEBOOKS if path.stem.startswith(options.lesson)]
    keep_to_two_cores()
    for part in options.parts or parts:
        parts[part]()


main()
