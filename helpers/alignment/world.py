"""TokenWorld as tensors, with a row for each of its 121 sentences, and a simulated judge."""

import torch

from helpers.planning.tokens import LONGEST, TOKENS, TokenWorld, sentence_score

_mdp = TokenWorld().mdp
PREFIXES = [prefix for prefix, actions in _mdp.items() if actions]
_finished = [prefix for prefix, actions in _mdp.items() if not actions]


def _padded(rows: list[list[int]]) -> torch.Tensor:
    return torch.tensor([row + [0] * (LONGEST - len(row)) for row in rows])


SENTENCES = [" ".join(tokens) for tokens in _finished]
REWARDS = torch.tensor([sentence_score(tokens) for tokens in _finished])
IDS = _padded([[TOKENS.index(token) for token in tokens] for tokens in _finished])
STATES = _padded([[PREFIXES.index(each[:t]) for t in range(len(each))] for each in _finished])
"""For each token of a sentence, the position in PREFIXES of the tokens before it."""
MASK = _padded([[1] * len(tokens) for tokens in _finished])
FEATURES = torch.tensor(
    [[*map(each.count, TOKENS[:-1]), each[0] == "the"] for each in _finished], dtype=torch.float32
)
FEATURE_NAMES = ("each the", "each cat", "each sat", "starts with the")


def _habit(prefix: tuple[str, ...]) -> list[float]:
    """The reference's liking for each token. Like real text, it seldom says a word twice."""
    ending = 0.4 + 0.6 * len(prefix)
    return [*(0.08 if word in prefix else 1.0 for word in TOKENS[:-1]), ending]


REFERENCE = torch.tensor([_habit(prefix) for prefix in PREFIXES]).log()
"""The logits of a policy that stands for a pretrained model."""


def judge(first: torch.Tensor, second: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The chosen and the rejected of each pair of sentence numbers. Close pairs go either way."""
    first_wins = torch.rand(first.shape) < torch.sigmoid(REWARDS[first] - REWARDS[second])
    return first.where(first_wins, second), second.where(first_wins, first)
