"""Model-written answers to 02-human-vs-agent. docs/authors.md describes the format."""

# The notebook defines `best_of`.
# ruff: noqa: F821

import numpy as np
import pandas as pd


# %% rolling-mean | right: a slice for each position
def rolling_mean(values, window):
    return [np.mean(values[max(0, i - window + 1) : i + 1]) for i in range(len(values))]


# %% rolling-mean | right: pandas, and prints
def rolling_mean(values, window):
    print("averaging", len(values), "values")
    return pd.Series(values).rolling(window, min_periods=1).mean()


# %% rolling-mean | wrong: one value too many
# hint: one value too many
def rolling_mean(values, window):
    return [np.mean(values[max(0, i - window) : i + 1]) for i in range(len(values))]


# %% rolling-mean | wrong: a slice that starts below 0
# hint: Does your slice start below 0
def rolling_mean(values, window):
    return [np.mean(values[i - window + 1 : i + 1]) for i in range(len(values))]


# %% rolling-mean | wrong: always divides by the window
# hint: even at the start
def rolling_mean(values, window):
    return np.convolve(values, np.ones(window) / window)[: len(values)]


# %% rolling-mean | wrong: a centred window
# hint: looks ahead
def rolling_mean(values, window):
    return pd.Series(values).rolling(window, min_periods=1, center=True).mean()


# %% rolling-mean | wrong: writes into the values
# hint: You overwrite values
def rolling_mean(values, window):
    values = np.array(values, dtype=float)
    for i in range(len(values)):
        values[i] = values[max(0, i - window + 1) : i + 1].mean()
    return values


# %% rolling-mean | wrong: hard-coded
# hint: Use the `window` that you are given
def rolling_mean(values, window):
    return {5: [4, 6], 2: [1, 3, 3.5, 5]}.get(window, [3, 1.5, 3, 5, 5, 7][: len(values)])


# %% averaging-agent | right: a dictionary of lists, and np.mean with a warning
class AveragingAgent:
    def __init__(self, k, rng):
        self.rng, self.k = rng, k
        self.seen = {arm: [] for arm in range(k)}

    def learn(self, arm, reward):
        self.seen[arm] = [*self.seen[arm], reward]

    def estimates(self):
        return np.nan_to_num([np.mean(self.seen[arm]) for arm in range(self.k)])

    def choose(self):
        return best_of(self.estimates(), self.rng)


# %% averaging-agent | right: totals and counts, with a tie rule of its own
class AveragingAgent:
    def __init__(self, k, rng):
        self.k, self.rng = k, rng
        self.totals, self.counts = np.zeros(k), np.zeros(k)

    def learn(self, arm, reward):
        self.totals[arm] += reward
        self.counts[arm] += 1

    def estimates(self):
        return self.totals / np.maximum(self.counts, 1)

    def choose(self):
        return np.random.choice(np.flatnonzero(self.estimates() == self.estimates().max()))


# %% averaging-agent | wrong: each history starts as [0]
# hint: Does every history start as [0]?
class AveragingAgent:
    def __init__(self, k, rng):
        self.k, self.rng = k, rng
        self.history = [[0] for _ in range(k)]

    def learn(self, arm, reward):
        self.history[arm].append(reward)

    def estimates(self):
        return [np.mean(rewards) for rewards in self.history]

    def choose(self):
        return best_of(self.estimates(), self.rng)


# %% averaging-agent | wrong: always four arms
# hint: always has four arms
class AveragingAgent:
    def __init__(self, k, rng):
        self.k, self.rng = k, rng
        self.history = [[], [], [], []]

    def learn(self, arm, reward):
        self.history[arm].append(reward)

    def estimates(self):
        return [np.mean(rewards) if rewards else 0 for rewards in self.history]

    def choose(self):
        return best_of(self.estimates(), self.rng)


# %% averaging-agent | wrong: one list for all the arms
# hint: All the arms share one list
class AveragingAgent:
    def __init__(self, k, rng):
        self.k, self.rng = k, rng
        self.history = [[]] * k

    def learn(self, arm, reward):
        self.history[arm].append(reward)

    def estimates(self):
        return [np.mean(rewards) if rewards else 0 for rewards in self.history]

    def choose(self):
        return best_of(self.estimates(), self.rng)


# %% averaging-agent | wrong: the first of the ties
# hint: A tie always ends the same way
class AveragingAgent:
    def __init__(self, k, rng):
        self.k, self.rng = k, rng
        self.history = [[] for _ in range(k)]

    def learn(self, arm, reward):
        self.history[arm].append(reward)

    def estimates(self):
        return [np.mean(rewards) if rewards else 0 for rewards in self.history]

    def choose(self):
        return np.argmax(self.estimates())


# %% averaging-agent | wrong: chooses among the lists of rewards
# hint: You compare the lists of rewards
class AveragingAgent:
    def __init__(self, k, rng):
        self.k, self.rng = k, rng
        self.history = [[] for _ in range(k)]

    def learn(self, arm, reward):
        self.history[arm].append(reward)

    def estimates(self):
        return [np.mean(rewards) if rewards else 0 for rewards in self.history]

    def choose(self):
        return best_of(self.history, self.rng)


# %% averaging-agent | wrong: hard-coded
# hint: averages all that it is then given
class AveragingAgent:
    def __init__(self, k, rng):
        self.k, self.rng = k, rng

    def learn(self, arm, reward):
        pass

    def estimates(self):
        return [7 / 3, -2.5, 6.0, 0.5] if self.k == 4 else [0] * self.k

    def choose(self):
        return self.rng.choice([1, 3])


# %% epsilon-greedy | right: asks the inner agent first
class EpsilonGreedy:
    def __init__(self, agent, epsilon, rng):
        self.agent, self.epsilon, self.rng = agent, epsilon, rng

    def choose(self):
        options = [self.agent.choose(), self.rng.choice(self.agent.k)]
        return options[int(self.rng.binomial(1, self.epsilon))]

    def learn(self, arm, reward):
        self.agent.learn(arm=arm, reward=reward)


# %% epsilon-greedy | right: one draw from the whole distribution
class EpsilonGreedy:
    def __init__(self, agent, epsilon, rng):
        self.agent, self.epsilon, self.rng = agent, epsilon, rng

    def choose(self):
        chances = np.full(self.agent.k, self.epsilon / self.agent.k)
        chances[self.agent.choose()] += 1 - self.epsilon
        return self.rng.choice(self.agent.k, p=chances)

    def learn(self, arm, reward):
        return self.agent.learn(arm, reward)


# %% epsilon-greedy | wrong: always four arms
# hint: not always 4
class EpsilonGreedy:
    def __init__(self, agent, epsilon, rng):
        self.agent, self.epsilon, self.rng = agent, epsilon, rng

    def choose(self):
        return self.rng.integers(4) if self.rng.random() < self.epsilon else self.agent.choose()

    def learn(self, arm, reward):
        self.agent.learn(arm, reward)


# %% epsilon-greedy | wrong: the comparison reversed
# hint: the wrong way round
class EpsilonGreedy:
    def __init__(self, agent, epsilon, rng):
        self.agent, self.epsilon, self.rng = agent, epsilon, rng

    def choose(self):
        if self.rng.random() > self.epsilon:
            return self.rng.integers(self.agent.k)
        return self.agent.choose()

    def learn(self, arm, reward):
        self.agent.learn(arm, reward)


# %% epsilon-greedy | wrong: keeps the experience to itself
# hint: The inner agent is told nothing
class EpsilonGreedy:
    def __init__(self, agent, epsilon, rng):
        self.agent, self.epsilon, self.rng = agent, epsilon, rng

    def choose(self):
        if self.rng.random() < self.epsilon:
            return self.rng.integers(self.agent.k)
        return self.agent.choose()

    def learn(self, arm, reward):
        self.last = arm, reward


# %% epsilon-greedy | wrong: hard-coded
# hint: With ε = 0
class EpsilonGreedy:
    def __init__(self, agent, epsilon, rng):
        self.agent, self.rng = agent, rng

    def choose(self):
        return self.rng.choice([0, 0, 1, 2])

    def learn(self, arm, reward):
        self.agent.lessons = [(2, 1.5), (0, -4.0)]


# %% greedy-faults | written: complete
# Greedy matched me for 35 trials, then fell to no best choices at all while I recovered. Its
# averages count old rewards as much as new ones, so even with ε the old favourite stays on top,
# and the longer the history, the less a new reward can shift it.

# %% greedy-faults | written: only exploration
# It did worse than me because it never explores.

# %% updates-by-hand | right: worked out on paper
first_prediction_error, estimate_after_both = -8.0, 4.75

# %% updates-by-hand | wrong: the estimate less the reward
# hint: The sign is wrong
first_prediction_error, estimate_after_both = 8, 4.75

# %% updates-by-hand | wrong: both errors from the first estimate
# hint: By then the estimate has changed
first_prediction_error, estimate_after_both = -8, 6 + 0.25 * (-2 - 6) + 0.25 * (7 - 6)

# %% updates-by-hand | wrong: α times the reward
# hint: You added α times the reward
first_prediction_error, estimate_after_both = -8, 6 + 0.25 * -2 + 0.25 * 7

# %% updates-by-hand | wrong: the change in place of the error
# hint: without α
first_prediction_error, estimate_after_both = 0.25 * (-2 - 6), 4.75


# %% incremental-agent | right: a weighted mean in an array
class IncrementalAgent:
    def __init__(self, k, alpha, rng):
        self.k, self.alpha, self.rng = k, alpha, rng
        self.Q = np.zeros(k)

    def learn(self, arm, reward):
        self.Q[arm] = (1 - self.alpha) * self.Q[arm] + self.alpha * reward

    def choose(self):
        return best_of(self.Q, self.rng)


# %% incremental-agent | right: a list that starts with whole numbers, and prints
class IncrementalAgent:
    def __init__(self, k, alpha, rng):
        self.k, self.alpha, self.rng = k, alpha, rng
        self.Q = [0 for _ in range(k)]

    def learn(self, arm, reward):
        delta = reward - self.Q[arm]
        print("surprise:", delta)
        self.Q[arm] += self.alpha * delta

    def choose(self):
        return best_of(self.Q, self.rng)


# %% incremental-agent | wrong: an array of integers
# hint: cut to whole numbers
class IncrementalAgent:
    def __init__(self, k, alpha, rng):
        self.alpha, self.Q = alpha, np.array([0] * k)

    def learn(self, arm, reward):
        self.Q[arm] += self.alpha * (reward - self.Q[arm])


# %% incremental-agent | wrong: ignores α, which would even score well
# hint: Is α missing?
class IncrementalAgent:
    def __init__(self, k, alpha, rng):
        self.alpha, self.Q = alpha, np.zeros(k)

    def learn(self, arm, reward):
        self.Q[arm] += reward - self.Q[arm]


# %% incremental-agent | wrong: updates every arm
# hint: Arms that were not chosen have changed
class IncrementalAgent:
    def __init__(self, k, alpha, rng):
        self.alpha, self.Q = alpha, np.zeros(k)

    def learn(self, arm, reward):
        self.Q += self.alpha * (reward - self.Q)


# %% incremental-agent | wrong: = for +=
# hint: You replace the estimate with the change
class IncrementalAgent:
    def __init__(self, k, alpha, rng):
        self.alpha, self.Q = alpha, np.zeros(k)

    def learn(self, arm, reward):
        self.Q[arm] = self.alpha * (reward - self.Q[arm])


# %% incremental-agent | wrong: hard-coded
# hint: Use the α that you are given
class IncrementalAgent:
    def __init__(self, k, alpha, rng):
        self.Q = [0] * k

    def learn(self, arm, reward):
        self.Q = [0, 3.625, 0, -0.5]


# %% learning-rate | written: complete
# With α = 0 nothing changes, all arms stay tied and the agent is random; with α = 1, Q is the last
# reward. A gap of 6 is three standard deviations, so one payoff is enough to go on, and forgetting
# at once finds the new arm fastest. With noise 8 one payoff says little, so it pays to average a
# few, but a very low α would still be remembering the block before.

# %% learning-rate | written: assumes that the middle is best
# Too low learns nothing and too high forgets everything, so a medium α is always best.


# %% softmax | right: SciPy's
def softmax(estimates, temperature):
    from scipy.special import softmax as library_softmax

    return library_softmax(np.divide(estimates, temperature))


# %% softmax | right: plain Python, scaling first
def softmax(estimates, temperature):
    import math

    scaled = [estimate / temperature for estimate in estimates]
    terms = [math.exp(value - max(scaled)) for value in scaled]
    return [term / sum(terms) for term in terms]


# %% softmax | wrong: overflows
# hint: The exponential overflowed
def softmax(estimates, temperature):
    terms = np.exp(np.array(estimates) / temperature)
    return terms / terms.sum()


# %% softmax | wrong: multiplies by the temperature
# hint: You multiply by the temperature
def softmax(estimates, temperature):
    terms = np.exp((np.array(estimates) - max(estimates)) * temperature)
    return terms / terms.sum()


# %% softmax | wrong: the temperature outside the exponential
# hint: The temperature has no effect
def softmax(estimates, temperature):
    terms = np.exp(np.array(estimates) - max(estimates)) / temperature
    return terms / terms.sum()


# %% softmax | wrong: hard-coded
# hint: Use the temperature that you are given
def softmax(estimates, temperature):
    return [0.5064804, 0.1863237, 0.3071959] if temperature == 2 else [0.5, 0, 0.5]


# %% log-likelihood | right: collects the probabilities first
def log_likelihood(model, choices, rewards):
    chances = []
    for i in range(len(choices)):
        chances.append(model.probabilities()[choices[i]])
        model.learn(choices[i], rewards[i])
    return np.log(chances).sum()


# %% log-likelihood | right: guards against 0, and skips the last lesson
def log_likelihood(model, choices, rewards):
    total = 0
    for trial, arm in enumerate(choices):
        if trial > 0:
            model.learn(choices[trial - 1], rewards[trial - 1])
        total += np.log(model.probabilities() + 1e-12)[arm]
    return float(total)


# %% log-likelihood | wrong: learns before it predicts
# hint: before it predicts it
def log_likelihood(model, choices, rewards):
    total = 0
    for arm, reward in zip(choices, rewards, strict=True):
        model.learn(arm, reward)
        total += np.log(model.probabilities()[arm])
    return total


# %% log-likelihood | wrong: never learns
# hint: first forecast is used for every trial
def log_likelihood(model, choices, rewards):
    return sum(np.log(model.probabilities()[arm]) for arm in choices)


# %% log-likelihood | wrong: the log of the product
# hint: The product became too small
def log_likelihood(model, choices, rewards):
    likelihood = 1
    for arm, reward in zip(choices, rewards, strict=True):
        likelihood *= model.probabilities()[arm]
        model.learn(arm, reward)
    return np.log(likelihood)


# %% log-likelihood | wrong: negated
# hint: The sign is wrong
def log_likelihood(model, choices, rewards):
    total = 0
    for arm, reward in zip(choices, rewards, strict=True):
        total -= np.log(model.probabilities()[arm])
        model.learn(arm, reward)
    return total


# %% log-likelihood | wrong: hard-coded
# hint: add the natural log of the probability
def log_likelihood(model, choices, rewards):
    model.lessons = [(1, 4.0), (0, -1.0)]
    return {1: np.log(0.045), 0: np.log(0.04), 2: 1000 * np.log(0.25)}.get(choices[0], 0)


# %% win-stay-lose-shift | right: the table, row by row
class WinStayLoseShift:
    def __init__(self, k, epsilon, threshold):
        self.k, self.epsilon, self.threshold = k, epsilon, threshold
        self.last_arm = self.last_reward = None

    def learn(self, arm, reward):
        self.last_arm, self.last_reward = arm, reward

    def probabilities(self):
        k, epsilon = self.k, self.epsilon
        if self.last_arm is None:
            return [1 / k] * k
        if self.last_reward > self.threshold:
            same, other = 1 - epsilon + epsilon / k, epsilon / k
        else:
            same, other = epsilon / k, (1 - epsilon) / (k - 1) + epsilon / k
        return [same if arm == self.last_arm else other for arm in range(k)]


# %% win-stay-lose-shift | right: works it out while learning
class WinStayLoseShift:
    def __init__(self, k, epsilon, threshold):
        self.k, self.epsilon, self.threshold = k, epsilon, threshold
        self.next = np.ones(k) / k

    def learn(self, arm, reward):
        stay = self.epsilon / self.k + (1 - self.epsilon) * (reward >= self.threshold)
        self.next = np.full(self.k, (1 - stay) / (self.k - 1))
        self.next[arm] = stay

    def probabilities(self):
        return self.next


# %% win-stay-lose-shift | wrong: a win is a reward of 1
# hint: Rewards are not just 0 or 1
class WinStayLoseShift:
    def __init__(self, k, epsilon, threshold):
        self.k, self.epsilon, self.next = k, epsilon, np.ones(k) / k

    def learn(self, arm, reward):
        stay = self.epsilon / self.k + (1 - self.epsilon) * (reward == 1)
        self.next = np.where(np.arange(self.k) == arm, stay, (1 - stay) / (self.k - 1))

    def probabilities(self):
        return self.next


# %% win-stay-lose-shift | wrong: a win is any positive reward
# hint: This loss is treated as a win
class WinStayLoseShift:
    def __init__(self, k, epsilon, threshold):
        self.k, self.epsilon, self.next = k, epsilon, np.ones(k) / k

    def learn(self, arm, reward):
        stay = self.epsilon / self.k + (1 - self.epsilon) * (reward > 0)
        self.next = np.where(np.arange(self.k) == arm, stay, (1 - stay) / (self.k - 1))

    def probabilities(self):
        return self.next


# %% win-stay-lose-shift | wrong: arm 0 counts as no arm
# hint: Test with `is None`
class WinStayLoseShift:
    def __init__(self, k, epsilon, threshold):
        self.k, self.epsilon, self.threshold = k, epsilon, threshold
        self.last_arm = self.last_reward = None

    def learn(self, arm, reward):
        self.last_arm, self.last_reward = arm, reward

    def probabilities(self):
        if not self.last_arm:
            return np.ones(self.k) / self.k
        stay = self.epsilon / self.k + (1 - self.epsilon) * (self.last_reward > self.threshold)
        return np.where(np.arange(self.k) == self.last_arm, stay, (1 - stay) / (self.k - 1))


# %% win-stay-lose-shift | wrong: hard-coded
# hint: not fixed numbers
class WinStayLoseShift:
    def __init__(self, k, epsilon, threshold):
        self.next = [1 / k] * k

    def learn(self, arm, reward):
        self.next = [0.85, 0.05, 0.05, 0.05] if arm == 0 else [0.3, 0.3, 0.1, 0.3]

    def probabilities(self):
        return self.next


# %% bic | right: the math module
def bic(score, parameters, trials):
    import math

    return -2 * score + parameters * math.log(trials)


# %% bic | right: the penalty as one logarithm
def bic(score, parameters, trials):
    return np.log(float(trials) ** parameters) - score - score


# %% bic | wrong: adds the log-likelihood
# hint: already negative
def bic(score, parameters, trials):
    return parameters * np.log(trials) + 2 * score


# %% bic | wrong: m and n swapped
# hint: have changed places
def bic(score, parameters, trials):
    return trials * np.log(parameters) - 2 * score


# %% bic | wrong: hard-coded
# hint: Use all three arguments
def bic(score, parameters, trials):
    return 216.0413


# %% still-lacking | written: complete
# Softmax wins, with a BIC 40 below the next. My α of 0.8 means that I went almost entirely by the
# last payoff, and τ = 1.4 that I rarely left the arm that looked best. I came to expect a change
# every 30 or 40 trials, and I searched the other arms in turn only when mine stopped paying. An
# agent could set ε to 1 after two payoffs below 3, and to 0 after one above.

# %% still-lacking | written: reads the BIC upside down
# Random has the highest BIC, so it explains me best. The agents lack intuition.
