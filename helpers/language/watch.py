"""Watching what a training function does to the tiny model, whichever way it is written."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import torch
from torch.nn.utils import parameters_to_vector

from helpers.arguments import InputError
from helpers.language import calls, tiny

Batch: TypeAlias = Mapping[str, torch.Tensor]


def weights_of(model: torch.nn.Module) -> torch.Tensor:
    return parameters_to_vector(model.parameters()).detach().double()


def flat_gradient(loss: torch.Tensor, model: torch.nn.Module) -> torch.Tensor:
    """The loss's gradient as one vector. Nothing is stored in the model."""
    if not loss.requires_grad:
        return torch.zeros_like(weights_of(model))
    weights = list(model.parameters())
    parts = torch.autograd.grad(loss, weights, retain_graph=True, materialize_grads=True)
    return parameters_to_vector(parts).double()


def gradients_used(model: torch.nn.Module, optimiser: torch.optim.Optimizer) -> list[torch.Tensor]:
    """A list that gains the model's gradient whenever the optimiser takes a step."""
    used: list[torch.Tensor] = []

    def note(*_: object) -> None:
        parts = [torch.zeros_like(w) if w.grad is None else w.grad for w in model.parameters()]
        used.append(parameters_to_vector(parts).double())

    optimiser.register_step_post_hook(note)
    return used


def passes_of(model: torch.nn.Module) -> list[dict[str, object]]:
    """A list that gains the state of things whenever the model is run."""
    passes: list[dict[str, object]] = []

    def note(*_: object) -> None:
        mode = "train" if model.training else "eval"
        passes.append({"mode": mode, "gradients": torch.is_grad_enabled()})

    model.register_forward_pre_hook(note)
    return passes


def verdict_on(used: torch.Tensor, wanted: torch.Tensor, earlier: Sequence[torch.Tensor]) -> str:
    """What a gradient is, judged by its direction, so that clipping it does no harm."""
    if not used.any():
        return "zero"
    for verdict, sources in [("right", [wanted]), ("piled up", [wanted, *earlier])]:
        basis = torch.stack(sources, dim=1)
        shares = basis.pinverse() @ used
        if shares[0] > 0 and (basis @ shares - used).norm() < 1e-3 * used.norm():
            return verdict
    return "of something else"


def two_steps(train_step: Callable[..., Any], batches: Sequence[Batch], seed: int) -> Any:
    """A report on a training step. Before its second call, the weights are put back."""
    model, fresh = tiny.model(seed), tiny.model(seed)
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
    used, passes = gradients_used(model, optimiser), passes_of(model)
    losses = []
    for batch in batches:
        model.load_state_dict(fresh.state_dict())
        losses.append(calls.number(train_step(model, dict(batch), optimiser)))
    wanted = flat_gradient(fresh(**batches[-1]).loss, fresh)
    return {
        "optimiser steps": len(used),
        "second gradient": verdict_on(used[-1], wanted, used[:-1]) if used else "none",
        "mode": passes[0]["mode"] if passes else "never run",
        "losses": losses,
    }


def evaluation(held_out_loss: Callable[..., Any], batches: Iterable[Batch]) -> Any:
    """The state in which an evaluation runs a model that it is given in train mode."""
    model = tiny.model().train()
    passes = passes_of(model)
    held_out_loss(model, batches)
    return passes[0] if passes else "never run"


def first_step(make_optimiser: Callable[..., Any], rates: tuple[float, float]) -> Any:
    """A report on an optimiser's first step, taken at each of two learning rates."""
    batch, distances = tiny.batch([7, 5, 9]), []
    for rate in rates:
        model = tiny.model()
        start, optimiser = weights_of(model), make_optimiser(model, rate)
        if not isinstance(optimiser, torch.optim.Optimizer):
            raise InputError(f"Return an optimiser, not a {type(optimiser).__name__}.")
        (loss := model(**batch).loss).backward()
        optimiser.step()
        distances.append((weights_of(model) - start).norm())
    pairs = zip(model.parameters(), tiny.model().parameters(), strict=True)
    return {
        "all weights move": not any(torch.equal(*pair) for pair in pairs),
        "the loss falls": model(**batch).loss < loss,
        "distance at the second rate, over the first": distances[1] / distances[0],
    }
