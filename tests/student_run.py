"""Running a notebook as a student does: every cell, in a real kernel."""

import copy
import os

from nbclient import NotebookClient

HUB_DATA = 'DATA = "truthfulqa/truthful_qa"'


def run_as_student(notebook, folder, **variables):
    """Cells that grading skips run too, and so do the cells after an error."""
    options = {"skip_cells_with_tag": "", "allow_errors": True, "timeout": 3600}
    client = NotebookClient(
        copy.deepcopy(notebook), resources={"metadata": {"path": folder}}, **options
    )
    return client.execute(env=os.environ | variables)


def edited(notebook, old, new):
    """A copy in which one setting is changed, as a student would change it."""
    notebook = copy.deepcopy(notebook)
    (cell,) = (cell for cell in notebook.cells if cell.cell_type == "code" and old in cell.source)
    cell.source = cell.source.replace(old, new)
    return notebook


def with_data(notebook, source):
    """The notebook, taking its questions from `source` if it has any."""
    has_data = any(HUB_DATA in cell.source for cell in notebook.cells)
    return edited(notebook, HUB_DATA, f"DATA = {str(source)!r}") if has_data else notebook


def offline(folder):
    """Variables under which the Hub is not asked, and nothing has been downloaded."""
    return {"HF_HUB_OFFLINE": "1", "HF_HOME": str(folder), "HF_HUB_CACHE": str(folder)}


def errors_in(cell):
    return [output for output in cell.get("outputs", []) if output.output_type == "error"]


def complaints(ran):
    """Every error, and all that went to stderr, with the id of its cell."""
    return [
        (cell.id, output.get("evalue", output.get("text")))
        for cell in ran.cells
        for output in cell.get("outputs", [])
        if output.output_type == "error" or output.get("name") == "stderr"
    ]


def printed(ran, cell_id):
    (cell,) = (cell for cell in ran.cells if cell.id == cell_id)
    return "".join(output.get("text", "") for output in cell.outputs)
