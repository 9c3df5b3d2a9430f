"""The fourth lesson's figures. They draw what they are given; the learning is in the notebook."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers.plotting import (
    WIDE,
    draw_band,
    legend_below,
    line_style,
    show_with_legend,
    two_errors,
)
from helpers.theme import GREY, INK, LIGHT_GREY, SKY, VERMILION

Rewards: TypeAlias = Mapping[str, Mapping[str, NDArray[np.float64]]]
"""By bandit and then by algorithm: the rewards, with a row for each run and a column a step."""

Means: TypeAlias = Mapping[str, NDArray[np.float64]]
"""By bandit: the arms' means, with a row for each step."""

STRETCH = 10


def plot_means(means: Means) -> None:
    figure, panels = plt.subplots(1, len(means), figsize=WIDE, sharey=True)
    for axes, (name, table) in zip(panels, means.items(), strict=True):
        for arm, curve in enumerate(table.T):
            axes.plot(np.arange(1, len(curve) + 1), curve, label=f"arm {arm}", **line_style(arm))
        axes.set(title=f"The {name} bandit", xlabel="step $t$")
    panels[0].set_ylabel("mean reward $q(a)$")
    legend_below(figure, panels[0])
    plt.show()


def table_of(rewards: Rewards) -> pd.DataFrame:
    """The mean reward of a run, ± two standard errors. A star marks each bandit's highest."""
    columns = {}
    for bandit, results in rewards.items():
        best = max(results, key=lambda name: results[name].mean())
        columns[bandit] = {
            name: f"{'★ ' * (name == best)}{runs.mean():.3f} ± {two_errors(runs.mean(axis=1)):.3f}"
            for name, runs in results.items()
        }
    return pd.DataFrame(columns)


def plot_extremes(rewards: Rewards, means: Means) -> None:
    """On each bandit, every algorithm's mean reward over time. The best and worst are named."""
    _, panels = plt.subplots(1, len(rewards), figsize=(WIDE[0], 4.8), layout="constrained")
    for axes, (bandit, results) in zip(panels, rewards.items(), strict=True):
        worst, *_, best = sorted(results, key=lambda name: results[name].mean())
        for index, (name, runs) in enumerate(results.items()):
            stretches = runs.reshape(len(runs), -1, STRETCH).mean(axis=2)
            mean, margin = stretches.mean(axis=0), two_errors(stretches)
            label = name + {best: " (best)", worst: " (worst)"}.get(name, "")
            steps, band = (
                (np.arange(len(mean)) + 0.5) * STRETCH,
                (mean - margin, mean, mean + margin),
            )
            draw_band(axes, steps, *band, label=label, **line_style(index))
        axes.plot(means[bandit].max(axis=1), color=INK, linewidth=1, label="the best arm")
        axes.plot(means[bandit].mean(axis=1), ":", color=INK, linewidth=1.2, label="at random")
        axes.set(title=f"The {bandit} bandit", xlabel="step $t$")
        axes.set_ylabel(f"mean reward over {STRETCH} steps ± 2 SE")
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=2)
    plt.show()


def plot_robots(
    runs: Mapping[str, Mapping[str, Sequence[float]]],
    exact: Mapping[str, ArrayLike] | None = None,
) -> None:
    """For each setting and policy: every run's mean reward, their mean, and the exact value."""
    figure, panels = plt.subplots(1, len(runs), figsize=(WIDE[0], 3.6), sharey=True, squeeze=False)
    for axes, (setting, results) in zip(panels[0], runs.items(), strict=True):
        places, scores = np.arange(len(results)), np.transpose(list(results.values()))
        spread = places + np.linspace(-0.25, -0.05, len(scores))[:, None]
        axes.plot(spread.ravel(), scores.ravel(), ".", color=GREY, label="one run")
        mean = {"fmt": "o", "capsize": 4, "label": "mean of the runs ± 2 SE"}
        axes.errorbar(places + 0.08, scores.mean(axis=0), two_errors(scores), **mean)
        if exact:
            lines = (exact[setting], places - 0.35, places + 0.35)
            axes.hlines(*lines, color=INK, linewidth=1, label="exact long-run reward")
        axes.set_xticks(places, list(results))
        axes.set(title=setting, xlabel="policy", xlim=(-0.6, len(results) - 0.4))
    panels[0, 0].set_ylabel("mean reward of a step")
    legend_below(figure, panels[0, 0])
    plt.show()


def plot_winner(
    long_run_rewards: Callable[[float, float, float], Sequence[float]], alpha: float, beta: float
) -> None:
    """Which of the two policies earns more for every α and β, with one setting marked."""
    grid = np.linspace(0.005, 0.995, 100)
    pairs = np.array([[long_run_rewards(x, y, 1) for x in grid] for y in grid])
    _, axes = plt.subplots(figsize=(4.6, 3.8))
    colours, hatches = [LIGHT_GREY, SKY], ["", "//"]
    lead = pairs[..., 0] - pairs[..., 1]
    axes.contourf(grid, grid, lead, [-99, 0, 99], colors=colours, hatches=hatches)
    names = ["charging when low", "always searching"]
    for colour, hatch, name in zip(colours, hatches, names, strict=True):
        axes.fill([], [], facecolor=colour, hatch=hatch, label=name)
    axes.plot(alpha, beta, "*", color=VERMILION, markersize=14, label="your setting")
    axes.set(title="Which policy earns more?", xlabel="α", ylabel="β", xlim=(0, 1), ylim=(0, 1))
    show_with_legend(axes)
