"""One person's way through the experiment, saved after every trial."""

import re
import time
import unicodedata
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from helpers.arguments import InputError
from helpers.lab.bandit import ARMS, TRIALS, ScheduledBandit, draw_schedule
from helpers.lab.session import LONGEST_MILLISECONDS, SIMULATED, as_csv, session_table
from helpers.saves import SavedPlay


class Experiment:
    """Each saved move is a trial's reaction time in milliseconds, times four, plus its arm."""

    def __init__(
        self, subject: str | int, code: str = "", clock: Callable[[], float] = time.perf_counter
    ) -> None:
        self.subject = _checked(subject)
        self.save = SavedPlay("rlexp1", Path(f"rlexp-{self.subject}.save"), code)
        if len(self.save.moves) > TRIALS:
            raise self.save.damaged()
        self.csv_path = self.save.path.with_suffix(".csv")
        self.schedule = draw_schedule(self.save.seed)
        self._bandit = ScheduledBandit(self.schedule)
        self._bandit.reset()
        self.rewards = [self._bandit.step(arm)[1] for arm in self.choices]
        self._clock = clock
        self._trial_began: float | None = None

    @property
    def choices(self) -> list[int]:
        return [move % ARMS for move in self.save.moves]

    @property
    def over(self) -> bool:
        return len(self.rewards) == TRIALS

    @property
    def running(self) -> bool:
        return self._trial_began is not None

    def start_or_pause(self) -> None:
        """The clock runs only between the two, so that a break is no reaction time."""
        self._trial_began = None if self.running or self.over else self._clock()

    def choose(self, arm: int) -> None:
        if self._trial_began is None or self.save.is_overtaken:
            return
        milliseconds = min(round(1000 * (self._clock() - self._trial_began)), LONGEST_MILLISECONDS)
        self.rewards.append(self._bandit.step(arm)[1])
        self.save.moves.append(milliseconds * ARMS + arm)
        self.store()
        self._trial_began = None if self.over else self._clock()

    def store(self) -> None:
        self.save.store()
        if self.rewards:
            self.save.write(self.csv_path, as_csv(self.session()))

    def session(self) -> pd.DataFrame:
        milliseconds = [move // ARMS for move in self.save.moves]
        return session_table(self.subject, self.schedule, self.choices, milliseconds)


def _checked(subject: object) -> str:
    """The name goes into a file's name and a spreadsheet's cell, and must be harmless in both."""
    name = unicodedata.normalize("NFC", str(subject)).strip()
    letters = "".join(c for c in name if not unicodedata.category(c).startswith("M"))
    if not isinstance(subject, str | int) or not re.fullmatch(r"\w[\w .'’-]{0,39}", letters):
        raise InputError(
            "SUBJECT must be a short name in quotes: up to 40 letters, digits, spaces and hyphens, "
            f"starting with a letter or digit. It cannot be {subject!r}."
        )
    if name == SIMULATED:
        raise InputError(f"The SUBJECT {SIMULATED!r} is kept for the simulated player.")
    return name
