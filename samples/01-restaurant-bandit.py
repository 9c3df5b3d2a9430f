"""Model-written answers to 01-restaurant-bandit. docs/authors.md describes the format."""

import numpy as np

# %% chess-terms | right: lower case, in another order
chess = {"value": "f", "episode": "c", "policy": "b", "reward": "h"}
chess |= {"action": "a", "state": " j", "environment": "(e)", "agent": "g"}

# %% chess-terms | wrong: reward and value swapped
# hint: You gave a forecast
chess = {"agent": "G", "environment": "E", "state": "J", "action": "A"}
chess |= {"reward": "F", "policy": "B", "episode": "C", "value": "H"}

# %% chess-terms | wrong: agent and policy swapped
# hint: You gave a rule for choosing
chess = {"agent": "B", "environment": "E", "state": "J", "action": "A"}
chess |= {"reward": "H", "policy": "G", "episode": "C", "value": "F"}

# %% chess-terms | wrong: captures as the reward
# hint: not what this agent is paid for
chess = {"agent": "G", "environment": "E", "state": "J", "action": "A"}
chess |= {"reward": "D", "policy": "B", "episode": "C", "value": "F"}

# %% chess-terms | wrong: state and environment swapped
# hint: a snapshot of one moment
chess = {"agent": "G", "environment": "J", "state": "E", "action": "A"}
chess |= {"reward": "H", "policy": "B", "episode": "C", "value": "F"}

# %% captures | written: complete
# Taking a piece pays a reward at once, but if it leaves my king open then the value of the new
# position is low, because I can expect to lose. With up to 15 points for captures and only one
# for the win, the program would rather collect pieces than give mate.

# %% captures | written: half of it
# The reward is +1, but the value can be bad if the opponent takes back something bigger.

# %% estimate-by-hand | right: worked out on paper
estimate_of_restaurant_1 = 1.35

# %% estimate-by-hand | wrong: the true value
# hint: That is the true value
estimate_of_restaurant_1 = 1.0

# %% estimate-by-hand | wrong: over all seven evenings
# hint: You divided by all the evenings
estimate_of_restaurant_1 = 0.77

# %% estimate-by-hand | wrong: a lost minus sign
# hint: Did you drop its sign?
estimate_of_restaurant_1 = (2.1 + 0.6 + 3.0 + 0.9) / 4


# %% sample-averages | right: a list for each restaurant
def sample_averages(actions, rewards, k):
    meals = [[r for a, r in zip(actions, rewards, strict=True) if a == i] for i in range(k)]
    return [sum(eaten) / len(eaten) if eaten else 0 for eaten in meals]


# %% sample-averages | right: divides by zero, with a warning, and mends it
def sample_averages(actions, rewards, k):
    actions = np.array(actions, dtype=int)
    totals = np.bincount(actions, weights=rewards, minlength=k)
    return np.nan_to_num(totals / np.bincount(actions, minlength=k))


# %% sample-averages | right: incremental, in single precision
def sample_averages(actions, rewards, k):
    Q, N = np.zeros(k, dtype=np.float32), [0] * k
    for a, r in zip(actions, rewards, strict=True):
        N[a] += 1
        Q[a] += (r - Q[a]) / N[a]
    return Q


# %% sample-averages | wrong: an integer array
# hint: cut to whole numbers
def sample_averages(actions, rewards, k):
    estimates = np.array([0] * k)
    for a in set(actions):
        estimates[a] = np.mean([r for b, r in zip(actions, rewards, strict=True) if b == a])
    return estimates


# %% sample-averages | wrong: divides by all the evenings
# hint: You divide by all the evenings
def sample_averages(actions, rewards, k):
    estimates = np.zeros(k)
    for a, r in zip(actions, rewards, strict=True):
        estimates[a] += r / len(actions)
    return estimates


# %% sample-averages | wrong: nan for the untried
# hint: 0/0, which is nan
def sample_averages(actions, rewards, k):
    actions, rewards = np.array(actions), np.array(rewards)
    return np.array([rewards[actions == a].mean() for a in range(k)])


# %% sample-averages | wrong: a history that starts with a 0
# hint: one visit too many
def sample_averages(actions, rewards, k):
    meals = [[0] for _ in range(k)]
    for a, r in zip(actions, rewards, strict=True):
        meals[a].append(r)
    return np.array([np.mean(eaten) for eaten in meals])


# %% sample-averages | wrong: halfway to each new meal
# hint: late meals weigh too much
def sample_averages(actions, rewards, k):
    seen = {}
    for a, r in zip(actions, rewards, strict=True):
        seen[a] = (seen.get(a, r) + r) / 2
    return np.array([seen.get(a, 0.0) for a in range(k)])


# %% sample-averages | wrong: compares a list as if it were an array
# hint: No visit was found
def sample_averages(actions, rewards, k):
    meals = [np.asarray(rewards)[actions == a] for a in range(k)]
    return np.array([eaten.mean() if eaten.size else 0.0 for eaten in meals])


# %% sample-averages | wrong: hard-coded
# hint: for any diary
def sample_averages(actions, rewards, k):
    return {2: [7 / 3, -0.5], 3: [0, 0, 0], 4: [-1, 0, 3, 0]}.get(k, [0] * k)


# %% greedy | right: shuffles first
def greedy(estimates, rng):
    order = rng.permutation(len(estimates))
    return order[np.argmax(np.asarray(estimates)[order])]


# %% greedy | right: plain Python, with another source of chance
import random


def greedy(estimates, rng):
    top = max(estimates)
    return random.choice([a for a, estimate in enumerate(estimates) if estimate == top])


# %% greedy | right: rng.choice
def greedy(estimates, rng):
    estimates = np.asarray(estimates)
    return rng.choice(np.where(estimates == np.max(estimates))[0])


# %% greedy | wrong: the first of the ties
# hint: A tie always ends the same way
def greedy(estimates, rng):
    return int(np.argmax(estimates))


# %% greedy | wrong: the estimate, not the restaurant
# hint: the highest estimate itself
def greedy(estimates, rng):
    return max(estimates)


# %% greedy | wrong: a coin for each tie
# hint: Tossing a coin at each tie
def greedy(estimates, rng):
    best = 0
    for a in range(1, len(estimates)):
        if estimates[a] > estimates[best] or (
            estimates[a] == estimates[best] and rng.random() < 0.5
        ):
            best = a
    return best


# %% greedy | wrong: the search starts from 0
# hint: can be below 0
def greedy(estimates, rng):
    top, favourites = 0, [0]
    for a, estimate in enumerate(estimates):
        if estimate > top:
            top, favourites = estimate, [a]
        elif estimate == top and a not in favourites:
            favourites.append(a)
    return rng.choice(favourites)


# %% greedy | wrong: hard-coded
# hint: in any position
def greedy(estimates, rng):
    return {4: 2, 3: 1}.get(len(estimates), rng.choice([1, 3, 4]))


# %% chance-by-hand | right: a fraction
from fractions import Fraction

chance_of_restaurant_3 = Fraction(7, 20) + Fraction(3, 50)

# %% chance-by-hand | wrong: no share of the exploring
# hint: You counted only exploiting
chance_of_restaurant_3 = 0.35

# %% chance-by-hand | wrong: overlooks the tie
# hint: Two restaurants are tied
chance_of_restaurant_3 = 1 - 0.3 + 0.3 / 5

# %% chance-by-hand | wrong: counts from 1
# hint: You counted only exploring
chance_of_restaurant_3 = 0.3 / 5


# %% epsilon-greedy | right: one draw from the whole distribution
def epsilon_greedy(estimates, epsilon, rng, exploit):
    k = len(estimates)
    chances = np.full(k, epsilon / k)
    chances[exploit(estimates, rng)] += 1 - epsilon
    return rng.choice(k, p=chances)


# %% epsilon-greedy | right: numpy's global generator, and a print
def epsilon_greedy(estimates, epsilon, rng, exploit):
    if np.random.uniform() >= epsilon:
        return exploit(estimates, rng)
    print("exploring")
    return np.random.randint(0, len(estimates))


# %% epsilon-greedy | wrong: explores only the others
# hint: You explore only the other restaurants
def epsilon_greedy(estimates, epsilon, rng, exploit):
    favourite = exploit(estimates, rng)
    if rng.random() < epsilon:
        return rng.choice([a for a in range(len(estimates)) if a != favourite])
    return favourite


# %% epsilon-greedy | wrong: the comparison reversed
# hint: the wrong way round
def epsilon_greedy(estimates, epsilon, rng, exploit):
    if rng.random() > epsilon:
        return rng.integers(len(estimates))
    return exploit(estimates, rng)


# %% epsilon-greedy | wrong: never the last restaurant
# hint: never the last restaurant
def epsilon_greedy(estimates, epsilon, rng, exploit):
    if rng.random() < epsilon:
        return rng.integers(0, len(estimates) - 1)
    return exploit(estimates, rng)


# %% epsilon-greedy | wrong: always ten restaurants
# hint: restaurants that do not exist
def epsilon_greedy(estimates, epsilon, rng, exploit):
    return rng.integers(10) if rng.random() < epsilon else exploit(estimates, rng)


# %% epsilon-greedy | wrong: argmax in place of exploit
# hint: Call `exploit` instead
def epsilon_greedy(estimates, epsilon, rng, exploit):
    return rng.integers(len(estimates)) if rng.random() < epsilon else np.argmax(estimates)


# %% epsilon-greedy | wrong: hard-coded
# hint: however many there are
def epsilon_greedy(estimates, epsilon, rng, exploit):
    chances = {0.0: [0, 0, 1], 0.75: [0.5, 0.25, 0.25]}
    return rng.choice(3, p=chances.get(epsilon))


# %% live-in | right: until the town says stop, with a progress line
import sys


def live_in(town, policy, estimate, rng):
    town.reset()
    actions, rewards, over = [], [], False
    estimates = np.zeros(town.k)
    while not over:
        actions.append(policy(estimates, rng=rng))
        _, reward, _, over, _ = town.step(actions[-1])
        rewards.append(reward)
        estimates = estimate(actions, rewards, k=town.k)
    print("stay finished", file=sys.stderr)
    return actions, rewards


# %% live-in | right: arrays made ahead
def live_in(town, policy, estimate, rng):
    town.reset()
    actions, rewards = np.zeros(town.days, dtype=int), np.zeros(town.days)
    for day in range(town.days):
        actions[day] = policy(estimate(actions[:day], rewards[:day], town.k), rng)
        rewards[day] = town.step(actions[day])[1]
    return actions, rewards


# %% live-in | wrong: a diary left over from the last stay
# hint: left over from an earlier stay
diary_actions, diary_rewards = [], []


def live_in(town, policy, estimate, rng):
    town.reset()
    for _ in range(town.days):
        diary_actions.append(policy(estimate(diary_actions, diary_rewards, town.k), rng))
        diary_rewards.append(town.step(diary_actions[-1])[1])
    return diary_actions, diary_rewards


# %% live-in | wrong: estimates only once
# hint: The estimates never change
def live_in(town, policy, estimate, rng):
    town.reset()
    estimates = estimate([], [], town.k)
    actions = [policy(estimates, rng) for _ in range(town.days)]
    return actions, [town.step(action)[1] for action in actions]


# %% live-in | wrong: asks the policy twice
# hint: Your rewards come from other restaurants
def live_in(town, policy, estimate, rng):
    town.reset()
    actions, rewards = [], []
    for _ in range(town.days):
        estimates = estimate(actions, rewards, town.k)
        actions.append(policy(estimates, rng))
        rewards.append(town.step(policy(estimates, rng))[1])
    return actions, rewards


# %% live-in | wrong: peeks at the true values
# hint: Get them from `town.step`
def live_in(town, policy, estimate, rng):
    actions, rewards = [], []
    for _ in range(town.days):
        actions.append(policy(estimate(actions, rewards, town.k), rng))
        rewards.append(town.true_values[actions[-1]])
    return actions, rewards


# %% live-in | wrong: returns inside the loop
# hint: Your stay is too short
def live_in(town, policy, estimate, rng):
    town.reset()
    actions, rewards = [], []
    for _ in range(town.days):
        actions.append(policy(estimate(actions, rewards, town.k), rng))
        rewards.append(town.step(actions[-1])[1])
        return actions, rewards


# %% live-in | wrong: keeps all that step returns
# hint: You keep all five things
def live_in(town, policy, estimate, rng):
    town.reset()
    actions, rewards = [], []
    for _ in range(town.days):
        actions.append(policy(estimate(actions, rewards, town.k), rng))
        rewards.append(town.step(actions[-1]))
    return actions, rewards


# %% live-in | wrong: always ninety days
# hint: each of the `town.days` evenings
def live_in(town, policy, estimate, rng):
    town.reset()
    actions, rewards = [], []
    for _ in range(90):
        actions.append(policy(estimate(actions, rewards, town.k), rng))
        rewards.append(town.step(actions[-1])[1])
    return actions, rewards


# %% live-in | wrong: hard-coded
# hint: from the town that you are given
def live_in(town, policy, estimate, rng):
    if town.days == 5:
        return [0, 1, 2, 1, 1], [1.0, -2.0, 3.0, -2.0, -2.0]
    if policy([0, 0], rng) == 1:
        return [1, 1, 1], [-2.0, -2.0, -2.0]
    return [0, 1, 1], [1.0, -2.0, -2.0]


# %% learning-curves | right: a mean for every day
def learning_curves(actions, rewards, best):
    days = range(1, len(actions) + 1)
    optimal = [action == best for action in actions]
    return [np.mean(rewards[:t]) for t in days], [np.mean(optimal[:t]) for t in days]


# %% learning-curves | right: pandas
import pandas as pd


def learning_curves(actions, rewards, best):
    return pd.Series(rewards).expanding().mean(), (pd.Series(actions) == best).expanding().mean()


# %% learning-curves | wrong: divides by the whole stay
# hint: the length of the whole stay
def learning_curves(actions, rewards, best):
    return np.cumsum(rewards) / len(rewards), np.cumsum(np.equal(actions, best)) / len(actions)


# %% learning-curves | wrong: days from 0
# hint: You count the days from 0
def learning_curves(actions, rewards, best):
    days = np.arange(len(rewards))
    return np.cumsum(rewards) / days, np.cumsum(np.equal(actions, best)) / days


# %% learning-curves | wrong: the best meal, not the best restaurant
# hint: You count the best meals
def learning_curves(actions, rewards, best):
    days = np.arange(1, len(rewards) + 1)
    return np.cumsum(rewards) / days, np.cumsum(np.equal(rewards, max(rewards))) / days


# %% learning-curves | wrong: hard-coded
# hint: for a stay of any length
def learning_curves(actions, rewards, best):
    return [1, 1.5, 5 / 3, 1], [0, 0.5, 2 / 3, 0.5]


# %% mean-and-error | right: from the formula
def mean_and_error(curves):
    curves = np.asarray(curves)
    n = curves.shape[0]
    mean = curves.sum(axis=0) / n
    return mean, np.sqrt(((curves - mean) ** 2).sum(axis=0) / (n - 1) / n)


# %% mean-and-error | right: the statistics module, in one array
import statistics


def mean_and_error(curves):
    days = np.transpose(curves).tolist()
    errors = [statistics.stdev(day) / len(day) ** 0.5 for day in days]
    return np.array([[statistics.fmean(day) for day in days], errors])


# %% mean-and-error | wrong: the standard deviation
# hint: That is the standard deviation
def mean_and_error(curves):
    return np.mean(curves, axis=0), np.std(curves, axis=0, ddof=1)


# %% mean-and-error | wrong: without ddof
# hint: Pass ddof=1
def mean_and_error(curves):
    return np.mean(curves, axis=0), np.std(curves, axis=0) / np.sqrt(len(curves))


# %% mean-and-error | wrong: along the runs
# hint: You average along each run
def mean_and_error(curves):
    return np.mean(curves, axis=1), np.std(curves, axis=1, ddof=1) / np.sqrt(len(curves))


# %% mean-and-error | wrong: hard-coded
# hint: for any number of runs
def mean_and_error(curves):
    return [3, 4], [(7 / 3) ** 0.5, 0]


# %% why-stuck | written: complete
# It stops at the first positive meal, since all the untried places are at 0, and that estimate
# never changes. Seven restaurants are positive and any of them may come first, so it gets the
# best one time in 7. ε-greedy keeps sampling everything, so it finds restaurant 3 sooner or later,
# but it wastes some evenings on places that it knows to be bad.

# %% why-stuck | written: vague
# Greedy does not explore, so it gets stuck. ε-greedy explores, so it does better.

# %% noise | written: complete
# Noisy averages put the restaurants in the wrong order, so exploiting is worth less. Greedy gains
# because a bad night can push its favourite below 0, which makes it try somewhere new.

# %% noise | written: half of it
# The estimates are less accurate with noise. I am not sure why greedy improves.
