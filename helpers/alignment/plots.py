"""The seventh lesson's figures. They draw what they are given; the learning is in the notebook."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.alignment import world
from helpers.alignment.reviews import Samples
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
from helpers.theme import GREY, INK, LIGHT_GREY, PALETTE, VERMILION

KL_LABEL = "KL divergence from the reference"


def plot_gradients(exact: ArrayLike, estimates: ArrayLike) -> None:
    """Each logit's mean estimate, from a row of estimates for each batch, against the truth."""
    truth = np.asarray(exact).ravel()
    rows = np.asarray(estimates).reshape(-1, len(truth))
    _, axes = plt.subplots(figsize=(5, 4))
    axes.axline((0, 0), slope=1, color=INK, linewidth=1, label="equal")
    axes.errorbar(truth, rows.mean(axis=0), two_errors(rows), fmt=".", label="one logit, ± 2 SE")
    axes.set(title="REINFORCE is right on average", xlabel="exact gradient")
    axes.set_ylabel(f"mean of {len(rows)} estimates")
    show_with_legend(axes)


def plot_baselines(
    rewards: Mapping[str, ArrayLike], steps: Sequence[int], variances: Mapping[str, ArrayLike]
) -> None:
    """Expected rewards with a row for each run, and the estimate's variance at some steps."""
    figure, (left, right) = plt.subplots(1, 2, figsize=WIDE)
    for index, (name, runs) in enumerate(rewards.items()):
        _draw_runs(left, np.arange(np.shape(runs)[1]), runs, name, index)
        right.semilogy(steps, variances[name], marker=MARKERS[index], **line_style(index))
    floor_and_ceiling(left, np.mean(np.asarray(runs)[:, 0]), world.REWARDS.max().item())
    left.set(title="Learning (median, and 10 to 90%)", xlabel="step", ylabel="expected reward")
    right.set(title="Noise in one batch's estimate", xlabel="step", ylabel="total variance")
    legend_below(figure, left)
    plt.show()


def plot_frontier(exact: ArrayLike, trained: Mapping[float, Sequence[float]]) -> None:
    """(KL, reward) pairs: those of the exact optima, and by β those that training reached."""
    _, axes = plt.subplots()
    axes.plot(*np.transpose(exact), label="exact optima")
    axes.plot(*np.transpose(list(trained.values())), "o", color=VERMILION, label="trained")
    for beta, (kl, reward) in trained.items():
        axes.annotate(f"β = {beta:g}", (kl, reward), (7, -11), textcoords="offset points")
    axes.axhline(world.REWARDS.max().item(), color=INK, linewidth=1, label="the best sentence")
    axes.set(title="What reward costs", xlabel=KL_LABEL, ylabel="expected reward")
    show_with_legend(axes)


def plot_overoptimising(betas: ArrayLike, gains: Mapping[str, ArrayLike]) -> None:
    """By kind of reward, its gain over the reference: a row for each run, a column for each β."""
    _, axes = plt.subplots()
    for index, (name, runs) in enumerate(gains.items()):
        _draw_runs(axes, betas, runs, name, index)
    axes.axhline(0, color=GREY, linewidth=1.2, linestyle=":", label="the reference policy")
    axes.set(title="Optimising a reward model (median, and 10 to 90%)", xscale="log")
    axes.set(xlabel="β, with the penalty weakening to the right", ylabel="gain in expected reward")
    axes.invert_xaxis()
    show_with_legend(axes)


def plot_policies(reference: ArrayLike, policies: Mapping[str, ArrayLike]) -> None:
    """The probabilities of the ten sentences that the first of the policies likes best."""
    tables = {name: np.asarray(policy) for name, policy in policies.items()}
    shown = np.argsort(-next(iter(tables.values())), kind="stable")[:10]
    bars = [("reference", np.asarray(reference), LIGHT_GREY)]
    bars += [(name, table, PALETTE[index]) for index, (name, table) in enumerate(tables.items())]
    _, axes = plt.subplots(figsize=WIDE, layout="constrained")
    width = 0.8 / len(bars)
    for index, (name, table, colour) in enumerate(bars):
        places = np.arange(len(shown)) + (index + 0.5) * width - 0.4
        axes.bar(places, table[shown], width, color=colour, label=name)
    names = [world.SENTENCES[index] for index in shown]
    axes.set_xticks(range(len(shown)), names, rotation=25, ha="right", rotation_mode="anchor")
    axes.grid(axis="x")
    axes.set(title="Three roads to one policy", xlabel="sentence", ylabel="probability")
    axes.legend()
    plt.show()


def plot_tuning(histories: Mapping[str, Sequence[Samples]]) -> None:
    """By run, the samples of each round of training."""
    figure, panels = plt.subplots(1, 2, figsize=WIDE)
    for index, (name, batches) in enumerate(histories.items()):
        for axes, measure in zip(panels, ("reward", "kl"), strict=True):
            means = [np.mean(batch[measure]) for batch in batches]
            axes.plot(range(1, len(means) + 1), means, label=name, **line_style(index))
    panels[0].set(title="What the judge says", xlabel="round", ylabel="mean reward of the batch")
    panels[0].set_ylim(-0.03, 1.03)
    panels[1].set(title="How far the policy has moved", xlabel="round", ylabel=KL_LABEL)
    legend_below(figure, panels[0])
    plt.show()


def _draw_runs(axes: Axes, x: ArrayLike, runs: ArrayLike, name: str, index: int) -> None:
    low, middle, high = np.percentile(np.asarray(runs), [10, 50, 90], axis=0)
    draw_band(axes, x, low, middle, high, label=name, **line_style(index))
