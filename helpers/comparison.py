"""Finding the first place where an answer differs from what was expected."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from helpers.plain import OPAQUE, Plain, describe, plain_key, show_number, to_plain

# Loose enough for single precision, and for sums taken in another order.
RELATIVE_TOLERANCE = 1e-5
ABSOLUTE_TOLERANCE = 1e-7


@dataclass(frozen=True)
class Difference:
    detail: str
    in_form: bool = False
    place: str = ""

    def inside(self, key: object) -> "Difference":
        return Difference(self.detail, self.in_form, f"[{key!r}]{self.place}")

    def __str__(self) -> str:
        return f"At result{self.place}: {self.detail}" if self.place else self.detail


class Pattern(ABC):
    """An expected value that more than one answer can meet."""

    @abstractmethod
    def difference(self, got: Plain) -> Difference | None: ...


def wrong_form(got: Plain, wanted: str) -> Difference:
    return Difference(f"Expected {wanted}, but got {describe(got)}.", in_form=True)


def not_a_number(got: Plain) -> Difference:
    found = wrong_form(got, "a number")
    match got:
        case [int(), int()]:
            advice = "Python writes decimals with a point, not a comma."
            return replace(found, detail=f"{found.detail} {advice}")
    return found


def difference(got: Plain, expected: object, within: float | None = None) -> Difference | None:
    """How `got` differs from `expected`, or None if it does not.

    `expected` is data, a Pattern, or a function that says whether an answer is right.
    """
    if isinstance(expected, Pattern):
        return expected.difference(got)
    if callable(expected):
        try:
            with np.errstate(all="ignore"):
                holds = bool(expected(got))
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            holds = False  # the function was written for answers of another form
        return None if holds else Difference("Your result does not have this property.")
    if not isinstance(expected, Mapping | list | tuple):
        expected = to_plain(expected)
    match expected:
        case Mapping():
            return _dict_difference(got, expected, within)
        case list() | tuple():
            return _list_difference(got, expected, within)
        case int() | float():
            return _number_difference(got, expected, within)
        case str() if not isinstance(got, str):
            return wrong_form(got, "text")
    if got == expected:
        return None
    return Difference(f"Expected {expected!r}, but got {describe(got)}.")


def _number_difference(got: Plain, expected: float, within: float | None) -> Difference | None:
    if not isinstance(got, int | float):
        return not_a_number(got)
    try:
        if within is not None:
            equal = math.isclose(got, expected, abs_tol=within)
        elif isinstance(got, int) and isinstance(expected, int):
            equal = got == expected
        else:
            equal = math.isclose(
                got, expected, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE
            )
        if equal or (math.isnan(got) and math.isnan(expected)):
            return None
    except OverflowError:
        return Difference(f"Expected {show_number(expected)}, but got an enormous number.")
    return Difference(f"Expected {show_number(expected)}, but got {show_number(got)}.")


def _list_difference(
    got: Plain, expected: list[object] | tuple[object, ...], within: float | None
) -> Difference | None:
    if not isinstance(got, list) or len(got) != len(expected):
        return wrong_form(got, f"a sequence of length {len(expected)}")
    return _first_difference(zip(range(len(got)), got, expected, strict=True), within)


def _dict_difference(
    got: Plain, expected: Mapping[object, object], within: float | None
) -> Difference | None:
    if not isinstance(got, dict) or OPAQUE in got:
        return wrong_form(got, "a dictionary")
    wanted = {plain_key(key): item for key, item in expected.items()}
    if missing := [key for key in wanted if key not in got]:
        return Difference(f"The key {missing[0]!r} is missing.", in_form=True)
    if extra := [key for key in got if key not in wanted]:
        return Difference(f"The key {extra[0]!r} does not belong here.", in_form=True)
    return _first_difference(((key, got[key], item) for key, item in wanted.items()), within)


def _first_difference(
    items: Iterable[tuple[object, Plain, object]], within: float | None
) -> Difference | None:
    for key, got, expected in items:
        if found := difference(got, expected, within):
            return found.inside(key)
    return None
