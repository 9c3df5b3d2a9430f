"""The fifth lesson: the book's figures, the run loop, and what bad agents and bandits are told."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from helpers import run_size
from helpers.arguments import InputError
from helpers.testbed import (
    Agent,
    BanditEnvironment,
    BatchAgent,
    DiceBandit,
    eval_and_plot,
    evaluate,
)
from tests.solved import definitions

pytestmark = [pytest.mark.lesson("05"), pytest.mark.usefixtures("own_folder")]


@pytest.fixture(scope="module")
def lesson():
    names = definitions("05-exploration-testbed", "best-arms", "softmax")
    return names | {
        "env": names["StationaryBandit"](10),
        "raised": names["StationaryBandit"](10, 4),
    }


def curves_of(env, agent, runs=2000, steps=1000, **options):
    return evaluate(env, {"only": agent}, runs, steps, use_cache=False, **options)["only"]


def within_four_errors(mean, error, reference, its_error):
    return abs(mean - reference) < 4 * np.hypot(error, its_error)


@pytest.mark.parametrize(
    ("bandit", "agent", "references"),
    [
        ("env", "EpsilonGreedy(env, 0)", {"reward": 1.04, "optimal": 0.36}),
        ("env", "EpsilonGreedy(env, 0.01)", {"reward": 1.31, "optimal": 0.59}),
        ("env", "EpsilonGreedy(env, 0.1)", {"reward": 1.37, "optimal": 0.80}),
        ("env", "ConstantStep(env, 0, 0.1, Q1=5)", {"optimal": 0.86}),
        ("env", "ConstantStep(env, 0.1, 0.1)", {"optimal": 0.76}),
        ("env", "UCB(env, 2)", {"reward": 1.485}),
        ("raised", "GradientAgent(env, 0.1)", {"optimal": 0.85}),
        ("raised", "GradientAgent(env, 0.1, baseline=False)", {"optimal": 0.48}),
        ("raised", "GradientAgent(env, 0.4)", {"optimal": 0.73}),
        ("raised", "GradientAgent(env, 0.4, baseline=False)", {"optimal": 0.28}),
    ],
)
def test_the_last_hundred_steps_of_the_figures(lesson, bandit, agent, references):
    curves = curves_of(lesson[bandit], eval(agent, lesson))
    for measure, reference in references.items():
        error = {"reward": 0.02, "optimal": 0.01}[measure]
        assert within_four_errors(curves.mean(measure)[900:].mean(), 0, reference, error)


@pytest.mark.parametrize(
    ("agent", "peak"),
    [
        ("EpsilonGreedy(env, 1 / 16)", 1.33),
        ("GradientAgent(env, 1 / 4)", 1.40),
        ("ConstantStep(env, 0, 0.1, Q1=1)", 1.46),
        ("UCB(env, 1 / 2)", 1.48),
    ],
)
def test_the_peaks_of_the_parameter_study(lesson, agent, peak):
    curves = curves_of(lesson["env"], eval(agent, lesson))
    assert within_four_errors(curves.mean("reward").mean(), 0, peak, 0.014)


@pytest.mark.parametrize(
    ("spread", "agent", "reference", "its_error"),
    [
        (1, "UCB(env, 2)", 859, 63),
        (1, "ConstantStep(env, 0.1, 0.1)", 2220, 26),
        (0, "UCB(env, 2)", 2018, 56),
        (0, "ConstantStep(env, 0.1, 0.1)", 1535, 7),
    ],
)
def test_regret_under_drift(lesson, spread, agent, reference, its_error):
    bandit = lesson["DriftingBandit"](10, spread)
    curves = curves_of(bandit, eval(agent, lesson), run_size(1000, quick=100), 10_000)
    mean, error = curves.mean("regret")[-1], curves.error("regret")[-1]
    assert within_four_errors(mean, error, reference, its_error)


def test_the_bounds_by_hand(lesson):
    assert np.round(lesson["bounds"](1000), 4).tolist() == [5.2351, 10.2351]


@pytest.mark.parametrize("bandit", ["DiceBandit()", "StationaryBandit(10)", "DriftingBandit(4)"])
def test_bandits_pass_the_gymnasium_checker(lesson, bandit):
    check_env(eval(bandit, lesson), skip_render_check=True)


class Coins(BanditEnvironment):
    """Written for one run only, as a student might."""

    def bandit_reset(self):
        self.chances = list(self.np_random.permutation([0.2, 0.5, 0.8]))

    def bandit_step(self, a):
        return self.np_random.random() < self.chances[a], 0.8 - self.chances[a]


@pytest.mark.parametrize("bandit", [Coins(3), DiceBandit()], ids=["one run only", "batched"])
def test_both_kinds_of_agent_get_the_same_results_from_either_kind_of_bandit(lesson, bandit):
    one, many = (
        curves_of(bandit, lesson[kind](bandit, 0.2), 300, 40, seed=seed)
        for seed, kind in enumerate(["BasicAgent", "EpsilonGreedy"])
    )
    for measure in ("regret", "total_reward", "optimal"):
        ends = [each(measure)[-1] for each in (one.mean, one.error, many.mean, many.error)]
        assert within_four_errors(*ends)
        assert ends[1] == pytest.approx(ends[3], rel=0.3)


class Sure(BanditEnvironment):
    batched = True

    def bandit_step(self, a):
        return 10.0 * a, 10.0 * (self.k - 1 - a)


class ByRun(BatchAgent):
    def pi(self, t):
        return (self.rows + t) % self.k


def test_curves_are_exact_across_batches_and_stretches():
    runs, steps = 4100, 50
    curves = curves_of(Sure(3), ByRun(Sure(3)), runs, steps)
    arms = (np.arange(runs)[:, None] % 2000 + np.arange(1, steps + 1)) % 3
    tables = {"reward": 10.0 * arms, "optimal": arms == 2, "regret": (20 - 10 * arms).cumsum(1)}
    for measure, table in tables.items():
        assert curves.mean(measure) == pytest.approx(table.mean(axis=0))
        assert curves.error(measure) == pytest.approx(table.std(0, ddof=1) / runs**0.5, abs=1e-6)


@pytest.mark.parametrize("kind", [Agent, BatchAgent])
def test_a_generator_of_ones_own_has_other_luck_in_each_run(kind):
    class Own(BanditEnvironment):
        def bandit_step(self, a):
            return self.luck.normal(), a

    class Whim(kind):
        def pi(self, t):
            return self.luck.randint(2, size=self.runs)

    bandit, agent = Own(2), Whim(Own(2))
    bandit.luck, agent.luck = np.random.default_rng(1), np.random.RandomState(1)
    curves = curves_of(bandit, agent, 400, 1)
    errors = [curves.error(measure)[0] for measure in ("reward", "regret")]
    assert errors == pytest.approx([0.05, 0.025], rel=0.2)


def test_code_for_one_run_that_claims_to_be_batched_is_told_so():
    bandit = type("Claims", (Coins,), {"batched": True})(3)
    with pytest.raises(InputError, match=r"self\.chances\[a\](.|\n)*set batched = False"):
        curves_of(bandit, BatchAgent(bandit), 5, 3)


def test_memory_set_up_in_init_does_not_leak_between_runs():
    class Counting(Agent):
        def __init__(self, env):
            super().__init__(env)
            self.seen = []

        def pi(self, t):
            return min(len(self.seen), 2)

        def train(self, a, r):
            self.seen.append(r)

    assert curves_of(Sure(3), Counting(Sure(3)), 5, 3).mean("reward").tolist() == [0, 10, 20]


@pytest.mark.parametrize(("runs", "steps"), [(1, 1), (2, 7), (3, 2500)])
def test_any_size_can_be_plotted_with_labels_as_typed(runs, steps, capsys):
    dice = DiceBandit()
    results = eval_and_plot(dice, {"$x_$": BatchAgent(dice), 0.5: Agent(dice)}, runs, steps)
    assert [curves.runs for curves in results.values()] == [runs, runs]
    assert "$x_$" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("kind", "choice", "told"),
    [
        (Agent, 4, "from 0 to 3, not 4"),
        (Agent, -1, "from 0 to 3, not -1"),
        (Agent, None, "not None"),
        (Agent, np.array([1, 2]), r"not array\(\[1, 2\]\)"),
        (BatchAgent, 2, r"shape \(5,\), not the shape \(\)"),
        (BatchAgent, None, "Is a `return`"),
        (BatchAgent, np.zeros((5, 1), int), r"not the shape \(5, 1\)"),
        (BatchAgent, np.zeros(5), "whole numbers, not an array of float64"),
        (BatchAgent, np.arange(5), "from 0 to 3, not 4"),
        (BatchAgent, -np.ones(5, int), "from 0 to 3, not -1"),
    ],
)
def test_a_bad_choice_is_explained(kind, choice, told):
    agent = type("Bad", (kind,), {"pi": lambda self, t: choice})(DiceBandit())
    with pytest.raises(InputError, match=f"While running only: .*{told}"):
        curves_of(DiceBandit(), agent, 5, 3)


@pytest.mark.parametrize(
    ("outcome", "told"),
    [
        (None, "two things"),
        ((1.0, np.zeros(5)), r"reward from `bandit_step` has the shape \(\)"),
        ((np.zeros(5), np.zeros((5, 5))), "regret from"),
        ((np.zeros(5), -np.ones(5)), "regret is negative"),
        ((np.full(5, np.nan), np.zeros(5)), "nan or infinite"),
    ],
)
def test_a_bad_bandit_is_explained(outcome, told):
    bandit = type("Bad", (Sure,), {"bandit_step": lambda self, a: outcome})(2)
    with pytest.raises(InputError, match=told):
        curves_of(bandit, BatchAgent(bandit), 5, 3)


@pytest.mark.parametrize(
    ("call", "told"),
    [
        ("EpsilonGreedy(env, 1.5)", "epsilon must be a number from 0 to 1"),
        ("EpsilonGreedy(10, 0.1)", "first argument is a bandit"),
        ("StationaryBandit(0)", "number of arms"),
        ("evaluate(StationaryBandit, [Agent(env)])", "env must be a bandit"),
        ("evaluate(env, [UCB])", "must be an agent"),
        ("evaluate(env, [])", "no agents"),
        ("evaluate(DiceBandit(), Agent(env))", "made for 10 arms, but this bandit has 4"),
        ("evaluate(env, Agent(env), steps=0)", "steps must be"),
        ("evaluate(env, Agent(env), 10**9)", "num_episodes must be"),
    ],
)
def test_a_bad_argument_is_explained(lesson, call, told):
    with pytest.raises(InputError, match=told):
        eval(call, lesson)
