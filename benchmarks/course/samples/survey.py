"""Wrong answers for the benchmark's notebook, so that its class's scores differ."""

import numpy as np


# %% means | wrong: sums
# hint: AssertionError
def means(visits):
    return visits.groupby("place").reward.sum()


# %% best | wrong: the worst
# hint: AssertionError
def best(visits):
    return visits.groupby("place").reward.mean().idxmin()


# %% errors | wrong: standard deviations
# hint: AssertionError
def errors(visits):
    return visits.groupby("place").reward.std()


# %% running | wrong: sums
# hint: AssertionError
def running(values):
    return np.cumsum(values)


# %% softmax | wrong: no exponential
# hint: AssertionError
def softmax(values):
    return values / values.sum()


# %% daily | wrong: turned over
# hint: AssertionError
def daily(visits):
    return visits.pivot_table("reward", "place", "day")


# %% why | written: brief
# Errors average out.
