"""Value iteration in a corridor of two cells, as you would do it on paper."""

from dataclasses import dataclass
from decimal import Decimal

from helpers.arguments import number
from helpers.rounding import as_decimal, rounded

RANGES = {"p": (0.5, 1.0), "γ": (0.5, 0.99), "r": (-3.0, -0.25)}
SMALL_ENOUGH = Decimal("0.001")
CELLS = ("A", "B")
AHEAD = {"A": "B", "B": "goal"}
ZERO = Decimal("0.000")


@dataclass(frozen=True)
class Summand:
    """One outcome's part in the value of an action."""

    arrival: str
    old_value: Decimal
    discounted: Decimal
    reward: Decimal
    probability: Decimal

    @property
    def worth(self) -> Decimal:
        return self.reward + self.discounted

    @property
    def weighted(self) -> Decimal:
        return rounded(self.probability * self.worth, 3)


@dataclass(frozen=True)
class Sweep:
    before: dict[str, Decimal]
    terms: dict[str, dict[str, list[Summand]]]
    """By cell, then by action."""

    def action_value(self, cell: str, action: str) -> Decimal:
        return sum((term.weighted for term in self.terms[cell][action]), ZERO)

    def value(self, cell: str) -> Decimal:
        return max(self.action_value(cell, action) for action in self.terms[cell])

    @property
    def change(self) -> Decimal:
        return max(abs(self.value(cell) - self.before[cell]) for cell in CELLS)


class Corridor:
    """A, B and the goal. Going forward works with probability p, and otherwise the agent stays."""

    def __init__(self, p: float, gamma: float, r: float) -> None:
        self.p, self.gamma, self.r = (
            as_decimal(number(name, round(value, 6), *RANGES[name]))
            for name, value in zip(RANGES, (p, gamma, r), strict=True)
        )
        self.sweeps = [self._sweep(dict.fromkeys(CELLS, ZERO))]
        while self.sweeps[-1].change > SMALL_ENOUGH:
            self.sweeps.append(self._sweep({cell: self.sweeps[-1].value(cell) for cell in CELLS}))

    def exact(self, cell: str) -> Decimal:
        """The solution of Bellman's equation. Steps cost, so going forward is always best."""
        stay = 1 - self.p
        onward = self.p * (self.r + self.gamma * self.exact("B")) if cell == "A" else 0
        return (onward + stay * self.r) / (1 - self.gamma * stay)

    def _sweep(self, before: dict[str, Decimal]) -> Sweep:
        def term(probability: Decimal, arrival: str) -> Summand:
            old = before.get(arrival, ZERO)
            reward = Decimal(0) if arrival == "goal" else self.r
            return Summand(arrival, old, rounded(self.gamma * old, 3), reward, probability)

        return Sweep(
            before,
            {
                cell: {
                    "forward": [term(self.p, AHEAD[cell]), term(1 - self.p, cell)],
                    "wait": [term(Decimal(1), cell)],
                }
                for cell in CELLS
            },
        )
