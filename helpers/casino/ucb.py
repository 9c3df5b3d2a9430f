"""UCB's scores as you would work them out on paper, rounding at each step."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from helpers.arguments import number, whole_number
from helpers.rounding import as_decimal, rounded

MOST_PULLS = 40
LEAST_C, MOST_C = 0.1, 4.0


@dataclass(frozen=True)
class Score:
    wins: int
    pulls: int
    estimate: Decimal
    quotient: Decimal
    root: Decimal
    bonus: Decimal

    @property
    def total(self) -> Decimal:
        return self.estimate + self.bonus


class Calculation:
    def __init__(self, pulls: Sequence[int], wins: Sequence[int], c: float) -> None:
        self.c = as_decimal(number("c", round(c, 6), LEAST_C, MOST_C))
        pulls = [whole_number("pulls", count, 1, MOST_PULLS) for count in pulls]
        self.t = sum(pulls) + 1
        self.log_t = rounded(Decimal(self.t).ln(), 2)
        self.scores = [
            self._score(whole_number("wins", won, 0, pulled), pulled)
            for won, pulled in zip(wins, pulls, strict=True)
        ]
        self.greedy_choices = _highest([score.estimate for score in self.scores])
        self.ucb_choices = _highest([score.total for score in self.scores])

    def _score(self, wins: int, pulls: int) -> Score:
        quotient = rounded(self.log_t / pulls, 3)
        root = rounded(quotient.sqrt(), 3)
        estimate, bonus = rounded(Decimal(wins) / pulls, 2), rounded(self.c * root, 2)
        return Score(wins, pulls, estimate, quotient, root, bonus)


def _highest(values: Sequence[Decimal]) -> list[int]:
    return [machine for machine, value in enumerate(values) if value == max(values)]
