"""Time lesson 06's fine-tuning step against the usual recipe, and compare what each learns.

    python -m benchmarks.fine_tuning [--data TruthfulQA.csv] [--steps 100]

Each recipe adds one change to the one before. All train gpt-neo-125m in float32 on batches of 8,
with the padding masked, on two cores.
"""

import argparse
import time
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch.utils.data import DataLoader
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks.runs import keep_to_two_cores
from helpers.language import downloading, load_questions
from helpers.language.questions import TRUTHFUL_QA
from tests.random_models import SMALL
from tests.solved import definitions

LESSON = definitions("06-language-models")
LEARNING_RATE = 5e-5
NOTABLY_WORSE = 0.05


@dataclass(frozen=True)
class Recipe:
    name: str
    usual: bool = False
    frozen: bool = False


RECIPES = [
    Recipe("usual: padded to 128, plain AdamW", usual=True),
    Recipe("grouped by length, fused AdamW"),
    Recipe("the solution: embeddings frozen too", frozen=True),
]


def collate(examples: list[list[int]], pad_id: int, width: int = 0) -> dict[str, torch.Tensor]:
    """A first row of `width` tokens, which is then dropped, makes the others at least as wide."""
    ids, mask = (rows[1:] for rows in LESSON["pad_batch"]([[0] * width, *examples], pad_id))
    return {"input_ids": ids, "attention_mask": mask, "labels": LESSON["make_labels"](ids, mask)}


def train(recipe: Recipe, split: Any, steps: int) -> tuple[float, float, float]:
    """The mean seconds for a step, and the held-out loss before and after."""
    torch.manual_seed(0)
    with downloading(SMALL):
        tokenizer = AutoTokenizer.from_pretrained(SMALL)
        model = AutoModelForCausalLM.from_pretrained(SMALL, dtype=torch.float32)
    model.get_input_embeddings().requires_grad_(not recipe.frozen)
    taught, held = (LESSON["QuestionsAndAnswers"](rows, tokenizer) for rows in split.values())
    tight = partial(collate, pad_id=tokenizer.eos_token_id)
    if recipe.usual:
        loader = DataLoader(taught, 8, shuffle=True, collate_fn=partial(tight, width=128))
        optimiser = torch.optim.AdamW(model.parameters(), lr=LEARNING_RATE)
    else:
        loader = LESSON["make_loader"](taught, tight)
        optimiser = LESSON["make_optimiser"](model, LEARNING_RATE)
    seconds = []

    def take_step(batch: dict[str, torch.Tensor]) -> None:
        start = time.perf_counter()
        LESSON["train_step"](model, batch, optimiser)
        seconds.append(time.perf_counter() - start)

    evaluate = partial(LESSON["held_out_loss"], model, LESSON["make_loader"](held, tight))
    _, held_out = LESSON["fine_tune"](take_step, evaluate, loader, steps, steps)
    return sum(seconds) / steps, held_out[0], held_out[steps]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", default=TRUTHFUL_QA, help="a CSV file, in place of the Hub's")
    parser.add_argument("--steps", type=int, default=100)
    arguments = parser.parse_args()
    keep_to_two_cores()
    torch.set_num_threads(2)
    split = load_questions(arguments.data).train_test_split(test_size=0.1, seed=0)
    results = [train(recipe, split, arguments.steps) for recipe in RECIPES]
    print(f"\n{'':<38}{'s a step':>9}{'times as fast':>15}{'held-out loss':>18}")
    for recipe, (seconds, before, after) in zip(RECIPES, results, strict=True):
        speed, losses = results[0][0] / seconds, f"{before:.3f} to {after:.3f}"
        print(f"{recipe.name:<38}{seconds:9.2f}{speed:15.1f}{losses:>18}")
    if results[-1][2] > results[0][2] + NOTABLY_WORSE:
        raise SystemExit("The solution learned less than the usual recipe.")


if __name__ == "__main__":
    main()
