"""From the outcomes of a run to scores, and to the notebook that the marker sees."""

import math

from IPython.core.displayhook import DisplayHook
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from grader import hints, outputs
from grader.cells import is_answered, is_test, note, noted, points
from grader.execution import Outcome
from grader.hints import Hint
from grader.limits import Limits
from grader.sandbox.kernel import Error


def score(notebook: NotebookNode, outcomes: dict[int, Outcome], limits: Limits) -> None:
    """Note each graded cell's score (None if a person must mark it) and each failure's hints."""
    answer_error: Error | None = None
    for position, cell in enumerate(notebook.cells):
        outcome = outcomes.get(position)
        if is_solution(cell):
            answer_error = outcome.error if outcome else None
            if is_grade(cell):
                note(cell, score=None if is_answered(cell) else 0.0)
        if outcome is None:
            continue
        cell.outputs = outcome.outputs
        if outcome.error:
            cell.outputs.append(outputs.error(outcome.error.kind, outcome.error.text))
        hint = _hint(outcome, answer_error if is_test(cell) else None, notebook, limits)
        if is_test(cell):
            note(cell, score=0.0 if hint else _credit(cell, outcome))
        if hint and (is_test(cell) or noted(cell, "theirs")):
            note(cell, hint=hint)


def _hint(
    outcome: Outcome, answer_error: Error | None, notebook: NotebookNode, limits: Limits
) -> Hint | None:
    if outcome.failures:
        return hints.from_failures(outcome.failures)
    if not outcome.error:
        return None
    # A name is usually missing because the answer's own cell failed before defining it.
    if answer_error and outcome.error.kind == "NameError":
        return hints.from_error(answer_error, None, notebook.cells, limits)
    return hints.from_error(outcome.error, outcome.interrupted_check, notebook.cells, limits)


def _credit(test: NotebookNode, outcome: Outcome) -> float:
    """A test that ran to its end earns full points, unless its last value says otherwise."""
    maximum = points(test)
    if outcome.last_value is None or DisplayHook.semicolon_at_end_of_expression(test.source):
        return maximum
    match outcome.last_value:
        case bool(passed):
            return maximum * passed
        case float(partial) if not math.isnan(partial):
            return min(max(partial, 0.0), maximum)
    return 0.0
