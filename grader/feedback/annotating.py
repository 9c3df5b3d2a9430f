"""Feedback as a notebook, for Canvas, which shows it under the name of the student's upload."""

import json

from nbformat import NotebookNode

from grader.feedback.exercises import Work, view
from grader.notebook.inert import inert
from grader.pages.rendering import render
from grader.record.scoresheets import Scoresheet

KERNEL = {"name": "python3", "language": "python", "display_name": "Python 3"}


def annotated(notebook: NotebookNode, sheet: Scoresheet, name: str, student: str) -> bytes:
    shown = view(notebook, sheet, name, student)
    cells = [_prose(render("feedback-opening.md", **shown))]
    for exercise in shown["exercises"]:
        cells.append(_prose(render("feedback-exercise.md", exercise=exercise)))
        cells += map(_own_cell, exercise.work)
    return json.dumps(
        {
            "cells": [{**cell, "id": f"cell-{n}", "metadata": {}} for n, cell in enumerate(cells)],
            "metadata": {"kernelspec": KERNEL},
            "nbformat": 4,
            "nbformat_minor": 5,
        }
    ).encode()


def _prose(text: str) -> dict[str, object]:
    return {"cell_type": "markdown", "source": text.strip()}


def _own_cell(work: Work) -> dict[str, object]:
    if work.is_code:
        run = {"execution_count": None, "outputs": work.outputs}
        return {"cell_type": "code", "source": work.source, **run}
    return _prose(inert(work.source, work.pictures)) | {"attachments": work.pictures}
