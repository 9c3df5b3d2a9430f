"""Reading the instructor's own notebooks. Students' are read with more care, by the engine."""

import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from grader.basics.errors import CourseError


def read_notebook(path: Path) -> NotebookNode:
    try:
        return parse_notebook(path.read_bytes())
    except (AttributeError, TypeError, ValueError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from None


def parse_notebook(content: str | bytes) -> NotebookNode:
    """It is not validated: validation is slow, and makes up random cell ids."""
    notebook: NotebookNode = nbformat.v4.to_notebook(json.loads(content))
    return notebook
