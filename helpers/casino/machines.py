"""A row of slot machines: a bandit in which each pull wins or does not."""

from collections.abc import Iterable
from typing import Any

import gymnasium as gym
import numpy as np

from helpers.arguments import InputError, number, whole_number


class SlotMachines(gym.Env[np.int64, np.int64]):
    """Choose a machine to pull, again and again. The row keeps a tally in `wins` and `pulls`.

    Actions
        The number of a machine, from 0 to k - 1.
    Observations
        Always 0. A pull does not change any machine.
    Rewards
        1 with the machine's probability, and otherwise 0.
    Start
        `reset` clears the tally. The probabilities never change.
    End
        The episode is cut off (truncated) after `length` pulls.
    """

    def __init__(self, probabilities: Iterable[float], length: int = 50) -> None:
        self.probabilities = [number("A machine's probability", p, 0, 1) for p in probabilities]
        if not self.probabilities:
            raise InputError("probabilities needs one number for each machine.")
        self.k = len(self.probabilities)
        self.length = whole_number("length", length, 1, 10**9)
        self.action_space = gym.spaces.Discrete(self.k)
        self.observation_space = gym.spaces.Discrete(1)
        self.wins, self.pulls = np.zeros((2, self.k), dtype=np.int64)
        self._pulls_left = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.int64, dict[str, Any]]:
        super().reset(seed=seed)
        self.wins, self.pulls = np.zeros((2, self.k), dtype=np.int64)
        self._pulls_left = self.length
        return np.int64(0), {}

    def step(self, action: int | np.int64) -> tuple[np.int64, float, bool, bool, dict[str, Any]]:
        if self._pulls_left == 0:
            raise gym.error.ResetNeeded("The game is over, or has not begun. Call reset().")
        machine = whole_number("The chosen machine", action, 0, self.k - 1)
        won = self.np_random.random() < self.probabilities[machine]
        self.wins[machine] += won
        self.pulls[machine] += 1
        self._pulls_left -= 1
        return np.int64(0), float(won), False, self._pulls_left == 0, {}
