"""Refusing bad input with a message that a student can act on."""

import contextlib
import math
import traceback
from collections.abc import Iterator
from numbers import Real

import numpy as np

WHOLE = (int, np.integer)


class InputError(ValueError):
    """Something that the student typed or uploaded cannot be used."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return f"✗ {self}".splitlines()


@contextlib.contextmanager
def explained(advice: str, *kinds: type[Exception]) -> Iterator[None]:
    """Give errors of these kinds the line that raised them and advice, in place of a traceback."""
    try:
        yield
    except InputError:
        raise
    except kinds as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((f.line for f in reversed(frames) if "numpy" not in f.filename), "")
        message = f"{type(error).__name__}: {error}\n  in the line: {line}\n  {advice}"
        raise InputError(message).with_traceback(error.__traceback__) from None


def whole_number(name: str, value: object, low: int, high: int) -> int:
    # The abstract Integral would do, but is slow to test for, and this runs on every pull.
    if not isinstance(value, WHOLE) or isinstance(value, bool) or not low <= value <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {value!r}.")
    return int(value)


def number(name: str, value: object, low: float, high: float) -> float:
    if not isinstance(value, Real) or not math.isfinite(value) or not low <= float(value) <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
    return float(value)
