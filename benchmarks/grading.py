"""Time `course grade` against stock `nbgrader autograde` on one class, back to back.

    python benchmarks/grading.py [--students 100] [--assignment 01-restaurant-bandit]

Both get the same hand-ins in a fresh folder and the same two cores, and must agree on every score.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from grader import demo
from grader.course import Course
from grader.marks import Marks, read_marks
from grader.release import release

ROOT = Path(__file__).parents[1]


def make_class(folder: Path, assignment: str, size: int) -> Course:
    """Hand-ins that all differ, each as large as a real one with its plots saved."""
    course = demo.copy_course(Course.open(ROOT), folder)
    release(course, assignment)
    demo.make_up_class(course, assignment, size)
    for source in course.folder("source", assignment).glob("*.ipynb"):
        solved = NotebookClient(nbformat.read(source, 4), skip_cells_with_tag="").execute()
        outputs = {cell.id: cell.outputs for cell in solved.cells if cell.cell_type == "code"}
        for student in course.students("submitted", assignment):
            path = course.folder("submitted", assignment, student) / source.name
            notebook = json.loads(path.read_bytes())
            for cell in notebook["cells"]:
                if cell["id"] in outputs:
                    cell["outputs"] = outputs[cell["id"]]
            notebook["cells"].append(nbformat.v4.new_code_cell(f"author = {student!r}"))
            path.write_text(json.dumps(notebook, indent=1))
    return course


def timed(folder: Path, *command: str) -> float:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{' '.join(command[:2]):<30}{wall:8.1f} s wall{cpu:8.1f} s CPU", flush=True)
    return wall


def scores(folder: Path, assignment: str) -> dict[str, dict[str, Marks]]:
    with Course.open(folder).gradebook() as gradebook:
        return read_marks(gradebook, assignment)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--assignment", default="01-restaurant-bandit")
    options = parser.parse_args()
    name = options.assignment
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as temporary:
        ours, stock = Path(temporary, "ours"), Path(temporary, "stock")
        make_class(ours, name, options.students)
        shutil.copytree(ours, stock, ignore=shutil.ignore_patterns("nbgrader_config.py"))
        print(f"{options.students} submissions of {name}")
        grading = timed(stock, "nbgrader", "autograde", name) / timed(ours, "course", "grade", name)
        if scores(ours, name) != scores(stock, name):
            raise SystemExit("The two graders disagree.")
        timed(ours, "course", "grade", name)
        stock_feedback = timed(stock, "nbgrader", "generate_feedback", name)
        feedback = stock_feedback / timed(ours, "course", "feedback", name)
    print("The scores agree. The second `course grade` had nothing to do.")
    print(f"Grading is {grading:.1f} times as fast as stock, and feedback {feedback:.1f} times.")


if __name__ == "__main__":
    main()
