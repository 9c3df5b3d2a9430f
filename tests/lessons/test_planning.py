"""The third lesson's corridor, Windy Cliff and TokenWorld."""

from decimal import Decimal
from itertools import product

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from helpers import planning
from helpers.arguments import InputError
from helpers.planning.corridor import Corridor
from helpers.planning.corridor_view import CorridorView
from helpers.planning.tokens import sentence_score
from helpers.rounding import rounded
from tests.solved import agrees, definitions

pytestmark = pytest.mark.lesson("03")


@pytest.fixture(scope="module")
def lesson():
    return definitions("03-bellman-by-hand", "solve", "random-writer")


def test_the_worked_backups_and_return(lesson):
    backup = lesson["backup"]
    assert backup([(0.8, 1, -1), (0.2, 0, -1)], {1: 10, 0: 0}, 0.9) == pytest.approx(6.2)
    chain = {n: {"on": [(1, n + 1, reward)]} for n, reward in enumerate([0, 0, 1])} | {3: {}}
    assert lesson["solve"](chain, 0.9)[0][0] == pytest.approx(0.81)


def test_the_corridor_table_to_the_digit():
    corridor = Corridor(0.8, 0.9, -1)
    rows = [
        " ".join(
            map(str, [*(s.value(cell) for s in corridor.sweeps), rounded(corridor.exact(cell), 6)])
        )
        for cell in "BA"
    ]
    assert rows == [
        "-0.200 -0.236 -0.242 -0.244 -0.244 -0.244 -0.243902",
        "-1.000 -1.324 -1.408 -1.427 -1.433 -1.434 -1.433670",
    ]


@pytest.mark.parametrize(
    ("number", "result"), [("-0.1125", "-0.113"), ("0.1125", "0.113"), ("-0.0004", "0.000")]
)
def test_halves_round_away_from_zero(number, result):
    assert str(rounded(Decimal(number), 3)) == result


def test_the_corridor_ends_near_the_exact_values_across_the_sliders():
    for p, gamma, r in product(np.linspace(0.5, 1, 11), (0.5, 0.73, 0.99), (-3, -1.25, -0.25)):
        corridor = Corridor(p, gamma, r)
        assert [sweep.change <= 0.001001 for sweep in corridor.sweeps].count(True) == 1
        for cell in "AB":
            assert abs(corridor.sweeps[-1].value(cell) - corridor.exact(cell)) < 0.007


def test_the_sweep_shown_follows_a_shorter_run():
    view = CorridorView()
    view.sweep.value = 6
    view.settings[0].value = 1
    assert "<b>Sweep 2.</b> The largest change is 0.000" in view.working.value


@pytest.mark.parametrize(("wind", "value", "sweeps"), [(0.15, -17.890498, 41), (0, -7.725531, 10)])
def test_the_windy_cliff_to_the_digit(lesson, wind, value, sweeps):
    values, _, count = lesson["solve"](planning.WindyCliff(wind).mdp, 0.99)
    assert (round(values[3, 0], 6), count) == (value, sweeps)


def test_walks_earn_what_the_table_promises(lesson):
    cliff = planning.WindyCliff()
    _, policy, _ = lesson["solve"](cliff.mdp, 0.99)
    assert [policy[2, column] for column in range(7)] == ["right"] * 7
    walks = (cliff.episode(policy, seed)[1] for seed in range(4000))
    assert agrees([np.polyval(rewards[::-1], 0.99) for rewards in walks], -17.890498, 0)


def test_token_world_to_the_digit(lesson):
    mdp = planning.TokenWorld().mdp
    assert (len(mdp), sum(not actions for actions in mdp.values())) == (161, 121)
    assert lesson["solve"](mdp, 1)[0][()] == 2.75
    uniform = {state: lesson["at_random"](actions) for state, actions in mdp.items()}
    assert round(lesson["solve"](uniform, 1)[0][()], 6) == -0.493164


@pytest.mark.parametrize(
    ("sentence", "score"),
    [("eos", -1), ("cat sat eos", 1.5), ("the sat cat eos", 1.75), ("cat sat cat cat", -2.1)],
)
def test_sentence_scores(sentence, score):
    assert sentence_score(sentence.split()) == pytest.approx(score)


@pytest.mark.parametrize("world", [planning.WindyCliff, planning.TokenWorld])
def test_worlds_pass_the_gymnasium_checker(world):
    check_env(world(), skip_render_check=True)


def test_a_policy_that_never_arrives_is_cut_off_and_a_gap_is_named():
    calm = planning.WindyCliff(wind=0)
    assert calm.episode({(3, 0): "left"}, seed=0, longest=7)[1] == [-1] * 7
    with pytest.raises(InputError, match=r"In the state \(2, 0\) the policy gives None"):
        calm.episode({(3, 0): "up"}, seed=0)
