"""What agents and environments share: arrays that hold one run, or a row for each of many."""

from typing import Any

import numpy as np

from helpers.arguments import whole_number


class Layout:
    """An array of shape `shape` has an entry for each arm, and `array[rows, a]` picks arm a.

    For one run `shape` is (k,) and `a` is a number. For a batch `shape` is (runs, k), and `a` holds
    an arm for each run.
    """

    def __init__(self, k: int) -> None:
        self.k = whole_number("k, the number of arms,", k, 1, 10**6)
        self.lay_out(None)

    def lay_out(self, runs: int | None) -> None:
        self.runs = None if runs is None else whole_number("runs", runs, 1, 10**7)
        self.shape = (self.k,) if runs is None else (runs, self.k)
        self.rows: Any = ... if runs is None else np.arange(runs)
