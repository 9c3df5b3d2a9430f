"""Step-by-step results of many runs, kept as sums so that more runs can be added."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Measure: TypeAlias = Literal["reward", "optimal", "regret", "total_reward"]
MEASURES: tuple[Measure, ...] = ("reward", "optimal", "regret", "total_reward")


@dataclass(frozen=True, eq=False, repr=False)
class Curves:
    """For each step: its reward, whether its arm was the best, and the regret and reward so far."""

    runs: int
    sums: NDArray[np.float64]
    """By power (the values, then their squares), by measure and by step."""

    @classmethod
    def empty(cls, steps: int) -> "Curves":
        return cls(0, np.zeros((2, len(MEASURES), steps)))

    @property
    def steps(self) -> int:
        return int(self.sums.shape[-1])

    def mean(self, measure: Measure) -> NDArray[np.float64]:
        return np.asarray(self.sums[0, MEASURES.index(measure)] / self.runs)

    def error(self, measure: Measure) -> NDArray[np.float64]:
        """The standard error of the mean. One run gives no measure of it, and so gives nan."""
        spread = self.sums[1, MEASURES.index(measure)] / self.runs - self.mean(measure) ** 2
        return np.asarray(np.sqrt(np.maximum(spread, 0) / (self.runs - 1 or np.nan)))

    def __add__(self, other: "Curves") -> "Curves":
        return Curves(self.runs + other.runs, self.sums + other.sums)

    def __repr__(self) -> str:
        return f"<{self.runs} runs of {self.steps} steps>"
