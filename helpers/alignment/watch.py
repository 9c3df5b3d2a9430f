"""Watching what a GRPO update does to two tiny models, whichever way it is written."""

from collections.abc import Callable
from typing import Any

import torch

from helpers.language import calls, tiny
from helpers.language.watch import flat_gradient, gradients_used, passes_of, verdict_on, weights_of


def update(grpo_update: Callable[..., Any], passes: int, seed: int) -> dict[str, Any]:
    """A report on an update of one tiny model beside another, with a made-up score and loss."""
    policy, reference, ids = tiny.model(seed), tiny.model(seed + 1), tiny.batch([6, 6])["input_ids"]
    optimiser = torch.optim.SGD(policy.parameters(), lr=0.5)
    used, wanted, given = gradients_used(policy, optimiser), [], []

    def log_probs_of(model: torch.nn.Module) -> torch.Tensor:
        logits: torch.Tensor = model(ids, attention_mask=torch.ones_like(ids)).logits
        return logits.log_softmax(dim=-1)[..., :3].mean(dim=-1)

    def loss_of(
        log_probs: torch.Tensor, old_log_probs: torch.Tensor, reference_log_probs: torch.Tensor
    ) -> torch.Tensor:
        given.append((old_log_probs, reference_log_probs))
        target = (0.3 * old_log_probs + 0.2 * reference_log_probs).detach()
        # Small enough that clipping its gradient changes nothing.
        loss = 0.04 * (log_probs - target).square().mean()
        wanted.append(flat_gradient(loss, policy))
        return loss

    starts = {"policy": log_probs_of(policy), "reference": log_probs_of(reference)}
    anchored, runs = weights_of(reference), passes_of(policy)

    def origin(log_probs: torch.Tensor) -> str:
        if log_probs.requires_grad:
            return "still recording gradients"
        known = (name for name, start in starts.items() if torch.allclose(log_probs, start))
        return next((f"the {name} at the start" for name in known), "something else")

    losses = grpo_update(policy, reference, optimiser, log_probs_of, loss_of, passes)
    old, anchor = map(origin, given[-1]) if given else ("never used", "never used")
    return {
        "optimiser steps": len(used),
        "old log-probabilities": old,
        "reference log-probabilities": anchor,
        "the reference moved": not torch.equal(weights_of(reference), anchored),
        "last gradient": verdict_on(used[-1], wanted[-1], used[:-1]) if used and given else "none",
        "modes": sorted({str(run["mode"]) for run in runs}),
        "losses": list(map(calls.number, losses)) if isinstance(losses, list) else losses,
    }
