"""Ungraded questions on the slot machines. Each says at once whether an answer is right."""

from helpers.checks import Check

regret = Check(
    1.1,
    "the regret of the four pulls",
    mistakes={
        "That is the expected reward. Regret is what is missing from the best one.": 1.7,
        "You used the wins that came up. Regret depends on the choices alone.": -0.2,
        "A machine counts each time that it is pulled.": 0.7,
        "That is the mean for one pull. Regret is the sum.": 0.275,
    },
    hint="For each pull, take the chosen machine's probability from the best one. Then add.",
    within=0.005,
).practise

score = Check(
    2.44,
    "the UCB score",
    mistakes={
        "That is the bonus alone. Add the estimate.": 2.04,
        "Use the natural logarithm, ln, not the one to base 10.": 1.74,
        "The factor c stands outside the root.": 1.58,
        "The bonus has a factor c.": 1.08,
        "You left out the square root.": 1.79,
    },
    hint="The score is wins / pulls + c × √(ln t / pulls).",
    within=0.015,
).practise
