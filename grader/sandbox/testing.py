"""Running a plain test in the student's process, with the usual tricks against it undone.

This is a guard against tricks, not a wall: only `expect` is judged where the student cannot reach.
"""

import __future__

import ast
import builtins
import contextlib
import inspect
import re
import sys
from builtins import compile, eval  # kept, in case the student replaces them
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from grader.sandbox.honesty import Honesty

CHECKER = re.compile(r"assert|check|test|verify|equal|close|approx|expect|^(eq|ok)_$", re.I)
BUILTINS = ("abs", "all", "any", "isinstance", "len", "round", "type", "AssertionError")
LIBRARIES = (
    *("builtins", "math", "nose.tools", "numpy", "numpy.testing", "pandas.testing", "pytest"),
    *("torch", "torch.testing", "unittest", "nbgrader.tests"),
)
TABLE = "__grader__"


class Tester:
    def __init__(
        self, namespace: dict[str, Any], left_to_students: Iterable[str], given_files: Iterable[str]
    ) -> None:
        self._namespace, self._theirs = namespace, set(left_to_students)
        self._trusted = {n: getattr(builtins, n) for n in BUILTINS if n not in self._theirs}
        self.honesty = Honesty(given_files)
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

    def trust(self, code: str) -> None:
        """Remember the modules and checking functions that the instructor's code has just bound."""
        with contextlib.suppress(SyntaxError):
            for name in (_bound(ast.parse(code)) & set(self._namespace)) - self._theirs:
                value = self._namespace[name]
                self._trusted.pop(name, None)
                if isinstance(value, ModuleType) or (callable(value) and CHECKER.search(name)):
                    self._trusted[name] = value

    async def run(self, code: str, file: str) -> object:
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
        self.honesty.begin_a_test()
        guards = Guards(replaced - _bound(tree), doubts_values=not re.search(r"\bANY\b", code))
        body = ast.fix_missing_locations(guards.visit(tree)).body
        self._namespace[TABLE] = {**self._trusted, "": self.honesty.require}
        last = body[-1].value if body and isinstance(body[-1], ast.Expr) else None
        await evaluate(ast.Module(body[:-1] if last else body, []), file, "exec", self._namespace)
        value = last and await evaluate(ast.Expression(last), file, "eval", self._namespace)
        self.trust(code)
        return value


async def evaluate(source: Any, file: str, mode: str, namespace: dict[str, Any]) -> object:
    """Like `eval`, for code that may have an `await` at its top level."""
    # In Jupyter, `from __future__ import annotations` holds for the later cells too.
    future = __future__.annotations
    flags = future.compiler_flag if namespace.get("annotations") is future else 0
    code = compile(source, file, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | flags)
    value = eval(code, namespace)
    return await value if code.co_flags & inspect.CO_COROUTINE else value


class Guards(ast.NodeTransformer):
    """Looks replaced names up in the grader's table, and has `Honesty` check compared values."""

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
