"""The second lesson: its bandit, its experiment, and the figures that its prose quotes."""

import itertools

import gymnasium
import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env

from helpers import lab, run_size
from helpers.arguments import InputError
from helpers.lab.experiment import Experiment
from tests.solved import agrees, definitions

REFERENCE = lab.draw_schedule(24)
RUNS = run_size(3000, quick=200)

pytestmark = [pytest.mark.lesson("02"), pytest.mark.usefixtures("own_folder")]


@pytest.fixture(scope="module")
def lesson():
    given = ["random-agent", "replay", "many-runs", "best-of", "epsilon-race", "incremental-race"]
    fitting = ["softmax-model", "fit", "recovery", "compare"]
    names = definitions("02-human-vs-agent", *given, *fitting)
    names["schedule"] = REFERENCE
    return names


def totals(lesson, recipe, schedules):
    return lesson["many_runs"](recipe, schedules)[0].sum(axis=1)


def played(arms, subject="me", code=""):
    """An experiment in which every reaction time is a quarter of a second."""
    experiment = Experiment(subject, code, clock=itertools.count(step=0.25).__next__)
    experiment.start_or_pause()
    for arm in arms:
        experiment.choose(arm)
    return experiment


def test_the_reference_table():
    assert REFERENCE.best.reshape(6, 35).tolist() == [[arm] * 35 for arm in (2, 3, 1, 3, 1, 2)]
    assert REFERENCE.payoffs[0].round(6).tolist() == [-0.457636, -0.210389, 8.975787, 0.093462]
    assert round(REFERENCE.best_payoffs.sum(), 2) == 1283.74


@pytest.mark.parametrize(
    ("agent", "setting", "reference"),
    [
        ("random", None, 308.9),
        ("averaging", 0.1, 424.4),
        ("incremental", 0, 309.5),
        ("incremental", 0.1, 541.7),
        ("incremental", 0.3, 761.6),
        ("incremental", 0.5, 813.2),
        ("incremental", 1, 860.6),
    ],
)
def test_agents_earn_the_reference_totals(lesson, agent, setting, reference):
    def at_random(rng):
        return lesson["RandomAgent"](4, rng)

    recipe = at_random if agent == "random" else lesson[agent](setting)
    assert agrees(totals(lesson, recipe, [REFERENCE] * RUNS), reference, 0.7)


@pytest.mark.parametrize(("epsilon", "quoted"), [(0, 420), (0.01, 450), (0.1, 530), (0.3, 500)])
def test_averaging_over_many_schedules_earns_what_the_prose_says(lesson, epsilon, quoted):
    schedules = [lab.draw_schedule(seed) for seed in range(RUNS)]
    assert agrees(totals(lesson, lesson["averaging"](epsilon), schedules), quoted, 3)


def test_the_highest_rate_loses_only_in_the_noisier_task(lesson):
    def mean_total(alpha, noise):
        schedules = [lab.draw_schedule(seed, noise) for seed in range(RUNS)]
        return totals(lesson, lesson["incremental"](alpha), schedules).mean()

    assert mean_total(1, noise=2) > mean_total(0.3, noise=2) + 50
    assert mean_total(1, noise=8) < mean_total(0.3, noise=8) - 50


def test_the_fit_recovers_both_parameters_and_bic_the_model(lesson):
    rng = np.random.default_rng(5)

    def play_of(model, seed=0):
        return lesson["replay"](lesson["Player"](model, rng), lab.draw_schedule(seed))

    truths = rng.uniform([0.1, 0.5], [0.9, 3.0], size=(run_size(60, quick=12), 2))
    fits = [
        lesson["fit_softmax"](*play_of(lesson["SoftmaxModel"](4, *truth), seed))[0]
        for seed, truth in enumerate(truths)
    ]
    assert np.median(abs(fits / truths - 1), axis=0).max() < 0.2
    for name, model in [
        ("softmax", lesson["SoftmaxModel"](4, 0.4, 1.5)),
        ("win-stay, lose-shift", lesson["WinStayLoseShift"](4, 0.2, 3)),
        ("random", lesson["SoftmaxModel"](4, 0, 1)),
    ]:
        bics = lesson["compare"](*play_of(model))
        assert min(bics, key=bics.get) == name


def test_a_prediction_error_of_0_4(lesson):
    agent = lesson["IncrementalAgent"](1, 1, None)
    agent.learn(0, 0.6)
    agent.alpha = 0.5
    agent.learn(0, 1)
    assert (agent.Q[0] - 0.6) / agent.alpha == pytest.approx(0.4)


def test_bandit_passes_the_gymnasium_checker():
    check_env(lab.ScheduledBandit(REFERENCE), skip_render_check=True)


def test_bandit_pays_the_schedule_and_then_ends():
    bandit = lab.ScheduledBandit(REFERENCE)
    bandit.reset()
    steps = [bandit.step(1) for _ in range(210)]
    assert [step[1] for step in steps] == REFERENCE.payoffs[:, 1].tolist()
    assert [step[3] for step in steps] == [False] * 209 + [True]
    with pytest.raises(gymnasium.error.ResetNeeded):
        bandit.step(1)


@pytest.mark.parametrize("arm", [-1, 4, 1.0, None, True, [1]])
def test_a_bad_arm_is_explained(arm):
    bandit = lab.ScheduledBandit(REFERENCE)
    bandit.reset()
    with pytest.raises(InputError, match="arm must be a whole number from 0 to 3"):
        bandit.step(arm)


def test_the_file_holds_every_trial_as_it_is_played(own_folder):
    experiment = played([2, 0] * 20, subject="Zoë")
    saved = pd.read_csv(own_folder / "rlexp-Zoë.csv")
    assert " ".join(saved) == (
        "subject trial block choice reward best_resp max "
        "reward0 reward1 reward2 reward3 total_reward rt"
    )
    assert saved["block"].tolist() == [0] * 35 + [1] * 5
    assert saved["choice"].tolist() == [2, 0] * 20
    assert saved["rt"].tolist() == [250] * 40
    assert saved["reward"].tolist() == pytest.approx(experiment.rewards, abs=1e-6)
    assert saved["total_reward"].iloc[-1] == pytest.approx(sum(experiment.rewards), abs=1e-4)
    assert saved["max"].tolist() == (saved["choice"] == experiment.schedule.best[:40]).tolist()


def test_a_pause_is_no_reaction_time_and_takes_no_choice():
    experiment = Experiment("me", clock=iter([0, 1.5, 1.5, 600, 600.75, 601]).__next__)
    for _ in range(2):
        experiment.choose(3)
        experiment.start_or_pause()
        experiment.choose(1)
        experiment.start_or_pause()
    assert experiment.session()[["choice", "rt"]].to_numpy().tolist() == [[1, 1500], [1, 750]]


def test_a_finished_session_takes_no_more_choices():
    experiment = played([1] * 215)
    experiment.start_or_pause()
    assert (len(experiment.rewards), experiment.over, experiment.running) == (210, True, False)


def test_the_code_alone_brings_back_the_same_file(own_folder):
    played([0, 3, 1])
    code = played([2, 2]).save.code
    before = (own_folder / "rlexp-me.csv").read_bytes()
    for path in own_folder.iterdir():
        path.unlink()
    lab.play("me", code)
    assert (own_folder / "rlexp-me.csv").read_bytes() == before
    assert Experiment("me").choices == [0, 3, 1, 2, 2]


def test_the_analysis_says_whose_session_it_uses(own_folder, capsys):
    def subject_and_message(*arguments):
        return lab.my_session(*arguments)["subject"][0], capsys.readouterr().out

    played([1] * 37)
    subject, message = subject_and_message("me")
    assert subject == "simulated"
    assert "SIMULATED" in message and "37 of the 210" in message
    assert "under the SUBJECT “me”" in subject_and_message("renamed")[1]

    code = played([2] * 173).save.code
    assert f"SAVE_CODE:\n{code}" in subject_and_message("me")[1]
    subject, message = subject_and_message("me", code)
    assert subject == "me"
    assert "SIMULATED" not in message and "SAVE_CODE" not in message

    (own_folder / "rlexp-me.save").unlink()
    assert "the file rlexp-me.csv: 210 trials" in subject_and_message("me")[1]


def test_a_new_session_keeps_an_uploaded_file(own_folder):
    played([1] * 9)
    (own_folder / "rlexp-me.save").unlink()
    played([2])
    assert len(lab.read_session("rlexp-me-kept-1.csv")) == 9
    assert len(lab.read_session("rlexp-me.csv")) == 1


@pytest.mark.parametrize("subject", ["", "=1+1", "../me", "a/b", "<b>", "-1", "x" * 41, ..., None])
def test_a_name_that_would_not_stay_text_is_refused(subject):
    with pytest.raises(InputError, match="SUBJECT"):
        Experiment(subject)


@pytest.mark.parametrize("subject", [17, "Ada Lovelace", "李明", "प्रिया", "O'Neil-2.b"])
def test_an_ordinary_name_is_accepted(subject):
    played([0], subject)
    assert lab.read_session(f"rlexp-{subject}.csv")["subject"][0] == str(subject)
