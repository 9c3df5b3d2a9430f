"""`expect`: what passes, and what a student is told when it does not."""

import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from helpers import Choice, Frequencies, Number, expect, many_calls
from helpers.checks import Check, CheckFailed
from helpers.patterns import DRAWS, FALSE_ALARM_RATE, margin
from helpers.plain import to_plain

data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text("abc"), inner, max_size=3),
    max_leaves=12,
)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (np.array([[1, 2]]), [(1.0, 2.0)]),
        (pd.Series([0.5, 2]), np.array([0.5, 2])),
        (pd.DataFrame({"a": [1]}), {"a": [1]}),
        (np.float32(0.1), 0.1),
        (0.1 + 0.2, 0.3),
        (Fraction(1, 4), Decimal("0.25")),
        (np.array(3), 3),
        (range(2), [False, True]),
        ({np.int64(1): np.nan}, {1: np.nan}),
        ({2, 1}, {1, 2}),
        (" (b) ", Choice("A", "B")),
        ({"p": 0.5}, {"p": Number(0, 1)}),
        ([1, 2, 3], lambda got: len(got) == 3),
    ],
)
def test_a_right_answer_in_any_container_gets_a_tick(got, expected, capsys):
    expect(got, expected, "it")
    assert capsys.readouterr().out == "✓ it\n"


def test_a_tensor_is_compared_by_its_numbers():
    import torch

    assert to_plain(torch.tensor([[0.5, 2.0]], requires_grad=True)) == [[0.5, 2.0]]


@pytest.mark.parametrize(
    ("got", "expected", "told"),
    [
        (..., 1, "Not attempted"),
        ({"a": 1, "b": ...}, {"a": 1, "b": 2}, "Not attempted"),
        (None, [1], "Is a `return` missing?"),
        ("1.5", 1.5, "Expected a number, but got the text '1.5'"),
        ((1, 5), 1.5, "a point, not a comma"),
        ([1], [1, 2], "Expected a sequence of length 2, but got a sequence of length 1"),
        ([[1, 2], [3, 5]], [[1, 2], [3, 4]], "At result[1][1]: Expected 4, but got 5."),
        ({"a": 1}, {"b": 1}, "The key 'b' is missing"),
        ((n for n in [1]), [1], "an object of type generator"),
        (10**6 + 1, 10**6, "Expected 1000000, but got 1000001"),
        (10**400, 1.0, "enormous"),
        (np.nan, 0, "but got nan"),
        (41, Number(0, 1), "from 0 to 1"),
        (3, Choice("A"), "a choice in quotes"),
        (3, lambda got: len(got) == 3, "does not have this property"),
        (many_calls(lambda rng: 0), Frequencies([0.5, 0.5]), "0 came up 100.0% of the time"),
        (many_calls(lambda rng: [0]), Frequencies([0.5, 0.5]), "one whole number from 0 to 1"),
    ],
)
def test_a_wrong_answer_is_told_what_is_wrong(got, expected, told):
    with pytest.raises(CheckFailed) as raised:
        expect(got, expected, "it")
    assert told in str(raised.value)


def test_a_named_mistake_replaces_the_general_hint():
    check = Check([1.5, -0.5], "it", mistakes={"Truncated?": [1, 0]}, hint="Look again.")
    assert check.judge([1, 0]).hint == "Truncated?"
    assert check.judge([2, 0]).hint == "Look again."


def test_within_sets_the_tolerance():
    assert Check(1.35, "it", within=0.006).judge(1.355) is None
    assert Check(1.35, "it", within=0.006).judge(1.36) is not None


@given(data)
def test_any_value_equals_itself_after_the_trip_to_the_grader(value):
    assert Check(value, "it").judge(json.loads(json.dumps(to_plain(value)))) is None


@given(data, data | st.sampled_from([Choice("A"), Number(0, 1), Frequencies([1])]))
def test_the_words_for_feedback_never_depend_on_a_value(got, expected):
    failure = Check(expected, "it", hint="Hm.").judge(to_plain(got))
    assert failure is None or failure.hint in {
        "Hm.",
        "The result has the wrong type or shape. Hm.",
        "The result is None. Is a `return` missing?",
    }


@pytest.mark.parametrize("p", [0.001, 0.02, 0.1, 1 / 3, 0.5, 0.98])
def test_chance_alone_almost_never_fails_a_frequency_check(p):
    low, high = DRAWS * (p - margin(p)), DRAWS * (p + margin(p))
    assert binom.cdf(low, DRAWS, p) + binom.sf(high, DRAWS, p) < FALSE_ALARM_RATE
    assert margin(p) < 0.08
