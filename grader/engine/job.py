"""Grading one submission: data in, data out, and no shared state touched."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode

from grader.engine.execution import execute
from grader.engine.master import Master, digest
from grader.engine.rebuild import rebuild
from grader.engine.recognition import recognise
from grader.engine.scoring import score
from grader.engine.uploads import Uploads
from grader.notebook.cells import note, noted
from grader.sandbox.launcher import Launcher
from grader.sandbox.scratch import Scratch, remove

# Students bring these in themselves, and importing one takes longer than most notebooks' cells.
# The server is not confined, so it imports nothing else at a student's word.
OFTEN_ADDED = ("pandas", "scipy.optimize", "scipy.special", "scipy.stats")


@dataclass(frozen=True)
class Graded:
    notebooks: dict[str, NotebookNode]
    """The graded notebooks by file name. One that was not handed in is absent."""
    files: dict[str, bytes]
    """The other files that they were run beside."""
    fingerprint: str


def fingerprint(master: Master, uploads: Uploads) -> str:
    """Stands for all that a grade was worked out from."""
    return digest({"": master.fingerprint.encode(), **uploads.contents})


def grade(master: Master, uploads: Uploads, launcher: Launcher) -> Graded:
    hand_in = recognise(master, uploads, with_outputs=True)
    notebooks = {
        name: rebuild(notebook, hand_in.notebooks[name].cells)
        for name, notebook in master.notebooks.items()
        if name in hand_in.notebooks
    }
    files = _working_files(master, hand_in.files)
    launcher.preload(_slow_imports(notebooks.values()))
    folder = Path(tempfile.mkdtemp(dir=launcher.home))
    try:
        scratch = Scratch(folder, files)
        for notebook in notebooks.values():
            score(notebook, execute(notebook, launcher, scratch, master.limits), master.limits)
    finally:
        remove(folder)
    first = next(iter(notebooks.values()))
    absent = [f"{name} was not handed in." for name in master.notebooks if name not in notebooks]
    note(first, notes=hand_in.notes + noted(first, "notes") + absent)
    return Graded(notebooks, files, fingerprint(master, uploads))


def _slow_imports(notebooks: Iterable[NotebookNode]) -> list[str]:
    cells = (cell for notebook in notebooks for cell in notebook.cells if noted(cell, "theirs"))
    lines = "\n".join(line for c in cells for line in c.source.split("\n") if "import " in line)
    return [name for name in OFTEN_ADDED if all(part in lines for part in name.split("."))]


def _working_files(master: Master, theirs: dict[str, bytes]) -> dict[str, bytes]:
    """The student's other files, with the instructor's in place of any of the same name."""
    if master.uses_helpers:
        theirs = {n: c for n, c in theirs.items() if Path(n).parts[0].split(".")[0] != "helpers"}
    replaced = {name: theirs[name] for name in master.students_may_replace if name in theirs}
    folders = {str(parent) for name in master.files for parent in PurePosixPath(name).parents}
    fitting = {
        name: content
        for name, content in theirs.items()
        if name not in folders
        and master.files.keys().isdisjoint(map(str, PurePosixPath(name).parents))
    }
    return fitting | master.files | replaced
