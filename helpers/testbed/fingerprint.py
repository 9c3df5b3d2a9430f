"""A hash of objects that changes with their parameters, their code and all that the code uses.

A notebook's classes have no source file to look at, so this goes by the compiled code. It leaves
out file names and line numbers, which change whenever a kernel restarts.
"""

import dis
import functools
import hashlib
import importlib
import io
import pickle
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

# Python's own bookkeeping, which does not affect what a class or a module does.
UNSEEN = {
    *["__annotations__", "__builtins__", "__cached__", "__dict__", "__doc__", "__file__"],
    *["__firstlineno__", "__loader__", "__orig_bases__", "__path__", "__slotnames__", "__spec__"],
    *["__weakref__", "__dataclass_fields__", "__dataclass_params__", "_abc_impl"],
}


def fingerprint(*objects: object) -> str | None:
    """None if something among them, such as an open file, has no value that could be compared."""
    file = io.BytesIO()
    try:
        _Describer(file).dump((sys.version, np.__version__, objects))
    except Exception:  # pickling runs the objects' own code, which may raise anything
        return None
    return hashlib.sha256(file.getvalue()).hexdigest()


class _Describer(pickle.Pickler):
    """Pickles the user's code by what it does, where plain pickle would store only its name."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=4)
        self.fast = True  # or the bytes would depend on which equal values are the same object
        self._seen: dict[Any, int] = {}

    def persistent_id(self, thing: Any) -> Any:
        """A set's order differs from one process to the next."""
        if type(thing) not in (set, frozenset):
            return None
        is_plain = all(isinstance(item, str | int | float) for item in thing)
        return sorted(map(repr, thing)) if is_plain else list(thing)

    def reducer_override(self, thing: Any) -> Any:
        parts = self._parts(thing)
        return NotImplemented if parts is None else (tuple, (parts,))

    def _parts(self, thing: Any) -> list[Any] | None:
        match thing:
            case np.random.Generator() | np.random.RandomState():
                return ["random numbers"]
            case CodeType():
                names = [thing.co_names, thing.co_varnames, thing.co_freevars]
                return [thing.co_code, thing.co_consts, thing.co_exceptiontable, *names]
            case property():
                return [thing.fget, thing.fset]
            case functools.cached_property():
                return [thing.func]
            case FunctionType():
                home = thing.__globals__.get("__name__")
            case ModuleType():
                home = thing.__name__
            case type() if thing is not tuple:
                home = thing.__module__
            case _:
                # Such as a static method, or a function with a cache.
                return [thing.__wrapped__] if hasattr(thing, "__wrapped__") else None
        if _is_library(home):
            name = getattr(thing, "__qualname__", "")
            return [home, name, vars(thing).get("__wrapped__")]
        if thing in self._seen:
            return [self._seen[thing]]
        self._seen[thing] = len(self._seen)
        return self._own_parts(thing)

    def _own_parts(self, thing: type | FunctionType | ModuleType) -> list[Any]:
        members = [item for item in vars(thing).items() if item[0] not in UNSEEN]
        if not isinstance(thing, FunctionType):
            return [getattr(thing, "__bases__", ()), members]
        used = list(_used_by(thing.__code__, thing.__globals__))
        enclosed = [cell.cell_contents for cell in thing.__closure__ or ()]
        return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, used, enclosed, members]


def _used_by(code: CodeType, space: dict[str, Any]) -> Iterator[object]:
    """The globals that code reads, and the modules that it imports."""
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            yield space.get(step.argval)
        elif step.opname == "IMPORT_NAME":
            yield importlib.import_module(step.argval)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _used_by(constant, space)


def _is_library(module: str | None) -> bool:
    package = str(module).partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    is_installed = package in sys.stdlib_module_names or "-packages" in file
    return is_installed and package not in ("helpers", "__main__")
