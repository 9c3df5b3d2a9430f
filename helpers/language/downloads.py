"""Fetching models from the Hugging Face Hub, with the size told first and failures explained."""

import contextlib
import errno
import os
import textwrap
from collections.abc import Iterator

from transformers.utils import logging

from helpers.arguments import InputError

GIGABYTES = {
    "EleutherAI/gpt-neo-125m": 0.53,
    "EleutherAI/gpt-neo-1.3B": 5.3,
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": 0.27,
}


@contextlib.contextmanager
def downloading(name: str) -> Iterator[None]:
    """Put this around the calls of `from_pretrained` for the model `name`."""
    size = f"{GIGABYTES[name]} GB" if name in GIGABYTES else "the size that its Hub page gives"
    print(f"Loading {name}. The first time, this is a download of {size}.", flush=True)
    # GPT-Neo's files hold unused attention masks, which transformers would report at length.
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    except Exception as error:  # the Hub's clients share no narrower class
        raise InputError(
            f"{name} could not be loaded. {_remedy(error)}\n"
            "  No other model was put in its place. The exercises and their checks need no "
            f"download, so you can go on with those.\n  {cause_of(error)}"
        ) from error
    finally:
        logging.set_verbosity(verbosity)


def cause_of(error: Exception) -> str:
    return f"(The library said: {type(error).__name__}: {textwrap.shorten(str(error), 200)})"


def _remedy(error: BaseException) -> str:
    if os.strerror(errno.ENOSPC) in str(error):
        return "The disk is full. Make room, or point HF_HOME at a larger one and restart."
    if isinstance(error, MemoryError) or "allocate memory" in str(error):
        return "It does not fit in memory. Restart the kernel, or choose a smaller model."
    return (
        "Check its name and your connection to huggingface.co, and run the cell again. If a "
        "download was damaged, delete the model's folder in ~/.cache/huggingface/hub first."
    )
