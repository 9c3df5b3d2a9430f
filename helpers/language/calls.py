"""Calling a function of tensors as the lesson's later cells will, to see what they would meet."""

from collections.abc import Callable
from typing import Any

import torch

from helpers.arguments import InputError


def tensor(result: Any) -> Any:
    """The result, unless it is of a kind that later cells could not use."""
    if result is not None and not torch.is_tensor(result):
        raise InputError(f"Return a tensor, not an object of type {type(result).__name__}.")
    return result


def whole(result: Any) -> Any:
    if tensor(result) is not None and result.dtype != torch.long:
        raise InputError(f"Token ids must have the dtype torch.long, not {result.dtype}.")
    return result


def number(result: Any) -> Any:
    if torch.is_tensor(result):
        raise InputError("A loss is still a tensor. Use .item() to get a Python number.")
    return result


def ids_and_mask(result: Any) -> Any:
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise InputError("Return a pair of tensors: the ids, and then the mask.")
    return whole(result[0]), tensor(result[1])


def value(function: Callable[..., Any], *arguments: Any) -> Any:
    """The tensor that a function returns. Lists become tensors, and must be left unchanged."""
    originals = list(map(_as_tensor, arguments))
    copies = [each.clone() if torch.is_tensor(each) else each for each in originals]
    result = tensor(function(*copies))
    for original, copy in zip(originals, copies, strict=True):
        if torch.is_tensor(original) and not torch.equal(original, copy):
            raise InputError("You change an argument. Write x = x + y, in place of x += y.")
    return result


def traced(function: Callable[..., Any], *arguments: Any, by: int = 0) -> dict[str, Any]:
    """A function's value, and the gradient of its sum with respect to the argument `by`.

    The gradient is None if the value is cut off from that argument.
    """
    tensors = list(map(_as_tensor, arguments))
    watched = tensors[by].requires_grad_()
    result = value(function, *tensors)
    if result is not None and result.requires_grad:
        result.sum().backward()
    return {"value": result, "gradient": watched.grad}


def _as_tensor(argument: Any) -> Any:
    return torch.tensor(argument) if isinstance(argument, list) else argument
