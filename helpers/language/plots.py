"""The sixth lesson's figures. They draw what they are given; the learning is in the notebook."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import PercentFormatter

from helpers.plotting import WIDE, line_style, literal, show_with_legend
from helpers.theme import BLUE, GREY, INK, LIGHT_GREY, VERMILION


def plot_next_tokens(prompt: str, tokens: Sequence[str], probabilities: Sequence[float]) -> None:
    _, axes = plt.subplots()
    bars = axes.barh(range(len(tokens)), probabilities)
    axes.bar_label(bars, fmt="{:.1%}", padding=3)
    axes.set_yticks(range(len(tokens)), [literal(repr(token)) for token in tokens])
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    rest = f"probability (all other tokens together have {1 - sum(probabilities):.0%})"
    axes.set(title=literal(f"What comes after {prompt!r}?"), xlabel=rest, ylabel="next token")
    plt.show()


def plot_padding(lengths: Sequence[int], positions: Mapping[str, int]) -> None:
    """The examples' lengths, and the positions that each way of batching them fills."""
    _, (left, right) = plt.subplots(1, 2, figsize=WIDE, layout="constrained")
    left.hist(lengths, bins=range(0, max(lengths) + 3, 2))
    left.set(title="How long the examples are", xlabel="tokens", ylabel="examples")
    names, totals, real = list(positions), np.array(list(positions.values())), sum(lengths)
    right.bar(names, real, color=BLUE, label="real tokens")
    padding = right.bar(names, totals - real, bottom=real, color=LIGHT_GREY, label="padding")
    right.bar_label(padding, [f"{1 - real / total:.1%} padding" for total in totals])
    right.margins(y=0.1)
    right.set(title="The work of one epoch", xlabel="way of batching", ylabel="positions")
    right.legend()
    plt.show()


def plot_losses(losses: Sequence[float], held_out: Mapping[int, float], epoch: int) -> None:
    """Each step's training loss and the held-out loss by step. An epoch has `epoch` steps."""
    _, axes = plt.subplots()
    axes.plot(range(1, len(losses) + 1), losses, ".", color=BLUE, label="training: one batch")
    steps, values = zip(*sorted(held_out.items()), strict=True)
    axes.plot(steps, values, marker="s", label="held out: all", **line_style(1))
    ends = range(epoch, len(losses), epoch)
    if ends:
        span = axes.get_xaxis_transform()
        axes.vlines(ends, 0, 1, GREY, ":", label="end of an epoch", transform=span)
    axes.set(title="The loss during fine-tuning", xlabel="step", ylabel="loss per token")
    axes.set_ylim(bottom=0)
    show_with_legend(axes)


def plot_surprises(tokens: Sequence[str], before: Sequence[float], after: Sequence[float]) -> None:
    _, axes = plt.subplots(figsize=WIDE, layout="constrained")
    places = np.arange(len(tokens))
    axes.bar(places - 0.2, before, 0.4, color=LIGHT_GREY, edgecolor=INK, label="before")
    axes.bar(places + 0.2, after, 0.4, color=VERMILION, edgecolor=INK, label="after fine-tuning")
    axes.set_xticks(places, map(literal, tokens), rotation=50, ha="right", rotation_mode="anchor")
    axes.grid(axis="x")
    axes.set(title="One held-out example, token by token", xlabel="token", ylabel="loss")
    show_with_legend(axes)
