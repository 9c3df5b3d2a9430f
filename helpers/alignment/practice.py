"""The seventh lesson's ungraded questions. Each says at once whether an answer is right."""

from helpers.checks import Check

step = Check(
    [-0.6, 0.6],
    "the changes of the two logits",
    mistakes={
        "The reward is below the baseline, so the chosen token must lose.": [0.6, -0.6],
        "You left out the baseline. Multiply by R − b.": [0.6 * 2, -0.6 * 2],
        "For the chosen token the factor is 1 − π, and for the other −π.": [-0.4, 0.4],
    },
    hint="R − b is −1. Multiply it by 1 − 0.4 for the chosen token, and by −0.6 for the other.",
    within=0.005,
).practise

divergence = Check(
    0.693,
    "the KL divergence",
    mistakes={
        "Use the natural logarithm, not base 2.": 1,
        "Use the natural logarithm, not base 10.": 0.301,
        "The ratio is upside down. A KL divergence is never negative.": -0.693,
    },
    hint="Only the sentence with π = 1 counts: 1 × ln(1 / 0.5).",
    within=0.01,
).practise

clipped = Check(
    -3,
    "the clipped gain",
    mistakes={
        "That is the clipped term. Take the smaller of the two, which here is the other.": -2.4,
        "The advantage is negative, and so is the gain.": 3,
    },
    hint="Work out 1.5 × (−2) and 1.2 × (−2), and take the minimum.",
    within=0.005,
).practise
