"""Simple parts that the checks pass to your functions, so that no slip costs you points twice."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from helpers.arguments import InputError, explained, whole_number
from helpers.planning.world import Mdp
from helpers.workshop.robot import checked

Payoff = Callable[[int, int], float]


def watched(algorithm: Callable[[Any], object], payoff: Payoff) -> "Returned":
    """An algorithm's results on a bandit that pays `payoff(a, n)` for its n-th pull, exactly.

    Beside them stand the "arms" that it pulled and the "times" that it passed.
    """
    arms: list[int] = []
    times: list[int] = []

    def bandit(a: int, t: int, rng: object = None) -> float:
        arms.append(whole_number("The arm passed to the bandit", np.asarray(a)[()], 0, 4))
        times.append(t)
        return payoff(arms[-1], len(arms))

    with explained("Is a count still 0 when you divide by it?", ZeroDivisionError):
        return Returned(_results(algorithm(bandit)), arms=arms, times=times)


def only(results: object, *keys: str) -> dict[str, Any]:
    return _results(results).only(*keys)


def _results(returned: object) -> "Returned":
    if not isinstance(returned, Mapping):
        raise InputError(f"Return a dictionary of the results, not {type(returned).__name__}.")
    return Returned(returned)


class Returned(dict[str, Any]):
    def __missing__(self, key: str) -> None:
        raise InputError(f"The dictionary that you return has no key {key!r}.")

    def only(self, *keys: str) -> dict[str, Any]:
        return {key: self[key] for key in keys}


def paying(*payoffs: float) -> Payoff:
    """Each arm always pays the same."""
    return lambda a, n: payoffs[a]


def in_turn(*payoffs: float) -> Payoff:
    """These rewards come one after the other, round and round, whichever arms are pulled."""
    return lambda a, n: payoffs[(n - 1) % len(payoffs)]


def seesaw(from_high: float, from_low: float, stays_high: float = 0.0) -> Mdp[str]:
    """A simpler robot's table, in which searching flips the state and pays as given."""
    search = [(stays_high, "high", from_high), (1 - stays_high, "low", from_high)]
    return {
        "high": {"search": search, "wait": [(1, "high", 0.125)]},
        "low": {
            "search": [(1, "high", from_low)],
            "wait": [(1, "low", 0.125)],
            "recharge": [(1, "high", 0)],
        },
    }


def outcomes_of(mdp: Mdp[str], state: str, action: str) -> Sequence[Sequence[object]] | None:
    """An action's possible outcomes, in one order however they were listed."""
    outcomes = checked(mdp)[state].get(action)
    if outcomes is None:
        return None
    chances: dict[tuple[str, float], float] = {}
    for probability, next_state, reward in outcomes:
        chances[next_state, reward] = chances.get((next_state, reward), 0) + probability
    return [(chances[result], *result) for result in sorted(chances) if chances[result]]
