"""The game that opens the first lesson: a short holiday in a town that nobody knows."""

from statistics import fmean

import ipywidgets as widgets
import numpy as np

from helpers.restaurants.town import RestaurantTown

NAMES = (
    "Noodles",
    "Pizza",
    "Curry",
    "Tacos",
    "Sushi",
    "Falafel",
    "Dumplings",
    "Tapas",
    "Crêpes",
    "Barbecue",
)
EVENINGS = 12


class Holiday:
    """One stay in a new town, and what the diner has found out so far."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.town = RestaurantTown(rng.normal(0, 1, len(NAMES)), days=EVENINGS)
        self.town.reset()
        self.actions: list[int] = []
        self.rewards: list[float] = []

    @property
    def over(self) -> bool:
        return len(self.actions) == EVENINGS

    def eat(self, restaurant: int) -> None:
        _, reward, *_ = self.town.step(restaurant)
        self.actions.append(restaurant)
        self.rewards.append(reward)

    def sign(self, restaurant: int) -> str:
        """What the diner knows of a restaurant. At the end, every score is shown."""
        visits = self.actions.count(restaurant)
        score = f"{self.town.true_values[restaurant]:+.2f}" if visits or self.over else "?"
        return f"{NAMES[restaurant]}: {score}" + (f" (×{visits})" if visits else "")

    def news(self) -> str:
        if self.over:
            values = self.town.true_values
            return (
                f"<b>Your holiday is over, with a mean reward of {fmean(self.rewards):+.2f}.</b> "
                f"Choosing at random would average {values.mean():+.2f}. A local, who always goes "
                f"for {NAMES[self.town.best]}, gets {values.max():+.2f}."
            )
        prompt = f"<b>Evening {len(self.actions) + 1} of {EVENINGS}.</b> Where will you eat?"
        if not self.actions:
            return prompt
        return (
            f"{prompt} Last night {NAMES[self.actions[-1]]} scored {self.rewards[-1]:+.2f}, "
            f"and your mean so far is {fmean(self.rewards):+.2f}."
        )


def dine_out(seed: int | None = None) -> widgets.VBox:
    """Play a holiday by clicking on restaurants."""
    rng = np.random.default_rng(seed)
    holiday = Holiday(rng)
    news = widgets.HTML()
    doors = [
        widgets.Button(layout={"width": "19%", "min_width": "150px", "height": "40px"})
        for _ in NAMES
    ]
    again = widgets.Button(description="New town", button_style="primary")

    def show() -> None:
        news.value = f'<div role="status">{holiday.news()}</div>'
        for restaurant, door in enumerate(doors):
            door.description = holiday.sign(restaurant)

    def eat(door: widgets.Button) -> None:
        if not holiday.over:
            holiday.eat(doors.index(door))
            show()

    def move_on(_button: widgets.Button) -> None:
        nonlocal holiday
        holiday = Holiday(rng)
        show()

    for door in doors:
        door.on_click(eat)
    again.on_click(move_on)
    show()
    street = widgets.Box(doors, layout={"flex_flow": "row wrap", "max_width": "900px"})
    return widgets.VBox([news, street, again])
