"""The third lesson's slot machines, strategies, game and UCB calculator."""

from functools import partial

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from helpers import casino, run_size
from helpers.arguments import InputError
from helpers.casino import strategies
from helpers.casino.game import PULLS, Game, Match
from helpers.casino.game_view import GameView
from helpers.casino.ucb import Calculation
from helpers.casino.ucb_view import UcbView
from tests.solved import agrees, definitions

pytestmark = [pytest.mark.lesson("03"), pytest.mark.usefixtures("own_folder")]


def finish(match, machine=0):
    for _ in range(PULLS - match.game.pulls_made):
        match.pull(machine)


@pytest.mark.parametrize(
    ("opponent", "reference"), [("UCB", 5.15), ("Thompson", 5.99), ("ε-greedy", 6.2)]
)
def test_regrets_of_the_game_against_a_random_player(opponent, reference):
    rng, regrets = np.random.default_rng(0), []
    for number in range(run_size(8000, quick=500)):
        game = Game(7, number, opponent)
        for machine in rng.integers(5, size=PULLS):
            game.pull(machine)
        regrets.append(game.regrets)
    assert agrees(regrets, [10.01, reference], 0.02)


@pytest.mark.parametrize(
    ("strategy", "reference", "its_error"),
    [
        (strategies.thompson, 48.1, 0.3),
        (partial(strategies.ucb, c=2), 81.2, 0.1),
        (strategies.ucb, 44.2, 0.5),
        # From 3000 games of a separate, vectorised simulation.
        (strategies.greedy, 92.3, 1.3),
        (strategies.epsilon_greedy, 44.6, 0.5),
    ],
)
def test_long_run_regrets_of_the_tournament(strategy, reference, its_error):
    lesson = definitions("03-bellman-by-hand", "tournament")
    ends = [lesson["regret_of"](strategy, seed)[-1] for seed in range(run_size(600, quick=30))]
    assert agrees(ends, reference, its_error)


def test_machines_pass_the_gymnasium_checker():
    check_env(casino.SlotMachines([0.2, 0.9]), skip_render_check=True)


@pytest.mark.parametrize("probabilities", [[], [0.5, 1.2], [float("nan")], ["0.5"]])
def test_impossible_machines_are_refused(probabilities):
    with pytest.raises(InputError, match="probabilit"):
        casino.SlotMachines(probabilities)


def test_each_player_has_luck_of_their_own():
    game = Game(1, 1, "UCB")
    assert game.yours.probabilities == game.theirs.probabilities
    assert [game.yours.step(0)[1] for _ in range(50)] != [game.theirs.step(0)[1] for _ in range(50)]


def test_a_match_resumes_in_the_middle_of_a_game():
    match = Match()
    finish(match, machine=3)
    match.new_game("Thompson")
    match.pull(4)
    resumed = Match()
    assert (resumed.game.number, resumed.game.opponent, resumed.game.pulls_made) == (
        2,
        "Thompson",
        1,
    )
    for each in (match, resumed):
        each.save.path.unlink()
        finish(each)
    first, second = ([(g.rewards, g.regrets) for g in each.finished] for each in (match, resumed))
    assert first == second


def test_a_game_can_be_neither_dropped_nor_played_on():
    match = Match()
    match.pull(1)
    match.new_game("UCB")
    assert (match.game.opponent, match.game.pulls_made) == ("ε-greedy", 1)
    finish(match)
    match.pull(1)
    assert (len(match.save.moves), len(match.finished)) == (PULLS, 1)


def test_the_chances_are_shown_only_at_the_end():
    view = GameView(Match())
    best = f"{view.match.game.probabilities.max():.1%}"
    for _ in range(PULLS):
        assert not any(best in window.value for window in view.windows)
        view.levers[2].click()
    assert [window for window in view.windows if best in window.value and "best" in window.value]
    gap = view.match.game.probabilities.max() - view.match.game.probabilities[2]
    assert f"<td>{PULLS * gap:.2f}</td>" in view.scoreboard.value


def test_the_worked_ucb_example():
    calculation = Calculation([20, 10, 2], [9, 6, 0], 2)
    assert [str(score.total) for score in calculation.scores] == ["1.29", "1.78", "2.65"]
    assert (calculation.greedy_choices, calculation.ucb_choices) == ([1], [2])


def test_ucb_rounds_halves_up_and_reports_ties():
    calculation = Calculation([8, 8, 40], [1, 1, 1], 0.30000000000000004)
    assert [str(score.estimate) for score in calculation.scores] == ["0.13", "0.13", "0.03"]
    assert str(calculation.c) == "0.3"
    assert calculation.greedy_choices == calculation.ucb_choices == [0, 1]


def test_wins_never_exceed_pulls():
    view = UcbView()
    view.pulls[0].value = 4
    assert "4 / 4 = 1.00" in view.steps.value
    view.pulls[0].value = 40
    view.wins[0].value = 40
    assert "40 / 40 = 1.00" in view.steps.value
