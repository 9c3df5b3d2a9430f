"""Reading an rlexp file, ours or another lab's, and making sure that it describes a session."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from helpers.arguments import InputError
from helpers.lab.bandit import ARMS
from helpers.lab.session import COLUMNS, LONGEST_MILLISECONDS, PAYOFFS
from helpers.sheet import Row, decimal_mark, read_rows

COUNTS = {"trial": 10**6, "block": 10**6, "choice": ARMS - 1, "best_resp": ARMS - 1}
POINTS = ["reward", *PAYOFFS]
MOST_POINTS = 1000
TRUTHS = {"false": 0, "true": 1}
NO_TIME = ("", "na", "nan", "n/a", "#n/a")

Trial: TypeAlias = dict[str, Decimal]


def read_session(path: str | PathLike[str]) -> pd.DataFrame:
    """One subject's trials in order, with trials and blocks numbered from 0."""
    rows = read_rows(Path(path), COLUMNS)
    if not rows:
        raise InputError(f"{Path(path).name} has a header, but no trials.")
    mark = decimal_mark(rows, POINTS)
    pairs = sorted(((_trial(row, mark), row) for row in rows), key=lambda pair: pair[0]["trial"])
    trials, rows = [trial for trial, _ in pairs], [row for _, row in pairs]
    _check_sequence(trials, rows)
    session = pd.DataFrame(trials).astype(float).astype(dict.fromkeys([*COUNTS, "max"], "int64"))
    subject, blocks = rows[0].cells["subject"], _blocks(trials, rows)
    return session.assign(subject=subject, trial=np.arange(len(rows)), block=blocks)[COLUMNS]


def _trial(row: Row, mark: str | None) -> Trial:
    trial = {column: row.number(column, mark) for column in (*COUNTS, *POINTS)}
    for column, highest in COUNTS.items():
        if not 0 <= trial[column] <= highest or trial[column] % 1:
            raise row.fault(column, f"but must be a whole number from 0 to {highest}")
    for column in POINTS:
        if abs(trial[column]) > MOST_POINTS:
            raise row.fault(
                column, f"which is over {MOST_POINTS} points. Was its decimal mark lost?"
            )
    choice, best = int(trial["choice"]), int(trial["best_resp"])
    if not _agree(trial["reward"], paid := trial[f"reward{choice}"]):
        raise row.fault("reward", f"but choice is {choice} and reward{choice} is {paid}")
    truth = TRUTHS.get(row.cells["max"].casefold())
    trial["max"] = row.number("max", mark) if truth is None else Decimal(truth)
    if trial["max"] != (choice == best):
        raise row.fault("max", f"but choice is {choice} and best_resp is {best}")
    trial["total_reward"] = row.number("total_reward", mark, in_thousands=True)
    return trial | {"rt": _reaction_time(row, mark)}


def _reaction_time(row: Row, mark: str | None) -> Decimal:
    if row.cells["rt"].casefold() in NO_TIME:
        return Decimal("nan")
    milliseconds = row.number("rt", mark, in_thousands=True)
    if not 0 <= milliseconds <= LONGEST_MILLISECONDS:
        raise row.fault("rt", "but a reaction time lies between 0 ms and a day")
    return milliseconds


def _agree(total: Decimal, *parts: Decimal) -> bool:
    """Whether a sum is right, given that a spreadsheet saves only the decimals that it shows."""
    last_places = (min(int(each.normalize().as_tuple().exponent), 0) for each in (total, *parts))
    slack = sum(Decimal("0.5").scaleb(place) for place in last_places)
    return abs(total - sum(parts)) <= slack + Decimal("0.001")


def _check_sequence(trials: Sequence[Trial], rows: Sequence[Row]) -> None:
    subject, first = rows[0].cells["subject"], trials[0]
    if first["trial"] > 1:
        raise rows[0].fault("trial", "but the first trial is 0 or 1. Are rows missing?")
    if not _agree(first["total_reward"], first["reward"]):
        raise rows[0].fault("total_reward", "but it starts at the first reward. Are rows missing?")
    for row in rows:
        if row.cells["subject"] != subject:
            raise row.fault("subject", f"but a file holds one subject, and this is {subject!r}")
    for row, (before, trial) in zip(rows[1:], pairwise(trials), strict=True):
        if trial["trial"] == before["trial"]:
            raise row.fault("trial", "which occurs twice")
        if trial["trial"] > before["trial"] + 1:
            raise row.fault("trial", f"but trial {before['trial'] + 1} is missing")
        if not _agree(trial["total_reward"], before["total_reward"], trial["reward"]):
            raise row.fault("total_reward", f"not {before['total_reward']} + {trial['reward']}")


def _blocks(trials: Sequence[Trial], rows: Sequence[Row]) -> list[int]:
    """Each trial's block, from a column that holds either that or the position in the block."""
    steps = [trial["block"] - before["block"] for before, trial in pairwise(trials)]
    is_position = steps.count(Decimal(1)) > len(steps) / 2
    blocks = [0]
    for row, (before, trial), step in zip(rows[1:], pairwise(trials), steps, strict=True):
        is_new = trial["block"] == trials[0]["block"] if is_position else step == 1
        if not is_new and step != (1 if is_position else 0):
            raise row.fault("block", f"which cannot follow {before['block']}")
        if not is_new and trial["best_resp"] != before["best_resp"]:
            raise row.fault("best_resp", f"but this block's good arm is {before['best_resp']}")
        blocks.append(blocks[-1] + is_new)
    return blocks
