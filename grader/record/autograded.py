"""A student's folder in autograded/, which is what the formgrader shows."""

import json
from pathlib import Path

from nbformat import NotebookNode

from grader.basics.folders import replace_folder
from grader.engine.job import Graded
from grader.engine.recognition import STAMP_FILE
from grader.notebook.annotations import about, annotatable_copy
from grader.notebook.inert import inert
from grader.record.facts import Result


def write_autograded(folder: Path, graded: Graded, result: Result) -> None:
    notebooks = {name: _for_the_marker(notebook) for name, notebook in graded.notebooks.items()}
    stamp = "\n".join([result.digest, *notebooks])
    replace_folder(folder, graded.files | notebooks | {STAMP_FILE: stamp.encode()})


def is_from(folder: Path, result: Result) -> bool:
    """Whether the folder is whole, and belongs to this result rather than to a killed run."""
    try:
        stamped, *notebooks = (folder / STAMP_FILE).read_text(encoding="utf-8").split("\n")
    except FileNotFoundError:
        return False
    return stamped == result.digest and all((folder / name).exists() for name in notebooks)


def _for_the_marker(notebook: NotebookNode) -> bytes:
    """On one line, which is far faster to write than nbformat's layout."""
    shown = {**notebook, "cells": list(map(_made_safe, notebook.cells))}
    return json.dumps(shown, ensure_ascii=False).encode(errors="replace")


def _made_safe(cell: NotebookNode) -> NotebookNode:
    if cell.cell_type == "code" or not about(cell).theirs:
        return cell
    safe = annotatable_copy(cell)
    safe.source = inert(cell.source, cell.get("attachments", {}))
    if safe.source != cell.source:
        about(safe).typed = cell.source
    return safe
