"""The report's plots, as SVG."""

import io
import math
import re
import textwrap
from base64 import b64encode

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from grader.record.standings import Status
from grader.report.analysis import Analysis
from helpers.theme import BLUE, GREY, INK, LIGHT_GREY, ORANGE, SKY, VERMILION, use_theme

OUTCOMES = {
    "full": ("Full marks", BLUE),
    "some": ("Some points", SKY),
    "none": ("No points", VERMILION),
    "blank": ("Not attempted", ORANGE),
    "waiting": ("To be marked", LIGHT_GREY),
}
MOST_BARS = 25


def spread(analysis: Analysis) -> str:
    standings, figure = analysis.standings, _figure(2.7)
    axes = figure.subplots()
    final = [standings.core(each) for each in analysis.final]
    so_far = [standings.core(s) for s in analysis.scored if s.status is not Status.GRADED]
    # An edge lies on the pass mark, so that no bar holds both a pass and a fail.
    mark, top = standings.points_to_pass, max(standings.core_maximum, *final, *so_far, 1)
    width = math.ceil(top / MOST_BARS)
    steps = np.arange(-math.ceil(mark / width), (top - mark) // width + 2)
    labels = [f"Final ({len(final)})", f"So far, not final ({len(so_far)})"]
    edges = list(mark + width * steps - 1e-6)
    axes.hist(
        [final, so_far], edges, stacked=True, color=[BLUE, LIGHT_GREY], label=labels, rwidth=0.9
    )
    axes.axvline(mark, color=INK, linestyle="--", linewidth=1.2, label=f"Pass mark ({mark:g})")
    axes.set(xlabel=f"Core points, out of {standings.core_maximum:g}", ylabel="Students")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.grid(axis="x", visible=False)
    figure.legend(loc="outside upper left", ncols=3)
    return _as_address(figure)


def pass_rates(analysis: Analysis) -> str:
    exercises, figure = analysis.exercises, _figure(1.1 + 0.27 * len(analysis.exercises))
    axes = figure.subplots()
    rows, left = np.arange(len(exercises)), np.zeros(len(exercises))
    for outcome, (label, colour) in OUTCOMES.items():
        shares = np.array([e.outcomes[outcome] / e.outcomes.total() for e in exercises])
        axes.barh(rows, shares, 0.72, left, color=colour, label=label, edgecolor="white")
        left += shares
    for row, exercise in enumerate(exercises):
        marked = exercise.outcomes.total() - exercise.outcomes["waiting"]
        rate = f"{exercise.outcomes['full'] / marked:.0%} of {marked}" if marked else "not marked"
        axes.annotate(rate, (1, row), (6, 0), textcoords="offset points", va="center", color=GREY)
    titles = [
        textwrap.shorten(re.sub("[`*$]", "", e.title), 48, placeholder="…") for e in exercises
    ]
    axes.set_yticks(rows, titles)
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.4, -0.6), xlabel="Share of the graded hand-ins")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(axis="y", length=0)
    axes.grid(visible=False)
    figure.legend(loc="outside upper right", ncols=len(OUTCOMES), columnspacing=1, handlelength=1)
    return _as_address(figure)


def _figure(height: float) -> Figure:
    use_theme()
    return Figure((8.6, height), layout="constrained")


def _as_address(figure: Figure) -> str:
    content = io.BytesIO()
    figure.savefig(content, format="svg", metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{b64encode(content.getvalue()).decode()}"
