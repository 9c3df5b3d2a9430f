"""Figures for the worlds with states. The solving is in the notebook."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from helpers.markup import typeset
from helpers.planning.cliff import CLIFF, COLUMNS, GOAL, ROWS, START, Cell
from helpers.planning.tokens import TOKENS, Prefix
from helpers.plotting import line_style, show_with_legend
from helpers.theme import BLUE, GREY, INK, LIGHT_GREY, ORANGE

ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}


def plot_cliff(
    title: str,
    values: Mapping[Cell, float] | None = None,
    policy: Mapping[Cell, str] | None = None,
    *,
    lowest: float = 0.0,
) -> None:
    """The grid, with each cell's value and the policy's arrow if they are given.

    The colours reach down to `lowest` at least, so that two grids can share a scale.
    """
    figure, axes = plt.subplots(figsize=(8.5, 3.7) if values else (6, 2.8))
    if values:
        grid = np.full((ROWS, COLUMNS), np.nan)
        for (row, column), value in values.items():
            grid[row, column] = value
            axes.text(column, row + 0.33, typeset(value, ".2f"), ha="center", va="center")
        # The dark end of the colour map is left unused, so that the text stays readable.
        low, high = min(lowest, *values.values()), max(values.values())
        image = axes.imshow(grid, cmap="Blues", vmin=low, vmax=high + 0.9 * (high - low))
        figure.colorbar(image, label="value $V(s)$").ax.set_ylim(low, high)
    for (row, column), action in (policy or {}).items():
        axes.text(column, row - 0.02, ARROWS.get(action, ""), ha="center", va="center", size=16)
    for (row, column), name in ((START, "start"), (GOAL, "goal")):
        axes.text(column, row - 0.35 * bool(values), name, ha="center", va="center", weight="bold")
    row, column = CLIFF[0]
    corner = (column - 0.5, row - 0.5)
    axes.add_patch(Rectangle(corner, len(CLIFF), 1, facecolor=LIGHT_GREY, ec=GREY, hatch="//"))
    label = {"ha": "center", "va": "center", "backgroundcolor": "white"}
    axes.text(
        column + (len(CLIFF) - 1) / 2, row, "cliff: −100, and back to the start", None, **label
    )
    axes.set(title=title, xlabel="column", ylabel="row", aspect="equal")
    axes.set(xticks=range(COLUMNS), yticks=range(ROWS))
    axes.set(xlim=(-0.5, COLUMNS - 0.5), ylim=(ROWS - 0.5, -0.5))
    axes.grid(visible=False)
    axes.hlines(np.arange(ROWS + 1) - 0.5, -0.5, COLUMNS - 0.5, GREY, linewidth=0.6, zorder=0.9)
    axes.vlines(np.arange(COLUMNS + 1) - 0.5, -0.5, ROWS - 0.5, GREY, linewidth=0.6, zorder=0.9)
    plt.show()


def plot_returns(returns: ArrayLike, value: float) -> None:
    """The returns of many episodes, beside the value that planning promised."""
    _, axes = plt.subplots(figsize=(7.5, 2.8))
    axes.hist(returns, bins=120, color=GREY, label="walkers")
    axes.axvline(float(np.mean(np.asarray(returns))), label="their mean", **line_style(0))
    axes.axvline(value, label="the value of the start", **line_style(1))
    axes.set(title="A value is a mean of returns", xlabel="return", ylabel="number of walkers")
    show_with_legend(axes)


def plot_prefixes(action_values: Mapping[Prefix, Mapping[str, float]]) -> None:
    """What each next token is worth, after each of some prefixes."""
    _, panels = plt.subplots(1, len(action_values), figsize=(10, 2.9), sharey=True, squeeze=False)
    for axes, (prefix, worth) in zip(panels[0], action_values.items(), strict=True):
        heights = [worth[token] for token in TOKENS]
        is_best = np.isclose(heights, max(heights))
        bars = axes.bar(TOKENS, heights, color=np.where(is_best, ORANGE, BLUE).tolist())
        labels = [
            "★\n" * int(best) + typeset(h, "g") for h, best in zip(heights, is_best, strict=True)
        ]
        axes.bar_label(bars, labels, padding=3)
        axes.axhline(0, color=INK, linewidth=0.8)
        axes.set(title=f"After “{' '.join(prefix)}”" if prefix else "At the start")
        axes.set_xlabel("next token (★ best)")
        axes.grid(visible=False)
        axes.margins(x=0.1, y=0.25)
    panels[0, 0].set_ylabel("action value $Q(s, a)$")
    plt.show()
