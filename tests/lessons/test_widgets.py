"""The lessons' widgets in real JupyterLab, by mouse and by keyboard.

`make test-colab-widgets` runs these again on ipywidgets 7.
"""

import contextlib
import re

import nbformat
import pandas as pd
import pytest
from playwright.sync_api import expect

from helpers.restaurants.game import EVENINGS
from tests.jupyter import HANDLES, command, jupyter_lab, run_notebook
from tests.solved import lesson_with
from tests.support import full_only

expect.set_options(timeout=60_000)


@pytest.fixture
def opened(tmp_path, page):
    """Run the named cells of a lesson, with the answers that they need."""
    with contextlib.ExitStack() as stack:

        def open_lesson(name, *ids, answers=False):
            lesson = lesson_with(name, *ids)
            lesson.cells = [c for c in lesson.cells if answers or c.id in ("setup", *ids)]
            nbformat.write(lesson, tmp_path / "lesson.ipynb")
            page.set_viewport_size({"width": 1280, "height": 6000})
            run_notebook(page, stack.enter_context(jupyter_lab(tmp_path, page)), "lesson.ipynb")

        yield open_lesson


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def shows(page, text):
    expect(page.locator(".jp-OutputArea").get_by_text(text).first).to_be_visible()


def disconnect_and_paste(page, folder):
    """Copy the save code into its cell, lose the files as Colab does, and run all again."""
    page.context.grant_permissions(["clipboard-read"])
    button(page, "Copy").press("Enter")
    code = page.evaluate("navigator.clipboard.readText()")
    for path in [*folder.glob("*.save"), *folder.glob("*.csv")]:
        path.unlink()
    page.evaluate(
        """code => {
            const cell = window.jupyterapp.shell.currentWidget.content.widgets[1].model.sharedModel
            cell.setSource(cell.getSource().replace(/\\n\\n(?=")/, `\\n${code}\\n`))
        }""",
        code,
    )
    command(page, "notebook:run-all-cells")
    shows(page, "This code is in your notebook")
    return code


@pytest.mark.lesson("01")
def test_the_holiday_and_the_epsilon_slider(opened, page):
    cells = ["play", "town-step", "explorer", "two-diners", "experiment", "sweep"]
    opened("01-restaurant-bandit", *cells, answers=True)
    caption = page.get_by_text("a stay has a mean reward of")
    expect(caption).to_contain_text("ε = 0.05", timeout=180_000)
    picture = page.locator("img.widget-image")
    before = picture.get_attribute("src")
    page.locator(HANDLES).press("ArrowRight")
    expect(caption).to_contain_text("ε = 0.1,")
    expect(picture).not_to_have_attribute("src", before)

    pizza = page.get_by_role("button", name="Pizza")
    for evening in range(1, EVENINGS + 1):
        shows(page, f"Evening {evening} of")
        pizza.press("Enter")
    shows(page, "Your holiday is over")
    button(page, "New town").click()
    expect(pizza).to_have_text("Pizza: ?")


@full_only
@pytest.mark.lesson("02")
def test_the_whole_experiment_with_a_rerun_and_a_disconnect(opened, page, tmp_path):
    opened("02-human-vs-agent", "save-code", "play", "my-session")
    shows(page, "This is a SIMULATED session")
    card = page.locator(".rl-card")
    assert not re.search("block|best", card.inner_text())

    def play_by_keyboard(start, arm, trials):
        button(page, start).press("Enter")
        expect(card.locator(".rl-press:enabled")).to_have_count(4)
        for _ in range(arm + 1):
            page.keyboard.press("Tab")
        expect(button(page, f"Arm {arm}")).to_be_focused()
        for trial in trials:
            if trial % 10 == 0:
                shows(page, f"Trial {trial} of 210")
            page.keyboard.press("Space" if trial % 2 else "Enter")

    play_by_keyboard("Start", 1, range(1, 41))
    shows(page, "Trial 41 of 210")
    command(page, "notebook:run-all-cells")
    shows(page, "hold 40 of the 210")
    play_by_keyboard("Continue", 3, range(41, 101))
    shows(page, "Trial 101 of 210")
    disconnect_and_paste(page, tmp_path)
    play_by_keyboard("Continue", 0, range(101, 210))
    button(page, "Arm 2").click()
    shows(page, "All 210 trials done")

    saved = pd.read_csv(tmp_path / "rlexp-me.csv")
    assert saved["choice"].tolist() == [1] * 40 + [3] * 60 + [0] * 109 + [2]
    assert saved["rt"].between(0, 60_000).all() and saved["rt"].nunique() > 5
    total, reward = saved[["total_reward", "reward"]].iloc[-1]
    expect(card).to_contain_text(f"Total: {total:z.1f} points".replace("-", "−"))
    windows = ["?", "?", f"{reward:+z.1f}".replace("-", "−"), "?"]
    expect(card.locator(".rl-window")).to_have_text(windows)
    shows(page, "as of move 210")

    code = page.get_by_label("Save code").input_value()
    expect(page.locator("details code")).to_have_text(code)
    page.evaluate("window.jupyterapp.shell.currentWidget.context.save()")
    assert code in (tmp_path / "lesson.ipynb").read_text(), "the spare copy, though never pasted"


@full_only
@pytest.mark.lesson("03")
def test_a_whole_game_its_reveal_and_its_scoreboard(opened, page, tmp_path):
    opened("03-bellman-by-hand", "save-code", "play", "scoreboard")
    shows(page, "holds a finished game")
    button(page, "UCB").press("Enter")
    shows(page, "You 0 : 0 UCB")
    for pull in range(50):
        if pull % 7 == 0:
            shows(page, f"Game 1, pull {pull + 1} of 50")
            assert "chance" not in page.locator(".rl-card").inner_text()
        lever = button(page, f"Machine {pull % 5}")
        lever.click() if pull % 2 else lever.press("Enter")
    shows(page, "★ best chance")
    shows(page, "Scoreboard")

    chances = [
        float(text.split("%")[0]) / 100 for text in page.locator(".rl-window").all_inner_texts()
    ]
    wins = re.findall(r"Won (\d+) of 10", page.locator(".rl-card").inner_text())
    row = page.locator(".rl-table tbody tr").inner_text().split()
    assert row[:3] == ["1", "UCB", str(sum(map(int, wins)))]
    assert float(row[4]) == pytest.approx(50 * max(chances) - 10 * sum(chances), abs=0.06)

    disconnect_and_paste(page, tmp_path)
    expect(page.locator(".rl-table tbody tr")).to_have_text(["".join(row)] * 2)
    button(page, "Thompson").press("Enter")
    shows(page, "Game 2, pull 1 of 50")
    shows(page, "You 0 : 0 Thompson")


@pytest.mark.lesson("03")
def test_both_calculators(opened, page):
    opened("03-bellman-by-hand", "ucb-calculator", "corridor-calculator")
    shows(page, "Every sweep")
    ucb, corridor = page.locator(".rl-card").all()

    expect(ucb).to_contain_text("0.00 + 2.65 = 2.65")
    expect(ucb).to_contain_text("greedy takes machine 1. By the scores, UCB takes machine 2")
    *_, pulls, wins, c = ucb.locator(HANDLES).all()
    wins.press("ArrowRight")
    expect(ucb).to_contain_text("0.50 + 2.65 = 3.15")
    pulls.press("ArrowRight")
    expect(ucb).to_contain_text("ln 34 = 3.53")
    expect(ucb).to_contain_text("√1.177 = 1.085")
    c.drag_to(ucb.get_by_text("c", exact=True))
    expect(ucb).to_contain_text("0.1 × 1.085 = 0.11")
    expect(ucb).to_contain_text("Machine 1▲ greedy ▲ UCB")
    bonus, estimate = (bar.bounding_box() for bar in ucb.locator(".rl-bar").all()[-2:])
    assert bonus["y"] + bonus["height"] == pytest.approx(estimate["y"], abs=1)
    assert bonus["height"] / estimate["height"] == pytest.approx(0.11 / 0.33, abs=0.03)

    p, gamma, r, sweep = corridor.locator(HANDLES).all()
    expect(corridor).to_contain_text("exact−1.433670−0.243902")
    sweep.press("ArrowRight")
    expect(corridor).to_contain_text("V(A) = max(−1.324, −1.900) = −1.324")
    p.press("ArrowLeft")
    expect(corridor).to_contain_text("0.25 × (−1.225) = −0.306")
    gamma.press("ArrowRight")
    expect(corridor).to_contain_text("0.91 × (−0.250) = −0.228")
    r.press("ArrowLeft")
    expect(corridor).to_contain_text("−1.25 + (−0.285) = −1.535")
