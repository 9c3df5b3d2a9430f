"""Reading what a student handed in, keeping only what grading may rely on."""

import json
import re
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode

from grader.basics.errors import UngradableError
from grader.engine.limits import Limits
from grader.notebook.hosting import is_a_colab_link, without_address
from grader.notebook.outputs import Room, images, text

# Colab puts a picture into the text itself, where Jupyter attaches it.
PASTED_PICTURE = re.compile(r"\]\(data:(image/\w+);base64,([\w+/=]+)\)")


@dataclass(frozen=True, eq=False)
class HandedCell:
    cell_type: str
    source: str
    cell_id: str
    grade_id: str
    checksum: str
    outputs: list[NotebookNode]
    attachments: dict[str, dict[str, str]]


def may_be_a_notebook(name: str, content: bytes) -> bool:
    """Browsers and mail programs add .txt or .json to the name, or take the ending off."""
    is_json = content[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    return name.lower().endswith(".ipynb") or (is_json and b'"cell_type"' in content)


def read_cells(
    name: str, content: bytes, limits: Limits, *, with_outputs: bool = True
) -> list[HandedCell]:
    if not content.strip():
        raise UngradableError(f"{name} is empty.")
    try:
        notebook = json.loads(content, strict=False)
    except RecursionError:
        raise UngradableError(f"{name} is not a notebook: it is nested far too deeply.") from None
    except ValueError:
        cause = "is cut off or damaged" if b'"cells"' in content else "is not a notebook"
        raise UngradableError(f"{name} {cause}.") from None
    match notebook:
        case {"cells": list(cells)} if len(cells) > limits.cells:
            raise UngradableError(
                f"{name} has {len(cells)} cells, and Limits.cells allows {limits.cells}."
            )
        case {"cells": list(cells)}:
            room = Room(limits.output_mb) if with_outputs else None
            handed = [_read_cell(cell, room) for cell in cells if isinstance(cell, dict)]
            handed = [cell for cell in handed if not is_a_colab_link(cell.source)]
        case _:
            raise UngradableError(f"{name} is not a notebook.")
    if (size := sum(len(cell.source) for cell in handed) / 1e6) > limits.text_mb:
        raise UngradableError(
            f"{name} has {size:.3g} MB of text, and Limits.text_mb allows {limits.text_mb:g}."
        )
    return handed


def _read_cell(cell: dict[str, Any], room: Room | None) -> HandedCell:
    metadata = _dictionary(cell.get("metadata"))
    nbgrader = _dictionary(metadata.get("nbgrader"))
    attachments = _dictionary(cell.get("attachments"))
    source = text(cell.get("source")).replace("\r\n", "\n")
    is_code = cell.get("cell_type") == "code"

    def attach(picture: re.Match[str]) -> str:
        attachments[name := f"pasted-{len(attachments)}"] = {picture[1]: picture[2]}
        return f"](attachment:{name})"

    return HandedCell(
        cell_type="code" if is_code else "markdown",
        source=without_address(source) if is_code else PASTED_PICTURE.sub(attach, source),
        cell_id=text(cell.get("id") or metadata.get("id")),  # the second is Colab's
        grade_id=text(nbgrader.get("grade_id")),
        checksum=text(nbgrader.get("checksum")),
        outputs=room.take(cell.get("outputs")) if room else [],
        attachments={
            text(n): images(bundle) for n, bundle in attachments.items() if images(bundle)
        },
    )


def _dictionary(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
