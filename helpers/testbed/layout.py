"""What agents and environments share: arrays that hold one run, or a row for each of many."""

from typing import Any

import numpy as np

from helpers.arguments import whole_number


class Layout:
    """An array of shape `shape` has an entry for each arm: (k,) for one run, (runs, k) for a batch.

    In a batch, `array[rows, a]` is the entry of each run's own arm.
    """

    def __init__(self, k: int) -> None:
        self.k = whole_number("k, the number of arms,", k, 1, 10**6)
        self.lay_out(None)

    def lay_out(self, runs: int | None) -> None:
        self.runs = None if runs is None else whole_number("runs", runs, 1, 10**7)
        self.shape = (self.k,) if runs is None else (runs, self.k)
        self.rows = np.arange(runs or 1)

    def pick(self, array: Any, a: Any) -> Any:
        """The entry of arm a, for one run or for each of a batch."""
        return array[a] if self.runs is None else array[self.rows, a]

    def _reseed(self, seed: int | None) -> None:
        """Give new luck to every generator kept here, or each copy would repeat the same draws."""
        for index, (name, value) in enumerate(list(vars(self).items())):
            if isinstance(value, np.random.Generator | np.random.RandomState):
                entropy = None if seed is None else [seed, index]
                setattr(self, name, type(value)(np.random.PCG64(entropy)))
