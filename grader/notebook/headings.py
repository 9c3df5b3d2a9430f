"""The instructor's headings, which divide a notebook into exercises."""

import re

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.notebook.annotations import about
from grader.notebook.cells import as_released

HEADING = re.compile(r"^#{1,6} +(.+?)[ #]*$", re.MULTILINE)
FENCED_CODE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


def headings(notebook: NotebookNode) -> list[str]:
    """For each cell, the heading that it lies under."""
    found = [""]
    for cell in notebook.cells:
        found.append(heading_in(cell) or found[-1])
    return found[1:]


def heading_in(cell: NotebookNode) -> str:
    if cell.cell_type != "markdown" or is_solution(cell) or about(cell).added:
        return ""
    source = as_released(cell)  # a locked cell's full text may hold a mark scheme
    found = HEADING.findall(FENCED_CODE.sub("", source))
    return found[-1] if found else ""
