"""The second half of the third lesson: worlds with states, whose rules are known."""

from helpers.planning import practice, stand_ins
from helpers.planning.cliff import WindyCliff
from helpers.planning.corridor_view import corridor_calculator
from helpers.planning.plots import plot_cliff, plot_prefixes, plot_returns
from helpers.planning.tokens import TokenWorld

__all__ = [
    "TokenWorld",
    "WindyCliff",
    "corridor_calculator",
    "plot_cliff",
    "plot_prefixes",
    "plot_returns",
    "practice",
    "stand_ins",
]
