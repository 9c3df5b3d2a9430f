"""The world of the fifth lesson: bandits and agents to subclass, and a way to compare them."""

from helpers.testbed import plots, practice, stand_ins
from helpers.testbed.agent import Agent, BatchAgent
from helpers.testbed.environment import BanditEnvironment, DiceBandit
from helpers.testbed.evaluation import eval_and_plot, evaluate

__all__ = [
    "Agent",
    "BanditEnvironment",
    "BatchAgent",
    "DiceBandit",
    "eval_and_plot",
    "evaluate",
    "plots",
    "practice",
    "stand_ins",
]
