"""A session of the experiment as a table, with one row for each trial: the rlexp format."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from helpers.lab.bandit import ARMS, BLOCK_TRIALS, Schedule

PAYOFFS = [f"reward{arm}" for arm in range(ARMS)]
COLUMNS = [
    *["subject", "trial", "block", "choice", "reward", "best_resp", "max"],
    *PAYOFFS,
    *["total_reward", "rt"],
]
LONGEST_MILLISECONDS = 24 * 60 * 60 * 1000
SIMULATED = "simulated"


def session_table(
    subject: str, schedule: Schedule, choices: Sequence[int], milliseconds: Sequence[int]
) -> pd.DataFrame:
    trials, chosen = np.arange(len(choices)), np.array(choices, dtype=np.int64)
    payoffs, best = schedule.payoffs[trials].round(6), schedule.best[trials]
    rewards = payoffs[trials, chosen]
    values = [
        *[subject, trials, trials // BLOCK_TRIALS, chosen, rewards, best, 1 * (chosen == best)],
        *payoffs.T,
        *[rewards.cumsum().round(6), np.array(milliseconds, dtype=float)],
    ]
    return pd.DataFrame(dict(zip(COLUMNS, values, strict=True)))


def as_csv(session: pd.DataFrame) -> str:
    whole_times = session.astype({"rt": int})
    return str(whole_times.to_csv(index=False, lineterminator="\n", float_format="%.6f"))


def schedule_of(session: pd.DataFrame) -> Schedule:
    """The payoffs that a session's subject faced."""
    return Schedule(session[PAYOFFS].to_numpy(), session["best_resp"].to_numpy())
