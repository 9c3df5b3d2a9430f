"""Checking the instructor's notebook, and noting on its cells what grading needs to know."""

import ast

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.basics.errors import CourseError
from grader.engine.dependencies import imports_of
from grader.engine.steps import split_test
from grader.notebook.annotations import about, about_notebook
from grader.notebook.cells import as_released, grade_id, is_protected, is_test
from grader.notebook.names import names_in


def require_python(file: str, notebook: NotebookNode) -> None:
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise CourseError(
            f"{file} is in {language}, and `course` runs only Python. "
            "Use nbgrader's own commands for this assignment."
        )


def note_what_is_asked(notebook: NotebookNode) -> None:
    """An answer must bind what its stub defines, and what its tests need and nothing else gives."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    given = {name for cell in code for name in names_in(cell.source).bound}
    is_known = not any(names_in(cell.source).has_star for cell in code)
    theirs = {name for c in code if not is_protected(c) for name in names_in(c.source).defined}
    answer = None
    for cell in code:
        names = names_in(as_released(cell) if is_solution(cell) else cell.source)
        if is_solution(cell):
            answer = cell
            about(answer).asks_for = sorted(names.defined)
        elif is_test(cell) and answer:
            missing = names.needed - given if is_known else set()
            about(answer).asks_for = [*about(answer).asks_for, *sorted(missing)]
            given |= missing
            if not about(answer).asks_for:
                theirs |= names.built_in  # the exercise must be to write one of these anew
    about_notebook(notebook).left_to_students = sorted(theirs)


def prepare_checks(file: str, notebook: NotebookNode) -> None:
    for statement in imports_of(notebook):
        if any(
            a.asname and a.name in ("expect", "helpers", "helpers.checks") for a in statement.names
        ):
            raise CourseError(
                f"In {file}, `{ast.unparse(statement)}` hides the checks from the grader. "
                "Import `expect` and `helpers` under their own names."
            )
    for cell in filter(is_test, notebook.cells):
        about(cell).has_checks = True
        try:
            split_test(cell.source)
        except CourseError as error:
            raise CourseError(f"In the test {grade_id(cell)} of {file}, {error}") from None
