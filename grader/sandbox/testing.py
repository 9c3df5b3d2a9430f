"""Running a plain test in the student's process, with the usual tricks against it undone.

This is a guard against tricks, not a wall: only `expect` is judged where the student cannot reach.
"""

import ast
import asyncio
import builtins
import contextlib
import inspect
import re
import sys
from builtins import compile, eval  # kept, in case the student replaces them
from collections.abc import Iterable
from functools import partial
from types import ModuleType
from typing import Any
from unittest import mock

CHECKER = re.compile(r"assert|check|test|verify|equal|close|approx|expect|^(eq|ok)_$", re.I)
BUILTINS = ("abs", "all", "any", "isinstance", "len", "round", "type", "AssertionError")
LIBRARIES = (
    *("builtins", "math", "nose.tools", "numpy", "numpy.testing", "pandas.testing", "pytest"),
    *("torch", "torch.testing", "unittest", "nbgrader.tests"),
)
CONTAINERS = (list, tuple, set, frozenset)
PLAIN = {bool, bytes, complex, float, int, str, type(None)}
TABLE = "__grader__"


class Tester:
    def __init__(self, namespace: dict[str, Any], left_to_students: Iterable[str]) -> None:
        self._namespace, self._theirs = namespace, set(left_to_students)
        self._trusted = {n: getattr(builtins, n) for n in BUILTINS if n not in self._theirs}
        self._own_cells: set[str] = set()
        self._modules = {name: sys.modules[name] for name in LIBRARIES if name in sys.modules}
        owners: list[Any] = list(self._modules.values())
        if "unittest" in self._modules:
            owners.append(self._modules["unittest"].TestCase)
        self._originals = [
            (owner, name, value)
            for owner in owners
            for name, value in vars(owner).items()
            if name in (*BUILTINS, "testing") or CHECKER.search(name)
        ]

    def trust(self, code: str, file: str) -> None:
        """Remember the modules and checking functions that the instructor's code has just bound."""
        self._own_cells.add(file)
        with contextlib.suppress(SyntaxError):
            for name in (_bound(ast.parse(code)) & set(self._namespace)) - self._theirs:
                value = self._namespace[name]
                self._trusted.pop(name, None)
                if isinstance(value, ModuleType) or (callable(value) and CHECKER.search(name)):
                    self._trusted[name] = value

    def run(self, code: str, file: str) -> object:
        """The test's last value. It bypasses the shell, which a student can alter."""
        sys.modules.update(self._modules)
        for owner, name, value in self._originals:
            if vars(owner).get(name) is not value:
                setattr(owner, name, value)
        tree = ast.parse(code, file)
        replaced = {
            name
            for name, value in self._trusted.items()
            if self._namespace.get(name, vars(builtins).get(name)) is not value
        }
        self._own_cells.add(file)
        guards = Guards(replaced - _bound(tree), doubts_values=not re.search(r"\bANY\b", code))
        body = ast.fix_missing_locations(guards.visit(tree)).body
        self._namespace[TABLE] = {**self._trusted, "": partial(honest, self._own_cells)}
        last = body[-1].value if body and isinstance(body[-1], ast.Expr) else None
        self._evaluate(ast.Module(body[:-1] if last else body, []), file, "exec")
        value = self._evaluate(ast.Expression(last), file, "eval") if last else None
        self.trust(code, file)
        return value

    def _evaluate(self, tree: Any, file: str, mode: str) -> object:
        code = compile(tree, file, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        value = eval(code, self._namespace)
        return asyncio.run(value) if code.co_flags & inspect.CO_COROUTINE else value


class Guards(ast.NodeTransformer):
    """Looks replaced names up in the grader's table, and has compared values pass `honest`."""

    def __init__(self, replaced: set[str], doubts_values: bool) -> None:
        self._replaced, self._doubts_values = replaced, doubts_values

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.copy_location(_entry(node.id), node) if node.id in self._replaced else node

    def visit_Compare(self, node: ast.Compare) -> ast.Compare:
        self.generic_visit(node)
        sides = [node.left, *node.comparators]
        if any(isinstance(operator, ast.Eq | ast.NotEq) for operator in node.ops):
            sides = list(map(self._doubted, sides))
        elif isinstance(node.ops[0], ast.In):
            sides[0] = self._doubted(node.left)
        node.left, *node.comparators = sides
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.BinOp:
        """As in `abs(result - 3) < 1e-6`."""
        self.generic_visit(node)
        if isinstance(node.op, ast.Sub):
            node.left, node.right = (
                self._doubted(side, deep=False) for side in (node.left, node.right)
            )
        return node

    def visit_Call(self, node: ast.Call) -> ast.Call:
        is_checker = CHECKER.search(getattr(node.func, "attr", getattr(node.func, "id", "")))
        self.generic_visit(node)
        if is_checker:
            node.args = list(map(self._doubted, node.args))
        return node

    def _doubted(self, node: ast.expr, deep: bool = True) -> ast.expr:
        if not self._doubts_values or isinstance(node, ast.Constant | ast.Starred):
            return node
        return ast.copy_location(ast.Call(_entry(""), [node, ast.Constant(deep)], []), node)


def honest(own_cells: set[str], value: object, deep: bool) -> object:
    """The value, unless it or something in it would pass any comparison."""
    waiting, seen = [value], set()
    while waiting:
        item = waiting.pop()
        if type(item) in PLAIN or id(item) in seen:
            continue
        seen.add(id(item))
        if _is_a_students(type(item), own_cells) and _agrees_with_anything(item):
            raise AssertionError("This object claims to equal anything.")
        if deep and isinstance(item, (*CONTAINERS, dict)):
            parts = item.values() if isinstance(item, dict) else item
            waiting += [] if PLAIN.issuperset(map(type, parts)) else parts
    return value


def _is_a_students(kind: type, own_cells: set[str]) -> bool:
    """Comparing the objects of a library or of the instructor could be slow, or be noticed."""
    home = sys.modules.get(kind.__module__)
    is_installed = "-packages" in (getattr(home, "__file__", None) or "")
    if kind in (*CONTAINERS, dict) or issubclass(kind, mock.NonCallableMock):
        return False
    methods = (getattr(value, "__code__", None) for value in vars(kind).values())
    is_the_instructors = any(code and code.co_filename in own_cells for code in methods)
    return not is_the_instructors and not (is_installed and getattr(home, kind.__name__, 0) is kind)


def _agrees_with_anything(item: Any) -> bool:
    """Whether it equals two different things, or lies at no distance from two."""
    probes = [
        lambda: (item == 7, item == 8),
        lambda: (item == 0.5, item == 1.5),
        lambda: (item == object(), item == object()),
        lambda: (item == [7], item == [8], bool(item)),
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


def _entry(name: str) -> ast.expr:
    return ast.Subscript(ast.Name(TABLE, ast.Load()), ast.Constant(name), ast.Load())


def _bound(tree: ast.AST) -> set[str]:
    """Every name that code binds, in any scope."""
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
                names.add(name)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names.add(name)
            case ast.alias(name=module, asname=alias):
                names.add(alias or module.partition(".")[0])
    return names
