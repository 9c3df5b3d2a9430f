"""A made-up class's work, with answers drawn from samples/."""

import random
import re
from collections.abc import Iterator

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.course.folder import Course
from grader.demo.samples import Sample, answered, read_samples, samples_file
from grader.notebook.cells import grade_id
from grader.notebook.reading import read_notebook

SOLUTION_MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
WORST_SLIP_RATE = 0.5


def made_up_work(course: Course, assignment: str, size: int) -> Iterator[dict[str, NotebookNode]]:
    """Each student's notebooks. The first gets all right, and each further one is less careful."""
    blanks = {}
    for path in sorted(course.folder("release", assignment).glob("*.ipynb")):
        file = samples_file(course.root, path.name)
        samples = read_samples(file) if file.exists() else []
        solution = read_notebook(course.folder("source", assignment) / path.name)
        blanks[path.name] = read_notebook(path), samples + _missing_solutions(solution, samples)
    for number in range(size):
        rng, slip_rate = random.Random(f"{assignment} {number}"), number / max(size - 1, 1)
        yield {
            name: answered(blank, _choose_answers(samples, WORST_SLIP_RATE * slip_rate, rng))
            for name, (blank, samples) in blanks.items()
        }


def _missing_solutions(solution: NotebookNode, samples: list[Sample]) -> list[Sample]:
    """Where samples/ has only wrong answers, the right one is the instructor's."""
    covered = {sample.cell for sample in samples if sample.verdict != "wrong"}
    return [
        Sample(name, "right", "the solution", "", SOLUTION_MARKER.sub("", cell.source))
        for cell in solution.cells
        if is_solution(cell) and cell.cell_type == "code"
        if (name := grade_id(cell) or "") not in covered
    ]


def _choose_answers(samples: list[Sample], slip_rate: float, rng: random.Random) -> dict[str, str]:
    answers = {}
    for cell in dict.fromkeys(sample.cell for sample in samples):
        slips = rng.random() < slip_rate
        if slips and rng.random() < 0.2:
            continue  # left blank
        own = [sample for sample in samples if sample.cell == cell]
        fitting = [sample for sample in own if (sample.verdict == "wrong") == slips] or own
        # As in a real class, some mistakes are far more common than others.
        weights = [1 / rank**2 if slips else 1 for rank in range(1, len(fitting) + 1)]
        answers[cell] = rng.choices(fitting, weights)[0].source
    return answers
