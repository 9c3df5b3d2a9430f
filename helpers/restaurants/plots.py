"""The first lesson's figures. They draw what they are given; the learning is in the notebook."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from helpers.plotting import (
    MARKERS,
    WIDE,
    as_shares,
    draw_band,
    floor_and_ceiling,
    legend_below,
    line_style,
    show_with_legend,
)
from helpers.restaurants.town import RestaurantTown
from helpers.theme import BLUE, GREY, LIGHT_GREY, PALETTE, VERMILION

Band: TypeAlias = tuple[ArrayLike, ArrayLike]
"""A mean and its standard error, day by day."""

Bands: TypeAlias = tuple[Band, Band]
"""The band of the running mean reward, and that of the running share of optimal visits."""


def plot_values(town: RestaurantTown, estimates: ArrayLike | None = None) -> None:
    """Each restaurant's true value and, if given, its estimate."""
    title = "True values" if estimates is None else "True values and estimates"
    axes = _value_bars(town, title)
    if estimates is not None:
        axes.plot(np.asarray(estimates), "D", color=VERMILION, label="estimate $Q(a)$")
    show_with_legend(axes)


def plot_meals(town: RestaurantTown, visits: int = 20) -> None:
    """A handful of meals from each restaurant, around its true value."""
    axes = _value_bars(town, f"{visits} meals at each restaurant")
    actions = np.repeat(np.arange(town.k), visits)
    spread = np.tile(np.linspace(-0.25, 0.25, visits), town.k)
    axes.plot(actions + spread, town.meals(actions), ".", color=BLUE, label="one meal")
    show_with_legend(axes)


def plot_visits(town: RestaurantTown, visits: Mapping[str, ArrayLike]) -> None:
    """Where each policy ate, evening by evening."""
    _, panels = plt.subplots(1, len(visits), figsize=(WIDE[0], 3), sharey=True, squeeze=False)
    for index, (axes, (name, actions)) in enumerate(zip(panels[0], visits.items(), strict=True)):
        axes.axhspan(town.best - 0.5, town.best + 0.5, color=LIGHT_GREY, label="best restaurant")
        axes.plot(_days(actions), actions, ".", color=PALETTE[index % len(PALETTE)])
        axes.set(title=f"One stay: {name}", xlabel="day", yticks=range(town.k))
    panels[0, 0].set(ylabel="restaurant", ylim=(-0.5, town.k - 0.5))
    show_with_legend(panels[0, -1])


def plot_curves(town: RestaurantTown, curves: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> None:
    """The running mean reward and share of optimal visits, for one stay of each policy."""
    bands = {name: ((reward, 0.0), (share, 0.0)) for name, (reward, share) in curves.items()}
    plot_bands(town, bands)


def plot_bands(town: RestaurantTown, results: Mapping[str, Bands]) -> None:
    """The same two curves averaged over many stays, shaded two standard errors either way."""
    draw_bands(plt.figure(figsize=WIDE), town, results)
    plt.show()


def draw_bands(figure: Figure, town: RestaurantTown, results: Mapping[str, Bands]) -> None:
    rewards, shares = figure.subplots(1, 2)
    for index, (name, bands) in enumerate(results.items()):
        for axes, band in zip((rewards, shares), bands, strict=True):
            mean, error = map(np.asarray, band)
            low, high = mean - 2 * error, mean + 2 * error
            draw_band(axes, _days(mean), low, mean, high, label=name, **line_style(index))
    floor_and_ceiling(rewards, town.true_values.mean(), town.true_values.max())
    floor_and_ceiling(shares, 1 / town.k, 1)
    rewards.set(title="Running mean reward", xlabel="day", ylabel="mean reward so far")
    shares.set(title="Running share of optimal visits", xlabel="day", ylabel="share so far")
    as_shares(shares)
    legend_below(figure, rewards)


def plot_sweep(town: RestaurantTown, sweeps: Mapping[str, Mapping[float, Bands]]) -> None:
    """The mean reward of a whole stay against ε, with bars of two standard errors."""
    _, axes = plt.subplots()
    for index, (name, sweep) in enumerate(sweeps.items()):
        means, errors = np.array([reward for reward, _ in sweep.values()])[:, :, -1].T
        marker = MARKERS[index % len(MARKERS)]
        axes.errorbar(list(sweep), means, 2 * errors, marker=marker, capsize=3, label=name)
    floor_and_ceiling(axes, town.true_values.mean(), town.true_values.max())
    title = "How much should you explore? (bars: two standard errors)"
    axes.set(title=title, xlabel="ε", ylabel="mean reward of a stay")
    show_with_legend(axes)


def _days(series: ArrayLike) -> Sequence[int]:
    return range(1, np.size(series) + 1)


def _value_bars(town: RestaurantTown, title: str) -> Axes:
    _, axes = plt.subplots()
    axes.bar(
        range(town.k), town.true_values, color=LIGHT_GREY, edgecolor=GREY, label="true value $q(a)$"
    )
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set(title=title, xlabel="restaurant $a$", ylabel="reward", xticks=range(town.k))
    axes.grid(axis="x", visible=False)
    return axes
