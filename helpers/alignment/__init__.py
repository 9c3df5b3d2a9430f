"""The world of the seventh lesson: TokenWorld as tensors, and reviews for a real model to write."""

from helpers.alignment import plots, practice, reviews, watch, world

__all__ = ["plots", "practice", "reviews", "watch", "world"]
