"""All that the notebooks import: checks here, and each lesson's world in a subpackage."""

from helpers.checks import expect
from helpers.lesson import run_size, show_code, start_lesson
from helpers.patterns import Anything, Choice, Frequencies, Normal, Number, many_calls
from helpers.progress import begin_check, show_progress

__all__ = [
    "Anything",
    "Choice",
    "Frequencies",
    "Normal",
    "Number",
    "begin_check",
    "expect",
    "many_calls",
    "run_size",
    "show_code",
    "show_progress",
    "start_lesson",
]
