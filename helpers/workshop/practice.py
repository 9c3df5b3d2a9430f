"""The fourth lesson's ungraded questions. Each says at once whether an answer is right."""

from helpers.checks import Check

overtakes = Check(
    503,
    "the step at which arm 0 draws level with arm 4",
    mistakes={
        "That is when arm 0's mean reaches 0. It must reach the best arm's.": 300,
        "Arm 0 starts from −3, not from 0.": 203,
    },
    hint="Solve −3 + 0.01t = 2.03 for t.",
    within=0.5,
).practise

running_mean = Check(
    3,
    "the new estimate",
    mistakes={
        "You divided by the old count. The new reward counts too.": 2 + 4 / 3,
        "That is the mean of the old estimate and the reward. The estimate stands for three.": 4,
        "You added the reward over the count. Add the error, reward − Q, over the count.": 3.5,
    },
    hint="The count is now 4. Add (reward − Q) / 4 to Q.",
    within=0.01,
).practise

charging = Check(
    0.8,
    "the long-run reward of charging when low",
    mistakes={
        "That is the share of steps spent low, and those pay nothing.": 0.2,
        "That is α itself. Work out the share of steps that are spent high.": 0.75,
    },
    hint="The share of steps spent high is 1 / (2 − α), and each of them pays 1.",
    within=0.005,
).practise
