"""Reading a cell's code."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

from grader.notebook.cells import statements


def test_two_jobs_can_parse_at_once():
    def parse(depth):
        return parse(depth - 1) if depth else len(statements("x = [f(1), (2, 3)]\n" * 300))

    def let_the_other_run(*_):
        time.sleep(0.0005)

    thresholds = gc.get_threshold()
    gc.set_threshold(200)
    gc.callbacks.append(let_the_other_run)  # as a finalizer may, in the middle of a parse
    try:
        with ThreadPoolExecutor(2) as threads:
            assert list(threads.map(parse, range(6))) == [300] * 6
    finally:
        gc.callbacks.remove(let_the_other_run)
        gc.set_threshold(*thresholds)
