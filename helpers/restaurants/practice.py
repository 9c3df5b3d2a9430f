"""The first lesson's ungraded questions. Each says at once whether an answer is right."""

from helpers.checks import Check
from helpers.patterns import Choice

dinners = Check(
    91,
    "dinners in 13 weeks",
    mistakes={
        "That is the number of weeks. How many dinners does each week hold?": 13,
        "People eat at weekends too.": 65,
    },
    hint="There is one dinner a day, and seven days to a week.",
).practise

robot = Check(
    Choice("state"),
    "the robot's position and battery level",
    mistakes={
        "The environment is the whole flat. What do we call a snapshot of it?": Choice(
            "environment"
        ),
        "A reward says how well a step went. This says how things stand.": Choice("reward"),
        "A value is a forecast of reward. This says how things stand.": Choice("value"),
    },
    hint="Which term names what the agent knows at the moment when it chooses?",
).practise

diary = Check(
    1.5,
    "the estimate for restaurant 2",
    mistakes={
        "That is the sum of its rewards. An average divides by something.": 3.0,
        "You divided by all five evenings. How many were spent at restaurant 2?": 0.6,
        "That is only the latest meal there.": 0.5,
    },
    hint="Add the rewards from restaurant 2 alone, and divide by its number of visits.",
).practise

chance = Check(
    0.05,
    "the chance of one particular other restaurant",
    mistakes={
        "That is the chance of exploring at all. It is shared among the restaurants.": 0.2,
        "Exploring picks among all four restaurants, the favourite included.": 0.2 / 3,
        "Give a probability from 0 to 1, not a percentage.": 5,
    },
    hint="Two things must happen: you explore, and the draw lands on this restaurant.",
    within=0.005,
).practise
