"""Comparing agents on a bandit, over many runs."""

import contextlib
import inspect
import random
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from tqdm.auto import tqdm

from helpers.arguments import InputError, whole_number
from helpers.testbed import cache
from helpers.testbed.agent import Agent, BatchAgent
from helpers.testbed.curves import Curves
from helpers.testbed.environment import BanditEnvironment
from helpers.testbed.fingerprint import fingerprint
from helpers.testbed.loop import begun, simulate
from helpers.testbed.plots import plot_curves

Agents: TypeAlias = Mapping[Any, Agent] | Iterable[Agent] | Agent
MOST_RUNS = MOST_STEPS = 10**6


class Results(dict[Any, Curves]):
    def _ipython_display_(self) -> None:
        """They have just been plotted, so a notebook shows nothing more."""


def eval_and_plot(
    env: BanditEnvironment,
    agents: Agents,
    num_episodes: int = 2000,
    steps: int = 1000,
    max_episodes: int | None = None,
    use_cache: bool = True,
    *,
    title: str = "",
    seed: int = 0,
) -> Results:
    """`evaluate`, and then plot the mean reward, the share of optimal pulls and the regret."""
    results = evaluate(env, agents, num_episodes, steps, max_episodes, use_cache, seed=seed)
    plot_curves(results, title or type(env).__name__)
    return Results(results)


def evaluate(
    env: BanditEnvironment,
    agents: Agents,
    num_episodes: int = 2000,
    steps: int = 1000,
    max_episodes: int | None = None,
    use_cache: bool = True,
    *,
    seed: int = 0,
) -> dict[Any, Curves]:
    """Each agent's curves, by its name.

    Args:
        env: The bandit, which is reset for each run.
        agents: Agents of either kind, in a list or in a dictionary that names them.
        num_episodes: How many runs to play.
        steps: The length of a run.
        max_episodes: Each call adds its runs to the stored ones until there are this many. By
            default that is `num_episodes`, so that a second call only reads them back. All the
            stored runs count, even if an earlier call made more.
        use_cache: Whether to use stored runs and to store new ones.
        seed: Another seed gives other luck.
    """
    num_episodes = whole_number("num_episodes", num_episodes, 1, MOST_RUNS)
    most = num_episodes if max_episodes is None else max_episodes
    most = whole_number("max_episodes", most, 1, MOST_RUNS)
    steps = whole_number("steps", steps, 1, MOST_STEPS)
    seed = whole_number("seed", seed, 0, 2**63)
    named, results = _named(env, agents), {}
    pulls = num_episodes * steps
    with tqdm(total=len(named) * pulls, unit=" pulls", unit_scale=True, leave=False) as bar:
        for name, agent in named.items():
            key = _key(env, name, agent, steps, seed) if use_cache else None
            curves = cache.load(key, steps) if key else Curves.empty(steps)
            runs = range(curves.runs, min(curves.runs + num_episodes, most))
            if runs:
                try:
                    curves += simulate(env, agent, runs, steps, seed, bar.update)
                except InputError as error:
                    raise InputError(f"While running {name}: {error}") from None
                if key:
                    cache.store(key, curves)
            bar.update(pulls - len(runs) * steps)
            results[name] = curves
    return results


def _key(env: BanditEnvironment, name: str, agent: Agent, steps: int, seed: int) -> str | None:
    """Taken just after a reset, so that what the two were used for earlier makes no difference."""
    with _fixed_global_luck():
        fresh = begun(env, agent, [0], 2 if isinstance(agent, BatchAgent) else None)
    if not (key := fingerprint(fresh, steps, seed, simulate)):
        print(f"The runs of {name} are not stored: it uses something that cannot be compared.")
    return key


@contextlib.contextmanager
def _fixed_global_luck() -> Iterator[None]:
    """A reset may draw from the global generators, and must give the same key all the same."""
    states = np.random.get_state(), random.getstate()
    np.random.seed(0)
    random.seed(0)
    try:
        yield
    finally:
        np.random.set_state(states[0])
        random.setstate(states[1])


def _named(env: BanditEnvironment, agents: Agents) -> dict[Any, Agent]:
    if not isinstance(env, BanditEnvironment) or not hasattr(env, "k"):
        raise InputError(
            f"env must be a bandit such as StationaryBandit(10), not {env!r}. If you wrote its "
            "__init__, start that with super().__init__(k)."
        )
    if isinstance(agents, Mapping):
        named = dict(agents)
    else:
        listed = list(agents) if isinstance(agents, Iterable) else [agents]
        named = {f"{n}. {_label(agent)}": agent for n, agent in enumerate(listed, 1)}
    if not named:
        raise InputError("There are no agents to run.")
    for name, agent in named.items():
        if not isinstance(agent, Agent) or not hasattr(agent, "k"):
            raise InputError(
                f"Each must be an agent such as BasicAgent(env, 0.1), not {agent!r}. If you "
                "wrote its __init__, start that with super().__init__(env)."
            )
        if agent.k != env.k:
            raise InputError(f"{name} was made for {agent.k} arms, but this bandit has {env.k}.")
    return named


def _label(agent: object) -> str:
    values = getattr(agent, "__dict__", {})
    names = inspect.signature(type(agent).__init__).parameters
    settings = [f"{n}={values[n]:g}" for n in names if isinstance(values.get(n), int | float)]
    return f"{type(agent).__name__}({', '.join(settings)})"
