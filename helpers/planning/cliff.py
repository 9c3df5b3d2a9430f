"""A walk along a cliff, in a wind that blows from either side."""

from itertools import product
from typing import TypeAlias

from helpers.arguments import number
from helpers.planning.world import Mdp, Outcome, TableWorld

Cell: TypeAlias = tuple[int, int]

ROWS, COLUMNS = 4, 8
START, GOAL = (3, 0), (3, 7)
CLIFF = [(3, column) for column in range(1, 7)]
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


class WindyCliff(TableWorld[Cell]):
    """Cross a grid of 4 by 8 cells without falling. A state is a (row, column), from the top left.

    Actions
        Up, right, down and left. With probability `wind` the agent is blown one column left or
        right instead, each equally likely. The edges of the grid block.
    Observations
        The cell's position in `states`. Nobody ever stands in a cliff cell, so those are no states.
    Rewards
        -1 for a step, 0 for entering the goal, and -100 for a fall, which leads back to the start.
    Start
        The bottom left cell.
    End
        The goal, at the bottom right.
    """

    def __init__(self, wind: float = 0.15) -> None:
        self.wind = number("wind", wind, 0, 1)
        mdp: Mdp[Cell] = {
            cell: {} if cell == GOAL else {move: self._outcomes(cell, move) for move in MOVES}
            for cell in product(range(ROWS), range(COLUMNS))
            if cell not in CLIFF
        }
        super().__init__(mdp, START, list(MOVES))

    def _outcomes(self, cell: Cell, move: str) -> list[Outcome[Cell]]:
        chances = [(1 - self.wind, move), (self.wind / 2, "left"), (self.wind / 2, "right")]
        return [(chance, *_arrival(cell, way)) for chance, way in chances if chance > 0]


def _arrival(cell: Cell, move: str) -> tuple[Cell, float]:
    (row, column), (down, right) = cell, MOVES[move]
    target = min(max(row + down, 0), ROWS - 1), min(max(column + right, 0), COLUMNS - 1)
    if target in CLIFF:
        return START, -100.0
    return target, 0.0 if target == GOAL else -1.0
