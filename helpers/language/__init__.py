"""The world of the sixth lesson: devices, downloads, questions, and a tiny model to check with."""

from helpers.language import calls, plots, practice, stand_ins, tiny, watch
from helpers.language.devices import pick_device
from helpers.language.downloads import downloading
from helpers.language.questions import load_questions

__all__ = [
    "calls",
    "downloading",
    "load_questions",
    "pick_device",
    "plots",
    "practice",
    "stand_ins",
    "tiny",
    "watch",
]
