"""A world whose rules are all written out in a table, to plan with or to play in."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Generic, TypeAlias, TypeVar

import gymnasium as gym
import numpy as np

from helpers.arguments import InputError, whole_number

State = TypeVar("State", bound=Hashable)

Outcome: TypeAlias = tuple[float, State, float]
"""A probability, the next state and the reward."""

Mdp: TypeAlias = dict[State, dict[str, list[Outcome[State]]]]
"""`mdp[state][action]` lists the outcomes. A terminal state has no actions."""


class TableWorld(gym.Env[np.int64, np.int64], Generic[State]):
    """Follow the table `mdp`, one step at a time.

    Actions
        A position in `actions`.
    Observations
        A position in `states`.
    Rewards
        That of the outcome which is drawn.
    Start
        The state `start`.
    End
        The episode ends (terminates) in a state that has no actions.
    """

    def __init__(self, mdp: Mdp[State], start: State, actions: Sequence[str]) -> None:
        self.mdp, self.start = mdp, start
        self.states, self.actions = list(mdp), list(actions)
        self.action_space = gym.spaces.Discrete(len(self.actions))
        self.observation_space = gym.spaces.Discrete(len(self.states))
        self._observations = {state: np.int64(index) for index, state in enumerate(mdp)}
        self.state: State | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.int64, dict[str, Any]]:
        super().reset(seed=seed)
        self.state = self.start
        return self._observations[self.start], {}

    def step(self, action: int | np.int64) -> tuple[np.int64, float, bool, bool, dict[str, Any]]:
        if self.state is None or not self.mdp[self.state]:
            raise gym.error.ResetNeeded("The episode is over, or has not begun. Call reset().")
        name = self.actions[whole_number("The action", action, 0, len(self.actions) - 1)]
        luck = self.np_random.random()
        for probability, state, reward in self.mdp[self.state][name]:  # noqa: B007
            if (luck := luck - probability) < 0:
                break
        self.state = state
        return self._observations[state], reward, not self.mdp[state], False, {}

    def episode(
        self, policy: Mapping[State, str], seed: int, longest: int = 1000
    ) -> tuple[list[State], list[float]]:
        """The states that a policy visits, and its rewards, for at most `longest` steps."""
        self.reset(seed=seed)
        states, ended = [self.start], False
        rewards: list[float] = []
        while not ended and len(rewards) < longest:
            action = policy.get(states[-1])
            if action not in self.actions:
                raise InputError(
                    f"In the state {states[-1]!r} the policy gives {action!r}. It must give one of "
                    f"{', '.join(self.actions)}."
                )
            observation, reward, ended, *_ = self.step(self.actions.index(action))
            states.append(self.states[observation])
            rewards.append(reward)
        return states, rewards
