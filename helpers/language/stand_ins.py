"""Simple parts that the checks pass to your functions, so that no slip costs you points twice."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import torch

from helpers.arguments import InputError, explained

Tokens: TypeAlias = Sequence[int]
Predict: TypeAlias = Callable[[Sequence[Tokens]], torch.Tensor]


def stripped(text: object) -> object:
    return text.strip() if isinstance(text, str) else text


def chain(first: Sequence[float], *after: Sequence[float]) -> Predict:
    """A predictor with the probabilities `first` at the start, and `after[t]` after token t."""
    return lambda texts: torch.tensor([after[t[-1]] if t else first for t in texts]).log()


def searched(
    search: Callable[..., Any], predict: Predict, width: int, new_tokens: int, end: int
) -> Any:
    """The result of a beam search, given a slow step that scores every text from its start."""

    after = functools.cache(lambda *text: predict([list(text)])[0].tolist())

    def score(text: Tokens) -> float:
        return math.fsum(after(*text[:n])[token] for n, token in enumerate(text))

    def step(beams: Sequence[tuple[Tokens, float]], log_probs: torch.Tensor, keep: int) -> Any:
        if len(beams) > width:
            raise InputError(f"There are {len(beams)} beams. Keep only the best `width` of them.")
        wanted = predict([text for text, _ in beams])
        if log_probs.shape != wanted.shape or not torch.allclose(log_probs, wanted, atol=1e-3):
            raise InputError("Call `predict` anew for each step, on the present beams' tokens.")
        texts = [[*text, token] for text, _ in beams for token in range(log_probs.shape[1])]
        return [(text, score(text)) for text in sorted(texts, key=score, reverse=True)[:keep]]

    return search(predict, width, new_tokens, end, step)


def examples_of(dataset: Any) -> list[Any]:
    examples = [dataset[index] for index in range(len(dataset))]
    if stray := [type(each).__name__ for each in examples if not isinstance(each, list)]:
        raise InputError(f"An example must be a plain list of token ids, not a {stray[0]}.")
    return examples


def epochs_of(
    make_loader: Callable[..., Iterable[Any]], lengths: Sequence[int], batch_size: int
) -> list[list[list[int]]]:
    """Twenty passes over a loader. Each example is shown as its length."""

    def collate(examples: Sequence[Tokens]) -> dict[str, list[int]]:
        return {"lengths": [len(example) for example in examples]}

    dataset = [[5 * length % 7] * length for length in lengths]
    loader = make_loader(dataset, collate, batch_size)
    advice = "The DataLoader needs a batch_sampler of lists of positions, and a collate_fn."
    with explained(advice, IndexError, RuntimeError, TypeError):
        return [[batch["lengths"] for batch in loader] for _ in range(20)]


def run_loop(
    fine_tune: Callable[..., Any], epoch: int, steps: int, every: int, scale: float = 1
) -> dict[str, Any]:
    """A loop's results on batches that are numbers: 11, 12, … in epoch 1, and 21, 22, … in 2.

    A step's loss is its batch, and the held-out loss is the number of steps so far, times `scale`.
    """
    seen: list[int] = []

    class Loader:
        epochs = 0

        def __len__(self) -> int:
            return epoch

        def __iter__(self) -> Iterator[int]:
            self.epochs += 1
            yield from range(10 * self.epochs + 1, 10 * self.epochs + epoch + 1)

    def take_step(batch: int) -> float:
        seen.append(batch)
        if len(seen) > 1000:
            raise InputError("Your loop has taken 1000 steps, and does not stop.")
        return scale * batch

    with explained("The loader has run out. Go over it again for the next epoch.", StopIteration):
        returned = fine_tune(take_step, lambda: scale * len(seen), Loader(), steps, every)
    return {"batches": seen, "returned": returned}
