"""Time the fifth lesson's batched agents against a plain numpy loop, back to back.

    python -m benchmarks.testbed [--plain-runs 2000]

Both break ties at random, and must agree on the mean reward. The plain loop uses no environment
or agent objects, checks nothing, and keeps only the total reward.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from helpers.testbed import evaluate
from tests.solved import definitions

RUNS, STEPS, ARMS = 2000, 1000, 10
AGENTS = {
    "ε-greedy": "EpsilonGreedy(env, 0.1)",
    "UCB": "UCB(env, 2)",
    "gradient": "GradientAgent(env, 0.1)",
    "Thompson": "Thompson(env)",
}


def plain_run(method: str, rng: np.random.Generator) -> float:
    def best(values: NDArray[np.float64]) -> int:
        return rng.choice(np.flatnonzero(values == values.max()))

    q_star, (Q, N, H), total = rng.normal(size=ARMS), np.zeros((3, ARMS)), 0.0
    for t in range(1, STEPS + 1):
        if method == "ε-greedy":
            a = rng.integers(ARMS) if rng.random() < 0.1 else best(Q)
        elif method == "UCB":
            a = best(N == 0 if t <= ARMS else Q + 2 * np.sqrt(np.log(t) / N))
        elif method == "Thompson":
            a = best((N * Q + np.sqrt(N + 1) * rng.standard_normal(ARMS)) / (N + 1))
        else:
            terms = np.exp(H - H.max())
            a = rng.choice(ARMS, p=(pi := terms / terms.sum()))
        r = rng.normal(q_star[a], 1)
        total += r
        if method == "gradient":
            push = 0.1 * (r - total / t)
            H -= push * pi
            H[a] += push
        else:
            N[a] += 1
            Q[a] += (r - Q[a]) / N[a]
    return total


def timed(job: Callable[[], object]) -> tuple[float, object]:
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result


def peak_megabytes(job: Callable[[], object]) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plain-runs", type=int, default=RUNS, help="fewer are scaled up")
    plain_runs = parser.parse_args().plain_runs
    lesson = definitions("05-exploration-testbed", "best-arms", "softmax")
    env = lesson["env"] = lesson["StationaryBandit"](ARMS)
    agents = {name: eval(recipe, lesson) for name, recipe in AGENTS.items()}
    batched = partial(evaluate, env, use_cache=False)
    rng, seconds = np.random.default_rng(0), {}
    for name, agent in agents.items():
        runs = (plain_run(name, rng) for _ in range(plain_runs))
        slow, totals = timed(partial(list, runs))
        fast, results = timed(partial(batched, {name: agent}, RUNS, STEPS))
        curves = results[name]
        error = np.hypot(np.std(totals) / np.sqrt(plain_runs), curves.error("total_reward")[-1])
        if abs(np.mean(totals) - curves.mean("total_reward")[-1]) > 4 * error:
            raise SystemExit(f"The two versions of {name} disagree.")
        seconds[name] = slow * RUNS / plain_runs, fast
    seconds["all four"] = tuple(np.sum(list(seconds.values()), axis=0))
    print(f"{'':<12}{'plain s':>10}{'batched s':>12}{'ratio':>8}")
    for name, (slow, fast) in seconds.items():
        print(f"{name:<12}{slow:10.1f}{fast:12.2f}{slow / fast:8.0f}")

    print(f"\n{'runs':>6}{'steps':>8}{'seconds':>10}{'peak MB':>10}")
    for runs, steps in [(RUNS, STEPS), (10 * RUNS, STEPS), (RUNS, 10 * STEPS)]:
        job = partial(batched, agents, runs, steps)
        print(f"{runs:6}{steps:8}{timed(job)[0]:10.2f}{peak_megabytes(job):10.1f}")


if __name__ == "__main__":
    main()
