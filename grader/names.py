"""The global names that a cell binds and reads, which tell how cells depend on one another."""

import ast
import builtins
import functools
import symtable
from collections.abc import Iterator
from dataclasses import dataclass

from grader.cells import statements


@dataclass(frozen=True)
class Names:
    imported: frozenset[str] = frozenset()
    defined: frozenset[str] = frozenset()
    needed: frozenset[str] = frozenset()
    """Read by the cell, and neither bound by it nor built in."""

    @property
    def bound(self) -> frozenset[str]:
        return self.imported | self.defined


@functools.lru_cache(maxsize=2000)
def names_in(source: str) -> Names:
    try:
        table = symtable.symtable(ast.unparse(ast.Module(statements(source), [])), "", "exec")
    except (MemoryError, RecursionError, SyntaxError, ValueError):
        return Names()
    symbols = table.get_symbols()
    imported = frozenset(symbol.get_name() for symbol in symbols if symbol.is_imported())
    defined = frozenset(symbol.get_name() for symbol in symbols if symbol.is_assigned())
    needed = frozenset(globals_of(table)) - imported - defined - set(vars(builtins))
    return Names(imported, defined, needed)


def globals_of(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global())
    for inner in scope.get_children():
        yield from globals_of(inner)
