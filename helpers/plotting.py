"""Parts that the lessons' figures have in common."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike, NDArray

from helpers.theme import DASHES, INK, PALETTE

WIDE = (10, 3.9)
MARKERS = "osD^vP"


def line_style(index: int) -> dict[str, Any]:
    return {"color": PALETTE[index % len(PALETTE)], "linestyle": DASHES[index % len(DASHES)]}


def error_bar_style(index: int) -> dict[str, Any]:
    return {"marker": MARKERS[index % len(MARKERS)], "capsize": 3, **line_style(index)}


def literal(text: object) -> str:
    """Someone's text for a label, in which matplotlib would take $...$ for a formula."""
    return str(text).replace("$", r"\$")


def draw_band(
    axes: Axes, x: ArrayLike, low: ArrayLike, middle: ArrayLike, high: ArrayLike, **line: Any
) -> None:
    axes.plot(x, middle, **line)
    axes.fill_between(x, low, high, color=line["color"], alpha=0.25, linewidth=0)


def two_errors(runs: ArrayLike) -> NDArray[np.float64]:
    """Twice the standard error of the mean, for results with one row for each run."""
    results = np.asarray(runs)
    return np.asarray(2 * results.std(axis=0, ddof=1) / np.sqrt(len(results)))


def floor_and_ceiling(axes: Axes, floor: ArrayLike, ceiling: ArrayLike) -> None:
    """What chance earns and what perfect knowledge earns, as two levels or two curves."""
    draw: Any = axes.plot if np.ndim(floor) else axes.axhline
    draw(ceiling, color=INK, linewidth=1, label="ceiling: always the best")
    draw(floor, color=INK, linewidth=1.2, linestyle=":", label="floor: at random")


def as_shares(axes: Axes) -> None:
    axes.set_ylim(-0.03, 1.03)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def legend_below(figure: Figure, axes: Axes) -> None:
    """One legend for a row of panels, with the entries of the panel given."""
    handles, labels = axes.get_legend_handles_labels()
    rows = 1 if len(labels) <= 4 else 2
    figure.legend(handles, labels, loc="lower center", ncols=-(-len(labels) // rows))
    figure.subplots_adjust(left=0.07, right=0.99, top=0.91, bottom=0.17 + 0.05 * rows, wspace=0.22)


def show_with_legend(axes: Axes) -> None:
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    plt.show()
