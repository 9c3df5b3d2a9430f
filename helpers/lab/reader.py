"""Reading an rlexp file, ours or another lab's, and making sure that it describes a session."""

from collections.abc import Sequence
from itertools import pairwise
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.arguments import InputError
from helpers.lab.bandit import ARMS
from helpers.lab.session import COLUMNS, PAYOFFS
from helpers.lab.sheet import Row, decimal_mark, read_rows

HIGHEST = {"trial": 10**6, "block": 10**6, "choice": ARMS - 1, "best_resp": ARMS - 1, "max": 1}
# A spreadsheet saves numbers as it shows them, which may be in whole points.
ROUNDING = 0.5 + 1e-6
NO_TIME = ("", "na", "nan", "n/a", "#n/a")


def read_session(path: str | PathLike[str]) -> pd.DataFrame:
    """One subject's trials in order, with trials and blocks numbered from 0."""
    rows = read_rows(Path(path), COLUMNS)
    if not rows:
        raise InputError(f"{Path(path).name} has a header, but no trials.")
    mark = decimal_mark(rows, ["reward", *PAYOFFS])
    trials = sorted(((_trial(row, mark), row) for row in rows), key=lambda pair: pair[0]["trial"])
    session, rows = pd.DataFrame([trial for trial, _ in trials]), [row for _, row in trials]
    _check_sequence(session, rows)
    session.insert(0, "subject", rows[0].cells["subject"])
    return session.assign(
        trial=np.arange(len(rows)), block=_blocks(session["block"].tolist(), rows)
    )


def _trial(row: Row, mark: str | None) -> dict[str, float]:
    trial: dict[str, float] = {}
    for column in COLUMNS[1:]:
        untimed = column == "rt" and row.cells[column].casefold() in NO_TIME
        value = trial[column] = np.nan if untimed else row.number(column, mark)
        if column in HIGHEST:
            if not value.is_integer() or not 0 <= value <= HIGHEST[column]:
                raise row.fault(column, f"but must be a whole number from 0 to {HIGHEST[column]}")
            trial[column] = int(value)
    choice, best = trial["choice"], trial["best_resp"]
    if trial["rt"] < 0:
        raise row.fault("rt", "but a reaction time cannot be negative")
    if trial["max"] != (choice == best):
        raise row.fault("max", f"but choice is {choice} and best_resp is {best}")
    if abs(trial["reward"] - (paid := trial[f"reward{choice}"])) > ROUNDING:
        raise row.fault("reward", f"but choice is {choice} and reward{choice} is {paid:g}")
    return trial


def _check_sequence(session: pd.DataFrame, rows: Sequence[Row]) -> None:
    subject = rows[0].cells["subject"]
    for row in rows:
        if row.cells["subject"] != subject:
            raise row.fault("subject", f"but a file holds one subject, and this is {subject!r}")
    if session["trial"][0] > 1:
        raise rows[0].fault("trial", "but the first trial is 0 or 1: are rows missing?")
    for row, (before, trial) in zip(rows[1:], pairwise(session["trial"]), strict=True):
        if trial == before:
            raise row.fault("trial", "which occurs twice")
        if trial > before + 1:
            raise row.fault("trial", f"but trial {before + 1} is missing")
    gains = np.diff(session["total_reward"], prepend=0)
    for row, gain, reward in zip(rows, gains, session["reward"], strict=True):
        if abs(gain - reward) > 3 * ROUNDING:
            raise row.fault("total_reward", f"which is not the total before plus {reward:g}")


def _blocks(column: Sequence[int], rows: Sequence[Row]) -> list[int]:
    """Each trial's block, from a column that holds either that or the position in the block."""
    steps = np.diff(column)
    is_position = np.count_nonzero(steps == 1) > len(steps) / 2
    blocks = [0]
    for row, value, step in zip(rows[1:], column[1:], steps, strict=True):
        is_new = value == column[0] if is_position else step == 1
        if not is_new and step != is_position:
            raise row.fault("block", f"which cannot follow {value - step}")
        blocks.append(blocks[-1] + int(is_new))
    return blocks
