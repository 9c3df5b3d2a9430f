"""A made-up class's work, as Moodle would hand it over: a download and a grading worksheet."""

import csv
import json
import zipfile
from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path

from nbformat import NotebookNode

from grader.basics.folders import zipped
from grader.lms.moodle import ENGLISH

# The second and the seventh share a name.
NAMES = ("Ada", "Sam", "Zoë", "小明", "Omar", "Ира", "Sam", "Kofi", "Priya", "Jonas", "Ana", "Yui")
FATES = (
    *("fine", "fine", "renamed", "zipped", "fine", "late"),
    *("stripped", "cut off", "fine", "absent", "fine", "fine"),
)
HEADER = (
    *("Identifier", "Full name", "Email address", ENGLISH["status"], ENGLISH["grade"]),
    *(ENGLISH["maximum"], "Grade can be changed", ENGLISH["handed_in"]),
    *("Last modified (grade)", "Feedback comments"),
)
DUE = datetime(2030, 1, 31, 17)
PAIR = (0, 1)
"""The places of the two students who work together. The first hands in for both."""


def write_download(
    work: Iterable[dict[str, NotebookNode]],
    turn: int,
    download: Path,
    worksheet: Path,
    has_a_pair: bool = False,
) -> None:
    """Now and then a hand-in is renamed, zipped, late, damaged or missing, and in each `turn`
    that happens to other students.
    """
    download.parent.mkdir(parents=True, exist_ok=True)
    with (
        zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        worksheet.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        rows = csv.writer(file)
        rows.writerow(HEADER)
        for place, notebooks in enumerate(work):
            number, name = 10_000 * (turn + 1) + place, f"{NAMES[place % len(NAMES)]} Made-Up"
            fate = FATES[(place + turn) % len(FATES)] if 0 < place < len(NAMES) else "fine"
            if has_a_pair and place == PAIR[1]:
                fate = "absent"
            for upload, content in _uploads(notebooks, fate).items():
                archive.writestr(f"{name}_{number}_assignsubmission_file/{upload}", content)
            status, time = "Submitted for grading", DUE - timedelta(minutes=7 * place + 5)
            if fate == "late":
                status, time = f"{status} - 1 day 3 hours late", DUE + timedelta(hours=27)
            when = f"{time:%A, %d %B %Y, %I:%M %p}"
            if fate == "absent":
                status, when = "No submission", "-"
            who = (f"Participant {number}", name, _address(place))
            rows.writerow([*who, status, "", "100.00", "Yes", when, "-", ""])


def settings_for_the_pair(assignment: str) -> str:
    """What their instructor would write in term.toml."""
    name, (first, second) = json.dumps(assignment), map(_address, PAIR)
    adjustment = '{ points = -1, reason = "This is made up. Your reason would stand here." }'
    return (
        f'\n[groups]\n{name}."Made-up pair" = ["{first}", "{second}"]\n'
        f'\n[adjustments]\n{name}."{second}" = {adjustment}\n'
    )


def _address(place: int) -> str:
    return f"made-up-{place + 1:02}@example.org"


def _uploads(notebooks: dict[str, NotebookNode], fate: str) -> dict[str, bytes]:
    if fate == "stripped":
        for cell in (cell for notebook in notebooks.values() for cell in notebook.cells):
            cell.metadata = {}
    files = {name: json.dumps(notebook, indent=1).encode() for name, notebook in notebooks.items()}
    match fate:
        case "renamed":
            return {f"Copy of {Path(name).stem} (1).ipynb": each for name, each in files.items()}
        case "zipped":
            return {"my work.zip": zipped(files | {"__MACOSX/._my work": b""})}
        case "cut off":
            return {name: content[: len(content) // 2] for name, content in files.items()}
        case "absent":
            return {}
    return files
