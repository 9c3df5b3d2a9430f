"""Parts of a solved lesson, and the rule by which its results agree with a reference."""

import ast
import re

import nbformat
import numpy as np
from nbgrader.utils import is_solution

from grader.engine.rebuild import DEFINITIONS
from grader.notebook.cells import grade_id, is_test, statements
from tests.support import ROOT

HIDDEN = re.compile(r"### BEGIN HIDDEN TESTS\n(.*?)### END HIDDEN TESTS", re.DOTALL)
SOLUTION = re.compile(r"### BEGIN SOLUTION\n(.*?)### END SOLUTION", re.DOTALL)


def lesson_with(name, *ids):
    """The solved lesson, cut down to its set-up, its answers and the cells named."""
    lesson = nbformat.read(ROOT / "source" / name / f"{name}.ipynb", 4)
    lesson.cells = [
        cell
        for cell in lesson.cells
        if cell.cell_type == "code" and (is_solution(cell) or cell.id in ("setup", *ids))
    ]
    return lesson


def definitions(name, *ids):
    """Every import, constant, function and class of the lesson's answers and of the cells named."""
    names = {}
    for cell in lesson_with(name, *ids).cells:
        kept = [each for each in statements(cell.source) if _defines(each)]
        exec(compile(ast.Module(kept, []), cell.id, "exec"), names)
    return names


def _defines(statement):
    is_constant = isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]).isupper()
    return is_constant or isinstance(statement, DEFINITIONS)


def checks_after(notebook):
    """For each answer cell, the tests between it and the next."""
    found, latest = {}, []
    for cell in notebook.cells:
        if is_solution(cell):
            latest = found[grade_id(cell)] = []
        elif is_test(cell):
            latest.append(grade_id(cell))
    return found


def agrees(results, reference, its_error):
    """Whether the mean over the rows lies within four combined standard errors of the reference."""
    error = np.hypot(np.std(results, axis=0, ddof=1) / np.sqrt(len(results)), its_error)
    return bool(np.all(abs(np.mean(results, axis=0) - reference) < 4 * error))
