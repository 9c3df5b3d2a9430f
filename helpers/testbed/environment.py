"""Bandits as Gymnasium environments, for one run or for many at once."""

import copy
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np

from helpers.arguments import InputError, explained, whole_number
from helpers.testbed.layout import Layout

FOR_A_BATCH = (
    "Here `a` holds an arm for each run, so use self.pick(array, a) and axis=-1. "
    "If your bandit is written for one run only, set batched = False."
)


class BanditEnvironment(Layout, gym.Env[np.int64, Any]):
    """A bandit with k arms. A subclass writes `bandit_reset` and `bandit_step`.

    It sets `batched = True` if those two also work with a row for each run. Otherwise a batch is
    played on a copy for each run, which gives the same results far more slowly.

    Actions
        The number of an arm, from 0 to k - 1. In a batch, an array with one for each run.
    Observations
        Always 0.
    Rewards
        Whatever `bandit_step` pays. Its regret is reported as `info["average_regret"]`.
    Start
        `reset` calls `bandit_reset`. With `options={"runs": n}` it begins a batch of n runs.
    End
        Never.
    """

    batched = False

    def __init__(self, k: int) -> None:
        super().__init__(k)
        self.action_space = gym.spaces.Discrete(self.k)
        self.observation_space = gym.spaces.Discrete(1)
        self._has_begun = False
        self._copies: list[BanditEnvironment] = []

    def bandit_reset(self) -> None:
        """Set up a new bandit, drawing from `self.np_random`."""

    def bandit_step(self, a: Any) -> tuple[Any, Any]:
        """The reward for pulling arm a, and the regret: the best arm's mean less that of arm a."""
        raise InputError(f"{type(self).__name__} needs a method `bandit_step(self, a)`.")

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.int64, dict[str, Any]]:
        if seed is not None:
            self._reseed(seed)
        super().reset(seed=seed)
        runs = (options or {}).get("runs")
        self._copies = []
        if runs is not None and not self.batched:
            self._copies = [copy.deepcopy(self) for _ in range(runs)]
            for each in self._copies:
                each.reset(seed=int(self.np_random.integers(2**62)))
        self.lay_out(runs)
        if not self._copies:
            self.bandit_reset()
        self._has_begun = True
        return np.int64(0), {}

    def step(self, action: Any) -> tuple[np.int64, Any, bool, bool, dict[str, Any]]:
        if not self._has_begun:
            raise gym.error.ResetNeeded("Call reset() before the first step().")
        if self.runs is None:
            reward, regret = map(float, self._outcome(self._one_arm(action)))
        elif self._copies:
            pairs = zip(self._copies, self._arms(action).tolist(), strict=True)
            reward, regret = np.transpose([each._outcome(arm) for each, arm in pairs])
        else:
            with explained(FOR_A_BATCH, IndexError, TypeError, ValueError):
                reward, regret = self._outcome(self._arms(action))
        return np.int64(0), reward, False, False, {"average_regret": regret}

    def _one_arm(self, action: Any) -> int:
        if isinstance(action, np.ndarray) and action.ndim == 0:
            action = action.item()
        return whole_number("The chosen arm", action, 0, self.k - 1)

    def _arms(self, action: Any) -> Any:
        arms = np.asarray(action)
        if arms.shape != (self.runs,):
            got = "None" if action is None else f"the shape {arms.shape}"
            raise InputError(
                f"`pi` must return one arm for each run: an array of shape ({self.runs},), not "
                f"{got}. Is a `return`, an `axis=1` or a `size=self.runs` missing?"
            )
        if arms.dtype.kind not in "iu":
            raise InputError(f"`pi` must return whole numbers, not an array of {arms.dtype}.")
        for extreme in (arms.min(), arms.max()):
            self._one_arm(int(extreme))
        return arms

    def _outcome(self, a: Any) -> tuple[Any, Any]:
        outcome, shape = self.bandit_step(a), self.shape[:-1]
        is_pair = isinstance(outcome, tuple | list) and len(outcome) == 2
        if not is_pair or outcome[0] is None or outcome[1] is None:
            raise InputError("`bandit_step` must return two things: the reward and the regret.")
        for name, value in zip(("reward", "regret"), outcome, strict=True):
            found = value.shape if isinstance(value, np.ndarray | np.generic) else np.shape(value)
            if found != shape:
                wanted = f"one for each run, in the shape {shape}" if shape else "a single number"
                raise InputError(
                    f"The {name} from `bandit_step` has the shape {found}, but must be {wanted}. "
                    "Use self.pick(array, a), and work along axis=-1."
                )
        return outcome[0], outcome[1]


class DiceBandit(BanditEnvironment):
    """Each arm is a die, which pays what it rolls."""

    batched = True

    def __init__(self, sides: Sequence[int] = (4, 6, 8, 12)) -> None:
        super().__init__(k=len(sides))
        self.sides = [whole_number("A die's number of sides", n, 1, 10**6) for n in sides]

    def bandit_reset(self) -> None:
        dice = np.broadcast_to(self.sides, self.shape)  # the same dice for each run,
        self.dice = self.np_random.permuted(dice, axis=-1)  # in an order of its own

    def bandit_step(self, a: Any) -> tuple[Any, Any]:
        sides = self.pick(self.dice, a)
        reward = self.np_random.integers(1, sides + 1)
        regret = (max(self.sides) - sides) / 2  # a die with n sides has the mean (n + 1) / 2
        return reward, regret
