"""The widget in which the experiment is played."""

import ipywidgets as widgets

from helpers.lab.bandit import ARMS, TRIALS
from helpers.lab.experiment import Experiment
from helpers.markup import big_button, card, columns, headline, status, typeset, window
from helpers.save_view import SaveView


def play(subject: str | int = "me", code: str = "") -> None:
    """Take part in the experiment, or go on from where this subject stopped."""
    experiment = Experiment(subject, code)
    experiment.store()
    if experiment.csv_path.exists() and not experiment.rewards:
        experiment.save.notices.append(
            f"{experiment.csv_path.name} can be analysed below, but only its save code can resume "
            "it. If you start here, you begin anew, and the file is kept under another name."
        )
    view = ExperimentView(experiment)
    view.saved.display_below(view.card)


class ExperimentView:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.saved = SaveView(experiment.save)
        self.head, self.news = widgets.HTML(), widgets.HTML(layout={"flex": "1"})
        self.start = widgets.Button(layout={"width": "110px", "flex": "none"})
        self.windows = [widgets.HTML() for _ in range(ARMS)]
        self.arms = [big_button(f"Arm {arm}") for arm in range(ARMS)]
        self.start.on_click(self._start_or_pause)
        for button in self.arms:
            button.on_click(self._choose)
        self.card = card(
            self.head,
            widgets.HBox([self.news, self.start], layout={"align_items": "center"}),
            columns(*zip(self.windows, self.arms, strict=True), narrowest=70),
            self.saved.widget,
        )
        self._show()

    def _start_or_pause(self, _button: widgets.Button) -> None:
        self.experiment.start_or_pause()
        self._show()

    def _choose(self, button: widgets.Button) -> None:
        self.experiment.choose(self.arms.index(button))
        self._show()

    def _show(self) -> None:
        experiment, rewards = self.experiment, self.experiment.rewards
        trial = f"All {TRIALS} trials done" if experiment.over else self._next_trial()
        total = f"Total: {typeset(sum(rewards), '.1f')} points"
        self.head.value = headline(trial, total, len(rewards) / TRIALS)
        self.news.value = status(self._news())
        self.start.description = (
            "Pause" if experiment.running else "Continue" if rewards else "Start"
        )
        self.start.button_style = "" if experiment.running else "primary"
        self.start.layout.display = "none" if experiment.over else None
        latest = experiment.choices[-1] if rewards else None
        for arm, (view, button) in enumerate(zip(self.windows, self.arms, strict=True)):
            button.disabled = not experiment.running
            view.value = (
                window(typeset(rewards[-1], "+.1f"), lit=True, turn=len(rewards))
                if arm == latest
                else window("?")
            )
        self.saved.refresh()

    def _next_trial(self) -> str:
        return f"Trial {len(self.experiment.rewards) + 1} of {TRIALS}"

    def _news(self) -> str:
        experiment = self.experiment
        if experiment.over:
            next_step = "Read on." if experiment.save.is_pasted else "Now keep your save code."
            return f"<b>Thank you for taking part!</b> {next_step}"
        if not experiment.running:
            opening = "Earn as many points as you can. Press <b>Start</b> when you are ready."
            return "Paused. Press <b>Continue</b> to go on." if experiment.rewards else opening
        if not experiment.rewards:
            return "Choose an arm."
        points = typeset(experiment.rewards[-1], "+.1f")
        return f"Arm {experiment.choices[-1]} paid <b>{points}</b> points. Choose again."
