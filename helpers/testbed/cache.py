"""Finished runs on disk, under the fingerprint of all that they depend on."""

import contextlib
import hashlib
import os
from pathlib import Path

import numpy as np

from helpers.testbed.curves import Curves

FOLDER = Path(".bandit-cache")


def load(key: str, steps: int) -> Curves:
    """The stored runs: none, if their file is missing or damaged."""
    empty = Curves.empty(steps)
    with contextlib.suppress(OSError):
        stored = (FOLDER / key).read_bytes()
        checksum, body = stored[:32], stored[32:]
        if checksum == _checksum(key, body):
            numbers = np.frombuffer(body)
            return Curves(int(numbers[0]), numbers[1:].reshape(empty.sums.shape))
    return empty


def store(key: str, curves: Curves) -> None:
    body = np.append(curves.runs, curves.sums).tobytes()
    draft = FOLDER / f"{key}.{os.getpid()}"
    try:
        FOLDER.mkdir(exist_ok=True)
        draft.write_bytes(_checksum(key, body) + body)
        draft.replace(FOLDER / key)
    except OSError as error:
        print(f"These runs could not be stored in {FOLDER}: {error.strerror}.")


def _checksum(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).digest()
