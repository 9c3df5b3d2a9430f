"""Time what a student waits for: each widget in real JupyterLab.

    python -m benchmarks.widgets

A time in the page runs from the browser's key event to the last change that it causes, so it
includes the trip to the kernel and back.
"""

import contextlib
import gc
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from timeit import timeit
from typing import Any

import nbformat
import numpy as np
from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.runs import keep_to_two_cores
from helpers.casino.game import Match
from helpers.casino.game_view import GameView
from helpers.casino.ucb_view import UcbView
from helpers.lab.experiment import Experiment
from helpers.lab.experiment_view import ExperimentView
from helpers.planning.corridor_view import CorridorView
from tests.jupyter import HANDLES, jupyter_lab, run_notebook
from tests.support import NOTEBOOKS

WIDGETS = [
    "from helpers import casino, lab, planning\nlab.play()",
    "casino.play()",
    "casino.ucb_calculator()",
    "planning.corridor_calculator()",
]
GAMES = 20
HEADER = "".join(f"{word:>8}" for word in ("inputs", "median", "95%", "worst"))
# Ends at the last change to the card's text before it falls quiet.
STOPWATCH = """card => {
    let start, end, timer
    card.addEventListener('keydown', () => { start = performance.now() }, true)
    new MutationObserver(changes => {
        if (!changes.some(change => change.target.matches?.('.widget-html-content'))) return
        end = performance.now()
        clearTimeout(timer)
        timer = setTimeout(() => card.finish?.(end - start), 60)
    }).observe(card, {childList: true, subtree: true})
}"""
ARM = "card => { card.lap = new Promise(finish => { card.finish = finish }) }"


def time_handlers() -> None:
    """The kernel's part alone: the model, saving the play, and the new HTML."""

    def timed(name: str, actions: Iterable[Callable[[], object]]) -> None:
        report(name, [1000 * timeit(action, gc.enable, number=1) for action in actions])

    def slides(sliders: list[Any]) -> Iterator[Callable[[], object]]:
        for slider, end in product(sliders, ["min", "max"] * 10):
            yield partial(setattr, slider, "value", getattr(slider, end))

    print(f"{'Milliseconds, in Python':<28}{HEADER}")
    experiment, game = ExperimentView(Experiment("benchmark")), GameView(Match())
    ucb, corridor = UcbView(), CorridorView()
    experiment.start.click()
    timed("experiment", (experiment.arms[n % 4].click for n in range(210)))
    one_game = [*(game.levers[n % 5].click for n in range(50)), game.opponents[-1].click]
    timed(f"slot machines, {GAMES} games", one_game * GAMES)
    timed("UCB calculator", slides([*ucb.pulls, *ucb.wins, ucb.c]))
    timed("corridor", slides([*corridor.settings, corridor.sweep]))


def time_keys(name: str, card: Locator, presses: Iterable[tuple[Locator, str]]) -> None:
    card.evaluate(STOPWATCH)
    times = []
    for control, key in presses:
        card.evaluate(ARM)
        control.press(key)
        times.append(card.evaluate("card => card.lap"))
    report(name, times)


def report(name: str, times: list[float]) -> None:
    median, most, worst = np.percentile(times, [50, 95, 100])
    print(f"{name:<28}{len(times):8}{median:8.0f}{most:8.0f}{worst:8.0f}", flush=True)


def to_and_fro(card: Locator) -> list[tuple[Locator, str]]:
    keys = ["ArrowRight", "ArrowLeft"] * 10
    return [(handle, key) for handle in card.locator(HANDLES).all() for key in keys]


def time_widgets(page: Page, folder: Path) -> None:
    notebook = nbformat.read(NOTEBOOKS[0], 4)
    notebook.cells = list(map(nbformat.v4.new_code_cell, WIDGETS))
    nbformat.write(notebook, folder / "widgets.ipynb")
    with jupyter_lab(folder, page) as address:
        run_notebook(page, address, "widgets.ipynb")
        page.get_by_text("Every sweep").wait_for(timeout=120_000)
        experiment, game, ucb, corridor = page.locator(".rl-card").all()
        print(f"\n{'Milliseconds, in the page':<28}{HEADER}")
        experiment.get_by_role("button", name="Start").click()
        experiment.get_by_text("Choose an arm").wait_for()
        arms = experiment.locator(".rl-press")
        time_keys("experiment", experiment, ((arms.nth(n % 4), "Enter") for n in range(210)))
        levers, again = game.locator(".rl-press"), game.get_by_role("button", name="Thompson")
        one_game = [*((levers.nth(n % 5), "Enter") for n in range(50)), (again, "Enter")]
        time_keys(f"slot machines, {GAMES} games", game, one_game * GAMES)
        time_keys("UCB calculator", ucb, to_and_fro(ucb))
        time_keys("corridor", corridor, to_and_fro(corridor))


def main() -> None:
    keep_to_two_cores()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        time_handlers()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        time_widgets(browser.new_page(viewport={"width": 1280, "height": 3000}), Path(folder))


if __name__ == "__main__":
    main()
