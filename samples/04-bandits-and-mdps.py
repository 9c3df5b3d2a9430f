"""Model-written answers to 04-bandits-and-mdps. docs/authors.md describes the format."""

# The notebook defines TRUE_MEANS.
# ruff: noqa: F821

import numpy as np

from helpers.workshop import RecyclingRobot


# %% stationary-bandit | right: mean plus noise
def stationary_bandit(a, t, rng=None):
    return TRUE_MEANS[a] + np.random.default_rng(rng).standard_normal()


# %% stationary-bandit | right: Python's own generator
import random


def stationary_bandit(a, t, rng=None):
    return random.gauss(TRUE_MEANS[a], 1)


# %% stationary-bandit | wrong: arms from 1
# hint: Arms count from 0
def stationary_bandit(a, t, rng=None):
    return np.random.default_rng(rng).normal(TRUE_MEANS[a - 1], 1)


# %% stationary-bandit | wrong: seeded anew in each call
# hint: Every reward is the same
def stationary_bandit(a, t, rng=None):
    return np.random.default_rng(0).normal(TRUE_MEANS[a], 1)


# %% stationary-bandit | wrong: uniform noise
# hint: That noise is uniform
def stationary_bandit(a, t, rng=None):
    return TRUE_MEANS[a] + np.random.default_rng(rng).random()


# %% stationary-bandit | wrong: hard-coded
# hint: Each arm has its own mean
def stationary_bandit(a, t, rng=None):
    return np.random.default_rng(rng).normal(2.03, 1)


# %% nonstationary-bandit | right: draws all five, and picks one
def nonstationary_bandit(a, t, rng=None):
    return np.random.default_rng(rng).normal([t / 100 - 3, *TRUE_MEANS[1:]])[a]


# %% nonstationary-bandit | right: numpy's global generator
def nonstationary_bandit(a, t, rng=None):
    if a > 0:
        return TRUE_MEANS[a] + np.random.randn()
    return np.random.normal(loc=-3 + 0.01 * t, scale=1)


# %% nonstationary-bandit | wrong: the first arm is 1
# hint: The first arm is number 0
def nonstationary_bandit(a, t, rng=None):
    return np.random.default_rng(rng).normal(-3 + 0.01 * t if a == 1 else TRUE_MEANS[a], 1)


# %% nonstationary-bandit | wrong: every arm drifts
# hint: Only arm 0 changes
def nonstationary_bandit(a, t, rng=None):
    return np.random.default_rng(rng).normal(-3 + 0.01 * t, 1)


# %% nonstationary-bandit | wrong: no noise on arm 0
# hint: The reward has no noise
def nonstationary_bandit(a, t, rng=None):
    return -3 + 0.01 * t if a == 0 else np.random.default_rng(rng).normal(TRUE_MEANS[a], 1)


# %% nonstationary-bandit | wrong: hard-coded
# hint: depends on the t that you are given
def nonstationary_bandit(a, t, rng=None):
    return np.random.default_rng(rng).normal(5 if a == 0 else TRUE_MEANS[a], 1)


# %% greedy-algorithm | right: plain lists, and averages of stored rewards
def greedy_algorithm(Q1, bandit, rng=None, steps=1000):
    Qt, seen, Rt = list(Q1), [[], [], [], [], []], []
    for step in range(steps):
        a = Qt.index(max(Qt))
        Rt.append(bandit(a, step + 1, rng))
        seen[a].append(Rt[-1])
        Qt[a] = sum(seen[a]) / len(seen[a])
    return {"R_bar": sum(Rt) / steps, "Qt": Qt, "Nt": [len(each) for each in seen], "Rt": Rt}


# %% greedy-algorithm | right: totals, a warning, and a result of its own
def greedy_algorithm(Q1, bandit, rng=None, steps=1000):
    totals, Nt, Rt, Qt = np.zeros(5), np.zeros(5, dtype=int), np.empty(steps), Q1
    for t in np.arange(1, steps + 1):
        a = np.argmax(Qt)
        Rt[t - 1] = bandit(a=a, t=t, rng=rng)
        totals[a] += Rt[t - 1]
        Nt[a] += 1
        Qt = np.where(Nt > 0, totals / Nt, Q1)
    return {"Qt": Qt, "Nt": Nt, "Rt": Rt, "R_bar": Rt.mean(), "totals": totals}


# %% greedy-algorithm | wrong: changes the caller's estimates
# hint: You change the caller's first estimates
def greedy_algorithm(Q1, bandit, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.asarray(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% greedy-algorithm | wrong: ties at random
# hint: You break ties at random
def greedy_algorithm(Q1, bandit, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.choice(np.flatnonzero(Q.max() == Q))
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% greedy-algorithm | wrong: a count that is off by one
# hint: Your count is one too high
def greedy_algorithm(Q1, bandit, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / (N[a] + 1)
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% greedy-algorithm | wrong: an array of integers
# hint: cut to a whole number
def greedy_algorithm(Q1, bandit, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1), np.zeros(5), []
    for t in range(1, steps + 1):
        a = Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% greedy-algorithm | wrong: divides by t
# hint: You divide by t
def greedy_algorithm(Q1, bandit, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / t
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% greedy-algorithm | wrong: steps from 0
# hint: You count the steps from 0
def greedy_algorithm(Q1, bandit, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(steps):
        a = Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% greedy-algorithm | wrong: hard-coded
# hint: Choose by the current estimates
def greedy_algorithm(Q1, bandit, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    if steps > 5:
        steps = 5
    for t in range(1, steps + 1):
        a = Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% epsilon-algorithm | right: draws all its random numbers ahead
def epsilon_algorithm(Q1, bandit, epsilon, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    anywhere, coins = rng.integers(0, 5, steps), rng.uniform(size=steps)
    for t in range(1, steps + 1):
        a = Q.argmax() if coins[t - 1] >= epsilon else anywhere[t - 1]
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% epsilon-algorithm | right: one draw from the whole distribution
def epsilon_algorithm(Q1, bandit, epsilon, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.choice(5, p=epsilon / 5 + (1 - epsilon) * np.eye(5)[Q.argmax()])
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% epsilon-algorithm | right: Python's own generator
import random


def epsilon_algorithm(Q1, bandit, epsilon, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = random.randint(0, 4) if random.random() <= epsilon else Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% epsilon-algorithm | wrong: explores only the other arms
# hint: You explore only the other arms
def epsilon_algorithm(Q1, bandit, epsilon, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = (Q.argmax() + rng.integers(1, 5)) % 5 if rng.random() < epsilon else Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% epsilon-algorithm | wrong: one coin for the whole run
# hint: Draw a new random number on each step
def epsilon_algorithm(Q1, bandit, epsilon, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    coin = rng.random()
    for t in range(1, steps + 1):
        a = rng.integers(5) if coin < epsilon else Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% epsilon-algorithm | wrong: the comparison reversed
# hint: the wrong way round
def epsilon_algorithm(Q1, bandit, epsilon, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.integers(5) if rng.random() > epsilon else Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% epsilon-algorithm | wrong: changes the caller's estimates
# hint: You change the caller's first estimates
def epsilon_algorithm(Q1, bandit, epsilon, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.asarray(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.integers(5) if rng.random() < epsilon else Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% epsilon-algorithm | wrong: ties at random
# hint: You break ties at random
def epsilon_algorithm(Q1, bandit, epsilon, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.integers(5) if rng.random() < epsilon else rng.choice(np.flatnonzero(Q.max() == Q))
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% epsilon-algorithm | wrong: a count that is off by one
# hint: Your count is one too high
def epsilon_algorithm(Q1, bandit, epsilon, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.integers(5) if rng.random() < epsilon else Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / (N[a] + 1)
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% epsilon-algorithm | wrong: hard-coded
# hint: The favourite should get
def epsilon_algorithm(Q1, bandit, epsilon, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.integers(5) if rng.random() < min(2 * epsilon**2, 1) else Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% nonstationary-algorithm | right: a weighted mean, and the arm drawn before the coin
def nonstationary_algorithm(Q1, bandit, epsilon, alpha, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.choice(5)
        if rng.binomial(1, 1 - epsilon):
            a = np.argmax(Q)
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] = (1 - alpha) * Q[a] + alpha * R[-1]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% nonstationary-algorithm | right: numpy's global generator
def nonstationary_algorithm(Q1, bandit, epsilon, alpha, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = np.random.randint(5) if np.random.rand() < epsilon else Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += alpha * (R[-1] - Q[a])
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% nonstationary-algorithm | wrong: still averages
# hint: That is still the average
def nonstationary_algorithm(Q1, bandit, epsilon, alpha, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.integers(5) if rng.random() < epsilon else Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% nonstationary-algorithm | wrong: α over the count
# hint: You use both α and 1 / N
def nonstationary_algorithm(Q1, bandit, epsilon, alpha, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.integers(5) if rng.random() < epsilon else Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += alpha * (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% nonstationary-algorithm | wrong: changes the caller's estimates
# hint: You change the caller's first estimates
def nonstationary_algorithm(Q1, bandit, epsilon, alpha, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.asarray(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.integers(5) if rng.random() < epsilon else Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += alpha * (R[-1] - Q[a])
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% nonstationary-algorithm | wrong: hard-coded
# hint: update by the α that you are given
def nonstationary_algorithm(Q1, bandit, epsilon, alpha, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.integers(5) if rng.random() < epsilon else Q.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += 0.25 * (R[-1] - Q[a])
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% conclusions | written: complete
# Averages get more exact with every pull, while a constant step stays noisy, and more so at 0.9,
# so it keeps dropping the best arm. With averages, the early negative rewards of arm 0 hold its
# estimate down long after it has become the best. Greedy gets arm 0 from the tie rule and keeps
# it when it pays 1.6; when it pays −3 at first, greedy moves to arm 1 for good.


# %% conclusions | written: restates the table
# ε = 0.1 is best on the first bandit and α = 0.5 on the second. Greedy is worst because it does
# not explore.


# %% recycling-mdp | right: built up in parts
def recycling_mdp(alpha, beta, r_wait, r_search):
    high = {"search": [(alpha, "high", r_search), (1 - alpha, "low", r_search)]}
    low = {"search": [(beta, "low", r_search), (1 - beta, "high", -3)]}
    low["recharge"] = [(1, "high", 0)]
    high["wait"], low["wait"] = [(1, "high", r_wait)], [(1, "low", r_wait)]
    return {"high": high, "low": low}


# %% recycling-mdp | right: lists, in another order, with the impossible outcomes too
def recycling_mdp(alpha, beta, r_wait, r_search):
    return {
        "low": {
            "recharge": [[0, "low", 0], [1.0, "high", 0.0]],
            "wait": [[0, "high", r_wait], [1.0, "low", r_wait]],
            "search": [[1 - beta, "high", -3.0], [beta, "low", r_search]],
        },
        "high": {
            "wait": [[1.0, "high", r_wait], [0, "low", r_wait]],
            "search": [[1 - alpha, "low", r_search], [alpha, "high", r_search]],
        },
    }


# %% recycling-mdp | wrong: paid for the cans as well as fined
# hint: not on top of it
def recycling_mdp(alpha, beta, r_wait, r_search):
    high = {"search": [(alpha, "high", r_search), (1 - alpha, "low", r_search)]}
    low = {"search": [(beta, "low", r_search), (1 - beta, "high", r_search - 3)]}
    low["recharge"] = [(1, "high", 0)]
    high["wait"], low["wait"] = [(1, "high", r_wait)], [(1, "low", r_wait)]
    return {"high": high, "low": low}


# %% recycling-mdp | wrong: stays low after running flat
# hint: put back with a high battery
def recycling_mdp(alpha, beta, r_wait, r_search):
    high = {"search": [(alpha, "high", r_search), (1 - alpha, "low", r_search)]}
    low = {"search": [(beta, "low", r_search), (1 - beta, "low", -3)]}
    low["recharge"] = [(1, "high", 0)]
    high["wait"], low["wait"] = [(1, "high", r_wait)], [(1, "low", r_wait)]
    return {"high": high, "low": low}


# %% recycling-mdp | wrong: β as the chance of running flat
# hint: not of running flat
def recycling_mdp(alpha, beta, r_wait, r_search):
    high = {"search": [(alpha, "high", r_search), (1 - alpha, "low", r_search)]}
    low = {"search": [(1 - beta, "low", r_search), (beta, "high", -3)]}
    low["recharge"] = [(1, "high", 0)]
    high["wait"], low["wait"] = [(1, "high", r_wait)], [(1, "low", r_wait)]
    return {"high": high, "low": low}


# %% recycling-mdp | wrong: recharges when high
# hint: Only a robot with a low battery
def recycling_mdp(alpha, beta, r_wait, r_search):
    high = {"search": [(alpha, "high", r_search), (1 - alpha, "low", r_search)]}
    low = {"search": [(beta, "low", r_search), (1 - beta, "high", -3)]}
    low["recharge"] = high["recharge"] = [(1, "high", 0)]
    high["wait"], low["wait"] = [(1, "high", r_wait)], [(1, "low", r_wait)]
    return {"high": high, "low": low}


# %% recycling-mdp | wrong: hard-coded
# hint: not from fixed numbers
def recycling_mdp(alpha, beta, r_wait, r_search):
    alpha, beta, r_wait, r_search = 0.7, 0.6, 0.5, 2
    high = {"search": [(alpha, "high", r_search), (1 - alpha, "low", r_search)]}
    low = {"search": [(beta, "low", r_search), (1 - beta, "high", -3)]}
    low["recharge"] = [(1, "high", 0)]
    high["wait"], low["wait"] = [(1, "high", r_wait)], [(1, "low", r_wait)]
    return {"high": high, "low": low}


# %% robot-policies | right: one function for both
def simulate(mdp, when_low, rng, steps):
    robot, rewards, visits = RecyclingRobot(mdp, rng), [], {"high": 0, "low": 0}
    for _ in range(steps):
        visits[robot.state] += 1
        rewards.append(robot.act("search" if robot.state == "high" else when_low))
    return {"R_bar": np.mean(rewards), "visits": visits}


def always_search_policy(mdp, rng=None, steps=1000):
    return simulate(mdp, "search", rng, steps)


def charge_when_low_policy(mdp, rng=None, steps=1000):
    return simulate(mdp, "recharge", rng, steps)


# %% robot-policies | right: draws from the table itself
from collections import Counter


def simulate(mdp, when_low, rng, steps):
    rng, states, total = np.random.default_rng(rng), ["high"], 0
    for _ in range(steps):
        outcomes = mdp[states[-1]]["search" if states[-1] == "high" else when_low]
        _, state, reward = outcomes[rng.multinomial(1, [p for p, _, _ in outcomes]).argmax()]
        states.append(state)
        total += reward
    return {"visits": Counter(states[:-1]), "R_bar": total / steps}


def always_search_policy(mdp, rng=None, steps=1000):
    return simulate(mdp, "search", rng, steps)


def charge_when_low_policy(mdp, rng=None, steps=1000):
    return simulate(mdp, "recharge", rng, steps)


# %% robot-policies | wrong: counts after the action
# hint: You count the state after each action
def simulate(mdp, when_low, rng, steps):
    robot, rewards, visits = RecyclingRobot(mdp, rng), [], {"high": 0, "low": 0}
    for _ in range(steps):
        rewards.append(robot.act("search" if robot.state == "high" else when_low))
        visits[robot.state] += 1
    return {"R_bar": np.mean(rewards), "visits": visits}


def always_search_policy(mdp, rng=None, steps=1000):
    return simulate(mdp, "search", rng, steps)


def charge_when_low_policy(mdp, rng=None, steps=1000):
    return simulate(mdp, "recharge", rng, steps)


# %% robot-policies | wrong: the total reward
# hint: That is the total reward
def simulate(mdp, when_low, rng, steps):
    robot, rewards, visits = RecyclingRobot(mdp, rng), [], {"high": 0, "low": 0}
    for _ in range(steps):
        visits[robot.state] += 1
        rewards.append(robot.act("search" if robot.state == "high" else when_low))
    return {"R_bar": sum(rewards), "visits": visits}


def always_search_policy(mdp, rng=None, steps=1000):
    return simulate(mdp, "search", rng, steps)


def charge_when_low_policy(mdp, rng=None, steps=1000):
    return simulate(mdp, "recharge", rng, steps)


# %% robot-policies | wrong: looks at the battery once
# hint: The robot never recharges
def simulate(mdp, when_low, rng, steps):
    robot, rewards, visits = RecyclingRobot(mdp, rng), [], {"high": 0, "low": 0}
    action = "search" if robot.state == "high" else when_low
    for _ in range(steps):
        visits[robot.state] += 1
        rewards.append(robot.act(action))
    return {"R_bar": np.mean(rewards), "visits": visits}


def always_search_policy(mdp, rng=None, steps=1000):
    return simulate(mdp, "search", rng, steps)


def charge_when_low_policy(mdp, rng=None, steps=1000):
    return simulate(mdp, "recharge", rng, steps)


# %% robot-policies | wrong: hard-coded
# hint: from the table that you are given
def always_search_policy(mdp, rng=None, steps=1000):
    return {"R_bar": -0.4, "visits": {"high": 3, "low": 2}}


def charge_when_low_policy(mdp, rng=None, steps=1000):
    return {"R_bar": 1.2, "visits": {"high": 3, "low": 2}}


# %% long-run-rewards | right: the cost of the rescues
def long_run_rewards(alpha, beta, r_search):
    rescues = (1 - alpha) * (1 - beta) / (2 - alpha - beta)
    return [r_search - rescues * (r_search + 3), r_search / (2 - alpha)]


# %% long-run-rewards | right: powers of the transition matrix
def long_run_rewards(alpha, beta, r_search):
    def shares(back_up):
        return np.linalg.matrix_power([[alpha, 1 - alpha], [back_up, 1 - back_up]], 10_000)[0]

    when_low = beta * r_search - 3 * (1 - beta)
    return np.array([shares(1 - beta) @ [r_search, when_low], shares(1) @ [r_search, 0]])


# %% long-run-rewards | wrong: the shares swapped
# hint: have changed places
def long_run_rewards(alpha, beta, r_search):
    h = (1 - alpha) / (2 - alpha - beta)
    return h * r_search + (1 - h) * (beta * r_search - 3 * (1 - beta)), r_search / (2 - alpha)


# %% long-run-rewards | wrong: the careful policy's shares
# hint: Balance the flows anew
def long_run_rewards(alpha, beta, r_search):
    h = 1 / (2 - alpha)
    return h * r_search + (1 - h) * (beta * r_search - 3 * (1 - beta)), r_search / (2 - alpha)


# %% long-run-rewards | wrong: paid for the cans as well as fined
# hint: not on top of it
def long_run_rewards(alpha, beta, r_search):
    h = (1 - beta) / (2 - alpha - beta)
    return h * r_search + (1 - h) * (r_search - 3 * (1 - beta)), r_search / (2 - alpha)


# %% long-run-rewards | wrong: hard-coded
# hint: must hold for any
def long_run_rewards(alpha, beta, r_search):
    return 11 / 9, 20 / 17


# %% bold-battery | right: another corner
bold_alpha, bold_beta = 0.1, 0.9


# %% bold-battery | wrong: a high α
# hint: A high α helps both
bold_alpha, bold_beta = 0.95, 0.5


# %% bold-battery | wrong: a low β
# hint: Raise β
bold_alpha, bold_beta = 0.2, 0.6


# %% bold-battery | wrong: not quite safe enough
# hint: must be safer still
bold_alpha, bold_beta = 0.8, 0.9


# %% robot-conclusions | written: complete
# Recharging costs one step, and then the robot earns 1 a step instead of 0.6 for a long time. A
# bandit algorithm sees only 0.6 against 0, not the state that follows. Searching wins where β is
# so high that it hardly ever runs flat, and most easily when α is low, so that the careful robot
# is forever recharging.


# %% ucb-algorithm | right: infinite scores, with a warning
def ucb_algorithm(Q1, bandit, c, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = np.where(N == 0, np.inf, Q + c * np.sqrt(np.log(t) / N)).argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% ucb-algorithm | right: plain Python
import math


def ucb_algorithm(Q1, bandit, c, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        scores = [Q[i] + c * (math.log(t) / N[i]) ** 0.5 if N[i] else math.inf for i in range(5)]
        a = scores.index(max(scores))
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% ucb-algorithm | wrong: a count that is off by one
# hint: The count in your bonus is one too high
def ucb_algorithm(Q1, bandit, c, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = t - 1 if t <= 5 else (Q + c * np.sqrt(np.log(t) / (N + 1))).argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% ucb-algorithm | wrong: t from 0
# hint: one too low
def ucb_algorithm(Q1, bandit, c, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = t - 1 if t <= 5 else (Q + c * np.sqrt(np.log(t - 1) / N)).argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% ucb-algorithm | wrong: no untried arms first
# hint: Untried arms come first
def ucb_algorithm(Q1, bandit, c, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = (Q + c * np.sqrt(np.log(t) / np.maximum(N, 1))).argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% ucb-algorithm | wrong: hard-coded
# hint: Use the c that you are given
def ucb_algorithm(Q1, bandit, c, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    Q, N, R = np.array(Q1, dtype=float), np.zeros(5), []
    for t in range(1, steps + 1):
        a = t - 1 if t <= 5 else (Q + 2 * np.sqrt(np.log(t) / N)).argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        Q[a] += (R[-1] - Q[a]) / N[a]
    return {"Qt": Q, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% gradient-algorithm | right: both formulas in one line
def gradient_bandit_algorithm(bandit, alpha, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    H, pi, N, R = np.ones(5), np.full(5, 0.2), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.choice(5, p=pi)
        R.append(bandit(a, t, rng))
        N[a] += 1
        H += alpha * (R[-1] - sum(R) / t) * (np.eye(5)[a] - pi)
        pi = np.exp(H - H.max()) / np.exp(H - H.max()).sum()
    return {"Ht": H, "pit": pi, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% gradient-algorithm | right: a loop over the arms, and Gumbel noise for the draw
def gradient_bandit_algorithm(bandit, alpha, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    H, pi, N, R = np.ones(5), np.full(5, 0.2), np.zeros(5), []
    for t in range(1, steps + 1):
        a = np.argmax(H + rng.gumbel(size=5))
        R.append(bandit(a, t, rng))
        N[a] += 1
        error = R[-1] - sum(R) / len(R)
        for arm in range(5):
            H[arm] += alpha * error * (1 - pi[arm] if arm == a else -pi[arm])
        pi = np.exp(H - H.max()) / np.exp(H - H.max()).sum()
    return {"Ht": H, "pit": pi, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% gradient-algorithm | wrong: the chosen arm alone
# hint: You update the chosen arm alone
def gradient_bandit_algorithm(bandit, alpha, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    H, pi, N, R = np.ones(5), np.full(5, 0.2), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.choice(5, p=pi)
        R.append(bandit(a, t, rng))
        N[a] += 1
        H[a] += alpha * (R[-1] - sum(R) / t) * (1 - pi[a])
        pi = np.exp(H - H.max()) / np.exp(H - H.max()).sum()
    return {"Ht": H, "pit": pi, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% gradient-algorithm | wrong: a softmax that overflows
# hint: overflows
def gradient_bandit_algorithm(bandit, alpha, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    H, pi, N, R = np.ones(5), np.full(5, 0.2), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.choice(5, p=pi)
        R.append(bandit(a, t, rng))
        N[a] += 1
        H += alpha * (R[-1] - sum(R) / t) * (np.eye(5)[a] - pi)
        pi = np.exp(H) / np.exp(H).sum()
    return {"Ht": H, "pit": pi, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% gradient-algorithm | wrong: a baseline without the current reward
# hint: leaves out the current reward
def gradient_bandit_algorithm(bandit, alpha, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    H, pi, N, R = np.ones(5), np.full(5, 0.2), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.choice(5, p=pi)
        R.append(bandit(a, t, rng))
        N[a] += 1
        H += alpha * (R[-1] - sum(R[:-1]) / max(t - 1, 1)) * (np.eye(5)[a] - pi)
        pi = np.exp(H - H.max()) / np.exp(H - H.max()).sum()
    return {"Ht": H, "pit": pi, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% gradient-algorithm | wrong: the others move by the chosen arm's probability
# hint: its own probability
def gradient_bandit_algorithm(bandit, alpha, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    H, pi, N, R = np.ones(5), np.full(5, 0.2), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.choice(5, p=pi)
        R.append(bandit(a, t, rng))
        N[a] += 1
        H += alpha * (R[-1] - sum(R) / t) * (np.eye(5)[a] - pi[a])
        pi = np.exp(H - H.max()) / np.exp(H - H.max()).sum()
    return {"Ht": H, "pit": pi, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% gradient-algorithm | wrong: the likeliest arm
# hint: You take the likeliest arm
def gradient_bandit_algorithm(bandit, alpha, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    H, pi, N, R = np.ones(5), np.full(5, 0.2), np.zeros(5), []
    for t in range(1, steps + 1):
        a = pi.argmax()
        R.append(bandit(a, t, rng))
        N[a] += 1
        H += alpha * (R[-1] - sum(R) / t) * (np.eye(5)[a] - pi)
        pi = np.exp(H - H.max()) / np.exp(H - H.max()).sum()
    return {"Ht": H, "pit": pi, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% gradient-algorithm | wrong: hard-coded
# hint: The baseline is the mean of all
def gradient_bandit_algorithm(bandit, alpha, rng=None, steps=1000):
    rng = np.random.default_rng(rng)
    H, pi, N, R = np.ones(5), np.full(5, 0.2), np.zeros(5), []
    for t in range(1, steps + 1):
        a = rng.choice(5, p=pi)
        R.append(bandit(a, t, rng))
        N[a] += 1
        H += (alpha if alpha in (0.25, 1) else 0.5) * (R[-1] - sum(R) / t) * (np.eye(5)[a] - pi)
        pi = np.exp(H - H.max()) / np.exp(H - H.max()).sum()
    return {"Ht": H, "pit": pi, "Nt": N, "Rt": R, "R_bar": np.mean(R)}


# %% distinction-conclusions | written: complete
# With α = 0 nothing is updated, so all arms keep 0.2 and it earns their mean, 1.25. The newcomers
# explore less and less, while ε-greedy wastes a tenth of its steps for ever. For the same reason
# they never go back to arm 0 after it has paid −3, and miss its rise.
