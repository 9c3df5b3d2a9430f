"""Each solved notebook in full, as a student runs it."""

import tempfile
from pathlib import Path

import nbformat

from benchmarks.runs import measured
from tests.student_run import with_data
from tests.support import NOTEBOOKS


def time_notebooks(data: str, start: str) -> None:
    source = Path(data).resolve() if Path(data).exists() else data
    print("\nSeconds for a solved notebook with the start of its kernel, and its peak GB")
    for path in (path for path in NOTEBOOKS if path.stem.startswith(start)):
        with tempfile.TemporaryDirectory() as folder:
            run = measured(with_data(nbformat.read(path, 4), source), Path(folder))
        print(f"{path.stem:<30}{run.seconds:8.1f}{run.gigabytes:6.1f}", flush=True)
