"""Simple parts that the checks pass to your functions in place of your own.

With these, a slip in one exercise cannot cost you points in the next.
"""

from collections.abc import Callable, Sequence
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

Policy = Callable[[ArrayLike, np.random.Generator], int]


def always(restaurant: int) -> Policy:
    """A policy that goes to one restaurant, whatever the estimates."""
    return lambda estimates, rng: restaurant


def critic(estimates: ArrayLike, rng: np.random.Generator) -> int:
    """A policy that tries the restaurants in order, then keeps returning to the worst."""
    scores = np.asarray(estimates).tolist()
    return int(scores.index(0 if 0 in scores else min(scores)))


def latest_meals(actions: Sequence[int], rewards: Sequence[float], k: int) -> NDArray[np.float64]:
    """An estimator that remembers only the last meal at each restaurant."""
    # Whatever is not a number is passed over, so that the check gets to say what went wrong.
    latest = {a: r for a, r in zip(actions, rewards, strict=False) if isinstance(r, Real)}
    return np.array([latest.get(restaurant, 0.0) for restaurant in range(k)])
