"""Where a model runs, and what to do when that goes wrong."""

import os
import re
from typing import Any

import torch
from IPython.core.getipython import get_ipython

from helpers.arguments import InputError

ADVICE = {
    r"out of memory|can't allocate memory|ALLOC_FAILED": (
        "The device's memory is full. Restart the kernel to empty it (on Colab: Runtime → Restart "
        "session), close other notebooks that hold a model, and run the cells from the top. If it "
        'fills up again, choose a smaller model or batch, or set DEVICE = pick_device("cpu").'
    ),
    r"on the same device|not been allocated on MPS|but expected on mps": (
        "A tensor is on another device than the one that it is used with. In an exercise, move it "
        "with .to(model.device) or .to(other_tensor.device). Do not use DEVICE there: the checks' "
        "tiny model is on the CPU, even when the real one is not."
    ),
    r"Tensor.cpu\(\)|doesn't support float64": (
        "A tensor on a GPU cannot become a numpy array, and on Apple's GPU it cannot be float64. "
        "Keep to PyTorch and float32."
    ),
}


def pick_device(wanted: str = "auto") -> str:
    """The device wanted or, for "auto", the fastest one here. It prints which that is."""
    # Grading uses only the tiny model, which stays on the CPU.
    device = "cpu" if os.environ.get("NBGRADER_EXECUTION") else _available(wanted)
    if (shell := get_ipython()) and advise not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", advise)
    print(f"The real models will run on {_described(device)}.")
    return device


def advise(result: Any) -> None:
    """IPython calls this after every cell, to follow PyTorch's error with what to do."""
    if isinstance(error := result.error_in_exec, RuntimeError | TypeError):
        for symptom, advice in ADVICE.items():
            if re.search(symptom, str(error)):
                print(f"✗ {advice}")


def _available(wanted: str) -> str:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    devices = [*filter(present.get, present), "cpu"]
    if wanted not in ("auto", *devices):
        raise InputError(
            f"There is no device {wanted!r} here. Choose one of {['auto', *devices]}. "
            "On Colab, Runtime → Change runtime type offers a T4 GPU."
        )
    return devices[0] if wanted == "auto" else wanted


def _described(device: str) -> str:
    if device == "cuda":
        card = torch.cuda.get_device_properties(device)
        return f"the GPU {card.name}, which has {card.total_memory / 1e9:.1f} GB"
    return "Apple's GPU, through MPS" if device == "mps" else "the CPU"
