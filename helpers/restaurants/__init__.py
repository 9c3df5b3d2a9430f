"""The world of the first lesson: a town of restaurants, with its plots and widgets."""

from helpers.restaurants import practice, stand_ins
from helpers.restaurants.game import dine_out
from helpers.restaurants.plots import (
    plot_bands,
    plot_curves,
    plot_meals,
    plot_sweep,
    plot_values,
    plot_visits,
)
from helpers.restaurants.slider import epsilon_slider
from helpers.restaurants.town import RestaurantTown

__all__ = [
    "RestaurantTown",
    "dine_out",
    "epsilon_slider",
    "plot_bands",
    "plot_curves",
    "plot_meals",
    "plot_sweep",
    "plot_values",
    "plot_visits",
    "practice",
    "stand_ins",
]
