"""Splitting a test cell into what the student's process runs and what the grader keeps."""

import ast
import builtins
import functools
import re
import symtable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TypeGuard

import numpy as np
from nbformat import NotebookNode
from nbgrader.utils import is_solution

import helpers
from grader.basics.errors import CourseError
from grader.notebook.annotations import about
from grader.notebook.cells import as_python, as_released, is_protected, is_test, parse
from grader.notebook.names import globals_of
from grader.sandbox.kernel import Mode, Request
from helpers.checks import Check

EXPECT = ("expect", "helpers.expect", "helpers.checks.expect")
# These would have the shell run the test, and a student can alter the shell.
WRAPPING_MAGIC = re.compile(r"\A\s*%%(capture|time)[ \t]*$", re.MULTILINE)
TRUSTED_NAMES = {"np": np, "helpers": helpers} | {
    name: getattr(helpers, name) for name in helpers.__all__
}


@dataclass(frozen=True)
class Step:
    """One request to the student's process. A probe's value is judged by its check."""

    request: Request
    check: Check | None = None


def steps_of(cell: NotebookNode) -> tuple[Step, ...]:
    if about(cell).has_checks:
        # The history must not get the hidden checks, whose expected values stay with the grader.
        return _entered_as(as_released(cell), split_test(cell.source))
    if is_test(cell):
        code = as_python(WRAPPING_MAGIC.sub("pass", cell.source))
        return (Step(Request(code, Mode.TEST, cell.source)),)
    # Jupyter never ran a cell that the grader made, so it must not take the answer's place in `_i`.
    as_typed = None if about(cell).is_repeat or about(cell).is_apart else cell.source
    mode = Mode.GIVEN if is_protected(cell) else Mode.CELL
    return (Step(Request(cell.source, mode, as_typed, about(cell).theirs or is_solution(cell))),)


def _entered_as(text: str, steps: tuple[Step, ...]) -> tuple[Step, ...]:
    first = (replace(step, request=replace(step.request, as_typed=text)) for step in steps[:1])
    return (*first, *steps[1:])


@functools.cache
def split_test(source: str) -> tuple[Step, ...]:
    """Only the first argument of each `expect` goes to the student's process."""
    try:
        statements = parse(as_python(source))
    except SyntaxError as error:
        raise CourseError(f"line {error.lineno} is not valid Python: {error.msg}") from None
    steps: list[Step] = []
    for are_checks, group in groupby(statements, key=lambda node: _check_in(node) is not None):
        if are_checks:
            steps += [_check_step(call) for node in group if (call := _check_in(node))]
        else:
            steps.append(_plain_step(list(group)))
    return tuple(steps)


def _is_expect(node: ast.AST) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and ast.unparse(node.func) in EXPECT


def _check_in(statement: ast.stmt) -> ast.Call | None:
    if isinstance(statement, ast.Expr) and _is_expect(statement.value):
        return statement.value
    return None


def _plain_step(statements: list[ast.stmt]) -> Step:
    for statement in statements:
        if nested := next(filter(_is_expect, ast.walk(statement)), None):
            raise CourseError(
                f"the `expect` on line {nested.lineno} is inside another statement. Put it at the "
                "top level of the cell, and move any loop into its first argument."
            )
    return Step(Request("\n".join(map(ast.unparse, statements)), Mode.TEST))


def _check_step(call: ast.Call) -> Step:
    where = f"the `expect` on line {call.lineno}"
    if not call.args:
        raise CourseError(f"{where} needs the student's result as its first argument.")
    got, *others = call.args
    recipe = ast.unparse(ast.Call(ast.Name("Check"), others, call.keywords))
    allowed = {"Check", *TRUSTED_NAMES, *vars(builtins)}
    if unknown := sorted(set(globals_of(symtable.symtable(recipe, "", "eval"))) - allowed):
        raise CourseError(
            f"{where} uses `{unknown[0]}` outside its first argument. The other arguments are "
            "worked out by the grader, and may use only literals, np and helpers."
        )
    try:
        check = eval(recipe, {**TRUSTED_NAMES, "Check": Check})
    except Exception as error:
        raise CourseError(f"{where} fails with {type(error).__name__}: {error}") from None
    return Step(Request(ast.unparse(got), Mode.PROBE), check)
