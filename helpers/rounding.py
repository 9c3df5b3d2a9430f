"""Arithmetic as on paper. Python's `round` works in binary, and makes 2.675 into 2.67."""

from decimal import ROUND_HALF_UP, Decimal


def as_decimal(number: float) -> Decimal:
    """The number that was meant: a slider's 0.30000000000000004 is 0.3."""
    return Decimal(f"{number:.10g}")


def rounded(number: Decimal, places: int) -> Decimal:
    """Halves go away from zero, and zero has no sign."""
    return number.quantize(Decimal(10) ** -places, ROUND_HALF_UP) + 0
