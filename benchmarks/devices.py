"""Run both language-model lessons in full on a GPU, with no download.

    python -m benchmarks.devices [--device cuda]

The models have the shapes of gpt-neo-125m, gpt-neo-1.3B and the sentiment model, with random
weights, and the questions are the practice set. It needs Linux, and 6 GB of temporary disk.
"""

import argparse
import tempfile
from pathlib import Path

import nbformat

from benchmarks.runs import measured
from helpers.arguments import InputError
from helpers.language import pick_device
from tests.random_models import REAL_SHAPES, write_models
from tests.student_run import edited, offline, printed, with_data
from tests.support import LESSONS_THAT_DOWNLOAD, lesson_path

T4_GIGABYTES = 14.5 * 2**30 / 1e9
RESERVED = "torch.cuda.max_memory_reserved() / 1e9 if DEVICE == 'cuda' else None"


def check(path: Path, folder: Path, device: str) -> bool:
    """Print a lesson's times and memory, and say whether it fits a T4."""
    notebook = edited(nbformat.read(path, 4), 'pick_device("auto")', f"pick_device({device!r})")
    if path == lesson_path("06"):
        notebook = edited(notebook, 'LARGE if DEVICE == "cuda" else SMALL', "LARGE")
    run = measured(with_data(notebook, "practice"), folder, RESERVED, **offline(folder))
    print(f"\n{path.stem}: {run.seconds:.0f} s, and a peak of {run.gigabytes:.1f} GB of memory")
    if run.value:
        print(f"Peak GPU memory: {run.value:.1f} GB, where a T4 has {T4_GIGABYTES:.1f}")
    for cell, seconds in run.cell_seconds().items():
        if seconds >= 1:
            print(f"  {cell:<16}{seconds:8.1f} s")
    if path == lesson_path("06"):
        matches = printed(run.notebook, "match").count("✓ same")
        print(f"  Beam search matched the library's on {matches} of 3 prompts.")
        if not matches:  # random weights make near ties, so one prompt may differ by rounding
            raise SystemExit("Beam search does not work on this device.")
    return (run.value or 0) < T4_GIGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default="cuda", help="cuda, or cpu to try the command itself")
    try:
        device = pick_device(parser.parse_args().device)
    except InputError as error:
        raise SystemExit(error) from None
    with tempfile.TemporaryDirectory() as folder:
        write_models(Path(folder), REAL_SHAPES)
        fits = [check(path, Path(folder), device) for path in LESSONS_THAT_DOWNLOAD]
    if not all(fits):
        raise SystemExit("That would not fit a T4.")


if __name__ == "__main__":
    main()
