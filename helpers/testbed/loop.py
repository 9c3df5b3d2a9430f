"""The run loop. It is the same for one run, where actions are numbers, and for a batch."""

import copy
from collections.abc import Callable

import numpy as np

from helpers.arguments import InputError
from helpers.testbed.agent import Agent, BatchAgent
from helpers.testbed.curves import Curves
from helpers.testbed.environment import BanditEnvironment

# Together these keep the working arrays within the processor's cache, whatever is asked for.
LARGEST_BATCH = 2000
PULLS_AT_A_TIME = 32_000
NO_REGRET = 1e-12


def simulate(
    env: BanditEnvironment,
    agent: Agent,
    runs: range,
    steps: int,
    seed: int = 0,
    on_pulls: Callable[[int], object] = lambda pulls: None,
) -> Curves:
    """Play the runs with these numbers. Each number has its own luck, so none is played twice."""
    is_batched = isinstance(agent, BatchAgent)
    size = LARGEST_BATCH if is_batched else 1
    curves = Curves.empty(steps)
    for first in runs[::size]:
        batch = min(size, runs.stop - first) if is_batched else None
        curves += _play(*begun(env, agent, [seed, first], batch), steps, on_pulls)
    if not np.isfinite(curves.sums).all():
        raise InputError("Some reward or regret from `bandit_step` is nan or infinite.")
    return curves


def begun(
    env: BanditEnvironment, agent: Agent, seed: list[int], batch: int | None
) -> tuple[BanditEnvironment, Agent]:
    """Fresh copies, so that nothing carries over from an earlier run. The originals are unused."""
    env, agent = copy.deepcopy((env, agent))
    env_seed, agent_seed = np.random.default_rng(seed).integers(2**62, size=2).tolist()
    env.reset(seed=env_seed, options={"runs": batch})
    agent.begin(agent_seed, batch)
    return env, agent


def _play(
    env: BanditEnvironment, agent: Agent, steps: int, on_pulls: Callable[[int], object]
) -> Curves:
    runs = env.runs or 1
    sums = Curves.empty(steps).sums
    so_far = np.zeros((2, runs))
    stretch = PULLS_AT_A_TIME // runs
    for start in range(0, steps, stretch):
        stop = min(start + stretch, steps)
        rewards, regrets = outcomes = np.empty((2, stop - start, runs))
        for row, t in enumerate(range(start + 1, stop + 1)):
            a = agent.pi(t)
            _, r, _, _, info = env.step(a)
            rewards[row], regrets[row] = r, info["average_regret"]
            agent.train(a, r)
        if regrets.min() < -NO_REGRET:
            raise InputError(
                "A regret is negative. It is the best mean less the chosen arm's mean."
            )
        totals = outcomes.cumsum(axis=1)
        totals += so_far[:, None]
        so_far = totals[:, -1]
        for index, values in enumerate([rewards, 1.0 * (regrets <= NO_REGRET), *totals[::-1]]):
            sums[:, index, start:stop] = values.sum(axis=1), np.einsum("ij,ij->i", values, values)
        on_pulls(rewards.size)
    return Curves(runs, sums)
