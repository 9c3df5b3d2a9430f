"""A bandit whose payoffs are all drawn ahead, so that anyone can be replayed on the same ones."""

from dataclasses import dataclass
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from helpers.arguments import number, whole_number

ARMS = 4
BLOCKS = 6
BLOCK_TRIALS = 35
TRIALS = BLOCKS * BLOCK_TRIALS
GOOD_MEAN = 6


@dataclass(frozen=True, eq=False)
class Schedule:
    payoffs: NDArray[np.float64]
    """What each arm (column) would pay on each trial (row)."""
    best: NDArray[np.int64]
    """The arm with the highest mean on each trial."""

    @property
    def k(self) -> int:
        return int(self.payoffs.shape[1])

    @property
    def best_payoffs(self) -> NDArray[np.float64]:
        return np.asarray(self.payoffs[np.arange(len(self.best)), self.best])


def draw_schedule(seed: int, noise: float = 2.0) -> Schedule:
    """Six blocks, each with a good arm of its own. `noise` is a payoff's standard deviation."""
    noise = number("noise", noise, 0, 1000)
    # numpy promises that RandomState's numbers never change, and saved play depends on that.
    rng = np.random.RandomState(whole_number("The seed", seed, 0, 2**32 - 1))
    good_arms, blocks = [], []
    for _ in range(BLOCKS):
        good_arms.append(rng.randint(ARMS))
        blocks.append(rng.normal(0, noise, (BLOCK_TRIALS, ARMS)))
        blocks[-1][:, good_arms[-1]] += GOOD_MEAN
    return Schedule(np.concatenate(blocks), np.repeat(good_arms, BLOCK_TRIALS))


class ScheduledBandit(gym.Env[np.int64, np.int64]):
    """Pull one arm on each trial of a schedule.

    Actions
        The number of an arm, from 0 to k - 1.
    Observations
        Always 0. Nothing announces a new block.
    Rewards
        The schedule's payoff for that arm on that trial.
    Start
        `reset` goes back to the first trial. The payoffs are the same in every episode.
    End
        The episode is cut off (truncated) after the schedule's last trial.
    """

    def __init__(self, schedule: Schedule) -> None:
        self.k, self.trials = schedule.k, len(schedule.payoffs)
        self.action_space = gym.spaces.Discrete(self.k)
        self.observation_space = gym.spaces.Discrete(1)
        self._payoffs: list[list[float]] = schedule.payoffs.tolist()
        self._trial = self.trials

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.int64, dict[str, Any]]:
        super().reset(seed=seed)
        self._trial = 0
        return np.int64(0), {}

    def step(self, action: int | np.int64) -> tuple[np.int64, float, bool, bool, dict[str, Any]]:
        if self._trial == self.trials:
            raise gym.error.ResetNeeded("The session is over, or has not begun. Call reset().")
        reward = self._payoffs[self._trial][whole_number("The chosen arm", action, 0, self.k - 1)]
        self._trial += 1
        return np.int64(0), reward, False, self._trial == self.trials, {}
