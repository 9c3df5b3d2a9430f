"""The corridor calculator: sliders, every sweep's values, and the arithmetic behind each."""

from decimal import Decimal

import ipywidgets as widgets

from helpers.markup import card, columns, slider_style, status, table, typeset, window
from helpers.planning.corridor import CELLS, RANGES, SMALL_ENOUGH, Corridor, Summand, Sweep
from helpers.rounding import rounded

EXAMPLE = {"p": 0.8, "γ": 0.9, "r": -1.0}
STEPS = {"p": 0.05, "γ": 0.01, "r": 0.25}
WORKING = ("Action", "Ends in", "γ × old value", "Add the reward", "× probability", "Sum")


def corridor_calculator() -> widgets.VBox:
    """Follow value iteration, sweep by sweep."""
    return CorridorView().card


class CorridorView:
    def __init__(self) -> None:
        self.settings = [
            widgets.FloatSlider(
                EXAMPLE[name], min=low, max=high, step=STEPS[name], **slider_style(name)
            )
            for name, (low, high) in RANGES.items()
        ]
        self.sweep = widgets.IntSlider(1, 1, 2, **slider_style("sweep"))
        self.working, self.history = widgets.HTML(), widgets.HTML()
        for slider in (*self.settings, self.sweep):
            slider.observe(self._show, names="value")
        self.card = card(
            columns(*([slider] for slider in self.settings), narrowest=220),
            self.sweep,
            self.working,
            self.history,
        )
        self._show()

    def _show(self, _change: object = None) -> None:
        corridor = Corridor(*(slider.value for slider in self.settings))
        self.sweep.max = len(corridor.sweeps)
        number = self.sweep.value
        sweep = corridor.sweeps[number - 1]
        self.working.value = (
            _picture(sweep)
            + status(_verdict(number, sweep))
            + "".join(_working(corridor.gamma, sweep, cell) for cell in reversed(CELLS))
        )
        self.history.value = _history(corridor, number)


def _picture(sweep: Sweep) -> str:
    cells = [
        (cell, typeset(sweep.value(cell)), f"was {typeset(sweep.before[cell])}") for cell in CELLS
    ]
    boxes = (
        '<div style="flex:1">'
        + window(f'<span class="rl-small">{name}</span>{value}<span class="rl-small">{note}</span>')
        + "</div>"
        for name, value, note in (*cells, ("goal", "0", "always"))
    )
    return f'<div class="rl-row rl-head" style="align-items:center">{"→".join(boxes)}</div>'


def _verdict(number: int, sweep: Sweep) -> str:
    is_last = sweep.change <= SMALL_ENOUGH
    ending = f"at most {SMALL_ENOUGH}, so we stop" if is_last else f"over {SMALL_ENOUGH}: go on"
    return f"<b>Sweep {number}.</b> The largest change is {sweep.change}, which is {ending}."


def _working(gamma: Decimal, sweep: Sweep, cell: str) -> str:
    rows = []
    for action, terms in sweep.terms[cell].items():
        for term in terms:
            total = typeset(sweep.action_value(cell, action)) if term is terms[-1] else ""
            rows.append((action if term is terms[0] else "", *_steps(gamma, term), total))
    sums = ", ".join(typeset(sweep.action_value(cell, action)) for action in sweep.terms[cell])
    return table(f"V({cell}) = max({sums}) = {typeset(sweep.value(cell))}", WORKING, rows)


def _steps(gamma: Decimal, term: Summand) -> tuple[str, ...]:
    return (
        term.arrival,
        f"{gamma} × {_operand(term.old_value)} = {typeset(term.discounted)}",
        f"{typeset(term.reward)} + {_operand(term.discounted)} = {typeset(term.worth)}",
        f"{term.probability} × {_operand(term.worth)} = {typeset(term.weighted)}",
    )


def _operand(number: Decimal) -> str:
    return f"({typeset(number)})" if number < 0 else typeset(number)


def _history(corridor: Corridor, shown: int) -> str:
    rows = [
        (
            f"{number} ◀ shown above" if number == shown else str(number),
            *(typeset(sweep.value(cell)) for cell in CELLS),
            str(sweep.change),
        )
        for number, sweep in enumerate(corridor.sweeps, 1)
    ]
    exact = ("exact", *(typeset(rounded(corridor.exact(cell), 6)) for cell in CELLS), "")
    header = ("Sweep", *(f"V({cell})" for cell in CELLS), "Largest change")
    return table("Every sweep", header, [*rows, exact], lit=shown - 1)
