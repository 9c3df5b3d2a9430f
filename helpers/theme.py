"""One look for every plot in the course."""

import matplotlib as mpl
from cycler import cycler

# From Okabe and Ito's palette, whose colours stay distinct under colour blindness.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY = PALETTE = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
)
INK = "#333333"
GREY = "#767676"
LIGHT_GREY = "#D4D4D4"
# Curves differ in dashes as well as in colour.
DASHES = ("-", "--", "-.", (0, (4, 1, 1, 1, 1, 1)), (0, (7, 2)), (0, (2, 1)))


def use_theme() -> None:
    mpl.rcParams.update(
        {
            "axes.axisbelow": True,
            "axes.edgecolor": GREY,
            "axes.facecolor": "white",
            "axes.grid": True,
            "axes.labelcolor": INK,
            "axes.prop_cycle": cycler(color=PALETTE),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlelocation": "left",
            "axes.titlesize": 11,
            "axes.titleweight": "bold",
            "figure.dpi": 100,
            "figure.facecolor": "white",
            "figure.figsize": (7.5, 3.6),
            "font.size": 10,
            "grid.color": "#ECECEC",
            "legend.frameon": False,
            "lines.linewidth": 2,
            "text.color": INK,
            "xtick.color": INK,
            "ytick.color": INK,
        }
    )
