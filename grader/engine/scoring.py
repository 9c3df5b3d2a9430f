"""From the outcomes of a run to scores, and to the notebook that the marker sees."""

import math

from IPython.core.displayhook import DisplayHook
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from grader.engine import hints
from grader.engine.execution import Outcome
from grader.engine.limits import Limits
from grader.notebook import outputs
from grader.notebook.annotations import Hint, about, about_notebook
from grader.notebook.cells import grade_id, is_answered, is_test, points
from grader.sandbox.kernel import Error
from grader.sandbox.meter import Stop

# The instructor hears of these, since the cause may be a limit that is too tight for the course.
WORTH_TELLING = {*Stop, "MemoryError", "PermissionError"}
MAX_NOTES = 40


def score(notebook: NotebookNode, outcomes: dict[int, Outcome], limits: Limits) -> None:
    """Note each graded cell's score (None if a person must mark it) and each failure's hints."""
    answer_error: Error | None = None
    answer: NotebookNode | None = None
    for position, cell in enumerate(notebook.cells):
        outcome = outcomes.get(position)
        if is_solution(cell):
            answer, answer_error = cell, outcome.error if outcome else None
            if is_grade(cell):
                about(cell).score = None if is_answered(cell) else 0.0
        if outcome is None:
            continue
        cell.outputs = outcome.outputs
        if outcome.error:
            cell.outputs.append(outputs.error(outcome.error.kind, outcome.error.text))
        hint = _hint(outcome, answer_error if is_test(cell) else None, notebook, limits)
        if is_test(cell):
            about(cell).score = earned = 0.0 if hint else _credit(cell, outcome)
            if answer and about(answer).has_versions and earned < points(cell):
                name = grade_id(answer)
                _tell(notebook, f"There are several answers to {name}. A person will look.")
        if outcome.error and outcome.error.kind in WORTH_TELLING:
            told = hints.from_error(outcome.error, None, [], limits)["text"]
            _tell(notebook, f"In the cell {grade_id(cell) or position + 1}: {told}")
        if hint and (is_test(cell) or about(cell).theirs):
            about(cell).hint = hint


def _tell(notebook: NotebookNode, message: str) -> None:
    if message not in (notes := about_notebook(notebook).notes) and len(notes) < MAX_NOTES:
        about_notebook(notebook).notes = [*notes, message]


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
