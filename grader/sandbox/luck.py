"""Random numbers that are the same on every regrade, whether or not the code asks for a seed.

An unseeded generator gets its seed from the system. Here those bytes come from a fixed stream
instead, so two generators in one run still differ.
"""

import ctypes
import gc
import importlib.util
import os
import random
import sys
import tempfile
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any

# No exercise asks for this one, so an answer that forgets its seed does not pass by luck.
SEED = 2_718_281_829
_system_bytes, _seed = os.urandom, random.Random.seed


class Entropy:
    """Each module draws from a stream of its own while it is imported, and the cells from another.

    So a cell's numbers do not depend on which libraries the server had imported beforehand.
    """

    def __init__(self) -> None:
        self.start_as("")

    def start_as(self, process: str) -> None:
        self._process, self._children = process, 0
        self._streams: dict[str, random.Random] = {}

    def take(self, size: int, /) -> bytes:
        if (module := _running_module()) not in self._streams:
            self._streams[module] = random.Random(f"{self._process} {module}")
        return self._streams[module].randbytes(size)

    def number(self, size: int) -> int:
        return int.from_bytes(self.take(size))

    def count_a_child(self) -> None:
        self._children += 1

    def become_the_child(self) -> None:
        self.start_as(f"{self._process}/{self._children}")
        random.seed()


entropy = Entropy()


def replace_the_systems_entropy() -> None:
    """Before any library is imported, since some keep a reference to these functions."""

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed(self, entropy.number(32) if a is None else a, version)

    def urandom(size: int, /) -> bytes:
        return entropy.take(size)

    urandom.__module__, urandom.__qualname__ = "os", "urandom"  # so that it can be pickled
    vars(os)["urandom"] = vars(random)["_urandom"] = urandom  # numpy and secrets use these
    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed
    # Temporary names stay unknown to classmates, with whom /dev/shm may be shared.
    vars(tempfile)["_Random"] = lambda: random.Random(_system_bytes(32))
    sys.meta_path.insert(0, SeedingFinder())
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=entropy.count_a_child, after_in_child=entropy.become_the_child)


def start_afresh() -> None:
    entropy.start_as("")
    random.seed(SEED)
    for name in SEEDERS.keys() & sys.modules:
        SEEDERS[name](sys.modules[name])


def _seed_torch(torch: Any) -> None:
    def seed(generator: Any) -> int:
        """torch's own asks the system without going through Python."""
        generator.manual_seed(number := entropy.number(7))
        return number

    # A class written in C refuses setattr, and torch would not take another class in its place.
    (methods,) = gc.get_referents(vars(torch.Generator))
    methods["seed"] = seed
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(torch.Generator))
    torch.manual_seed(SEED)


SEEDERS: dict[str, Callable[[Any], None]] = {
    "numpy.random": lambda module: module.seed(SEED),
    "torch": _seed_torch,
}


class SeedingFinder:
    """Seeds a library's global generator as soon as the library has been imported."""

    def __init__(self) -> None:
        self._is_searching = False

    def find_spec(
        self, name: str, _path: Sequence[str] | None, _target: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        if name not in SEEDERS or self._is_searching or name in sys.modules:
            return None
        self._is_searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._is_searching = False
        if spec and spec.loader and spec.submodule_search_locations:
            load = spec.loader.exec_module

            def load_and_seed(module: ModuleType) -> None:
                load(module)
                SEEDERS[name](module)

            spec.loader.exec_module = load_and_seed  # type: ignore[method-assign]
        return spec


def _running_module() -> str:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return str(frame.f_globals.get("__name__")) if frame else ""
