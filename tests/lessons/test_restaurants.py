"""The first lesson: its town, its widgets, and the figures that its prose quotes."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from helpers import run_size
from helpers.restaurants import RestaurantTown, practice
from helpers.restaurants.game import EVENINGS, Holiday
from tests.solved import agrees, definitions

pytestmark = pytest.mark.lesson("01")

LESSON = "01-restaurant-bandit"


@pytest.fixture(scope="module")
def stays():
    """The mean reward and optimal share of many stays, by the lesson's own solution."""
    names = definitions(LESSON, "explorer")

    def simulate(epsilon, noise):
        town, rng = RestaurantTown(noise=noise, seed=1), np.random.default_rng(2)
        policy, estimate = names["explorer"](epsilon), names["sample_averages"]
        runs = [
            names["live_in"](town, policy, estimate, rng) for _ in range(run_size(5000, quick=300))
        ]
        return np.array([(np.mean(r), np.mean(np.equal(a, town.best))) for a, r in runs])

    return simulate


@pytest.mark.parametrize(
    ("epsilon", "noise", "reference", "its_error"),
    [
        (0.0, 0, [1.220, 0.144], [0.005, 0.002]),
        (0.1, 0, [1.680, 0.393], [0.003, 0.001]),
        (0.2, 0, [1.707, 0.492], [0.002, 0.001]),
        # From 20,000 stays of a separate, vectorised simulation.
        (0.0, 2, [1.435, 0.22], [0.005, 0.004]),
        (0.2, 2, [1.518, 0.30], [0.003, 0.004]),
    ],
)
def test_solution_reproduces_the_reference_values(stays, epsilon, noise, reference, its_error):
    assert agrees(stays(epsilon, noise), reference, its_error)


def test_the_default_town():
    town = RestaurantTown()
    assert (town.k, town.days, town.best) == (10, 90, 3)
    assert town.true_values[3] == pytest.approx(2.2409, abs=5e-5)
    assert (town.true_values > 0).sum() == 7


@pytest.mark.parametrize("noise", [0, 2])
def test_town_passes_the_gymnasium_checker(noise):
    check_env(RestaurantTown(noise=noise), skip_render_check=True)


def test_single_and_batched_meals_follow_one_rule():
    one, many = (RestaurantTown(noise=2, seed=3) for _ in range(2))
    one.reset()
    assert [one.step(a)[1] for a in (4, 0, 4)] == many.meals([4, 0, 4]).tolist()


def test_a_stay_ends_after_its_days():
    town = RestaurantTown(days=2)
    town.reset()
    assert [town.step(0)[3] for _ in range(2)] == [False, True]
    with pytest.raises(gymnasium.error.ResetNeeded, match="reset"):
        town.step(0)


@pytest.mark.parametrize("action", [-1, 10, 1.0, None, "3", True, [1]])
def test_a_bad_action_is_explained(action):
    town = RestaurantTown()
    town.reset()
    with pytest.raises(ValueError, match="restaurant"):
        town.step(action)


@pytest.mark.parametrize("setting", [{"true_values": []}, {"noise": -1}, {"days": 0.5}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        RestaurantTown(**setting)


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        (practice.dinners, 13 * 7, 13),
        (practice.robot, "State", "reward"),
        (practice.diary, (2.5 + 0.5) / 2, 3),
        (practice.chance, 0.2 / 4, 0.2),
    ],
)
def test_practice_answers_at_once_and_never_raises(question, right, wrong, capsys):
    for answer, told in [(right, "✓"), (wrong, "✗"), (..., "Not attempted")]:
        question(answer)
        assert told in capsys.readouterr().out


def test_holiday_hides_untried_restaurants_until_the_end():
    holiday = Holiday(np.random.default_rng(0))
    holiday.eat(1)
    assert holiday.sign(0) == "Noodles: ?"
    assert holiday.sign(1) == f"Pizza: {holiday.town.true_values[1]:+.2f} (×1)"
    for _ in range(EVENINGS - 1):
        holiday.eat(1)
    assert "?" not in holiday.sign(0)
    assert "is over" in holiday.news()
