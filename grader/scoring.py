"""From the outcomes of a run to scores, and to the notebook that the marker sees."""

import math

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
        found: list[Hint] = hints.from_failures(outcome.failures) if outcome.failures else []
        if error := outcome.error:
            cell.outputs.append(outputs.error(error.kind, error.text or error.kind))
            # A name is usually missing because the answer's own cell failed before defining it.
            cause = answer_error if is_test(cell) and error.kind == "NameError" else None
            found = found or [hints.from_error(cause or error, notebook.cells, limits)]
        if is_test(cell):
            note(cell, score=0.0 if found else _credit(outcome, points(cell)))
        if found and (is_test(cell) or noted(cell, "theirs")):
            note(cell, hints=found)


def _credit(outcome: Outcome, maximum: float) -> float:
    """A test that ran to its end earns full points, unless its last value says otherwise."""
    match outcome.last_value:
        case bool(passed):
            return maximum * passed
        case float(partial):
            return 0.0 if math.isnan(partial) else min(max(partial, 0.0), maximum)
    return maximum
