"""Simple parts that the checks use with your code, so that no slip costs you points twice."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray


class Learner(Protocol):
    def learn(self, arm: int, reward: float) -> None: ...


AnyLearner = TypeVar("AnyLearner", bound=Learner)


def taught(agent: AnyLearner, experience: Iterable[tuple[int, float]]) -> AnyLearner:
    """The agent, once it has learned from each (arm, reward) in turn."""
    for arm, reward in experience:
        agent.learn(arm, reward)
    return agent


class Stubborn:
    """An agent that chooses among its favourites whatever happens, and notes what it is told."""

    def __init__(self, k: int, favourites: Sequence[int], rng: np.random.Generator) -> None:
        self.k, self.favourites, self.rng = k, favourites, rng
        self.lessons: list[tuple[int, float]] = []

    def choose(self) -> int:
        return self.favourites[int(self.rng.integers(len(self.favourites)))]

    def learn(self, arm: int, reward: float) -> None:
        self.lessons.append((arm, reward))


class Forecaster:
    """A model that moves on to its next forecast each time that it learns.

    It notes what it is told, and keeps to its last forecast once they run out.
    """

    def __init__(self, *forecasts: Sequence[float]) -> None:
        self.forecasts = forecasts
        self.lessons: list[tuple[int, float]] = []

    def probabilities(self) -> NDArray[np.float64]:
        return np.array(self.forecasts[min(len(self.lessons), len(self.forecasts) - 1)])

    def learn(self, arm: int, reward: float) -> None:
        self.lessons.append((arm, reward))
