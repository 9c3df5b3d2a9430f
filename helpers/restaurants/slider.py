"""A slider over experiments that have already been run, so that it answers at once."""

from collections.abc import Mapping
from functools import cache
from io import BytesIO

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from helpers.plotting import WIDE
from helpers.restaurants.plots import Bands, draw_bands
from helpers.restaurants.town import RestaurantTown


def epsilon_slider(town: RestaurantTown, sweep: Mapping[float, Bands]) -> widgets.VBox:
    """Compare each ε of a sweep with the smallest one."""
    baseline, *others = sorted(sweep)
    if not others:
        raise ValueError("The sweep needs at least two values of ε to compare.")
    slider = widgets.SelectionSlider(options=[(f"{e:g}", e) for e in others], description="ε")
    caption = widgets.HTML()
    picture = widgets.Image(format="png", layout={"max_width": "1000px", "width": "100%"})

    @cache
    def png(epsilon: float) -> bytes:
        figure, file = Figure(figsize=WIDE), BytesIO()
        draw_bands(figure, town, {f"ε = {e:g}": sweep[e] for e in (baseline, epsilon)})
        figure.savefig(file, format="png")
        return file.getvalue()

    def show(_change: object = None) -> None:
        reward, share = (np.asarray(mean)[-1] for mean, _ in sweep[slider.value])
        picture.value = png(slider.value)
        caption.value = (
            f"With ε = {slider.value:g}, a stay has a mean reward of <b>{reward:.2f}</b>, "
            f"and <b>{share:.0%}</b> of its visits are optimal."
        )

    slider.observe(show, names="value")
    show()
    return widgets.VBox([slider, caption, picture])
