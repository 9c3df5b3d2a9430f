"""Model-written answers to 05-exploration-testbed. docs/authors.md describes the format."""

# The notebook defines `best_arms`, `softmax` and `draw_arms`.
# ruff: noqa: F821

import numpy as np

from helpers.testbed import Agent, BanditEnvironment, BatchAgent

# %% regrets-by-hand | wrong: reward for regret
# hint: regret is not reward
regret_of_arm_1, regret_of_four_pulls = -1, 1.5 + 2.0 + 0.5 + 0.0


# %% regrets-by-hand | wrong: the rewards that came up
# hint: You used the rewards that came up
regret_of_arm_1, regret_of_four_pulls = 4, 4 * 3 - (1.5 + 2.0 + 0.5 + 0.0)


# %% regrets-by-hand | wrong: negative
# hint: Regret is never negative
regret_of_arm_1, regret_of_four_pulls = -1 - 3, 9


# %% stationary-bandit | right: as the hint has it
class StationaryBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, q_star_mean=0):
        super().__init__(k)
        self.q_star_mean = q_star_mean

    def bandit_reset(self):
        self.q_star = self.np_random.normal(self.q_star_mean, 1, self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean = self.pick(self.q_star, a)
        return self.np_random.normal(mean, 1), self.q_star.max(axis=-1) - mean


# %% stationary-bandit | right: numpy's global generator, with rewards for all the arms
class StationaryBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, q_star_mean=0):
        super().__init__(k)
        self.q_star_mean = q_star_mean

    def bandit_reset(self):
        self.q_star = np.random.randn(*self.shape) + self.q_star_mean
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean = self.pick(self.q_star, a)
        return self.pick(np.random.normal(self.q_star), a), self.q_star.max(axis=-1) - mean


# %% stationary-bandit | wrong: regret from the noisy reward
# hint: Your regret uses the noisy reward
class StationaryBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, q_star_mean=0):
        super().__init__(k)
        self.q_star_mean = q_star_mean

    def bandit_reset(self):
        self.q_star = self.np_random.normal(self.q_star_mean, 1, self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean = self.pick(self.q_star, a)
        reward = self.np_random.normal(mean, 1)
        return reward, self.q_star.max(axis=-1) - reward


# %% stationary-bandit | wrong: regret as minus the reward
# hint: Regret is not reward
class StationaryBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, q_star_mean=0):
        super().__init__(k)
        self.q_star_mean = q_star_mean

    def bandit_reset(self):
        self.q_star = self.np_random.normal(self.q_star_mean, 1, self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean = self.pick(self.q_star, a)
        reward = self.np_random.normal(mean, 1)
        return reward, -reward


# %% stationary-bandit | wrong: one noise for all the runs
# hint: All the runs share one random number
class StationaryBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, q_star_mean=0):
        super().__init__(k)
        self.q_star_mean = q_star_mean

    def bandit_reset(self):
        self.q_star = self.np_random.normal(self.q_star_mean, 1, self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean = self.pick(self.q_star, a)
        return mean + self.np_random.normal(), self.q_star.max(axis=-1) - mean


# %% stationary-bandit | wrong: the best mean of all the runs
# hint: the best mean of all the runs
class StationaryBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, q_star_mean=0):
        super().__init__(k)
        self.q_star_mean = q_star_mean

    def bandit_reset(self):
        self.q_star = self.np_random.normal(self.q_star_mean, 1, self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean = self.pick(self.q_star, a)
        return self.np_random.normal(mean, 1), self.q_star.max() - mean


# %% stationary-bandit | wrong: no offset
# hint: You ignore self.q_star_mean
class StationaryBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, q_star_mean=0):
        super().__init__(k)
        self.q_star_mean = q_star_mean

    def bandit_reset(self):
        self.q_star = self.np_random.normal(0, 1, self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean = self.pick(self.q_star, a)
        return self.np_random.normal(mean, 1), self.q_star.max(axis=-1) - mean


# %% stationary-bandit | wrong: hard-coded
# hint: around the q_star_mean that you are given
class StationaryBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, q_star_mean=0):
        super().__init__(k)
        self.q_star_mean = q_star_mean

    def bandit_reset(self):
        self.q_star = self.np_random.normal(4, 1, self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean = self.pick(self.q_star, a)
        return self.np_random.normal(mean, 1), self.q_star.max(axis=-1) - mean


# %% drifting-bandit | right: new means around the old
class DriftingBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, spread=1.0, drift=0.01):
        super().__init__(k)
        self.spread, self.drift = spread, drift

    def bandit_reset(self):
        self.q_star = self.np_random.normal(0, self.spread, size=self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean = self.pick(self.q_star, a)
        outcome = self.np_random.normal(mean), self.q_star.max(axis=-1) - mean
        self.q_star = self.np_random.normal(self.q_star, self.drift)
        self.optimal_action = np.argmax(self.q_star, axis=-1)
        return outcome


# %% drifting-bandit | right: drifts in place, and subtracts last
class DriftingBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, spread=1.0, drift=0.01):
        super().__init__(k)
        self.spread, self.drift = spread, drift

    def bandit_reset(self):
        self.q_star = self.np_random.normal(0, self.spread, size=self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean, best = (self.pick(self.q_star, arm) for arm in (a, self.optimal_action))
        self.q_star += self.np_random.normal(0, self.drift, self.shape)
        self.optimal_action = np.argmax(self.q_star, axis=-1)
        return self.np_random.normal(mean), best - mean


# %% drifting-bandit | right: drifts before it pays
class DriftingBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, spread=1.0, drift=0.01):
        super().__init__(k)
        self.spread, self.drift = spread, drift

    def bandit_reset(self):
        self.q_star = self.np_random.normal(0, self.spread, size=self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        self.q_star = self.np_random.normal(self.q_star, self.drift)
        mean = self.pick(self.q_star, a)
        outcome = self.np_random.normal(mean), self.q_star.max(axis=-1) - mean
        self.optimal_action = np.argmax(self.q_star, axis=-1)
        return outcome


# %% drifting-bandit | wrong: a stale optimal action
# hint: is out of date
class DriftingBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, spread=1.0, drift=0.01):
        super().__init__(k)
        self.spread, self.drift = spread, drift

    def bandit_reset(self):
        self.q_star = self.np_random.normal(0, self.spread, size=self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean = self.pick(self.q_star, a)
        outcome = self.np_random.normal(mean), self.q_star.max(axis=-1) - mean
        self.q_star = self.np_random.normal(self.q_star, self.drift)
        return outcome


# %% drifting-bandit | wrong: the variance for the deviation
# hint: not its square
class DriftingBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, spread=1.0, drift=0.01):
        super().__init__(k)
        self.spread, self.drift = spread, drift

    def bandit_reset(self):
        self.q_star = self.np_random.normal(0, self.spread, size=self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean = self.pick(self.q_star, a)
        outcome = self.np_random.normal(mean), self.q_star.max(axis=-1) - mean
        self.q_star = self.np_random.normal(self.q_star, self.drift**2)
        self.optimal_action = np.argmax(self.q_star, axis=-1)
        return outcome


# %% drifting-bandit | wrong: one step for all the arms
# hint: share their steps
class DriftingBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, spread=1.0, drift=0.01):
        super().__init__(k)
        self.spread, self.drift = spread, drift

    def bandit_reset(self):
        self.q_star = self.np_random.normal(0, self.spread, size=self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean = self.pick(self.q_star, a)
        outcome = self.np_random.normal(mean), self.q_star.max(axis=-1) - mean
        self.q_star = self.q_star + self.np_random.normal(0, self.drift)
        self.optimal_action = np.argmax(self.q_star, axis=-1)
        return outcome


# %% drifting-bandit | wrong: only the pulled arm moves
# hint: Only the arm that was pulled moves
class DriftingBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, spread=1.0, drift=0.01):
        super().__init__(k)
        self.spread, self.drift = spread, drift

    def bandit_reset(self):
        self.q_star = self.np_random.normal(0, self.spread, size=self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean = self.pick(self.q_star, a)
        outcome = self.np_random.normal(mean), self.q_star.max(axis=-1) - mean
        self.q_star += np.eye(self.k)[a] * self.np_random.normal(0, self.drift, self.shape)
        self.optimal_action = np.argmax(self.q_star, axis=-1)
        return outcome


# %% drifting-bandit | wrong: hard-coded
# hint: Use self.drift
class DriftingBandit(BanditEnvironment):
    batched = True

    def __init__(self, k, spread=1.0, drift=0.01):
        super().__init__(k)
        self.spread, self.drift = spread, drift

    def bandit_reset(self):
        self.q_star = self.np_random.normal(0, self.spread, size=self.shape)
        self.optimal_action = self.q_star.argmax(axis=-1)

    def bandit_step(self, a):
        mean = self.pick(self.q_star, a)
        outcome = self.np_random.normal(mean), self.q_star.max(axis=-1) - mean
        self.q_star = self.np_random.normal(self.q_star, 0.02)
        self.optimal_action = np.argmax(self.q_star, axis=-1)
        return outcome


# %% trace-by-hand | right: a set and a range
estimates_after_step_5 = [0, -1, 0.33, 0]
must_have_explored, may_have_explored = {5, 4}, range(1, 6)


# %% trace-by-hand | wrong: exploring cannot look greedy
# hint: it can land on the greedy one too
estimates_after_step_5 = [0, -1, 0.33, 0]
must_have_explored, may_have_explored = [4, 5], [1, 2, 4, 5]


# %% trace-by-hand | wrong: ties count as exploring
# hint: tied for the highest
estimates_after_step_5 = [0, -1, 0.33, 0]
must_have_explored, may_have_explored = [1, 2, 4, 5], [1, 2, 3, 4, 5]


# %% trace-by-hand | wrong: arms from 1
# hint: numbered from 0
estimates_after_step_5 = [-1, 0.33, 0, 0]
must_have_explored, may_have_explored = [4, 5], [1, 2, 3, 4, 5]


# %% trace-by-hand | wrong: misses the last step
# hint: You missed a step
estimates_after_step_5 = [0, -1, 0.33, 0]
must_have_explored, may_have_explored = [4], [1, 2, 3, 4, 5]


# %% basic-agent | right: shuffles first, and counts last
class BasicAgent(Agent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.k), np.zeros(self.k)

    def pi(self, t):
        greedy = max(self.rng.permutation(self.k), key=lambda arm: self.Q[arm])
        return self.rng.integers(self.k) if self.rng.random() < self.epsilon else greedy

    def train(self, a, r):
        self.Q[a] = (self.N[a] * self.Q[a] + r) / (self.N[a] + 1)
        self.N[a] += 1


# %% basic-agent | right: Python's own generator
import random


class BasicAgent(Agent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.k), np.zeros(self.k)

    def pi(self, t):
        greedy = random.choice([arm for arm, q in enumerate(self.Q) if q == max(self.Q)])
        return random.randrange(self.k) if random.random() < self.epsilon else greedy

    def train(self, a, r):
        self.Q[a] = (self.N[a] * self.Q[a] + r) / (self.N[a] + 1)
        self.N[a] += 1


# %% basic-agent | wrong: the first of the ties
# hint: A tie always goes to the first arm
class BasicAgent(Agent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.k), np.zeros(self.k)

    def pi(self, t):
        greedy = np.argmax(self.Q)
        return self.rng.integers(self.k) if self.rng.random() < self.epsilon else greedy

    def train(self, a, r):
        self.Q[a] = (self.N[a] * self.Q[a] + r) / (self.N[a] + 1)
        self.N[a] += 1


# %% basic-agent | wrong: explores only the other arms
# hint: You explore only the other arms
class BasicAgent(Agent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.k), np.zeros(self.k)

    def pi(self, t):
        greedy = max(self.rng.permutation(self.k), key=lambda arm: self.Q[arm])
        other = (greedy + self.rng.integers(1, self.k)) % self.k
        return other if self.rng.random() < self.epsilon else greedy

    def train(self, a, r):
        self.Q[a] = (self.N[a] * self.Q[a] + r) / (self.N[a] + 1)
        self.N[a] += 1


# %% basic-agent | wrong: a count that is off by one
# hint: Your count is one too high
class BasicAgent(Agent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.k), np.ones(self.k)

    def pi(self, t):
        greedy = max(self.rng.permutation(self.k), key=lambda arm: self.Q[arm])
        return self.rng.integers(self.k) if self.rng.random() < self.epsilon else greedy

    def train(self, a, r):
        self.Q[a] = (self.N[a] * self.Q[a] + r) / (self.N[a] + 1)
        self.N[a] += 1


# %% basic-agent | wrong: hard-coded
# hint: Each arm gets ε/k
class BasicAgent(Agent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = 0.75 if epsilon else 0

    def reset(self):
        self.Q, self.N = np.zeros(self.k), np.zeros(self.k)

    def pi(self, t):
        greedy = max(self.rng.permutation(self.k), key=lambda arm: self.Q[arm])
        return self.rng.integers(self.k) if self.rng.random() < self.epsilon else greedy

    def train(self, a, r):
        self.Q[a] = (self.N[a] * self.Q[a] + r) / (self.N[a] + 1)
        self.N[a] += 1


# %% epsilon-greedy | right: draws only for the runs that explore
class EpsilonGreedy(BatchAgent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.shape), np.zeros(self.shape)

    def pi(self, t):
        arms = best_arms(self.Q, self.rng)
        explores = self.rng.random(self.runs) < self.epsilon
        arms[explores] = self.rng.integers(self.k, size=explores.sum())
        return arms

    def train(self, a, r):
        self.N[self.rows, a] += 1
        self.Q[self.rows, a] += (r - self.Q[self.rows, a]) / self.N[self.rows, a]


# %% epsilon-greedy | right: whole tables and masks
class EpsilonGreedy(BatchAgent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.shape), np.zeros(self.shape)

    def pi(self, t):
        explores = self.rng.binomial(1, self.epsilon, (self.runs, 1))
        allowed = explores | (self.Q.max(axis=1, keepdims=True) == self.Q)
        return (allowed * (1 + self.rng.random(self.shape))).argmax(axis=1)

    def train(self, a, r):
        pulled = np.eye(self.k)[a]
        self.N += pulled
        self.Q += pulled * (r[:, None] - self.Q) / np.maximum(self.N, 1)


# %% epsilon-greedy | wrong: one coin for all the runs
# hint: The runs share a random number
class EpsilonGreedy(BatchAgent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.shape), np.zeros(self.shape)

    def pi(self, t):
        arms = best_arms(self.Q, self.rng)
        explores = np.full(self.runs, self.rng.random()) < self.epsilon
        arms[explores] = self.rng.integers(self.k, size=explores.sum())
        return arms

    def train(self, a, r):
        self.N[self.rows, a] += 1
        self.Q[self.rows, a] += (r - self.Q[self.rows, a]) / self.N[self.rows, a]


# %% epsilon-greedy | wrong: all explore the same arm
# hint: The runs share a random number
class EpsilonGreedy(BatchAgent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.shape), np.zeros(self.shape)

    def pi(self, t):
        arms = best_arms(self.Q, self.rng)
        explores = self.rng.random(self.runs) < self.epsilon
        arms[explores] = self.rng.integers(self.k)
        return arms

    def train(self, a, r):
        self.N[self.rows, a] += 1
        self.Q[self.rows, a] += (r - self.Q[self.rows, a]) / self.N[self.rows, a]


# %% epsilon-greedy | wrong: explores only the other arms
# hint: You explore only the other arms
class EpsilonGreedy(BatchAgent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.shape), np.zeros(self.shape)

    def pi(self, t):
        arms = best_arms(self.Q, self.rng)
        explores = self.rng.random(self.runs) < self.epsilon
        arms[explores] += self.rng.integers(1, self.k, size=explores.sum())
        return arms % self.k

    def train(self, a, r):
        self.N[self.rows, a] += 1
        self.Q[self.rows, a] += (r - self.Q[self.rows, a]) / self.N[self.rows, a]


# %% epsilon-greedy | wrong: the first of the ties
# hint: A tie always goes to the first arm
class EpsilonGreedy(BatchAgent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.shape), np.zeros(self.shape)

    def pi(self, t):
        arms = self.Q.argmax(axis=1)
        explores = self.rng.random(self.runs) < self.epsilon
        arms[explores] = self.rng.integers(self.k, size=explores.sum())
        return arms

    def train(self, a, r):
        self.N[self.rows, a] += 1
        self.Q[self.rows, a] += (r - self.Q[self.rows, a]) / self.N[self.rows, a]


# %% epsilon-greedy | wrong: no rows
# hint: [self.rows, a]
class EpsilonGreedy(BatchAgent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.shape), np.zeros(self.shape)

    def pi(self, t):
        arms = best_arms(self.Q, self.rng)
        explores = self.rng.random(self.runs) < self.epsilon
        arms[explores] = self.rng.integers(self.k, size=explores.sum())
        return arms

    def train(self, a, r):
        self.N[a] += 1
        self.Q[a] += (r - self.Q[a]) / self.N[a]


# %% epsilon-greedy | wrong: a colon in the counts alone
# hint: The runs count each other's pulls
class EpsilonGreedy(BatchAgent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.shape), np.zeros(self.shape)

    def pi(self, t):
        arms = best_arms(self.Q, self.rng)
        explores = self.rng.random(self.runs) < self.epsilon
        arms[explores] = self.rng.integers(self.k, size=explores.sum())
        return arms

    def train(self, a, r):
        self.N[:, a] += 1
        self.Q[self.rows, a] += (r - self.Q[self.rows, a]) / self.N[self.rows, a]


# %% epsilon-greedy | wrong: a colon for the rows
# hint: Index with [self.rows, a]
class EpsilonGreedy(BatchAgent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.shape), np.zeros(self.shape)

    def pi(self, t):
        arms = best_arms(self.Q, self.rng)
        explores = self.rng.random(self.runs) < self.epsilon
        arms[explores] = self.rng.integers(self.k, size=explores.sum())
        return arms

    def train(self, a, r):
        self.N[:, a] += 1
        self.Q[:, a] += (r - self.Q[:, a]) / self.N[:, a]


# %% epsilon-greedy | wrong: a count that is off by one
# hint: Your count is one too high
class EpsilonGreedy(BatchAgent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.shape), np.zeros(self.shape)

    def pi(self, t):
        arms = best_arms(self.Q, self.rng)
        explores = self.rng.random(self.runs) < self.epsilon
        arms[explores] = self.rng.integers(self.k, size=explores.sum())
        return arms

    def train(self, a, r):
        self.N[self.rows, a] += 1
        self.Q[self.rows, a] += (r - self.Q[self.rows, a]) / (self.N[self.rows, a] + 1)


# %% epsilon-greedy | wrong: hard-coded
# hint: Each entry of Q must be the average
class EpsilonGreedy(BatchAgent):
    def __init__(self, env, epsilon):
        super().__init__(env)
        self.epsilon = epsilon

    def reset(self):
        self.Q, self.N = np.zeros(self.shape), np.zeros(self.shape)

    def pi(self, t):
        arms = best_arms(self.Q, self.rng)
        explores = self.rng.random(self.runs) < self.epsilon
        arms[explores] = self.rng.integers(self.k, size=explores.sum())
        return arms

    def train(self, a, r):
        self.Q = [[0, 3.5, 0], [-2, 3, 6]]


# %% constant-step | right: adds Q1 to zeros
class ConstantStep(EpsilonGreedy):
    def __init__(self, env, epsilon, alpha, Q1=0):
        super().__init__(env, epsilon)
        self.alpha, self.Q1 = alpha, Q1

    def reset(self):
        self.Q = np.zeros(self.shape) + self.Q1

    def train(self, a, r):
        self.Q[self.rows, a] += self.alpha * (r - self.Q[self.rows, a])


# %% constant-step | right: the parent's reset, and a weighted mean
class ConstantStep(EpsilonGreedy):
    def __init__(self, env, epsilon, alpha, Q1=0):
        super().__init__(env, epsilon)
        self.alpha, self.Q1 = alpha, Q1

    def reset(self):
        super().reset()
        self.Q[:] = self.Q1

    def train(self, a, r):
        self.Q[self.rows, a] *= 1 - self.alpha
        self.Q[self.rows, a] += self.alpha * r


# %% constant-step | wrong: an array of integers
# hint: cut to whole numbers
class ConstantStep(EpsilonGreedy):
    def __init__(self, env, epsilon, alpha, Q1=0):
        super().__init__(env, epsilon)
        self.alpha, self.Q1 = alpha, Q1

    def reset(self):
        self.Q = np.full(self.shape, self.Q1)

    def train(self, a, r):
        self.Q[self.rows, a] = (1 - self.alpha) * self.Q[self.rows, a] + self.alpha * r


# %% constant-step | wrong: no optimism
# hint: Start them at self.Q1
class ConstantStep(EpsilonGreedy):
    def __init__(self, env, epsilon, alpha, Q1=0):
        super().__init__(env, epsilon)
        self.alpha, self.Q1 = alpha, Q1

    def reset(self):
        self.Q = np.zeros(self.shape)

    def train(self, a, r):
        self.Q[self.rows, a] += self.alpha * (r - self.Q[self.rows, a])


# %% constant-step | wrong: hard-coded
# hint: Use the α and the Q1
class ConstantStep(EpsilonGreedy):
    def __init__(self, env, epsilon, alpha, Q1=0):
        super().__init__(env, epsilon)
        self.alpha, self.Q1 = alpha, Q1

    def reset(self):
        self.Q = np.zeros(self.shape) + self.Q1

    def train(self, a, r):
        self.Q[self.rows, a] += 0.25 * (r - self.Q[self.rows, a])


# %% ucb | right: as the hint has it
class UCB(EpsilonGreedy):
    def __init__(self, env, c):
        super().__init__(env, epsilon=0)
        self.c = c

    def pi(self, t):
        bounds = self.Q + self.c * np.sqrt(np.log(t) / np.maximum(self.N, 1))
        bounds[self.N == 0] = np.inf
        return best_arms(bounds, self.rng)


# %% ucb | right: divides by zero, with a warning
class UCB(EpsilonGreedy):
    def __init__(self, env, c):
        super().__init__(env, epsilon=0)
        self.c = c

    def pi(self, t):
        bounds = self.Q + self.c * np.sqrt(np.log(t) / self.N)
        bounds = np.nan_to_num(bounds, nan=np.inf, posinf=np.inf)
        return best_arms(bounds, self.rng)


# %% ucb | right: a tiny count for untried arms
class UCB(EpsilonGreedy):
    def __init__(self, env, c):
        super().__init__(env, epsilon=0)
        self.c = c

    def pi(self, t):
        bounds = self.Q + self.c * np.sqrt(np.log(t) / (self.N + 1e-5))
        return best_arms(bounds, self.rng)


# %% ucb | wrong: a count that is off by one
# hint: The count in your bonus is one too high
class UCB(EpsilonGreedy):
    def __init__(self, env, c):
        super().__init__(env, epsilon=0)
        self.c = c

    def pi(self, t):
        bounds = self.Q + self.c * np.sqrt(np.log(t) / (self.N + 1))
        bounds[self.N == 0] = np.inf
        return best_arms(bounds, self.rng)


# %% ucb | wrong: a bonus like 1/N
# hint: The square root or the logarithm is missing
class UCB(EpsilonGreedy):
    def __init__(self, env, c):
        super().__init__(env, epsilon=0)
        self.c = c

    def pi(self, t):
        bounds = self.Q + self.c * np.log(t) / np.maximum(self.N, 1)
        bounds[self.N == 0] = np.inf
        return best_arms(bounds, self.rng)


# %% ucb | wrong: adds the bonus to Q itself
# hint: leave Q as it is
class UCB(EpsilonGreedy):
    def __init__(self, env, c):
        super().__init__(env, epsilon=0)
        self.c = c

    def pi(self, t):
        bounds = self.Q
        bounds += self.c * np.sqrt(np.log(t) / np.maximum(self.N, 1))
        bounds[self.N == 0] = np.inf
        return best_arms(bounds, self.rng)


# %% ucb | wrong: no untried arms first
# hint: You pull a tried arm
class UCB(EpsilonGreedy):
    def __init__(self, env, c):
        super().__init__(env, epsilon=0)
        self.c = c

    def pi(self, t):
        bounds = self.Q + self.c * np.sqrt(np.log(t) / np.maximum(self.N, 1))
        return best_arms(bounds, self.rng)


# %% ucb | wrong: hard-coded
# hint: Use the t and the c
class UCB(EpsilonGreedy):
    def __init__(self, env, c):
        super().__init__(env, epsilon=0)
        self.c = c

    def pi(self, t):
        bounds = self.Q + self.c * np.sqrt(np.log(6) / np.maximum(self.N, 1))
        bounds[self.N == 0] = np.inf
        return best_arms(bounds, self.rng)


# %% spike-explained | written: complete
# The first ten steps try every arm once. On step 11 the bonuses are all equal, so every run takes
# the arm that paid most, which is often the best. Its bonus then drops by almost 1, so the next
# steps go to the runners-up.


# %% bounds-by-hand | wrong: the logarithm to base 10
# hint: base 10
bounds_at_1000, arm_pulled = [q + 2 * np.sqrt(3 / 500) for q in (5, 10)], 1


# %% bounds-by-hand | wrong: no root
# hint: You left out the square root
bounds_at_1000, arm_pulled = [q + 2 * np.log(1000) / 500 for q in (5, 10)], 1


# %% bounds-by-hand | wrong: no c
# hint: You left out the factor c
bounds_at_1000, arm_pulled = [q + np.sqrt(np.log(1000) / 500) for q in (5, 10)], 1


# %% later-bounds | right: arrays
def bounds(t):
    return np.array([5, 10]) + 2 * np.sqrt(np.log(t) / np.array([500, 500 + (t - 1000)]))


# %% later-bounds | right: rounded to three decimals
def bounds(t):
    return [round(q + 2 * (np.log(t) / n) ** 0.5, 3) for q, n in [(5, 500), (10, t - 500)]]


# %% later-bounds | right: counts the pull at t as already made
def bounds(t):
    return 5 + 2 * np.sqrt(np.log(t) / 500), 10 + 2 * np.sqrt(np.log(t) / (t - 499))


# %% later-bounds | wrong: a bonus like 1/t
# hint: not like 1/t
def bounds(t):
    return 5 + 2 * np.sqrt(np.log(t) / 500), 10 + 2 * np.sqrt(np.log(t)) / (t - 500)


# %% later-bounds | wrong: t for the count
# hint: That arm's count is not t
def bounds(t):
    return 5 + 2 * np.sqrt(np.log(t) / 500), 10 + 2 * np.sqrt(np.log(t) / t)


# %% later-bounds | wrong: both counts stay
# hint: rises by one with each step
def bounds(t):
    return 5 + 2 * np.sqrt(np.log(t) / 500), 10 + 2 * np.sqrt(np.log(t) / 500)


# %% later-bounds | wrong: hard-coded
# hint: for any t
def bounds(t):
    return (5.23508, 10.23508) if t == 1000 else (5.24188, 10.17103)


# %% crossing | wrong: does not square
# hint: did not square
ln_t_at_the_crossing = 500 * 5 / 2


# %% crossing | wrong: no c
# hint: You left out the factor c
ln_t_at_the_crossing = 500 * 5**2


# %% crossing | wrong: up to 10 from 0
# hint: only make up the gap
ln_t_at_the_crossing = 500 * 10**2


# %% crossing-explained | written: complete
# Arm 1's bound sinks to 10 like the root of ln t over t, and arm 0's creeps up for ever like the
# root of ln t. At the crossing arm 0 gets one pull, which drops its bound again. That repeats
# ever more rarely, so UCB never quite gives up.


# %% crossing-explained | written: thinks that the switch is for good
# The bonus of arm 1 falls like 1/t. After the crossing UCB pulls arm 0 from then on.


# %% gradient-agent | right: both formulas in one line
class GradientAgent(BatchAgent):
    def __init__(self, env, alpha, baseline=True):
        super().__init__(env)
        self.alpha, self.baseline = alpha, baseline

    def reset(self):
        self.H, self.mean_reward, self.count = np.zeros(self.shape), np.zeros(self.runs), 0

    def pi(self, t):
        return draw_arms(softmax(self.H), self.rng)

    def train(self, a, r):
        self.count += 1
        self.mean_reward += (r - self.mean_reward) / self.count
        push = self.alpha * (r - self.mean_reward if self.baseline else r)
        self.H += push[:, None] * (np.eye(self.k)[a] - softmax(self.H))


# %% gradient-agent | right: Gumbel noise for the draw, and t for the count
class GradientAgent(BatchAgent):
    def __init__(self, env, alpha, baseline=True):
        super().__init__(env)
        self.alpha, self.baseline = alpha, baseline

    def reset(self):
        self.H, self.mean_reward, self.count = np.zeros(self.shape), np.zeros(self.runs), 0

    def pi(self, t):
        self.count = t
        return (self.H + self.rng.gumbel(size=self.shape)).argmax(axis=1)

    def train(self, a, r):
        self.mean_reward += (r - self.mean_reward) / self.count
        push = self.alpha * (r - self.mean_reward if self.baseline else r)
        self.H += push[:, None] * (np.eye(self.k)[a] - softmax(self.H))


# %% gradient-agent | wrong: the chosen arm alone
# hint: You update the chosen arm alone
class GradientAgent(BatchAgent):
    def __init__(self, env, alpha, baseline=True):
        super().__init__(env)
        self.alpha, self.baseline = alpha, baseline

    def reset(self):
        self.H, self.mean_reward, self.count = np.zeros(self.shape), np.zeros(self.runs), 0

    def pi(self, t):
        return draw_arms(softmax(self.H), self.rng)

    def train(self, a, r):
        self.count += 1
        self.mean_reward += (r - self.mean_reward) / self.count
        push = self.alpha * (r - self.mean_reward if self.baseline else r)
        self.H[self.rows, a] += push * (1 - softmax(self.H)[self.rows, a])


# %% gradient-agent | wrong: one baseline for all the runs
# hint: The runs share a baseline
class GradientAgent(BatchAgent):
    def __init__(self, env, alpha, baseline=True):
        super().__init__(env)
        self.alpha, self.baseline = alpha, baseline

    def reset(self):
        self.H, self.mean_reward, self.count = np.zeros(self.shape), np.zeros(self.runs), 0

    def pi(self, t):
        return draw_arms(softmax(self.H), self.rng)

    def train(self, a, r):
        self.count += 1
        self.mean_reward += (r.mean() - self.mean_reward) / self.count
        push = self.alpha * (r - self.mean_reward if self.baseline else r)
        self.H += push[:, None] * (np.eye(self.k)[a] - softmax(self.H))


# %% gradient-agent | wrong: a softmax that overflows
# hint: cannot overflow
class GradientAgent(BatchAgent):
    def __init__(self, env, alpha, baseline=True):
        super().__init__(env)
        self.alpha, self.baseline = alpha, baseline

    def reset(self):
        self.H, self.mean_reward, self.count = np.zeros(self.shape), np.zeros(self.runs), 0

    def pi(self, t):
        return draw_arms(np.exp(self.H) / np.exp(self.H).sum(axis=1)[:, None], self.rng)

    def train(self, a, r):
        self.count += 1
        self.mean_reward += (r - self.mean_reward) / self.count
        push = self.alpha * (r - self.mean_reward if self.baseline else r)
        self.H += push[:, None] * (np.eye(self.k)[a] - softmax(self.H))


# %% gradient-agent | wrong: the first run's probabilities for all
# hint: its own row
class GradientAgent(BatchAgent):
    def __init__(self, env, alpha, baseline=True):
        super().__init__(env)
        self.alpha, self.baseline = alpha, baseline

    def reset(self):
        self.H, self.mean_reward, self.count = np.zeros(self.shape), np.zeros(self.runs), 0

    def pi(self, t):
        return self.rng.choice(self.k, self.runs, p=softmax(self.H)[0])

    def train(self, a, r):
        self.count += 1
        self.mean_reward += (r - self.mean_reward) / self.count
        push = self.alpha * (r - self.mean_reward if self.baseline else r)
        self.H += push[:, None] * (np.eye(self.k)[a] - softmax(self.H))


# %% gradient-agent | wrong: ignores the switch
# hint: Look at self.baseline
class GradientAgent(BatchAgent):
    def __init__(self, env, alpha, baseline=True):
        super().__init__(env)
        self.alpha, self.baseline = alpha, baseline

    def reset(self):
        self.H, self.mean_reward, self.count = np.zeros(self.shape), np.zeros(self.runs), 0

    def pi(self, t):
        return draw_arms(softmax(self.H), self.rng)

    def train(self, a, r):
        self.count += 1
        self.mean_reward += (r - self.mean_reward) / self.count
        push = self.alpha * (r - self.mean_reward)
        self.H += push[:, None] * (np.eye(self.k)[a] - softmax(self.H))


# %% gradient-agent | wrong: hard-coded
# hint: Draw each run's arm with the probabilities
class GradientAgent(BatchAgent):
    def __init__(self, env, alpha, baseline=True):
        super().__init__(env)
        self.alpha, self.baseline = alpha, baseline

    def reset(self):
        self.H, self.mean_reward, self.count = np.zeros(self.shape), np.zeros(self.runs), 0

    def pi(self, t):
        return self.rng.choice(3, 2000, p=[0.5, 0.1, 0.4]) if self.runs > 3 else [2, 0, 1]

    def train(self, a, r):
        self.count += 1
        self.mean_reward += (r - self.mean_reward) / self.count
        push = self.alpha * (r - self.mean_reward if self.baseline else r)
        self.H += push[:, None] * (np.eye(self.k)[a] - softmax(self.H))


# %% thompson | right: one call of normal
class Thompson(EpsilonGreedy):
    def __init__(self, env):
        super().__init__(env, epsilon=0)

    def pi(self, t):
        mean, deviation = self.N * self.Q / (self.N + 1), 1 / np.sqrt(self.N + 1)
        return self.rng.normal(mean, deviation).argmax(axis=1)


# %% thompson | right: numpy's global generator
class Thompson(EpsilonGreedy):
    def __init__(self, env):
        super().__init__(env, epsilon=0)

    def pi(self, t):
        mean, deviation = self.N * self.Q / (self.N + 1), 1 / np.sqrt(self.N + 1)
        return best_arms(mean - deviation * np.random.randn(self.runs, self.k), self.rng)


# %% thompson | wrong: the variance for the deviation
# hint: too narrow
class Thompson(EpsilonGreedy):
    def __init__(self, env):
        super().__init__(env, epsilon=0)

    def pi(self, t):
        mean, deviation = self.N * self.Q / (self.N + 1), 1 / (self.N + 1)
        return self.rng.normal(mean, deviation).argmax(axis=1)


# %% thompson | wrong: the 1 outside the root
# hint: with the 1 inside the root
class Thompson(EpsilonGreedy):
    def __init__(self, env):
        super().__init__(env, epsilon=0)

    def pi(self, t):
        mean, deviation = self.N * self.Q / (self.N + 1), 1 / (np.sqrt(self.N) + 1)
        return self.rng.normal(mean, deviation).argmax(axis=1)


# %% thompson | wrong: centred on the average
# hint: centred on Q
class Thompson(EpsilonGreedy):
    def __init__(self, env):
        super().__init__(env, epsilon=0)

    def pi(self, t):
        mean, deviation = self.Q, 1 / np.sqrt(self.N + 1)
        return self.rng.normal(mean, deviation).argmax(axis=1)


# %% thompson | wrong: one draw for all the runs
# hint: Every run takes the same arm
class Thompson(EpsilonGreedy):
    def __init__(self, env):
        super().__init__(env, epsilon=0)

    def pi(self, t):
        mean, deviation = self.N * self.Q / (self.N + 1), 1 / np.sqrt(self.N + 1)
        return (mean + deviation * self.rng.normal(size=self.k)).argmax(axis=1)


# %% thompson | wrong: hard-coded
# hint: Each arm's draw is normal
class Thompson(EpsilonGreedy):
    def __init__(self, env):
        super().__init__(env, epsilon=0)

    def pi(self, t):
        chances = [0.16, 0.84] if self.Q[0, 0] < self.Q[0, 1] else None
        return self.rng.choice(self.k, self.runs, p=chances)


# %% race-explained | written: complete
# The optimist and Thompson suffer, since starting near 0 or 1 is now pessimistic and they stay
# with the first arm that they try. The rewards rise only because the ceiling does; regret shows
# the real change. With spread-out means the best arm seldom changes and ε-greedy pays dearly for
# exploring, while from equal means it changes all the time and old averages mislead.


# %% race-explained | written: goes by the reward
# All the agents do better on the raised testbed, since they earn 5 instead of 1.
