"""The global names that a cell binds and reads, which tell how cells depend on one another."""

import ast
import builtins
import functools
import symtable
from collections.abc import Iterator
from dataclasses import dataclass

from grader.notebook.cells import statements


@dataclass(frozen=True)
class Names:
    imported: frozenset[str] = frozenset()
    defined: frozenset[str] = frozenset()
    needed: frozenset[str] = frozenset()
    """Read by the cell, and neither bound by it nor built in."""
    built_in: frozenset[str] = frozenset()
    has_star: bool = False
    """Whether it imports `*`, which may bind any name."""

    @property
    def bound(self) -> frozenset[str]:
        return self.imported | self.defined


@functools.lru_cache(maxsize=2000)
def names_in(source: str) -> Names:
    body = statements(source)
    try:
        table = symtable.symtable(ast.unparse(ast.Module(body, [])), "", "exec")
    except (MemoryError, RecursionError, SyntaxError, ValueError):
        return Names()
    symbols = table.get_symbols()
    imported = frozenset(symbol.get_name() for symbol in symbols if symbol.is_imported())
    defined = frozenset(symbol.get_name() for symbol in symbols if symbol.is_assigned())
    read = frozenset(globals_of(table)) - imported - defined
    has_star = any(isinstance(s, ast.ImportFrom) and s.names[0].name == "*" for s in body)
    return Names(
        imported, defined, read - set(vars(builtins)), read & set(vars(builtins)), has_star
    )


def globals_of(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global())
    for inner in scope.get_children():
        yield from globals_of(inner)
