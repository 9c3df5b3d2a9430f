"""Play is never lost: not to a rerun, a stale code, a second tab or a later release."""

import contextlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.arguments import InputError
from helpers.casino.game import Match
from helpers.lab.experiment import Experiment
from helpers.save_view import SaveView
from helpers.saves import SavedPlay

FILE = Path("game.save")

pytestmark = pytest.mark.usefixtures("own_folder")


def after(*moves, code="", path=FILE):
    save = SavedPlay("game1", path, code)
    save.moves += moves
    save.store()
    return save


def moves_in(path, code=""):
    return SavedPlay("game1", Path(path), code).moves


def test_the_longer_of_file_and_code_is_resumed():
    stale = after(1, 2).code
    fresh = after(3).code
    assert moves_in(FILE, stale) == [1, 2, 3]
    FILE.unlink()
    after(code=stale)
    assert moves_in(FILE, fresh) == [1, 2, 3]


def test_a_pasted_play_does_not_displace_one_that_has_gone_as_far():
    elsewhere = after(7, 7, path=Path("elsewhere.save")).code
    after(1, 2)
    with pytest.raises(InputError, match=r"holds 2 moves, and game\.save holds 2 of another"):
        after(code=elsewhere)
    assert moves_in(FILE) == [1, 2]


def test_a_pasted_play_wins_over_a_shorter_one_and_both_are_kept():
    elsewhere = after(7, 7, path=Path("elsewhere.save")).code
    after(1)
    assert "game-kept-1.save" in after(code=elsewhere).notices[0]
    assert (moves_in(FILE), moves_in("game-kept-1.save")) == ([7, 7], [1])


def test_a_tab_that_was_left_behind_says_so_and_changes_nothing(own_folder):
    experiment, match = Experiment("me"), Match()
    experiment.start_or_pause()
    for _ in range(2):
        experiment.choose(1)
        match.pull(1)
        elsewhere = Experiment("me")
        elsewhere.start_or_pause()
        elsewhere.choose(2)
        Match().pull(2)
    assert (Experiment("me").choices, Match().save.moves) == ([1, 2, 2], [1, 2, 2])
    assert not list(own_folder.glob("*kept*"))
    view = SaveView(match.save)
    view.refresh()
    assert "another window" in view.widget.value


def test_a_change_of_folder_does_not_move_the_file(own_folder):
    save = after(1)
    with contextlib.chdir(own_folder.parent):
        save.moves.append(2)
        save.store()
    assert moves_in(FILE) == [1, 2]


@pytest.mark.parametrize(
    "retype",
    [
        "\n  {}\n".format,
        "“{}”".format,
        "Save code: {}".format,
        *(("{} " + "thanks"[:length]).format for length in range(1, 5)),
        lambda code: code[:9] + "\r\n> " + code[9:20] + "\u200b " + code[20:],
    ],
)
def test_a_code_survives_being_passed_around(retype):
    assert moves_in("other.save", retype(after(5, 0, 1200).code)) == [5, 0, 1200]


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda code: code[:-6], "cut short"),
        (lambda code: code[3:], "would start with “game1:”"),
        (lambda code: code.replace("game1", "slots1"), "not a save code for this game"),
        (lambda code: code + code, "More than one"),
        (lambda code: code + "A" * 100_000, "at most 100,000"),
        (lambda code: ..., "between the quotes"),
    ],
)
def test_a_bad_code_is_explained_and_harms_nothing(spoil, told):
    code = after(1, 2).code
    with pytest.raises(InputError, match=told):
        after(code=spoil(code))
    assert moves_in(FILE) == [1, 2]


@given(st.integers(0, 200), st.characters(codec="ascii"))
def test_a_mistyped_code_never_becomes_other_play(place, character):
    save = SavedPlay("game1", FILE)
    save.seed, save.moves = 12345, list(range(0, 900, 13))
    place %= len(save.code)
    with contextlib.suppress(InputError):
        mistyped = save.code[:place] + character + save.code[place + 1 :]
        assert SavedPlay("game1", FILE, mistyped).text == save.text


def test_a_damaged_file_is_named_and_a_code_gets_past_it():
    code = after(1, 2).code
    FILE.write_bytes(b"\x00\xff nonsense")
    with pytest.raises(InputError, match=r"game\.save is damaged"):
        after()
    assert after(code=code).moves == [1, 2]
    assert Path("game-kept-1.save").read_bytes() == b"\x00\xff nonsense"


def test_play_goes_on_with_a_warning_when_it_cannot_be_written():
    view = SaveView(after(1, path=Path("<i>") / "<b>.save"))
    view.refresh()
    assert "&lt;b&gt;.save could not be written" in view.widget.value
    assert view.save.code in view.widget.value
    assert moves_in(view.save.path) == [1]


def test_a_whole_experiment_has_a_short_code():
    times = iter(np.random.default_rng(0).lognormal(-0.4, 0.6, 500).cumsum())
    experiment = Experiment("me", clock=times.__next__)
    experiment.start_or_pause()
    for trial in range(210):
        experiment.choose(trial * trial // 50 % 4)
    assert len(experiment.save.code) < 800


# Students keep these codes. What they stand for must never change.
def test_format_rlexp1_still_opens():
    session = Experiment("me", "rlexp1:eNorykmtKDDkMjLhMjYyMuMyMbcw4TIysjDnAgBTkgVs").session()
    assert session[["choice", "reward", "rt"]].to_numpy().tolist() == [
        [2, 8.975787, 806],
        [0, 4.647578, 1196],
        [3, 1.887663, 571],
    ]


def test_format_slots1_still_opens():
    code = """
        slots1:eNqdwtEJACAIBcB_p1EzrZ2CPmp_WuAhEndn7XuEpNvg6DGJAQEU4
        CIHAhiAF4mmW9rS-v8B1mYx0Q
    """
    games = Match(code).finished
    assert [(game.opponent, *game.rewards, round(game.regrets[1], 4)) for game in games] == [
        ("ε-greedy", 28, 29, 0.9713),
        ("UCB", 19, 20, 8.8741),
        ("Thompson", 20, 29, 3.8956),
    ]
