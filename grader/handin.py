"""Reading what a student handed in, keeping only what grading may rely on."""

import json
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode

from grader.course import Course
from grader.errors import UngradableError
from grader.outputs import images, safe_outputs, text

MAX_CELLS = 2000


@dataclass(frozen=True, eq=False)
class HandedCell:
    cell_type: str
    source: str
    cell_id: str
    grade_id: str
    outputs: list[NotebookNode]
    attachments: dict[str, dict[str, str]]


def read_files(course: Course, assignment: str, student: str) -> dict[str, bytes]:
    paths = course.files(course.folder("submitted", assignment, student))
    for name, path in paths.items():
        if path.is_symlink() or not path.is_file():
            raise UngradableError(f"{name} is a link or a device. Put the file itself there.")
    size, limit = sum(path.stat().st_size for path in paths.values()), course.limits.submission_mb
    if size > limit * 1e6:
        raise UngradableError(
            f"Its files take {size / 1e6:.0f} MB, and Limits.submission_mb allows {limit:g}."
        )
    return {name: path.read_bytes() for name, path in paths.items()}


def read_cells(name: str, content: bytes) -> list[HandedCell]:
    if not content.strip():
        raise UngradableError(f"{name} is empty. Ask for it again.")
    try:
        notebook = json.loads(content, strict=False)
    except (RecursionError, ValueError):
        cause = "is cut off or damaged" if b'"cells"' in content else "is not a notebook"
        raise UngradableError(f"{name} {cause}. Ask for the .ipynb file again.") from None
    match notebook:
        case {"cells": list(cells)} if len(cells) > MAX_CELLS:
            raise UngradableError(f"{name} has {len(cells)} cells, and the limit is {MAX_CELLS}.")
        case {"cells": list(cells)}:
            return [_read_cell(cell) for cell in cells if isinstance(cell, dict)]
    raise UngradableError(f"{name} is not a notebook. Ask for the .ipynb file again.")


def _read_cell(cell: dict[str, Any]) -> HandedCell:
    match cell.get("metadata"):
        case {"nbgrader": {"grade_id": str(grade_id)}}:
            pass
        case _:
            grade_id = ""
    attachments = cell.get("attachments")
    return HandedCell(
        cell_type="code" if cell.get("cell_type") == "code" else "markdown",
        source=text(cell.get("source")).replace("\r\n", "\n"),
        cell_id=text(cell.get("id")),
        grade_id=grade_id,
        outputs=safe_outputs(cell.get("outputs")),
        attachments={
            text(name): images(bundle)
            for name, bundle in (attachments.items() if isinstance(attachments, dict) else ())
            if images(bundle)
        },
    )
