"""The world of the second lesson: an experiment to take part in, its data and its figures.

Reading this package gives the experiment away. Play it first.
"""

from helpers.lab import practice, stand_ins
from helpers.lab.bandit import Schedule, ScheduledBandit, draw_schedule
from helpers.lab.experiment_view import play
from helpers.lab.plots import (
    plot_choices,
    plot_likelihood,
    plot_payoffs,
    plot_race,
    plot_rates,
    plot_recovery,
    plot_rolling_share,
    plot_softmax,
    plot_spread,
)
from helpers.lab.reader import read_session
from helpers.lab.session import schedule_of
from helpers.lab.sources import my_session, simulated_session

__all__ = [
    "Schedule",
    "ScheduledBandit",
    "draw_schedule",
    "my_session",
    "play",
    "plot_choices",
    "plot_likelihood",
    "plot_payoffs",
    "plot_race",
    "plot_rates",
    "plot_recovery",
    "plot_rolling_share",
    "plot_softmax",
    "plot_spread",
    "practice",
    "read_session",
    "schedule_of",
    "simulated_session",
    "stand_ins",
]
