"""The recycling robot of Sutton and Barto's example 3.3, driven by a table that you supply."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from helpers.arguments import InputError, number
from helpers.planning.world import Mdp, Outcome, TableWorld

STATES = ("high", "low")
ACTIONS = ("search", "wait", "recharge")


class RecyclingRobot(TableWorld[str]):
    """Collect cans without running flat. `state` is the battery's level now, "high" or "low".

    Actions
        Search, wait and recharge. One that the table lacks for a state does nothing, and pays 0.
    Observations
        0 for high and 1 for low.
    Rewards
        As in the table.
    Start
        High.
    End
        Never.
    """

    def __init__(self, mdp: Mdp[str], rng: np.random.Generator | int | None = None) -> None:
        table = checked(mdp)
        idle = {state: {name: [(1.0, state, 0.0)] for name in ACTIONS} for state in STATES}
        super().__init__({state: idle[state] | table[state] for state in STATES}, "high", ACTIONS)
        self.reset(seed=int(np.random.default_rng(rng).integers(2**62)))

    def act(self, action: str) -> float:
        """Take an action by its name, and return the reward."""
        if not isinstance(action, str) or action not in ACTIONS:
            raise InputError(f"The action must be one of {ACTIONS}, not {action!r}.")
        return self.step(ACTIONS.index(action))[1]


def checked(mdp: Any) -> Mdp[str]:
    """The table, once it is certain that it describes a robot."""
    if not isinstance(mdp, Mapping) or set(mdp) != set(STATES):
        raise InputError("The table must be a dictionary with the two keys 'high' and 'low'.")
    for state, actions in mdp.items():
        if not isinstance(actions, Mapping) or not set(actions) <= set(ACTIONS):
            raise InputError(f"mdp[{state!r}] must be a dictionary with keys among {ACTIONS}.")
    return {
        state: {
            name: _outcomes(f"mdp[{state!r}][{name!r}]", mdp[state][name]) for name in mdp[state]
        }
        for state in STATES
    }


def _outcomes(place: str, outcomes: Any) -> list[Outcome[str]]:
    checked_outcomes = []
    for outcome in outcomes if isinstance(outcomes, list | tuple) else [None]:
        match outcome:
            case [probability, "high" | "low" as state, reward]:
                probability = number(f"A probability in {place}", probability, 0, 1)
                reward = number(f"A reward in {place}", reward, -math.inf, math.inf)
                checked_outcomes.append((probability, state, reward))
            case _:
                raise InputError(
                    f"{place} must be a list of tuples (probability, next_state, reward), even if "
                    f"there is only one, and next_state 'high' or 'low'. It is {outcomes!r}."
                )
    if not math.isclose(total := sum(p for p, _, _ in checked_outcomes), 1):
        raise InputError(f"The probabilities in {place} add up to {total:g}, not to 1.")
    return checked_outcomes
