"""Ungraded questions on worlds with states. Each says at once whether an answer is right."""

from helpers.checks import Check
from helpers.patterns import Choice

corridor_term = Check(
    Choice("policy"),
    "in every cell, go forward",
    mistakes={
        "An action is one move. This says what to do everywhere.": Choice("action"),
        "A value is a number. This says what to do.": Choice("value"),
    },
    hint="Which term names a rule that gives an action for every state?",
).practise

discounted = Check(
    3.5,
    "the return of 2, −1 and 8",
    mistakes={
        "You discounted the first reward too. It counts in full.": 1.75,
        "That is the plain sum. Each later reward is multiplied by γ once more.": 9,
        "The third reward is two steps away, so it is multiplied by γ twice.": 5.5,
        "You discounted the early rewards. It is the late ones that count less.": 8,
    },
    hint="The weights are 1, γ and γ².",
    within=0.005,
).practise

action_value = Check(
    2.0,
    "the value of the action",
    mistakes={
        "You discounted the step's cost too. It is paid now, in full.": 3.5,
        "The next state's value must be discounted.": 7.0,
        "A cost is a negative reward. Take it away.": 8.0,
        "You left out the cost of the step.": 5.0,
        "The two outcomes are not equally likely.": 1.0,
    },
    hint="For each outcome take the reward plus γ times the value. Weigh them by probability.",
    within=0.005,
).practise

corridor_sweep = Check(
    -1.408,
    "V(A) after sweep 3",
    mistakes={
        "You used the new V(B). A sweep uses only the values from the sweep before.": -1.412,
        "That is what waiting is worth. Take the better of the two actions.": -2.192,
        "The step's reward is not discounted. Only the next cell's value is.": -1.308,
    },
    hint="Going forward ends in B with 0.8, and in A with 0.2. Use the values after sweep 2.",
    within=0.0015,
).practise

sentence = Check(
    1.75,
    "the score of “the sat cat eos”",
    mistakes={
        "The point for order needs the first “cat” to come before the first “sat”.": 2.75,
        "The token eos is no word, and costs nothing.": 1.5,
        "Each word costs 0.25.": 2.5,
    },
    hint="Go through the four rules in turn, and add what each gives.",
    within=0.005,
).practise
