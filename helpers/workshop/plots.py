"""The fourth lesson's figures. They draw what they are given; the learning is in the notebook."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers.plotting import (
    MARKERS,
    WIDE,
    draw_band,
    floor_and_ceiling,
    legend_below,
    line_style,
    show_with_legend,
    two_errors,
)
from helpers.theme import GREY, INK, LIGHT_GREY, SKY

Rewards: TypeAlias = Mapping[str, Mapping[str, NDArray[np.float64]]]
"""By bandit and then by algorithm: the rewards, with a row for each run and a column a step."""

Means: TypeAlias = Mapping[str, NDArray[np.float64]]
"""By bandit: the arms' means, with a row for each step."""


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
    """On each bandit, the mean reward by step of its best algorithm and of its worst."""
    _, panels = plt.subplots(1, len(rewards), figsize=(WIDE[0], 4.2), layout="constrained")
    for axes, (bandit, results) in zip(panels, rewards.items(), strict=True):
        ranked = sorted(results, key=lambda name: results[name].mean())
        for index, (rank, name) in enumerate([("best", ranked[-1]), ("worst", ranked[0])]):
            mean, margin = results[name].mean(axis=0), two_errors(results[name])
            style = {"color": line_style(index)["color"], "linewidth": 0.8, "markevery": 100}
            style |= {"marker": MARKERS[index], "markeredgecolor": "white", "markersize": 8}
            band = (mean - margin, mean, mean + margin)
            draw_band(axes, np.arange(1, len(mean) + 1), *band, label=f"{rank}: {name}", **style)
        floor_and_ceiling(axes, means[bandit].mean(axis=1), means[bandit].max(axis=1))
        axes.set(title=f"The {bandit} bandit", xlabel="step $t$", ylabel="mean reward ± 2 SE")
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
        mean = {"fmt": "o", "capsize": 4, "label": "their mean ± 2 SE"}
        axes.errorbar(places + 0.08, scores.mean(axis=0), two_errors(scores), **mean)
        if exact:
            lines = (exact[setting], places - 0.35, places + 0.35)
            axes.hlines(*lines, color=INK, linewidth=1, label="exact long-run reward")
        axes.set_xticks(places, list(results))
        axes.set(title=setting, xlabel="policy", xlim=(-0.6, len(results) - 0.4))
    panels[0, 0].set_ylabel("mean reward of a step")
    legend_below(figure, panels[0, 0])
    plt.show()


def plot_winner(long_run_rewards: Callable[[float, float, float], Sequence[float]]) -> None:
    """Which of the two policies earns more, for every α and β."""
    grid = np.linspace(0.005, 0.995, 100)
    pairs = np.array([[long_run_rewards(alpha, beta, 1) for alpha in grid] for beta in grid])
    _, axes = plt.subplots(figsize=(4.6, 3.8))
    colours, hatches = [LIGHT_GREY, SKY], ["", "//"]
    lead = pairs[..., 0] - pairs[..., 1]
    axes.contourf(grid, grid, lead, [-99, 0, 99], colors=colours, hatches=hatches)
    names = ["charging when low", "always searching"]
    for colour, hatch, name in zip(colours, hatches, names, strict=True):
        axes.fill([], [], facecolor=colour, hatch=hatch, label=name)
    axes.set(title="Which policy earns more?", xlabel="α", ylabel="β")
    show_with_legend(axes)
