"""Ways to choose a slot machine, given the wins and pulls of each so far. The lesson shows these.

Saved games are replayed through them, so a change to how they draw would change old scoreboards.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Counts: TypeAlias = NDArray[np.int64]
Random: TypeAlias = np.random.Generator | np.random.RandomState
Strategy: TypeAlias = Callable[[Counts, Counts, Random], int]


def greedy(wins: Counts, pulls: Counts, rng: Random) -> int:
    estimates = wins / np.maximum(pulls, 1)  # an untried machine counts 0
    tie_breaks = 1e-12 * rng.random(len(pulls))  # far too small to do anything else
    return int((estimates + tie_breaks).argmax())


def epsilon_greedy(wins: Counts, pulls: Counts, rng: Random, epsilon: float = 0.1) -> int:
    if rng.random() < epsilon:
        return int(rng.choice(len(pulls)))
    return greedy(wins, pulls, rng)


def ucb(wins: Counts, pulls: Counts, rng: Random, c: float = 0.5) -> int:
    if not pulls.all():
        return int(pulls.argmin())  # first try each machine once, in order
    t = pulls.sum() + 1
    scores = wins / pulls + c * np.sqrt(np.log(t) / pulls)
    return int(scores.argmax())


def thompson(wins: Counts, pulls: Counts, rng: Random) -> int:
    losses = pulls - wins
    guesses = rng.beta(1 + wins, 1 + losses)  # one plausible probability for each machine
    return int(np.argmax(guesses))
