"""How the checks put your agents and bandits through their paces, each one by itself."""

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from helpers.arguments import InputError, explained
from helpers.patterns import DRAWS
from helpers.testbed.agent import Agent, BatchAgent
from helpers.testbed.environment import BanditEnvironment

AnyAgent = TypeVar("AnyAgent", bound=Agent)
FOR_BOTH = "To serve one run as well as many, use self.pick(array, a) and axis=-1."
FOR_A_BATCH = (
    "Tables have a row for each run: pick entries with [self.rows, a], choose with np.where in "
    "place of `if`, and spread one number over each row with [:, None]."
)


def arms(k: int) -> BanditEnvironment:
    """A bandit that only tells an agent how many arms there are."""
    return BanditEnvironment(k)


def trained(
    agent: AnyAgent, experience: Iterable[tuple[Any, Any]], *, asked: bool = False
) -> AnyAgent:
    """The agent after a fresh start and each (a, r) in turn.

    If `asked`, it is asked for its choice before each, as in a real run, but is overruled.
    """
    steps = list(experience)
    is_batch = isinstance(agent, BatchAgent)
    agent.begin(0, len(steps[0][0]) if is_batch else None)
    for t, (a, r) in enumerate(steps, 1):
        if asked:
            agent.pi(t)
        if is_batch:
            with explained(FOR_A_BATCH, IndexError, TypeError, ValueError):
                agent.train(np.array(a), np.array(r, dtype=float))
        else:
            agent.train(a, r)
    return agent


def choices(agent: Agent, t: int = 1, seed: int = 0, runs: int = DRAWS, **memory: ArrayLike) -> Any:
    """The agent's choice on step t in many runs, once its memory has been set as given.

    A single row of memory stands for every run.
    """
    is_batch = isinstance(agent, BatchAgent)
    agent.begin(seed, runs if is_batch else None)
    for name, values in memory.items():
        setattr(agent, name, np.array(np.broadcast_to(values, agent.shape), dtype=float))
    if not is_batch:
        return [agent.pi(t) for _ in range(runs)]
    with explained(FOR_A_BATCH, IndexError, TypeError, ValueError):
        chosen = agent.pi(t)
    if "Q" in memory and np.any(vars(agent)["Q"] != np.asarray(memory["Q"])):
        raise InputError("`pi` has changed self.Q. Put the scores into a new array.")
    return chosen


def watched(
    env: BanditEnvironment, pulls: Iterable[Any], runs: int | None = None, seed: int = 0
) -> dict[str, Any]:
    """What a bandit does from a reset on. Each pull is an arm, or a list with one for each run.

    `q_star` and `optimal_action` are noted at the start and after each pull. The noise is the
    reward less the mean that the arm had before the pull.
    """
    with explained(FOR_BOTH, IndexError):
        env.reset(seed=int(np.random.default_rng(seed).integers(2**62)), options={"runs": runs})
    states, steps = [_state(env)], []
    for a in pulls:
        with explained(FOR_BOTH, IndexError):
            _, reward, _, _, info = env.step(a)
        steps.append((reward, reward - env.pick(states[-1][0], a), info["average_regret"]))
        states.append(_state(env))
    names = ("q_star", "optimal_action", "reward", "noise", "regret")
    columns = [*zip(*states, strict=True), *zip(*steps, strict=True)]
    return {name: np.array(column) for name, column in zip(names, columns, strict=False)}


def after_two_resets(env: BanditEnvironment) -> list[Any]:
    """The means after a first reset, and after a second."""
    return [watched(env, [], seed=seed)["q_star"][0] for seed in range(2)]


def _state(env: Any) -> tuple[Any, Any]:
    for name, shape in (("q_star", env.shape), ("optimal_action", env.shape[:-1])):
        if not hasattr(env, name):
            raise InputError(f"After a reset, your bandit must have `self.{name}`.")
        if (found := np.shape(getattr(env, name))) != shape:
            raise InputError(
                f"`self.{name}` has the shape {found}, where {shape} is needed. Draw with "
                "size=self.shape, and work along axis=-1."
            )
    return np.array(env.q_star), np.array(env.optimal_action)
