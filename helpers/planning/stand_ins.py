"""Simple parts that the checks pass to your functions, so that no slip costs you points twice."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from helpers.arguments import InputError

Values = Mapping[Hashable, float]
Outcomes = Sequence[tuple[float, Hashable, float]]
PATIENCE = 5000


def sure_backup(outcomes: Outcomes, values: Values, gamma: float) -> float:
    """A backup that can only handle an action with one certain outcome."""
    _, next_state, reward = _checked(outcomes)[0]
    return reward + gamma * values[next_state]


def last_backup(outcomes: Outcomes, values: Values, gamma: float) -> float:
    """A backup that can only handle an action after which nothing is to come."""
    return sum(probability * reward for probability, _, reward in _checked(outcomes))


def towards(target: Values, share: float = 0.5) -> Callable[[Values], dict[Hashable, float]]:
    """In place of a sweep: each call moves every value a share of the way to its target."""
    calls = 0

    def improve(values: Values) -> dict[Hashable, float]:
        nonlocal calls
        if (calls := calls + 1) > 2 * PATIENCE:
            raise InputError("Your loop never stops. Work the largest change out anew each sweep.")
        if calls > PATIENCE:
            return dict(values)  # ends most endless loops, so that the check can say what is wrong
        return {state: old + share * (target[state] - old) for state, old in values.items()}

    return improve


def actions_in(policy: object, states: Iterable[Hashable]) -> object:
    """What a policy does in each of the states: None where it does not say."""
    return {state: policy.get(state) for state in states} if isinstance(policy, Mapping) else policy


def _checked(outcomes: Outcomes) -> Outcomes:
    if not isinstance(outcomes, list | tuple) or not isinstance(outcomes[0], list | tuple):
        raise InputError(
            f"`backup` needs one action's list of outcomes, mdp[state][action], not {outcomes!r}."
        )
    return outcomes
