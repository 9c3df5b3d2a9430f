"""The cells' own cost: `python benchmarks/bare.py NOTEBOOK...` prints the mean CPU seconds.

The graded notebooks run one after another in one IPython shell, hidden tests and plots included.
The first runs twice, so that no import is counted.
"""

import gc
import json
import os
import sys
import time
from pathlib import Path

from grader.sandbox.launcher import FIXED_VARIABLES
from grader.sandbox.shell import grading_shell


def cpu_seconds(path: Path) -> float:
    cells = json.loads(path.read_bytes())["cells"]
    shell = grading_shell()
    shell.reset(new_session=False)
    gc.freeze()
    start = time.process_time()
    for cell in cells:
        if cell["cell_type"] == "code" and "skip-execution" not in cell["metadata"].get("tags", []):
            shell.run_cell("".join(cell["source"]))
    return time.process_time() - start


if __name__ == "__main__":
    os.environ.update(FIXED_VARIABLES)
    paths = list(map(Path, sys.argv[1:]))
    _, *costs = map(cpu_seconds, [paths[0], *paths])
    print(sum(costs) / len(costs), file=sys.__stdout__)
