"""The widget in which the slot machines are played, and their scoreboard."""

from collections.abc import Sequence

import ipywidgets as widgets
import numpy as np
from IPython.display import HTML, display

from helpers.casino.game import MACHINES, NAMES, PULLS, Game, Match
from helpers.markup import big_button, card, columns, headline, status, table, window
from helpers.save_view import SaveView

SCORES = ("Game", "Opponent", "Your reward", "Their reward", "Your regret", "Their regret")


def play(code: str = "") -> None:
    """Play against an algorithm, or go on from where you stopped."""
    match = Match(code)
    match.save.store()
    view = GameView(match)
    view.saved.display_below(view.card)


def show_scoreboard(code: str = "") -> None:
    """The finished games as an ordinary output, which a saved notebook keeps."""
    match = Match(code)
    if match.finished:
        display(HTML(_scoreboard(match.finished)))
    else:
        print("Neither SAVE_CODE nor a file here holds a finished game.")
    match.save.remind()


class GameView:
    def __init__(self, match: Match) -> None:
        self.match = match
        self.saved = SaveView(match.save)
        self.opponents = [
            widgets.Button(description=name, button_style="primary", layout={"width": "110px"})
            for name in NAMES
        ]
        self.head, self.news, self.scoreboard = (widgets.HTML() for _ in range(3))
        self.windows = [widgets.HTML() for _ in range(MACHINES)]
        self.tallies = [widgets.HTML() for _ in range(MACHINES)]
        self.levers = [big_button(f"Machine {machine}") for machine in range(MACHINES)]
        for opponent in self.opponents:
            opponent.on_click(self._new_game)
        for lever in self.levers:
            lever.on_click(self._pull)
        self.card = card(
            widgets.Box(
                [widgets.Label("New game against"), *self.opponents],
                layout={"flex_flow": "row wrap", "margin": "0 0 8px 0"},
            ),
            self.head,
            columns(*zip(self.windows, self.levers, self.tallies, strict=True), narrowest=105),
            self.news,
            self.scoreboard,
            self.saved.widget,
        )
        self._show()

    def _new_game(self, opponent: widgets.Button) -> None:
        self.match.new_game(opponent.description)
        self._show()

    def _pull(self, lever: widgets.Button) -> None:
        self.match.pull(self.levers.index(lever))
        self._show()

    def _show(self) -> None:
        game = self.match.game
        stage = "over" if game.over else f"pull {game.pulls_made + 1} of {PULLS}"
        yours, theirs = game.rewards
        score = f"You {yours} : {theirs} {game.opponent}"
        self.head.value = headline(f"Game {game.number}, {stage}", score, game.pulls_made / PULLS)
        for machine in range(MACHINES):
            self.windows[machine].value = _window(game, machine)
            self.tallies[machine].value = _tally(game, machine)
            self.levers[machine].disabled = game.over
        for opponent in self.opponents:
            opponent.disabled = self.match.under_way
        self.news.value = status(_news(game))
        self.scoreboard.value = _scoreboard(self.match.finished)
        self.saved.refresh()


def _window(game: Game, machine: int) -> str:
    if game.over:
        is_best = machine == game.probabilities.argmax()
        label = f'<span class="rl-small">{"★ best chance" if is_best else "true chance"}</span>'
        return window(f"{game.probabilities[machine]:.1%}{label}", lit=bool(is_best), turn=PULLS)
    if game.latest and game.latest[0] == machine:
        won = game.latest[1]
        return window("★ Win" if won else "No win", lit=won, turn=game.pulls_made)
    return window("?")


def _tally(game: Game, machine: int) -> str:
    wins, pulls = game.yours.wins[machine], game.yours.pulls[machine]
    text = f"Won {wins} of {pulls} (<b>{wins / pulls:.0%}</b>)" if pulls else "Not tried"
    if game.over:
        theirs = f"{game.theirs.wins[machine]} of {game.theirs.pulls[machine]}"
        text += f'<div class="rl-small">{game.opponent}: {theirs}</div>'
    return f'<div class="rl-centre">{text}</div>'


def _news(game: Game) -> str:
    if game.latest is None:
        return f"Pull a machine to take on {game.opponent}, or first choose another opponent."
    if not game.over:
        machine, won = game.latest
        return f"Machine {machine} {'paid 1' if won else 'paid nothing'}."
    (yours, theirs), (your_regret, their_regret) = game.rewards, game.regrets
    result = "A draw" if yours == theirs else "You win" if yours > theirs else "You lose"
    return (
        f"<b>{result}, {yours} to {theirs}.</b> Against always pulling machine "
        f"{game.probabilities.argmax()}, your choices gave up {your_regret:.2f} expected wins, and "
        f"those of {game.opponent} {their_regret:.2f}. That is the <i>regret</i>: lower is better."
    )


def _scoreboard(games: Sequence[Game]) -> str:
    if not games:
        return ""
    rows: list[tuple[object, ...]] = [
        (game.number, game.opponent, *game.rewards, *(f"{regret:.2f}" for regret in game.regrets))
        for game in games
    ]
    if len(games) > 1:
        means = np.mean([game.rewards + game.regrets for game in games], axis=0)
        rows.append(("Mean", "", *map("{:.2f}".format, means)))
    return table("Scoreboard", SCORES, rows)
