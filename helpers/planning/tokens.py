"""Writing a sentence, as a decision process."""

from collections.abc import Sequence
from typing import TypeAlias

from helpers.planning.world import Mdp, Outcome, TableWorld

Prefix: TypeAlias = tuple[str, ...]

TOKENS = ("the", "cat", "sat", "eos")
LONGEST = 4


class TokenWorld(TableWorld[Prefix]):
    """Write a sentence, token by token. A state is the tuple of tokens so far.

    Actions
        The next token: the, cat, sat, or eos for "end of sentence".
    Observations
        The prefix's position in `states`.
    Rewards
        0 until the last step, which pays the sentence's score.
    Start
        The empty prefix, ().
    End
        After eos, or after four tokens.
    """

    def __init__(self) -> None:
        mdp: Mdp[Prefix] = {}
        prefixes: list[Prefix] = [()]
        for prefix in prefixes:
            tokens = () if _is_finished(prefix) else TOKENS
            mdp[prefix] = {token: [_outcome((*prefix, token))] for token in tokens}
            prefixes += [(*prefix, token) for token in tokens]
        super().__init__(mdp, (), TOKENS)


def sentence_score(tokens: Sequence[str]) -> float:
    words = [token for token in tokens if token != "eos"]
    if not words:
        return -1.0
    cats = words.count("cat")
    opening = 1.0 if words[0] == "the" else -0.5
    subject = {0: -0.5, 1: 1.5}.get(cats, -0.8 * (cats - 1))
    in_order = cats > 0 and "sat" in words and words.index("cat") < words.index("sat")
    return opening + subject + in_order - 0.25 * len(words)


def _is_finished(prefix: Prefix) -> bool:
    return "eos" in prefix or len(prefix) == LONGEST


def _outcome(prefix: Prefix) -> Outcome[Prefix]:
    return 1.0, prefix, sentence_score(prefix) if _is_finished(prefix) else 0.0
