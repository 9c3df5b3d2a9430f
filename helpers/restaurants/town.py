"""A town of restaurants: a bandit problem with one arm for each."""

from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers.arguments import InputError


class RestaurantTown(gym.Env[np.int64, np.int64]):
    """Choose where to eat, every evening of a stay.

    Actions
        The number of a restaurant, from 0 to k - 1.
    Observations
        Always 0. Nothing that you do changes the town, so it has a single state.
    Rewards
        The restaurant's true value, plus normal noise with standard deviation `noise`.
    Start
        `reset` begins a stay. The true values never change; by default they are ten fixed
        draws from N(0, 1).
    End
        The stay is cut off (truncated) after `days` evenings.
    """

    def __init__(
        self,
        true_values: ArrayLike | None = None,
        *,
        noise: float = 0.0,
        days: int = 90,
        seed: int | None = None,
    ) -> None:
        if true_values is None:
            true_values = np.random.RandomState(0).normal(0, 1, 10)
        values = np.array(true_values, dtype=float)
        if values.ndim != 1 or values.size == 0 or not np.isfinite(values).all():
            raise InputError("true_values needs one finite number for each restaurant.")
        if not 0 <= noise < np.inf:
            raise InputError(f"noise is a standard deviation, so it is 0 or more, not {noise}.")
        if not isinstance(days, int | np.integer) or days < 1:
            raise InputError(f"days must be a whole number, 1 or more, not {days!r}.")
        values.flags.writeable = False
        self.true_values = values
        self.k = len(values)
        self.best = int(values.argmax())
        self.noise = noise
        self.days = days
        self.action_space = gym.spaces.Discrete(self.k)
        self.observation_space = gym.spaces.Discrete(1)
        self._evenings_left = 0
        super().reset(seed=seed)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.int64, dict[str, Any]]:
        super().reset(seed=seed)
        self._evenings_left = self.days
        return np.int64(0), {}

    def step(self, action: ArrayLike) -> tuple[np.int64, float, bool, bool, dict[str, Any]]:
        if self._evenings_left == 0:
            raise gym.error.ResetNeeded(
                "The stay is over, or has not begun. Call town.reset() once, then town.step() "
                f"once for each of the town.days = {self.days} evenings."
            )
        if np.ndim(action) != 0:
            raise InputError(f"You can eat at one restaurant an evening, but you chose {action!r}.")
        reward = float(self.meals(action))
        self._evenings_left -= 1
        return np.int64(0), reward, False, self._evenings_left == 0, {}

    def meals(self, actions: ArrayLike) -> NDArray[np.float64]:
        """The rewards for any number of visits at once, without using up evenings."""
        chosen = np.asarray(actions)
        if chosen.dtype.kind not in "iu" or np.count_nonzero((chosen < 0) | (chosen >= self.k)):
            raise InputError(
                f"A restaurant is a whole number (an int) from 0 to {self.k - 1}, not {chosen}."
            )
        luck = self.noise * self.np_random.standard_normal(chosen.shape)
        return np.asarray(self.true_values[chosen] + luck)

    def __repr__(self) -> str:
        return f"<a town of {self.k} restaurants, noise {self.noise:g}, {self.days} days>"
