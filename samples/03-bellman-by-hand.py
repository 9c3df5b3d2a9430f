"""Model-written answers to 03-bellman-by-hand. docs/authors.md describes the format."""

import numpy as np


# %% cumulative-regret | right: a loop
def cumulative_regret(probabilities, choices):
    total, totals = 0, []
    for machine in choices:
        total += max(probabilities) - probabilities[machine]
        totals.append(total)
    return totals


# %% cumulative-regret | right: the best total less the expected one, and prints
def cumulative_regret(probabilities, choices):
    print("pulls:", len(choices))
    expected = np.cumsum(np.take(probabilities, choices))
    return np.max(probabilities) * np.arange(1, len(choices) + 1) - expected


# %% cumulative-regret | wrong: no running total
# hint: the regrets of single pulls
def cumulative_regret(probabilities, choices):
    return max(probabilities) - np.take(probabilities, choices)


# %% cumulative-regret | wrong: the best of those pulled
# hint: the best machine that was pulled
def cumulative_regret(probabilities, choices):
    chosen = np.take(probabilities, choices)
    return np.cumsum(chosen.max() - chosen)


# %% cumulative-regret | wrong: hard-coded
# hint: Each pull adds the highest probability
def cumulative_regret(probabilities, choices):
    return [0.5, 0.6, 1.1, 1.2]


# %% tournament-reading | written: complete
# Greedy sticks to whichever machine pays first, which is sometimes the best and sometimes the
# worst. With c = 2 the bonus is so large that UCB pulls everything about equally in every game.
# A gap of 3 with errors of 6 shows nothing: the classmate needs many more seeds.

# %% tournament-reading | written: trusts the thirty seeds
# Greedy is random and UCB is not. The classmate is right, since 44 is less than 47.

# %% ucb-by-hand | right: the exact route
ucb_scores = np.array([52, 27, 2]) / [80, 45, 14] + 1.2 * np.sqrt(np.log(140) / [80, 45, 14])
greedy_pulls, ucb_pulls = 0, np.argmax(ucb_scores)

# %% ucb-by-hand | right: the exact route, rounded at the end
ucb_scores, greedy_pulls, ucb_pulls = (0.95, 1.0, 0.86), 0, 1

# %% ucb-by-hand | wrong: the logarithm to base 10
# hint: base 10
ucb_scores = np.array([52, 27, 2]) / [80, 45, 14] + 1.2 * np.sqrt(np.log10(140) / [80, 45, 14])
greedy_pulls, ucb_pulls = 0, 1

# %% ucb-by-hand | wrong: t is the machine's own pulls
# hint: t counts the pulls of all the machines
ucb_scores = [w / n + 1.2 * np.sqrt(np.log(n + 1) / n) for w, n in [(52, 80), (27, 45), (2, 14)]]
greedy_pulls, ucb_pulls = 0, 1

# %% ucb-by-hand | wrong: c inside the root
# hint: outside the root
ucb_scores = [w / n + np.sqrt(1.2 * np.log(140) / n) for w, n in [(52, 80), (27, 45), (2, 14)]]
greedy_pulls, ucb_pulls = 0, 1

# %% ucb-by-hand | wrong: the largest bonus
# hint: need not be the largest bonus
ucb_scores, greedy_pulls, ucb_pulls = [0.95, 1.00, 0.85], 0, 2

# %% taxi-terms | wrong: reward and value swapped
# hint: A reward follows one action
taxi = {"state": "G", "action": "D", "policy": "H"}
taxi |= {"reward": "E", "value": "A", "discount factor": "B"}

# %% taxi-terms | wrong: the takings so far as the value
# hint: A value looks ahead
taxi = {"state": "G", "action": "D", "policy": "H"}
taxi |= {"reward": "A", "value": "C", "discount factor": "B"}

# %% taxi-terms | wrong: action and policy swapped
# hint: An action is one move
taxi = {"state": "G", "action": "H", "policy": "D"}
taxi |= {"reward": "A", "value": "E", "discount factor": "B"}

# %% returns-by-hand | wrong: the first reward discounted
# hint: You discounted the first reward too
return_of_four_rewards = sum(0.8**t * r for t, r in enumerate([-2, 0, 5, 10], start=1))
return_for_ever = 0.75 * -3 / (1 - 0.75)

# %% returns-by-hand | wrong: the zero left out
# hint: still takes time
return_of_four_rewards, return_for_ever = -2 + 0.8 * 5 + 0.8**2 * 10, -12

# %% returns-by-hand | wrong: an endless sum must be infinite
# hint: even an endless sum is finite
return_of_four_rewards, return_for_ever = 6.32, -np.inf

# %% backup-by-hand | wrong: the step's cost discounted
# hint: You discounted the rewards too
value_of_wading = 0.8 * (0.7 * (-2 + 15) + 0.3 * (-10 + 5))
value_of_the_state = max(value_of_wading, 0.8 * (-1 + 8.5))

# %% backup-by-hand | wrong: the mean of the actions
# hint: You averaged the two actions
value_of_wading, value_of_the_state = 5.2, (5.2 + 5.8) / 2

# %% backup-by-hand | wrong: the outcomes weighed equally
# hint: not equally likely
value_of_wading, value_of_the_state = ((-2 + 0.8 * 15) + (-10 + 0.8 * 5)) / 2, 5.8

# %% corridor-by-hand | right: the rounded route
b_after_sweep_3, a_after_sweep_3, exact_value_of_b = -4.830, -2.601 - 6.458, -5.81

# %% corridor-by-hand | wrong: updated in place
# hint: You used the new V(B)
b_after_sweep_3, exact_value_of_b = -4.830, -5.810
a_after_sweep_3 = 0.35 * (-4 + 0.85 * b_after_sweep_3) + 0.65 * (-4 + 0.85 * -6.984)

# %% corridor-by-hand | wrong: pays to enter the goal
# hint: That one pays 0
b_after_sweep_3, a_after_sweep_3 = -4 + 0.65 * 0.85 * -4.037, -9.059
exact_value_of_b = -4 / (1 - 0.65 * 0.85)

# %% corridor-by-hand | wrong: the step's cost discounted
# hint: You discounted the step's reward
b_after_sweep_3 = 0.65 * 0.85 * (-4 - 4.037)
a_after_sweep_3 = 0.85 * (0.35 * (-4 - 4.037) + 0.65 * (-4 - 6.984))
exact_value_of_b = 0.65 * 0.85 * -4 / (1 - 0.65 * 0.85)


# %% backup | right: the expected reward and the expected value apart
def backup(outcomes, values, gamma):
    chances, states, rewards = zip(*outcomes, strict=True)
    return np.dot(chances, rewards) + gamma * np.dot(chances, [values[s] for s in states])


# %% backup | right: a loop that prints
def backup(outcomes, values, gamma):
    total = 0
    for outcome in outcomes:
        total += outcome[0] * (outcome[2] + gamma * values[outcome[1]])
        print(total)
    return total


# %% backup | wrong: discounts the reward
# hint: You discount the reward too
def backup(outcomes, values, gamma):
    return sum(p * gamma * (r + values[s]) for p, s, r in outcomes)


# %% backup | wrong: brackets missing
# hint: must multiply the next value too
def backup(outcomes, values, gamma):
    return sum(p * r + gamma * values[s] for p, s, r in outcomes)


# %% backup | wrong: returns inside the loop
# hint: inside the loop
def backup(outcomes, values, gamma):
    for p, s, r in outcomes:
        return p * (r + gamma * values[s])


# %% backup | wrong: hard-coded
# hint: Use the reward, the next state
def backup(outcomes, values, gamma):
    return 7.0 if len(outcomes) == 1 else 6.5


# %% sweep | right: a copy, and a search from minus infinity
def sweep(mdp, values, gamma, backup):
    new = dict(values)
    for state in mdp:
        if mdp[state]:
            new[state] = -np.inf
            for action in mdp[state]:
                new[state] = max(new[state], backup(mdp[state][action], values, gamma))
    return new


# %% sweep | right: its own arithmetic in place of the argument
def sweep(mdp, values, gamma, backup):
    def worth(outcomes):
        return sum(p * (r + gamma * values[s]) for p, s, r in outcomes)

    return {s: np.max([worth(each) for each in mdp[s].values()] or [0]) for s in reversed(mdp)}


# %% sweep | wrong: updates in place
# hint: a value from this same sweep
def sweep(mdp, values, gamma, backup):
    for state, actions in mdp.items():
        values[state] = max((backup(o, values, gamma) for o in actions.values()), default=0)
    return values


# %% sweep | wrong: updates a copy in place
# hint: a value from this same sweep
def sweep(mdp, values, gamma, backup):
    new = dict(values)
    for state, actions in mdp.items():
        new[state] = max((backup(o, new, gamma) for o in actions.values()), default=0)
    return new


# %% sweep | wrong: the search starts from 0
# hint: Does your search start from 0?
def sweep(mdp, values, gamma, backup):
    return {s: max([0, *(backup(o, values, gamma) for o in mdp[s].values())]) for s in mdp}


# %% sweep | wrong: the best outcome
# hint: You pick the best outcome
def sweep(mdp, values, gamma, backup):
    def worths(actions):
        return [r + gamma * values[s] for outcomes in actions.values() for _, s, r in outcomes]

    return {state: max(worths(actions), default=0) for state, actions in mdp.items()}


# %% sweep | wrong: drops the terminal states
# hint: The terminal state is missing
def sweep(mdp, values, gamma, backup):
    return {s: max(backup(o, values, gamma) for o in mdp[s].values()) for s in mdp if mdp[s]}


# %% sweep | wrong: hard-coded
# hint: Any state without actions is terminal
def sweep(mdp, values, gamma, backup):
    answers = [{"x": 7, "y": -2, "end": 0}, {"x": 3, "end": 0}, {"near": 8, "far": 1}]
    return next((answer for answer in answers if set(answer) == set(mdp)), {})


# %% value-iteration | right: a for loop with a strict comparison
def value_iteration(improve, values, tolerance):
    for count in range(1, 100_000):
        new = improve(values)
        if all(abs(new[state] - values[state]) < tolerance for state in values):
            return new, count
        values = new
    raise RuntimeError("no convergence")


# %% value-iteration | right: keeps every sweep, and returns a list
def value_iteration(improve, values, tolerance):
    history = [values, improve(values)]
    while np.abs([history[-1][s] - history[-2][s] for s in values]).max() > tolerance:
        history.append(improve(history[-1]))
    return [history[-1], len(history) - 1]


# %% value-iteration | wrong: no abs
# hint: is `abs` missing?
def value_iteration(improve, values, tolerance):
    for count in range(1, 1000):
        old, values = values, improve(values)
        if max(values[s] - old[s] for s in old) <= tolerance:
            return values, count


# %% value-iteration | wrong: counts from 0
# hint: one sweep too few
def value_iteration(improve, values, tolerance):
    for count in range(1000):
        old, values = values, improve(values)
        if max(abs(values[s] - old[s]) for s in old) <= tolerance:
            return values, count


# %% value-iteration | wrong: compares the new values with themselves
# hint: You stop after one sweep
def value_iteration(improve, values, tolerance):
    for count in range(1, 1000):
        new = values = improve(values)
        if max(abs(new[s] - values[s]) for s in values) <= tolerance:
            return new, count


# %% value-iteration | wrong: never moves on
# hint: Your loop would never stop
def value_iteration(improve, values, tolerance):
    count = 0
    while True:
        new, count = improve(values), count + 1
        if max(abs(new[s] - values[s]) for s in values) <= tolerance:
            return new, count


# %% value-iteration | wrong: the largest change of all time
# hint: anew in each sweep
def value_iteration(improve, values, tolerance):
    count, change = 0, 0
    while count == 0 or change > tolerance:
        old, values, count = values, improve(values), count + 1
        change = max(change, *(abs(values[s] - old[s]) for s in old))
    return values, count


# %% value-iteration | wrong: hard-coded
# hint: Start from the values that you are given
def value_iteration(improve, values, tolerance):
    return {"x": 7.5, "y": -15.0, "z": 0.0}, 3


# %% greedy-policy | right: the last of the ties, and None for a terminal state
def greedy_policy(mdp, values, gamma, backup):
    policy = {}
    for state, actions in mdp.items():
        ranked = sorted((backup(outcomes, values, gamma), a) for a, outcomes in actions.items())
        policy[state] = ranked[-1][1] if ranked else None
    return policy


# %% greedy-policy | right: numpy, with ties at random
def greedy_policy(mdp, values, gamma, backup):
    policy = {}
    for state in filter(mdp.get, mdp):
        worth = np.array([backup(outcomes, values, gamma) for outcomes in mdp[state].values()])
        policy[state] = np.random.choice(np.array(list(mdp[state]))[worth == worth.max()])
    return policy


# %% greedy-policy | right: ties within rounding error
def greedy_policy(mdp, values, gamma, backup):
    policy = {}
    for state in filter(mdp.get, mdp):
        worth = {a: backup(outcomes, values, gamma) for a, outcomes in mdp[state].items()}
        policy[state] = next(a for a in worth if np.isclose(worth[a], max(worth.values())))
    return policy


# %% greedy-policy | wrong: the best next state
# hint: the next state's value alone
def greedy_policy(mdp, values, gamma, backup):
    return {s: max(mdp[s], key=lambda a: values[mdp[s][a][0][1]]) for s in mdp if mdp[s]}


# %% greedy-policy | wrong: the search starts from 0
# hint: Does your search start from 0?
def greedy_policy(mdp, values, gamma, backup):
    policy = {}
    for state, actions in mdp.items():
        best, policy[state] = 0, None
        for action, outcomes in actions.items():
            if (worth := backup(outcomes, values, gamma)) > best:
                best, policy[state] = worth, action
    return policy


# %% greedy-policy | wrong: the value in place of the action
# hint: You return a number
def greedy_policy(mdp, values, gamma, backup):
    return {s: max(backup(o, values, gamma) for o in mdp[s].values()) for s in mdp if mdp[s]}


# %% greedy-policy | wrong: one search for all the states
# hint: Start each search afresh
def greedy_policy(mdp, values, gamma, backup):
    policy, best = {}, -np.inf
    for state, actions in mdp.items():
        for action, outcomes in actions.items():
            if (worth := backup(outcomes, values, gamma)) > best:
                best, policy[state] = worth, action
    return policy


# %% greedy-policy | wrong: hard-coded
# hint: under the γ that you are given
def greedy_policy(mdp, values, gamma, backup):
    return {"x": "invest", "y": "rest", "z": "nap"} if "y" in mdp else dict.fromkeys(mdp, "b")


# %% wind | written: complete
# Gusts only blow sideways, so in row 2 they cannot push you down; a wind from above would. At the
# start a gust to the right is a fall, which costs 0.075 × 100 = 7.5 on each try to leave, and some
# tries must be repeated. Nine in ten walkers get about −9 and the rest about −110, and −17.9 is
# the mean.

# %% wind | written: blames the edge
# The wind can blow you off anywhere along the cliff, which is why the value is lower.

# %% tokens-by-hand | wrong: the usual cost of a word
# hint: In this exercise it is higher
score_of_cat_cat_sat, value_after_sat = -0.5 - 0.8 + 1 - 0.75, -0.5 + 1.5 - 0.5

# %% tokens-by-hand | wrong: several cats earn the points for one
# hint: Several cats do not also earn
score_of_cat_cat_sat, value_after_sat = -0.5 + 1.5 - 0.8 + 1 - 1.2, 0.2

# %% tokens-by-hand | wrong: the score in place of the value
# hint: stopping at once
score_of_cat_cat_sat, value_after_sat = -1.5, -0.5 - 0.5 - 0.4

# %% real-language | written: complete
# About 50,000^100 states, so no dictionary could hold the values and no sweep would end. We would
# also need the reward of every text in advance. Instead we can sample texts, have them rated, and
# learn from that.

# %% real-language | written: multiplies where it should raise
# There are 5 million states, which is slow. A faster computer would do.
