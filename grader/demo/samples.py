"""The right and wrong answers in samples/, and notebooks filled in with them."""

import copy
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.basics.errors import CourseError
from grader.notebook.cells import grade_id

HEADER = re.compile(r"(?P<cell>[\w-]+) \| (?P<verdict>right|wrong|written): (?P<title>.+)")
HINT = "# hint: "


@dataclass(frozen=True)
class Sample:
    cell: str
    """The grade id of the answer cell."""
    verdict: str
    title: str
    hint: str
    """For a wrong answer, words that its feedback must contain."""
    source: str


def samples_file(root: Path, notebook: str) -> Path:
    return root / "samples" / f"{Path(notebook).stem}.py"


def read_samples(path: Path) -> list[Sample]:
    _, *blocks = re.split(r"^# %% ", path.read_text(encoding="utf-8-sig"), flags=re.MULTILINE)
    return [_read_sample(path, block) for block in blocks]


def answered(notebook: NotebookNode, answers: Mapping[str, str]) -> NotebookNode:
    """A copy of a notebook, with new text in the answer cells that are named."""
    filled = copy.deepcopy(notebook)
    for cell in filled.cells:
        if is_solution(cell) and (name := grade_id(cell) or "") in answers:
            cell.source = answers[name]
    return filled


def _read_sample(path: Path, block: str) -> Sample:
    header, *lines = block.strip().split("\n")
    fields = HEADER.fullmatch(header.strip())
    if not fields:
        raise CourseError(
            f"In {path.name}, `# %% {header}` should read "
            "`# %% <grade id> | right: <title>`, with `right`, `wrong` or `written`."
        )
    hint = lines.pop(0).removeprefix(HINT).strip() if lines and lines[0].startswith(HINT) else ""
    if fields["verdict"] == "wrong" and not hint:
        raise CourseError(f"In {path.name}, `# %% {header}` needs a `{HINT}...` line below it.")
    if fields["verdict"] == "written":
        source = " ".join(line.removeprefix("#").strip() for line in lines)
    else:
        source = "\n".join(lines).strip()
    return Sample(**fields.groupdict(), hint=hint, source=source)
