"""Simple parts that the checks pass to your functions, so that no slip costs you points twice."""

from collections.abc import Callable, Hashable, Mapping, Sequence

Values = Mapping[Hashable, float]


def sure_backup(
    outcomes: Sequence[tuple[float, Hashable, float]], values: Values, gamma: float
) -> float:
    """A backup that can only handle an action with one certain outcome."""
    ((_, next_state, reward),) = outcomes
    return reward + gamma * values[next_state]


def towards(target: Values, share: float = 0.5) -> Callable[[Values], dict[Hashable, float]]:
    """In place of a sweep: each call moves every value a share of the way to its target."""
    calls = 0

    def improve(values: Values) -> dict[Hashable, float]:
        nonlocal calls
        if (calls := calls + 1) > 10_000:
            return dict(values)  # ends an endless loop, so that the check can say what is wrong
        return {state: old + share * (target[state] - old) for state, old in values.items()}

    return improve
