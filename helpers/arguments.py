"""Refusing bad input with a message that a student can act on."""

import math
from numbers import Integral, Real


class InputError(ValueError):
    """Something that the student typed or uploaded cannot be used."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return f"✗ {self}".splitlines()


def whole_number(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {value!r}.")
    return int(value)


def number(name: str, value: object, low: float, high: float) -> float:
    if not isinstance(value, Real) or not math.isfinite(value) or not low <= float(value) <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
    return float(value)
