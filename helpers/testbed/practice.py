"""The fifth lesson's ungraded questions. Each says at once whether an answer is right."""

from helpers.checks import Check

explored = Check(
    3,
    "the step that must have been exploration",
    mistakes={
        "Before step 1 all the estimates are tied at 0, so any arm is greedy.": 1,
        "After step 1, arm 0 has the highest estimate, so pulling it again is greedy.": 2,
        "By then arm 1 has the estimate 4, which is the highest.": 4,
    },
    hint="Write down the estimates before each step. When was the chosen arm not among the best?",
).practise

regret = Check(
    2,
    "the regret of pulling arm 0",
    mistakes={
        "That is the arm's mean reward. Regret is its distance below the best mean.": 1,
        "Regret is never negative. Take the arm's mean from the best one.": -2,
    },
    hint="Read off the best mean and that of arm 0, and subtract.",
    within=0.2,
).practise

bound = Check(
    4.3572,
    "the upper bound",
    mistakes={
        "That is the bonus alone. Add the estimate.": 1.3572,
        "Use the natural logarithm, ln, not the one to base 10.": 3.8944,
        "You left out the factor c.": 3.6786,
        "You left out the square root.": 3.9210,
    },
    hint="The bound is Q + c × √(ln t / N).",
    within=0.01,
).practise
