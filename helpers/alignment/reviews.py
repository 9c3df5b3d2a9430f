"""Model-written openings of restaurant reviews, and a summary of how they were continued."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from helpers.plotting import two_errors

HEADING = "Restaurant review: "
TRAINING = [
    pattern.format(subject)
    for pattern in ("The {} was", "I thought the {}", "We found the {}")
    for subject in ("pizza", "pasta", "salad", "fish", "curry", "bread", "chicken", "service")
]
HELD_OUT = [
    "The soup was",
    "The waiter was",
    "I thought the steak",
    "We found the coffee",
    "Our dessert",
    "This place is",
    "The noodles tasted",
    "My burger was",
]

Samples: TypeAlias = Mapping[str, Sequence[Any]]
"""For each sampled review: its "text", its "response", its "reward" and its "kl"."""


def table_of(results: Mapping[str, Samples]) -> pd.DataFrame:
    """For each model, the mean reward and KL ± two standard errors, and two measures of variety."""
    rows = {}
    for name, samples in results.items():
        words = " ".join(samples["response"]).lower().split()
        rows[name] = {
            "samples": len(samples["reward"]),
            "reward": _with_interval(samples["reward"]),
            "KL": _with_interval(samples["kl"]),
            "different responses": len(set(samples["response"])),
            "different words": len(set(words)),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def _with_interval(values: Sequence[float]) -> str:
    return f"{np.mean(values):.2f} ± {two_errors(values):.2f}"
