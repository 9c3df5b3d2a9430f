"""The seventh lesson's TokenWorld results, against exact ones that are worked out another way."""

import contextlib
import io
from functools import partial

import numpy as np
import pytest
import torch
from scipy.special import softmax

from helpers.alignment import reviews, world
from helpers.planning.tokens import TOKENS, TokenWorld
from tests.solved import definitions

pytestmark = pytest.mark.lesson("07")

MDP = TokenWorld().mdp
GIVEN = ("exact", "gradient", "train", "reference", "frontier", "reward-model", "dpo")
SEEDS = range(3)


@pytest.fixture(scope="module")
def lesson():
    with contextlib.redirect_stdout(io.StringIO()):
        names = definitions("07-aligning-a-language-model", *GIVEN)
    names["reference"] = names["policy_of"](world.REFERENCE)
    return type("Lesson", (), names)


def value(theta, prefix=()):
    """A policy's value, by recursion over the world's table."""
    if not MDP[prefix]:
        return 0.0
    outcomes = (MDP[prefix][token][0] for token in TOKENS)
    returns = [reward + value(theta, state) for _, state, reward in outcomes]
    return softmax(theta[world.PREFIXES.index(prefix)]) @ returns


def soft_optimum(beta, prefix=()):
    """The logits of the optimum under a KL penalty, by backward induction, and its soft value."""
    if not MDP[prefix]:
        return {}, 0.0
    logits, returns = {}, []
    for token in TOKENS:
        ((_, state, reward),) = MDP[prefix][token]
        below, later = soft_optimum(beta, state)
        logits |= below
        returns.append(reward + later)
    habit = softmax(world.REFERENCE[world.PREFIXES.index(prefix)].double().numpy())
    weights = habit * np.exp(np.divide(returns, beta))
    return logits | {prefix: np.log(weights)}, beta * np.log(weights.sum())


def exact_policy(lesson, beta):
    logits, _ = soft_optimum(beta)
    return lesson.policy_of(torch.tensor(np.array([logits[each] for each in world.PREFIXES])))


def test_the_reference_values(lesson):
    assert len(world.SENTENCES) == 121
    assert world.REWARDS.max() == 2.75
    assert lesson.expected(lesson.policy_of(lesson.UNIFORM)) == pytest.approx(-0.493164, abs=1e-6)


@pytest.mark.parametrize("loss", ["plain_loss", "baseline_loss"])
def test_reinforce_averages_to_the_exact_gradient(lesson, loss):
    torch.manual_seed(0)
    theta = 0.3 * torch.randn(40, 4)
    nudges = 1e-5 * np.eye(160).reshape(160, 40, 4)
    table = theta.double().numpy()
    exact = np.array([value(table + nudge) - value(table - nudge) for nudge in nudges]) / 2e-5
    differentiated = lesson.gradient(lambda policy: -lesson.expected(policy), theta)
    assert differentiated.flatten().numpy() == pytest.approx(exact, abs=1e-6)
    rows = torch.stack([lesson.gradient(getattr(lesson, loss), theta) for _ in range(1500)])
    rows = rows.flatten(1).numpy()
    assert np.all(abs(rows.mean(axis=0) - exact) < 4.5 * rows.std(axis=0) / len(rows) ** 0.5)


@pytest.mark.parametrize("seed", SEEDS)
def test_reinforce_reaches_98_percent_and_the_baseline_cuts_the_variance(lesson, seed):
    torch.manual_seed(seed)
    history = lesson.train(lesson.baseline_loss, lesson.UNIFORM)
    assert value(history[-1].numpy()) >= 0.98 * 2.75
    plain, with_baseline = (
        torch.stack([lesson.gradient(loss, history[40]) for _ in range(100)]).var(dim=0).sum()
        for loss in (lesson.plain_loss, lesson.baseline_loss)
    )
    assert with_baseline < plain / 2


@pytest.mark.parametrize("beta", [0.5, 1, 2])
def test_the_formula_the_penalty_and_dpo_reach_the_exact_optimum(lesson, beta):
    torch.manual_seed(0)
    best = exact_policy(lesson, beta)
    formula = lesson.optimal_policy(lesson.reference, world.REWARDS, beta)
    assert formula.numpy() == pytest.approx(best.numpy(), abs=1e-4)
    assert lesson.kl(lesson.reference, best) > 0.15
    for loss in (lesson.penalised_loss, lesson.direct_loss):
        theta = lesson.train(partial(loss, beta=beta), world.REFERENCE, 400)[-1]
        assert lesson.kl(lesson.policy_of(theta), best) < 0.01


@pytest.mark.parametrize("seed", SEEDS)
def test_optimising_the_reward_model_helps_and_then_harms(lesson, seed):
    torch.manual_seed(seed)
    learned = world.FEATURES @ lesson.fit_reward_model()
    start, gentle, hard = (
        lesson.expected(lesson.optimal_policy(lesson.reference, learned, beta))
        for beta in (1e6, 1, 0.02)
    )
    assert gentle > start + 0.3
    assert hard < start - 0.3


def test_held_out_openings_are_not_trained_on():
    assert set(reviews.HELD_OUT).isdisjoint(reviews.TRAINING)
    assert not any(opening.endswith(" ") for opening in [*reviews.HELD_OUT, *reviews.TRAINING])
