"""The files in the folder where a student's notebooks run."""

import json
from collections.abc import Mapping

from nbformat import NotebookNode

from grader.basics.entries import folders_around
from grader.engine.hidden import HIDDEN, only_hidden
from grader.engine.master import Master
from grader.notebook.annotations import about
from grader.notebook.cells import as_released


def files_for(master: Master, theirs: Mapping[str, bytes]) -> dict[str, bytes]:
    """The student's other files, with the instructor's in place of any of the same name.

    As in nbgrader, a file that students edit is theirs alone, and absent unless they hand it in.
    """
    # A student's hidden.py would be imported in place of the folder hidden/.
    reserved = {"helpers"} if master.uses_helpers else set()
    reserved |= {HIDDEN} if only_hidden(master.files) else set()
    given = {n: c for n, c in master.files.items() if n not in master.students_may_replace}
    folders = folders_around(master.files)
    fitting = {
        name: content
        for name, content in theirs.items()
        if name not in folders
        and master.files.keys().isdisjoint(folders_around([name]))
        and (name in master.files or name.split("/")[0].split(".")[0] not in reserved)
    }
    return fitting | given


def notebook_files(master: Master, rebuilt: Mapping[str, NotebookNode]) -> dict[str, bytes]:
    """For `%run`, and for tests that open a notebook. One that was not handed in is the blank."""
    blanks = {name: editions.current.notebook for name, editions in master.notebooks.items()}
    return {name: _as_students_see_it(each) for name, each in (blanks | dict(rebuilt)).items()}


def _as_students_see_it(notebook: NotebookNode) -> bytes:
    """With no hidden test, no mark scheme, and none of the grader's notes."""
    cells = [_shown(cell) for cell in notebook.cells]
    shown = {**notebook, "cells": cells, "metadata": _without_notes(notebook)}
    # Laid out as Jupyter saves it, for a test that reads it as text.
    return json.dumps(shown, indent=1, sort_keys=True, ensure_ascii=False).encode(errors="replace")


def _shown(cell: NotebookNode) -> dict[str, object]:
    metadata = _without_notes(cell)
    if checksum := about(cell).released_checksum:
        metadata["nbgrader"] = {**cell.metadata.nbgrader, "checksum": checksum}
    shown = {**cell, "metadata": metadata, "source": as_released(cell).splitlines(keepends=True)}
    return shown | ({"outputs": [], "execution_count": None} if cell.cell_type == "code" else {})


def _without_notes(node: NotebookNode) -> dict[str, object]:
    return {key: value for key, value in node.metadata.items() if key != "course"}
