"""The UCB calculator: sliders, each rounded step, and bars that stack the bonus on the estimate."""

from collections.abc import Sequence
from decimal import Decimal

import ipywidgets as widgets

from helpers.casino.ucb import LEAST_C, MOST_C, MOST_PULLS, Calculation
from helpers.markup import card, columns, slider_style, status, table
from helpers.theme import BLUE, ORANGE

EXAMPLE = ((20, 9), (10, 6), (2, 0))
SOLID = f"background:{BLUE}"
STRIPED = f"background:repeating-linear-gradient(135deg,{ORANGE} 0 4px,{ORANGE}44 4px 8px)"
BAR_HEIGHT = 150


def ucb_calculator() -> widgets.VBox:
    """See how pulls, wins and c make up each machine's score."""
    return UcbView().card


class UcbView:
    def __init__(self) -> None:
        self.pulls = [
            widgets.IntSlider(pulls, 1, MOST_PULLS, **slider_style("pulls")) for pulls, _ in EXAMPLE
        ]
        self.wins = [
            widgets.IntSlider(wins, 0, pulls, **slider_style("wins")) for pulls, wins in EXAMPLE
        ]
        self.c = widgets.FloatSlider(
            2, min=LEAST_C, max=MOST_C, step=0.1, readout_format=".1f", **slider_style("c")
        )
        self.steps, self.bars = widgets.HTML(), widgets.HTML()
        for slider in (*self.pulls, *self.wins, self.c):
            slider.observe(self._show, names="value")
        titles = [widgets.HTML(f"<b>Machine {machine}</b>") for machine in range(len(EXAMPLE))]
        self.card = card(
            columns(*zip(titles, self.pulls, self.wins, strict=True), narrowest=220),
            self.c,
            self.steps,
            self.bars,
        )
        self._show()

    def _show(self, _change: object = None) -> None:
        for pulled, won in zip(self.pulls, self.wins, strict=True):
            won.max = pulled.value
        pulls, wins = ([slider.value for slider in row] for row in (self.pulls, self.wins))
        calculation = Calculation(pulls, wins, self.c.value)
        self.steps.value = _steps(calculation)
        self.bars.value = _bars(calculation) + status(_verdict(calculation))


def _steps(calculation: Calculation) -> str:
    scores, log_t, t = calculation.scores, calculation.log_t, calculation.t
    rows = [
        ("estimate = wins / pulls", *(f"{s.wins} / {s.pulls} = {s.estimate}" for s in scores)),
        ("quotient = ln t / pulls", *(f"{log_t} / {s.pulls} = {s.quotient}" for s in scores)),
        ("root = √quotient", *(f"√{s.quotient} = {s.root}" for s in scores)),
        ("bonus = c × root", *(f"{calculation.c} × {s.root} = {s.bonus}" for s in scores)),
        ("score = estimate + bonus", *(f"{s.estimate} + {s.bonus} = {s.total}" for s in scores)),
    ]
    caption = f"t = {' + '.join(str(s.pulls) for s in scores)} + 1 = {t}, and ln {t} = {log_t}"
    header = ["Step", *(f"Machine {machine}" for machine in range(len(scores)))]
    return table(caption, header, rows, lit=len(rows) - 1)


def _bars(calculation: Calculation) -> str:
    scale = BAR_HEIGHT / max(Decimal(1), *(score.total for score in calculation.scores))
    choices = {"greedy": calculation.greedy_choices, "UCB": calculation.ucb_choices}
    bars = []
    for machine, score in enumerate(calculation.scores):
        marks = " ".join(f"▲ {name}" for name, chosen in choices.items() if machine in chosen)
        bars.append(
            '<div class="rl-centre" style="flex:1">'
            f'<div style="display:flex;flex-direction:column;justify-content:flex-end;'
            f'height:{BAR_HEIGHT + 24}px;border-bottom:1px solid #888"><b>{score.total}</b>'
            f'<div class="rl-bar" style="height:{score.bonus * scale:.0f}px;{STRIPED}"></div>'
            f'<div class="rl-bar" style="height:{score.estimate * scale:.0f}px;{SOLID}"></div>'
            "</div>"
            f"Machine {machine}<br><b>{marks}&nbsp;</b></div>"
        )
    key = "<br>".join(
        f'<span style="display:inline-block;width:14px;height:14px;{fill}"></span> {name}'
        for name, fill in (("bonus (striped)", STRIPED), ("estimate (solid)", SOLID))
    )
    legend = f'<div style="flex:1;align-self:center">{key}</div>'
    return f'<div style="display:flex">{legend}{"".join(bars)}</div>'


def _verdict(calculation: Calculation) -> str:
    greedy, ucb = _choice(calculation.greedy_choices), _choice(calculation.ucb_choices)
    return f"By the estimates, <b>greedy {greedy}</b>. By the scores, <b>UCB {ucb}</b>."


def _choice(machines: Sequence[int]) -> str:
    if len(machines) == 1:
        return f"takes machine {machines[0]}"
    return f"has a tie between machines {' and '.join(map(str, machines))}"
