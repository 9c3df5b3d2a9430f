"""The fourth lesson: its tables, its robot, and what bad arguments are told."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from helpers import run_size
from helpers.arguments import InputError
from helpers.workshop import RecyclingRobot
from tests.solved import agrees, definitions

pytestmark = pytest.mark.lesson("04")

Q1 = np.zeros(5)


@pytest.fixture(scope="module")
def lesson():
    return definitions("04-bandits-and-mdps", "true-means")


@pytest.mark.parametrize(
    ("algorithm", "arguments", "references"),
    [
        ("greedy_algorithm", {"Q1": Q1}, [1.595, 1.153]),
        ("epsilon_algorithm", {"Q1": Q1, "epsilon": 0.1}, [1.892, 2.018]),
        ("nonstationary_algorithm", {"Q1": Q1, "epsilon": 0.1, "alpha": 0.5}, [1.770, 2.959]),
        ("nonstationary_algorithm", {"Q1": Q1, "epsilon": 0.1, "alpha": 0.9}, [1.652, 2.868]),
        ("ucb_algorithm", {"Q1": Q1, "c": 0.5}, [1.980, 1.990]),
        ("ucb_algorithm", {"Q1": Q1, "c": 2}, [1.940, 2.250]),
        ("gradient_bandit_algorithm", {"alpha": 0.1}, [1.939, 1.935]),
        ("gradient_bandit_algorithm", {"alpha": 1}, [1.924, 1.889]),
    ],
)
def test_the_table_of_mean_rewards(lesson, algorithm, arguments, references):
    bandits = lesson["stationary_bandit"], lesson["nonstationary_bandit"]
    runs = [
        [lesson[algorithm](bandit=bandit, rng=seed, **arguments)["R_bar"] for bandit in bandits]
        for seed in range(run_size(500, quick=60))
    ]
    assert agrees(runs, references, 0.007)


@pytest.mark.parametrize(
    ("alpha", "beta", "references"),
    [
        (0.5, 0.8, [3 / 7, 2 / 3]),
        (0.9, 0.9, [0.8, 10 / 11]),
        (0.4, 0.4, [-0.2, 5 / 8]),
        (0.5, 0.95, [9 / 11, 2 / 3]),
    ],
)
def test_the_robot_exactly_and_by_simulation(lesson, alpha, beta, references):
    assert lesson["long_run_rewards"](alpha, beta, 1) == pytest.approx(references)
    mdp = lesson["recycling_mdp"](alpha, beta, 0.1, 1)
    policies = lesson["always_search_policy"], lesson["charge_when_low_policy"]
    runs = [[policy(mdp, seed)["R_bar"] for policy in policies] for seed in range(40)]
    assert agrees(runs, references, 0)


def test_robot_passes_the_gymnasium_checker(lesson):
    check_env(RecyclingRobot(lesson["recycling_mdp"](0.5, 0.8, 0.1, 1)), skip_render_check=True)


@pytest.mark.parametrize(
    ("search", "told"),
    [
        ([(1.2, "low", 1), (-0.2, "high", 1)], "probability in .* from 0 to 1, not 1.2"),
        ([(0.5, "low", 1)], "add up to 0.5"),
        ((1, "low", 1), "even if there is only one"),
        ([(1, 1, "low")], r"\(probability, next_state, reward\)"),
        ([(1, "flat", -3)], "'flat'"),
    ],
)
def test_a_faulty_table_is_named(search, told):
    with pytest.raises(InputError, match=told):
        RecyclingRobot({"high": {"search": search}, "low": {}})


@pytest.mark.parametrize(
    ("call", "told"),
    [
        ("stationary_bandit(5, 1)", "arm must be a whole number from 0 to 4, not 5"),
        ("nonstationary_bandit(-1, 1)", "arm must be"),
        (
            "epsilon_algorithm([0] * 5, stationary_bandit, 10)",
            "epsilon must be a number from 0 to 1",
        ),
        ("recycling_mdp(0.5, 1.5, 0.1, 1)", "beta must be"),
        ("RecyclingRobot(recycling_mdp(1, 1, 0, 1)).act('charge')", "one of .*recharge"),
    ],
)
def test_a_bad_argument_is_explained(lesson, call, told):
    with pytest.raises(InputError, match=told):
        eval(call, lesson)
