"""Answers as plain data, so that a list, an array and a tensor of equal numbers are equal.

Plain data also survives JSON, which is how an answer leaves a student's process to be judged.
"""

from collections.abc import Mapping, Sequence, Set
from decimal import Decimal
from numbers import Integral, Real
from typing import TypeAlias

Plain: TypeAlias = "bool | int | float | str | list[Plain] | dict[str, Plain] | None"

OPAQUE = "<object>"
BLANK: Plain = {OPAQUE: "ellipsis"}


def to_plain(value: object) -> Plain:
    """Reduce a value to numbers, text, lists and dicts. Anything else keeps its type's name."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return "".join(value)  # drops a subclass, and with it any equality of its own
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, Mapping):
        return {plain_key(key): to_plain(item) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted(map(to_plain, value), key=repr)
    if isinstance(value, Sequence):
        return [to_plain(item) for item in value]
    if not isinstance(value, type):
        if hasattr(value, "tolist"):
            return to_plain(value.tolist())
        if hasattr(value, "columns") and hasattr(value, "to_dict"):
            return to_plain(value.to_dict("list"))
    return {OPAQUE: type(value).__name__}


def plain_key(key: object) -> str:
    return str(to_plain(key))


def holds_blank(value: Plain) -> bool:
    """Whether a `...` from a fill-in cell is still somewhere in the value."""
    if isinstance(value, dict):
        return value == BLANK or any(map(holds_blank, value.values()))
    return isinstance(value, list) and any(map(holds_blank, value))


def describe(value: Plain) -> str:
    """The value in a few words, as a message would name it."""
    match value:
        case None | bool():
            return str(value)
        case int() | float():
            return f"the number {show_number(value)}"
        case str():
            return f"the text {value[:60]!r}"
        case list():
            return f"a sequence of length {len(value)}"
    return f"an object of type {value[OPAQUE]}" if OPAQUE in value else "a dictionary"


def show_number(number: float) -> str:
    return f"{number:.7g}" if isinstance(number, float) else str(number)
