"""The second lesson's ungraded questions. Each says at once whether an answer is right."""

from helpers.checks import Check
from helpers.lab.bandit import BLOCK_TRIALS, GOOD_MEAN

block_length = Check(
    BLOCK_TRIALS,
    "the length of a block",
    mistakes={
        "That may be two blocks in a row with the same best arm. Is there a shorter gap?": 70,
        "That may be three blocks in a row with the same best arm. Is there a shorter gap?": 105,
        "That is the number of blocks. How many trials does one last?": 6,
    },
    hint="Which number do all the trials in the two lists have as a factor?",
).practise

best_mean = Check(
    GOOD_MEAN,
    "the mean payoff of the best arm",
    hint="Where is the middle of the best arm's histogram?",
    within=0.5,
).practise

other_mean = Check(
    0,
    "the mean payoff of the other arms",
    hint="Where is the middle of the other arms' histogram?",
    within=0.5,
).practise

spread = Check(
    2,
    "the standard deviation of a payoff",
    mistakes={"That is the variance, or two standard deviations. We want one.": 4},
    hint="About 95% of a bell curve lies within two standard deviations of its middle.",
    within=0.5,
).practise

prediction_error = Check(
    -3,
    "the prediction error",
    mistakes={
        "Check the sign. The reward was worse than expected.": 3,
        "That is the change in the estimate. The error is not yet multiplied by α.": -0.6,
        "That is the new estimate. The error is the reward less the old one.": 4.4,
    },
    hint="Take the estimate away from the reward.",
    within=0.005,
).practise

new_estimate = Check(
    4.4,
    "the new estimate",
    mistakes={
        "The estimate should move towards the reward, not away from it.": 5.6,
        "You added α times the reward. Add α times the prediction error.": 5.4,
        "That is only the change. Add it to the old estimate.": -0.6,
        "You moved by 1 − α of the way. Move by α.": 2.6,
    },
    hint="Add α times the prediction error to the old estimate.",
    within=0.005,
).practise
