"""Figures for the slot machines."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike

from helpers.plotting import draw_band, line_style, show_with_legend, two_errors
from helpers.theme import INK


def plot_beliefs(tallies: Sequence[tuple[int, int]]) -> None:
    """The Beta distribution that Thompson sampling draws from, for each (wins, pulls)."""
    _, axes = plt.subplots(figsize=(7.5, 2.8))
    p = np.linspace(0, 1, 201)
    for index, (wins, pulls) in enumerate(tallies):
        shape = p**wins * (1 - p) ** (pulls - wins)
        label = f"won {wins} of {pulls}: Beta({1 + wins}, {1 + pulls - wins})"
        axes.plot(p, shape / np.trapezoid(shape, p), label=label, **line_style(index))
    axes.set(title="What a tally says about a machine", xlabel="its probability", ylabel="density")
    show_with_legend(axes)


def plot_regrets(regrets: Mapping[str, ArrayLike], probabilities: Sequence[float]) -> None:
    """A panel for each strategy, given its cumulative regret with one row for each seed."""
    figure, panels = plt.subplots(
        1, len(regrets), figsize=(10.5, 3.6), sharey=True, squeeze=False, layout="constrained"
    )
    at_random = max(probabilities) - np.mean(probabilities)
    for index, (axes, (name, runs)) in enumerate(zip(panels[0], regrets.items(), strict=True)):
        curves = np.asarray(runs)
        pulls, ends = np.arange(1, curves.shape[1] + 1), curves[:, -1]
        low, high = np.percentile(curves, [10, 90], axis=0)
        colour = line_style(index)["color"]
        draw_band(axes, pulls, low, curves.mean(axis=0), high, color=colour, label="mean")
        axes.collections[-1].set_label("10% to 90% of the seeds")
        axes.plot(pulls, at_random * pulls, ":", color=INK, linewidth=1.2, label="at random")
        axes.set(title=f"{name}\n{ends.mean():.0f} ± {two_errors(ends):.0f}", xlabel="pulls")
    panels[0, 0].set(ylabel="regret so far", ylim=(0, None))
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.suptitle("Regret: the mean at the end ± two standard errors", x=0.01, ha="left")
    plt.show()
