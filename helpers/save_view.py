"""The foot of a game's widget: where the play is saved, and the code that carries it."""

from html import escape

import ipywidgets as widgets
from IPython.display import DisplayHandle, display

from helpers.saves import SavedPlay

# navigator.clipboard needs a permission that a notebook's output frame may lack.
COPY = "this.previousSibling.select(); if (document.execCommand('copy')) this.innerText = 'Copied'"


class SaveView:
    def __init__(self, save: SavedPlay) -> None:
        self.save = save
        self.widget = widgets.HTML()
        self._backup: DisplayHandle | None = None

    def display_below(self, game: widgets.Widget) -> None:
        """A saved notebook keeps nothing of a widget, so the code is also an ordinary output."""
        display(game)
        self._backup = display(self._as_output(), raw=True, display_id=True)

    def refresh(self) -> None:
        self.widget.value = self._warnings() + self._code_box()
        if self._backup:
            self._backup.update(self._as_output(), raw=True)

    def _warnings(self) -> str:
        failures = [
            f"{name} could not be written ({cause}). Copy your save code before you stop."
            for name, cause in self.save.write_errors.items()
        ]
        lines = [*failures, *self.save.notices]
        if self.save.is_overtaken:
            lines.append("This play has gone on in another window. Run the cell again to catch up.")
        return "".join(f'<div role="alert">⚠ {escape(line)}</div>' for line in lines)

    def _code_box(self) -> str:
        if not self.save.moves:
            return ""
        advice = (
            "✓ This code is in your notebook."
            if self.save.is_pasted
            else "To carry your play in the notebook, paste this code into SAVE_CODE and run both "
            "cells again."
        )
        return (
            '<div class="rl-row rl-small" style="margin-top:10px"><b>Save code</b>'
            f'<input class="rl-code" aria-label="Save code" readonly value="{self.save.code}" '
            f'onfocus="this.select()"><button onclick="{COPY}">Copy</button></div>'
            f'<div class="rl-small">{advice}</div>'
        )

    def _as_output(self) -> dict[str, str]:
        if not self.save.moves:
            return {"text/html": "<span></span>", "text/plain": ""}
        code, moves = self.save.code, len(self.save.moves)
        html = (
            f"<details><summary>Spare save code, as of move {moves}. After a disconnect, copy it "
            "before you run this cell again.</summary>"
            f'<code style="word-break:break-all;user-select:all">{code}</code></details>'
        )
        return {"text/html": html, "text/plain": f"Save code: {code}"}
