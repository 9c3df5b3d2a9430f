"""Games at the slot machines against an algorithm, saved after every pull."""

from pathlib import Path
from typing import cast

import numpy as np

from helpers.casino import strategies
from helpers.casino.machines import SlotMachines
from helpers.saves import SavedPlay

MACHINES = 5
PULLS = 50
OPPONENTS: dict[str, strategies.Strategy] = {
    "ε-greedy": strategies.epsilon_greedy,
    "UCB": strategies.ucb,
    "Thompson": strategies.thompson,
}
NAMES = list(OPPONENTS)


class Game:
    """Two rows of machines with the same probabilities, each with its own luck."""

    def __init__(self, seed: int, number: int, opponent: str) -> None:
        self.number, self.opponent = number, opponent
        # numpy promises that RandomState's numbers never change, and saved play depends on that.
        self._rng = np.random.RandomState([seed, number])
        self.probabilities = self._rng.uniform(0.15, 0.75, MACHINES)
        self.yours, self.theirs = (SlotMachines(self.probabilities, PULLS) for _ in range(2))
        for machines in (self.yours, self.theirs):
            machines.reset()
            luck = np.random.RandomState(self._rng.randint(2**31 - 1))
            machines.np_random = cast(np.random.Generator, luck)
        self.latest: tuple[int, bool] | None = None

    @property
    def pulls_made(self) -> int:
        return int(self.yours.pulls.sum())

    @property
    def over(self) -> bool:
        return self.pulls_made == PULLS

    @property
    def rewards(self) -> tuple[int, int]:
        """Yours, then the opponent's."""
        return int(self.yours.wins.sum()), int(self.theirs.wins.sum())

    @property
    def regrets(self) -> tuple[float, float]:
        gaps = self.probabilities.max() - self.probabilities
        return float(self.yours.pulls @ gaps), float(self.theirs.pulls @ gaps)

    def pull(self, machine: int) -> None:
        self.latest = machine, bool(self.yours.step(machine)[1])
        self.theirs.step(OPPONENTS[self.opponent](self.theirs.wins, self.theirs.pulls, self._rng))


class Match:
    """One game after another. Each saved move is the opponent's number, times five, plus a pull."""

    def __init__(self, code: str = "") -> None:
        self.save = SavedPlay("slots1", Path("slot-machines.save"), code)
        if max(self.save.moves, default=0) >= MACHINES * len(NAMES):
            raise self.save.damaged()
        self.finished: list[Game] = []
        self.game = Game(self.save.seed, 1, NAMES[0])
        for move in self.save.moves:
            self.new_game(NAMES[move // MACHINES])
            self._pull(move % MACHINES)

    @property
    def under_way(self) -> bool:
        return 0 < self.game.pulls_made < PULLS

    def new_game(self, opponent: str) -> None:
        """A game that has begun must be finished, so that the scoreboard hides no bad start."""
        if not self.under_way:
            self.game = Game(self.save.seed, len(self.finished) + 1, opponent)

    def pull(self, machine: int) -> None:
        if not self.game.over and not self.save.is_overtaken:
            self._pull(machine)
            self.save.moves.append(NAMES.index(self.game.opponent) * MACHINES + machine)
            self.save.store()

    def _pull(self, machine: int) -> None:
        self.game.pull(machine)
        if self.game.over:
            self.finished.append(self.game)
