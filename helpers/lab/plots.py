"""The second lesson's figures. They draw what they are given; the learning is in the notebook."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from helpers.lab.bandit import Schedule
from helpers.lab.session import SIMULATED, schedule_of
from helpers.plotting import (
    WIDE,
    as_shares,
    draw_band,
    error_bar_style,
    floor_and_ceiling,
    legend_below,
    line_style,
    literal,
    show_with_legend,
    two_errors,
)
from helpers.theme import BLUE, GREY, INK, LIGHT_GREY, PALETTE, VERMILION

Runs: TypeAlias = tuple[NDArray[np.float64], NDArray[np.bool_]]
"""The rewards, and whether each choice was the best arm: a row for each run, a column a trial."""

RollingMean: TypeAlias = Callable[[ArrayLike, int], ArrayLike]
WINDOW = 15
# Darker than any agent's colour, and the only line with dots.
PERSON = "#6A1B6A"
PERSON_LINE: dict[str, Any] = {"color": PERSON, "marker": "o", "markersize": 5, "markevery": 10}
STRIP = (8.5, 2.7)


def plot_payoffs(session: pd.DataFrame) -> None:
    """What each arm would have paid on each trial, and the payoffs that the player saw."""
    schedule = schedule_of(session)
    figure, panels = plt.subplots(schedule.k, figsize=(WIDE[0], 5.2), sharex=True, sharey=True)
    for arm, axes in enumerate(panels):
        chosen = session[session["choice"] == arm]
        axes.plot(
            schedule.payoffs[:, arm], color=GREY, linewidth=1, label="what it would have paid"
        )
        axes.plot(chosen["trial"], chosen["reward"], ".", color=PERSON, label="chosen, and so seen")
        axes.axhline(0, color=INK, linewidth=0.8)
        axes.set_ylabel(f"arm {arm}\n(points)")
    panels[0].set_title(f"The payoffs behind the scenes: {_player(session)}")
    panels[-1].set_xlabel("trial")
    legend_below(figure, panels[0])
    figure.subplots_adjust(bottom=0.15)
    plt.show()


def plot_choices(session: pd.DataFrame) -> None:
    _, axes = plt.subplots(figsize=STRIP)
    axes.bar(
        session["trial"], 0.7, 1, session["best_resp"] - 0.35, color=LIGHT_GREY, label="best arm"
    )
    axes.plot(session["choice"], "|", color=PERSON, markersize=9, label="choice")
    k, title = schedule_of(session).k, f"Choices and the best arm: {_player(session)}"
    axes.set(title=title, xlabel="trial", ylabel="arm", yticks=range(k), ylim=(k - 0.5, -0.5))
    show_with_legend(axes)


def plot_rolling_share(session: pd.DataFrame, share: ArrayLike) -> None:
    _, axes = plt.subplots(figsize=STRIP)
    axes.plot(np.asarray(share), label=_player(session), **PERSON_LINE)
    _frame_shares(axes, schedule_of(session))
    show_with_legend(axes)


def plot_spread(session: pd.DataFrame) -> None:
    """All the payoffs of the best arm, beside those of the others."""
    schedule = schedule_of(session)
    others = schedule.payoffs[np.arange(schedule.k) != schedule.best[:, None]]
    edges = np.histogram_bin_edges(schedule.payoffs, 30).tolist()
    _, axes = plt.subplots(figsize=STRIP)
    axes.hist(others, edges, density=True, color=LIGHT_GREY, label="the other arms")
    best = schedule.best_payoffs
    axes.hist(best, edges, density=True, histtype="step", hatch="//", ec=BLUE, label="the best arm")
    axes.set(title=f"All the payoffs: {_player(session)}", xlabel="points", ylabel="density")
    axes.locator_params(axis="x", nbins=12, steps=[1, 2, 10])
    show_with_legend(axes)


def plot_race(session: pd.DataFrame, results: Mapping[str, Runs], smooth: RollingMean) -> None:
    """Agents against the player, with bands of two standard errors, and a table of the ends."""
    schedule, player = schedule_of(session), _player(session)
    figure, (totals, shares) = plt.subplots(1, 2, figsize=WIDE)
    floor, ceiling = schedule.payoffs.mean(axis=1).cumsum(), schedule.best_payoffs.cumsum()
    scores = {player: (f"{session['reward'].sum():.0f}", session["max"].mean())}
    for index, (name, (rewards, hits)) in enumerate(results.items()):
        rolling = np.array([smooth(run.astype(float), WINDOW) for run in hits])
        for axes, runs in ((totals, rewards.cumsum(axis=1)), (shares, rolling)):
            mean, margin = runs.mean(axis=0), two_errors(runs)
            band = (mean - margin, mean, mean + margin)
            draw_band(axes, session["trial"], *band, label=name, **line_style(index))
        ends = rewards.sum(axis=1)
        scores[name] = f"{ends.mean():.0f} ± {two_errors(ends):.0f}", hits.mean()
    scores |= {"floor": (f"{floor[-1]:.0f}", 1 / schedule.k), "ceiling": (f"{ceiling[-1]:.0f}", 1)}
    totals.plot(session["reward"].cumsum(), **PERSON_LINE)
    shares.plot(smooth(session["max"].to_numpy(float), WINDOW), label=player, **PERSON_LINE)
    floor_and_ceiling(totals, floor, ceiling)
    totals.set(title="Total reward", xlabel="trial", ylabel="points so far")
    _frame_shares(shares, schedule)
    legend_below(figure, shares)
    plt.show()
    print(f"{'':<28}{'total reward (± 2 SE)':<24}best choices")
    for name, (total, share) in scores.items():
        print(f"{name:<28}{total:<24}{share:.0%}")


def plot_rates(session: pd.DataFrame, sweeps: Mapping[str, Mapping[float, Runs]]) -> None:
    """The share of best choices against the learning rate, with bars of two standard errors."""
    _, axes = plt.subplots()
    for index, (name, sweep) in enumerate(sweeps.items()):
        shares = np.transpose([hits.mean(axis=1) for _, hits in sweep.values()])
        style = error_bar_style(index)
        axes.errorbar(list(sweep), shares.mean(axis=0), two_errors(shares), label=name, **style)
    axes.axhline(session["max"].mean(), color=PERSON, linestyle="-.", label=_player(session))
    floor_and_ceiling(axes, 1 / schedule_of(session).k, 1)
    as_shares(axes)
    title = "How fast should you learn? (bars: two standard errors)"
    axes.set(title=title, xlabel="learning rate α", ylabel="share of best choices")
    show_with_legend(axes)


def plot_softmax(values: ArrayLike, probabilities: Mapping[float, ArrayLike]) -> None:
    """The probability of each arm, for several temperatures."""
    size = (WIDE[0], 2.5)
    _, panels = plt.subplots(1, len(probabilities), figsize=size, sharey=True, squeeze=False)
    arms = range(np.size(values))
    for axes, (temperature, chances) in zip(panels[0], probabilities.items(), strict=True):
        labels = [
            "<1%" if p < 0.005 else ">99%" if p > 0.995 else f"{p:.0%}" for p in np.ravel(chances)
        ]
        axes.bar_label(axes.bar(arms, chances, color=BLUE), labels)
        axes.set_xticks(arms, [f"{value:g}" for value in np.ravel(values)])
        axes.set(title=f"τ = {temperature:g}", xlabel="the arm's estimate $Q$")
        axes.grid(axis="x", visible=False)
    as_shares(panels[0, 0])
    panels[0, 0].set(ylabel="probability", ylim=(0, 1.12))
    plt.show()


def plot_recovery(truths: ArrayLike, fits: ArrayLike) -> None:
    """Fitted against true parameters, given a row (α, τ) for each simulated player."""
    figure, panels = plt.subplots(1, 2, figsize=(8, 3.9))
    names = ("learning rate α", "temperature τ")
    for axes, name, true, fitted in zip(
        panels, names, np.transpose(truths), np.transpose(fits), strict=True
    ):
        axes.plot(true, fitted, "o", color=BLUE, label="one simulated player")
        axes.axline((0, 0), slope=1, color=INK, linewidth=1, label="a perfect fit")
        title = f"{name[0].upper()}{name[1:]} (correlation {np.corrcoef(true, fitted)[0, 1]:.2f})"
        axes.set(title=title, xlabel=f"true {name[-1]}", ylabel=f"fitted {name[-1]}")
    legend_below(figure, panels[0])
    plt.show()


def plot_likelihood(
    session: pd.DataFrame, score: Callable[[float, float], float], fit: tuple[float, float]
) -> None:
    """A map of `score(α, τ)` around its peak."""
    alphas, temperatures = np.linspace(0, 1, 21), np.linspace(fit[1] / 2, fit[1] * 2, 19)
    heights = np.array([[score(alpha, tau) for alpha in alphas] for tau in temperatures])
    drops = np.maximum(score(*fit) - heights, 0)
    _, axes = plt.subplots()
    levels = [3, 10, 30, 100]
    axes.contourf(alphas, temperatures, drops, [-1, 3], colors=PALETTE[-1], alpha=0.4)
    axes.clabel(axes.contour(alphas, temperatures, drops, levels, colors=GREY), fmt="%d")
    axes.plot(*fit, "*", color=VERMILION, markersize=14, clip_on=False, label="best fit")
    axes.plot([], [], color=GREY, label="fall in log-likelihood")
    axes.set(xlabel="learning rate α", ylabel="temperature τ")
    axes.set_title(f"How well parameters explain the choices: {_player(session)}")
    show_with_legend(axes)


def _player(session: pd.DataFrame) -> str:
    subject = literal(session["subject"].iloc[0])
    return "simulated player" if subject == SIMULATED else f"subject “{subject}”"


def _frame_shares(axes: Axes, schedule: Schedule) -> None:
    for index, trial in enumerate(np.flatnonzero(np.diff(schedule.best)).tolist()):
        label = None if index else "the best arm moves"
        axes.axvline(trial + 0.5, color=GREY, linewidth=1, linestyle="--", label=label)
    floor_and_ceiling(axes, 1 / schedule.k, 1)
    as_shares(axes)
    axes.grid(axis="x", visible=False)
    axes.set(title="Share of best choices", xlabel="trial", ylabel=f"in the last {WINDOW} trials")
