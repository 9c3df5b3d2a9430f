"""Expected values for choices, ranges and random answers."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from helpers.comparison import Difference, Pattern, not_a_number, wrong_form
from helpers.plain import Plain, describe, show_number

DRAWS = 2000
# For each outcome. A check has far fewer than a thousand, so it errs less than once in a million.
FALSE_ALARM_RATE = 1e-9
# A normal variable strays this far about as rarely.
STANDARD_ERRORS = 6.2


class Anything(Pattern):
    """Any value at all: a part of a result that some other check looks at."""

    def difference(self, got: Plain) -> Difference | None:
        return None


class Choice(Pattern):
    """Any one of the options, however it is typed: "B", "b", " B" and "(b)" are the same."""

    def __init__(self, *options: str) -> None:
        self.options = options

    def difference(self, got: Plain) -> Difference | None:
        if not isinstance(got, str):
            return wrong_form(got, "a choice in quotes")
        if got.strip(" \t\n().").casefold() in map(str.casefold, self.options):
            return None
        return Difference(f"Expected one of {', '.join(self.options)}, but got {describe(got)}.")


@dataclass(frozen=True)
class Number(Pattern):
    """Any number from `low` to `high`."""

    low: float = -math.inf
    high: float = math.inf

    def difference(self, got: Plain) -> Difference | None:
        if not isinstance(got, int | float):
            return not_a_number(got)
        if self.low <= got <= self.high:
            return None
        return Difference(
            f"Expected a number from {self.low:g} to {self.high:g}, but got {show_number(got)}."
        )


@dataclass(frozen=True)
class Frequencies(Pattern):
    """The results of `many_calls`, where outcome i has the probability `probabilities[i]`."""

    probabilities: Sequence[float]

    def difference(self, got: Plain) -> Difference | None:
        if not isinstance(got, list) or len(got) != DRAWS:
            return wrong_form(got, f"{DRAWS} draws")
        outcomes = range(len(self.probabilities))
        for result in got:
            if result not in outcomes:
                found = wrong_form(result, f"one whole number from 0 to {outcomes[-1]}")
                return replace(found, in_form=not isinstance(result, int))
        counts = Counter(got)
        for outcome, probability in enumerate(self.probabilities):
            share = counts[outcome] / DRAWS
            if abs(share - probability) > margin(probability):
                about = "about " if 0 < probability < 1 else ""
                return Difference(
                    f"In {DRAWS} calls, {outcome} came up {share:.1%} of the time. "
                    f"It should be {about}{probability:.1%}."
                )
        return None


@dataclass(frozen=True)
class Normal(Pattern):
    """DRAWS independent draws from a normal distribution, judged by their mean and spread."""

    mean: float
    deviation: float

    def difference(self, got: Plain) -> Difference | None:
        if not isinstance(got, list) or len(got) != DRAWS:
            return wrong_form(got, f"{DRAWS} draws")
        if strays := [draw for draw in got if not isinstance(draw, int | float)]:
            return not_a_number(strays[0])
        draws = np.array(got, dtype=float)
        reach = STANDARD_ERRORS * self.deviation / math.sqrt(DRAWS) + 1e-9
        with np.errstate(all="ignore"):
            mean, deviation = draws.mean(), draws.std(ddof=1)
        if abs(mean - self.mean) <= reach and abs(deviation - self.deviation) <= reach / 2**0.5:
            return None
        return Difference(
            f"In {DRAWS} draws the mean is {mean:.3g} and the standard deviation {deviation:.3g}. "
            f"They should be about {self.mean:.3g} and {self.deviation:.3g}."
        )


def margin(probability: float) -> float:
    """How far chance alone can move a share of DRAWS draws, by Bernstein's inequality."""
    if probability in (0, 1):
        return 0.0
    surprise = math.log(2 / FALSE_ALARM_RATE) / DRAWS
    variance = probability * (1 - probability)
    return surprise / 3 + math.sqrt((surprise / 3) ** 2 + 2 * variance * surprise)


def many_calls(choose: Callable[[np.random.Generator], object], seed: int = 0) -> list[object]:
    """Call a random function many times, for comparison with `Frequencies` or `Normal`."""
    rng = np.random.default_rng(seed)
    return [choose(rng) for _ in range(DRAWS)]
