"""The world of the fourth lesson: a robot to run transition tables on, and the figures."""

from helpers.workshop import plots, practice, stand_ins
from helpers.workshop.robot import RecyclingRobot

__all__ = ["RecyclingRobot", "plots", "practice", "stand_ins"]
