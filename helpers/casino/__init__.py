"""The first half of the third lesson: slot machines, their players and the UCB calculator."""

from helpers.casino import practice, strategies
from helpers.casino.game_view import play, show_scoreboard
from helpers.casino.machines import SlotMachines
from helpers.casino.plots import plot_beliefs, plot_regrets
from helpers.casino.ucb_view import ucb_calculator

__all__ = [
    "SlotMachines",
    "play",
    "plot_beliefs",
    "plot_regrets",
    "practice",
    "show_scoreboard",
    "strategies",
    "ucb_calculator",
]
