"""Run both language-model lessons in full on the real models, on two cores.

    python -m benchmarks.language [--data TruthfulQA.csv]

Lesson 07's tuning is then repeated with two more seeds. It fails unless the models learn.
"""

import argparse
import tempfile
from pathlib import Path

import nbformat
import numpy as np
from nbformat import NotebookNode

from benchmarks.runs import Run, keep_to_two_cores, measured
from helpers.alignment.reviews import table_of
from helpers.language.questions import TRUTHFUL_QA
from tests.student_run import edited, printed, with_data
from tests.support import lesson_path

LEAST_RISE = 0.15


def timed(name: str, notebook: NotebookNode, value: str) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        notebook = edited(notebook, 'pick_device("auto")', 'pick_device("cpu")')
        run = measured(notebook, Path(folder), value)
    print(f"\n{name}: {run.seconds:.0f} s, and a peak of {run.gigabytes:.2f} GB", flush=True)
    return run


def fine_tuning_learns(data: str) -> bool:
    notebook = with_data(nbformat.read(lesson_path("06"), 4), data)
    run = timed("Lesson 06", notebook, "list(held_out.values())")
    print(printed(run.notebook, "data").strip(), "The held-out loss:", np.round(run.value, 3))
    return bool(run.value[-1] < run.value[0])


def reward_rises(seed: int) -> bool:
    notebook = edited(nbformat.read(lesson_path("07"), 4), "SEED = 0", f"SEED = {seed}")
    if seed:
        notebook.cells = [cell for cell in notebook.cells if cell.id != "no-penalty"]
    run = timed(
        f"Lesson 07, seed {seed}{', with the penalty only' * bool(seed)}", notebook, "results"
    )
    print(table_of(run.value).to_string())
    for name, samples in run.value.items():
        print(f"{name}: {samples['text'][0]!r}")
    before, after, *_ = (np.mean(samples["reward"]) for samples in run.value.values())
    return bool(after - before >= LEAST_RISE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=lambda path: Path(path).resolve(), help="a CSV file")
    data = str(parser.parse_args().data or TRUTHFUL_QA)
    keep_to_two_cores()
    if not all([fine_tuning_learns(data), *map(reward_rises, range(3))]):
        raise SystemExit("A model did not learn enough.")


if __name__ == "__main__":
    main()
