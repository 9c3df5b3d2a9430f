"""One full run of a notebook in a real kernel, with its times and its peak memory."""

import json
import os
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from tests.student_run import complaints, printed, run_as_student
from tests.support import ROOT

# ru_maxrss would start from the peak of the process that started the kernel.
PROBE = """
import json, re, pathlib
peak = re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())
print(json.dumps([int(peak[1]) * 1024 / 1e9, {}]))
"""


@dataclass(frozen=True)
class Run:
    notebook: NotebookNode
    seconds: float
    gigabytes: float
    value: Any

    def cell_seconds(self) -> dict[str, float]:
        return {cell.id: _seconds(cell) for cell in self.notebook.cells if cell.cell_type == "code"}


def measured(notebook: NotebookNode, folder: Path, value: str = "None", **variables: str) -> Run:
    """`value` is an expression to work out in the kernel at the end. Any error stops the run."""
    probe = nbformat.v4.new_code_cell(PROBE.format(value), id="probe")
    notebook = nbformat.from_dict({**notebook, "cells": [*notebook.cells, probe]})
    start = time.perf_counter()
    ran = run_as_student(notebook, folder, PYTHONPATH=str(ROOT), **variables)
    seconds = time.perf_counter() - start
    for cell, complaint in complaints(ran):
        print(f"In the cell {cell}: {complaint}")
    if any(output.output_type == "error" for c in ran.cells for output in c.get("outputs", [])):
        raise SystemExit("The notebook did not run to its end.")
    return Run(ran, seconds, *json.loads(printed(ran, "probe")))


def keep_to_two_cores() -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


def _seconds(cell: NotebookNode) -> float:
    times = cell.metadata.execution
    start, end = (datetime.fromisoformat(times[f"iopub.status.{s}"]) for s in ("busy", "idle"))
    return (end - start).total_seconds()
