"""Where the session that the lesson analyses comes from."""

from pathlib import Path

import numpy as np
import pandas as pd

from helpers.lab.bandit import ARMS, TRIALS, draw_schedule
from helpers.lab.experiment import Experiment
from helpers.lab.reader import read_session
from helpers.lab.session import SIMULATED, session_table

EXAMPLE_SEED = 24


def my_session(subject: str | int = "me", code: str = "") -> pd.DataFrame:
    """The subject's finished play, or else their rlexp file, or else a simulated session.

    It prints which of the three it is.
    """
    experiment = Experiment(subject, code)
    name, played = experiment.subject, len(experiment.rewards)
    if experiment.over:
        session = experiment.session()
        print(f"This is the play of subject “{name}”: {_summary(session)}")
    elif not played and experiment.csv_path.exists():
        session = read_session(experiment.csv_path)
        print(f"This is the file {experiment.csv_path.name}: {_summary(session)}")
        print(
            "It is not inside your notebook, so the marker will see only the plots that you save."
        )
    else:
        session = simulated_session()
        print(f"This is a SIMULATED session: {_summary(session)}")
        print(f"SAVE_CODE and the files here hold {played} of the {TRIALS} trials of “{name}”.")
        print("To see your own data, finish the experiment and run this cell again.")
        for other in sorted(
            set(Path.cwd().resolve().glob("rlexp-*.save")) - {experiment.save.path}
        ):
            print(f"There is also play under the SUBJECT “{other.stem.removeprefix('rlexp-')}”.")
    experiment.save.remind()
    return session


def simulated_session() -> pd.DataFrame:
    """A made-up player, who keeps to an arm while it pays well, and now and then slips."""
    schedule, rng = draw_schedule(EXAMPLE_SEED), np.random.RandomState(0)
    favourite, recent = 0, [0.0]
    choices = []
    for payoffs in schedule.payoffs:
        if sum(recent[-3:]) / len(recent[-3:]) < rng.normal(2.5, 0.7):
            favourite, recent = (favourite + 1) % ARMS, []
        choices.append(rng.randint(ARMS) if recent and rng.random() < 0.08 else favourite)
        if choices[-1] == favourite:
            recent.append(payoffs[favourite])
    switched = np.diff(choices, prepend=0) != 0
    milliseconds = rng.lognormal(np.log(np.where(switched, 900, 500)), 0.35).astype(int)
    return session_table(SIMULATED, schedule, choices, milliseconds.tolist())


def _summary(session: pd.DataFrame) -> str:
    return f"{len(session)} trials and {session['reward'].sum():.1f} points."
