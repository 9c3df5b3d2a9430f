"""What the run loop expects of an agent."""

from typing import Any

import numpy as np

from helpers.arguments import InputError
from helpers.testbed.environment import BanditEnvironment
from helpers.testbed.layout import Layout


class Agent(Layout):
    """Plays one run at a time. This one chooses at random; a subclass writes the three methods.

    It learns only the number of arms from `env`, and draws its random numbers from `self.rng`.
    """

    def __init__(self, env: BanditEnvironment) -> None:
        if not isinstance(env, BanditEnvironment):
            raise InputError(
                f"An agent's first argument is a bandit, such as StationaryBandit(10), not {env!r}."
            )
        super().__init__(env.k)
        self.rng = np.random.default_rng()

    def reset(self) -> None:
        """Forget everything. Called before each run."""

    def pi(self, t: int) -> Any:
        """The arm to pull on step t, which counts from 1."""
        return self.rng.integers(self.k, size=self.runs)

    def train(self, a: Any, r: Any) -> None:
        """Learn that arm a has paid the reward r."""

    def begin(self, seed: int | None = None, runs: int | None = None) -> None:
        """Get ready for a new run, or a batch of them."""
        self.lay_out(runs)
        self._reseed(seed)
        self.reset()


class BatchAgent(Agent):
    """Plays `self.runs` runs at once: `pi` gives, and `train` takes, one entry for each."""
