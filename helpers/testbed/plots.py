"""The fifth lesson's figures. They draw what they are given; the learning is in the notebook."""

from collections.abc import Callable, Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import MultipleLocator
from numpy.typing import ArrayLike

from helpers.plotting import (
    MARKERS,
    WIDE,
    as_shares,
    draw_band,
    error_bar_style,
    line_style,
    literal,
    show_with_legend,
)
from helpers.testbed.curves import Curves, Measure
from helpers.theme import BLUE, GREY, INK, LIGHT_GREY

PANELS: dict[Measure, tuple[str, str]] = {
    "reward": ("Mean reward", "reward on this step"),
    "optimal": ("Share optimal", "runs that pull the best arm"),
    "regret": ("Cumulative regret", "regret so far"),
}


def plot_curves(results: Mapping[str, Curves], title: str) -> None:
    """Each agent's curves with bands of two standard errors, and a table of where they end."""
    figure, panels = plt.subplots(1, 3, figsize=(11, 4))
    figure.set_layout_engine("constrained", wspace=0.06)
    fewest = min(results.values(), key=lambda curves: curves.runs)
    # Few runs make a ragged curve, so each point then stands for a stretch of steps.
    points = min(fewest.steps, max(fewest.runs // 2, 50), 1000)
    starts = np.arange(0, fewest.steps, fewest.steps // points)
    lengths = np.diff(starts, append=fewest.steps)
    for index, (name, curves) in enumerate(results.items()):
        style = {
            "color": line_style(index)["color"],
            "marker": MARKERS[index % len(MARKERS)],
            "markeredgecolor": INK,
            "markevery": (len(starts) * (index + 1) // 40, -(-len(starts) // 5)),
            "label": literal(name),
        }
        for axes, measure in zip(panels, PANELS, strict=True):
            by_step = [np.arange(1, curves.steps + 1), curves.mean(measure), curves.error(measure)]
            x, mean, error = np.add.reduceat(np.array(by_step), starts, axis=1) / lengths
            width = 0.9 if measure == "reward" and len(x) > 200 else 1.8
            draw_band(axes, x, mean - 2 * error, mean, mean + 2 * error, linewidth=width, **style)
    for axes, (heading, label) in zip(panels, PANELS.values(), strict=True):
        axes.set(title=heading, xlabel="step", ylabel=label)
        axes.locator_params(
            axis="x", integer=True, steps=[1, 2, 5, 10], nbins=6 if points > 25 else 11
        )
    panels[0].plot(*_ceiling(results), color=INK, linewidth=1, label="ceiling: always the best")
    as_shares(panels[1])
    handles, labels = panels[0].get_legend_handles_labels()
    legend = figure.legend(handles, labels, loc="outside lower center", ncols=4)
    for line in legend.get_lines()[:-1]:
        line.set_linewidth(2)
    smoothing = f"; each point averages {lengths[0]} steps" if lengths[0] > 1 else ""
    figure.suptitle(f"{title} (bands: two standard errors{smoothing})", x=0.01, ha="left")
    plt.show()
    _print_ends(results)


def _ceiling(results: Mapping[str, Curves]) -> tuple[list[float], list[float]]:
    """The best arm's mean is reward plus regret. Averaged over stretches, it loses its noise."""
    curves = max(results.values(), key=lambda each: each.runs)
    best = curves.mean("reward") + np.diff(curves.mean("regret"), prepend=0)
    stretches = np.array_split(np.arange(curves.steps), min(20, -(-curves.steps // 10)))
    levels = [best[steps].mean() for steps in stretches]
    middles = [steps.mean() + 1 for steps in stretches]
    return [1, *middles, curves.steps], [levels[0], *levels, levels[-1]]


def _print_ends(results: Mapping[str, Curves]) -> None:
    width = max(len(str(name)) for name in results) + 2
    print(f"{'':<{width}}{'runs':>6}   last tenth: reward  optimal   regret (± 2 SE)")
    for name, curves in results.items():
        reward, share = (curves.mean(m)[curves.steps * 9 // 10 :].mean() for m in list(PANELS)[:2])
        regret = f"{curves.mean('regret')[-1]:10.1f} ± {2 * curves.error('regret')[-1]:.1f}"
        print(f"{name!s:<{width}}{curves.runs:6}{reward:21.2f}{share:9.0%}{regret}")


def plot_arms(means: ArrayLike, title: str) -> None:
    """Each arm's mean, inside the bell curve of its rewards."""
    _, axes = plt.subplots()
    offsets = np.linspace(-3, 3, 61)
    half_width = 0.35 * np.exp(-(offsets**2) / 2)
    values = np.ravel(means)
    for arm, mean in enumerate(values):
        label = None if arm else "how its rewards spread"
        sides = (arm - half_width, arm + half_width)
        axes.fill_betweenx(mean + offsets, *sides, color=LIGHT_GREY, alpha=0.6, label=label)
    arms = np.arange(len(values))
    axes.hlines(values, arms - 0.35, arms + 0.35, color=BLUE, linewidth=3, label="its mean $q_*$")
    axes.set(title=title, xlabel="arm", ylabel="reward", xticks=arms)
    axes.set_yticks(np.arange(np.floor(values.min()) - 2, values.max() + 3))
    axes.yaxis.set_minor_locator(MultipleLocator(0.5))
    axes.grid(axis="y", color=GREY, linewidth=0.4)
    axes.grid(axis="y", which="minor")
    axes.grid(axis="x", visible=False)
    show_with_legend(axes)


def plot_exercise_arms() -> None:
    plot_arms([1.0, -1.0, 0.5, 3.0], "Four arms; each mean is a multiple of 0.5")


def plot_study(study: Mapping[str, Mapping[float, Curves]]) -> None:
    """The mean reward of a whole run against each method's parameter."""
    _, axes = plt.subplots(figsize=(7.5, 4))
    for index, (name, sweep) in enumerate(study.items()):
        means, errors = np.transpose(
            [
                (
                    each.mean("total_reward")[-1] / each.steps,
                    each.error("total_reward")[-1] / each.steps,
                )
                for each in sweep.values()
            ]
        )
        axes.errorbar(list(sweep), means, 2 * errors, label=name, **error_bar_style(index))
        print(f"{name:<28} peaks at {means.max():.2f}, for {list(sweep)[means.argmax()]:g}")
    ticks = sorted({value for sweep in study.values() for value in sweep})
    axes.set_xscale("log", base=2)
    axes.set_xticks(ticks, [f"{x:g}" if x >= 1 else f"1/{1 / x:g}" for x in ticks])
    title = "Figure 2.6: a parameter study (bars: two standard errors)"
    axes.set(title=title, xlabel="the method's parameter", ylabel="mean reward of a whole run")
    show_with_legend(axes)


def plot_bounds(bounds: Callable[[float], ArrayLike]) -> None:
    """Two arms' upper bounds as functions of t, from near and from very far."""
    _, (near, far) = plt.subplots(1, 2, figsize=WIDE, sharey=True)
    for axes, times in ((near, np.linspace(1e3, 2e4, 100)), (far, np.geomspace(1e3, 1e300, 300))):
        x = times if axes is near else np.log(times)
        for arm, values in enumerate(np.transpose([bounds(float(t)) for t in times])):
            axes.plot(x, values, label=f"arm {arm}", **line_style(arm))
    near.set(title="The next 19,000 steps", xlabel="$t$", ylabel="upper bound")
    far.set(title="As far as the computer can count", xlabel=r"$\ln t$")
    near.locator_params(axis="x", nbins=5)
    near.legend()
    plt.show()
