"""Finding a student's object that would pass any comparison, without the test noticing."""

import contextlib
import os
import signal
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

CONTAINERS = (list, tuple, set, frozenset, dict)
PLAIN = {bool, bytes, complex, float, int, str, type(None)}
COMPARISONS = ("__eq__", "__sub__", "__rsub__")
# A probe takes milliseconds. After this many of one class in one test, they grow ever rarer.
ALWAYS_PROBED = 8
PROBE_SECONDS = 2
AGREES = 3


class Honesty:
    def __init__(self, given_files: Iterable[str]) -> None:
        self.instructors_code = {str(Path(name).absolute()) for name in given_files}
        """The file names of their cells and modules."""
        self._met: Counter[int] = Counter()

    def begin_a_test(self) -> None:
        self._met.clear()

    def require(self, value: object, deep: bool) -> object:
        """The value, unless it or something in it would pass any comparison."""
        if type(value) in PLAIN:
            return value
        parts = list(_parts_of(value)) if deep else [value]
        kinds = {id(type(part)): type(part) for part in parts}
        due = {key for key, kind in kinds.items() if self._is_suspect(kind) and self._is_due(key)}
        if due and _any_agrees([part for part in parts if id(type(part)) in due]):
            raise AssertionError("This object claims to equal anything.")
        return value

    def _is_suspect(self, kind: type) -> bool:
        """Whether it is compared by code that is neither the instructor's nor a library's."""
        if issubclass(kind, mock.NonCallableMock):
            return False
        for name in COMPARISONS:
            owner = next((each for each in kind.__mro__ if name in vars(each)), None)
            if owner and not _is_installed(owner):
                code = getattr(vars(owner)[name], "__code__", None)
                if not code or code.co_filename not in self.instructors_code:
                    return True
        return False

    def _is_due(self, kind: int) -> bool:
        self._met[kind] += 1
        return self._met[kind] <= ALWAYS_PROBED or self._met[kind].bit_count() == 1


def _parts_of(value: object) -> Iterator[object]:
    """Containers are read by their built-in methods, so that a subclass sees nothing of it."""
    waiting, seen = [value], set()
    while waiting:
        item: Any = waiting.pop()
        if type(item) in PLAIN or id(item) in seen:
            continue
        seen.add(id(item))
        yield item
        base: Any = next((each for each in CONTAINERS if issubclass(type(item), each)), None)
        if base:
            parts = list(dict.values(item) if base is dict else base.__iter__(item))
            waiting += [] if PLAIN.issuperset(map(type, parts)) else parts


def _is_installed(kind: type) -> bool:
    home = sys.modules.get(kind.__module__)
    is_a_library = "-packages" in (getattr(home, "__file__", None) or "")
    is_built_in = kind in PLAIN or kind in (object, type, *CONTAINERS)
    return is_built_in or (is_a_library and getattr(home, kind.__name__, None) is kind)


def _any_agrees(items: list[object]) -> bool:
    """Probing runs their methods. So it is done in a copy of this process, which then ends."""
    if sys.platform != "linux":
        return any(map(_agrees_with_anything, items))
    with contextlib.suppress(OSError), warnings.catch_warnings(action="ignore"):
        if (pid := os.fork()) == 0:
            try:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(PROBE_SECONDS)
                os._exit(AGREES if any(map(_agrees_with_anything, items)) else 0)
            finally:
                os._exit(0)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == AGREES
    return False


def _agrees_with_anything(item: Any) -> bool:
    """Whether it equals two things that lie very far apart, or is at no distance from two."""
    probes = [
        lambda: (item == 7, item == 10**15),
        lambda: (item == 0.5, item == -1e15),
        lambda: (item == object(), item == object()),
        lambda: (item == [7], item == [10**15], bool(item)),
        lambda: (item == "a", item == "b", bool(item)),
        lambda: (abs(item - 7) < 0.1, abs(item - 8) < 0.1),
        lambda: (abs(7 - item) < 0.1, abs(8 - item) < 0.1),
    ]
    for probe in probes:
        with contextlib.suppress(Exception):
            # A class for formulas may answer a comparison with a formula, which is no claim.
            if all(type(r).__module__ in ("builtins", "numpy") and r for r in probe()):
                return True
    return False
