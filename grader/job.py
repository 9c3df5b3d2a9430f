"""Grading one submission: data in, data out, and no shared state touched."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from grader.cells import note, noted
from grader.errors import UngradableError
from grader.execution import execute
from grader.handin import read_cells
from grader.master import Master, digest
from grader.rebuild import rebuild
from grader.sandbox.launcher import Launcher
from grader.scoring import score


@dataclass(frozen=True)
class Graded:
    notebooks: dict[str, NotebookNode]
    """The graded notebooks by file name. One that was not handed in is absent."""
    files: dict[str, bytes]
    """The other files that they were run beside."""
    fingerprint: str


def fingerprint(master: Master, handed_in: dict[str, bytes]) -> str:
    """Stands for all that a grade was worked out from."""
    return digest({"": master.fingerprint.encode(), **handed_in})


def grade(master: Master, handed_in: dict[str, bytes], launcher: Launcher) -> Graded:
    notebooks = {
        name: rebuild(name, notebook, read_cells(name, handed_in[name]))
        for name, notebook in master.notebooks.items()
        if name in handed_in
    }
    if not notebooks:
        raise UngradableError(
            f"There is no {' or '.join(master.notebooks)}. The folder holds "
            f"{', '.join(list(handed_in)[:5]) or 'nothing'}. If the notebook is there under "
            "another name, rename it."
        )
    files = _working_files(master, handed_in)
    with tempfile.TemporaryDirectory(prefix="course-run-", ignore_cleanup_errors=True) as scratch:
        write_files(Path(scratch), files)
        for name in files:
            Path(scratch, name).chmod(0o700)  # any of them may be a script that a test runs
        for notebook in notebooks.values():
            outcomes = execute(notebook, launcher, Path(scratch), master.limits)
            score(notebook, outcomes, master.limits)
    first = next(iter(notebooks.values()))
    absent = [f"{name} was not handed in." for name in master.notebooks if name not in notebooks]
    note(first, notes=noted(first, "notes") + absent)
    return Graded(notebooks, files, fingerprint(master, handed_in))


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _working_files(master: Master, handed_in: dict[str, bytes]) -> dict[str, bytes]:
    """The student's other files, with the instructor's in place of any of the same name."""
    theirs = {name: content for name, content in handed_in.items() if not name.endswith(".ipynb")}
    if master.uses_helpers:
        theirs = {n: c for n, c in theirs.items() if Path(n).parts[0].split(".")[0] != "helpers"}
    replaced = {name: theirs[name] for name in master.students_may_replace if name in theirs}
    return theirs | master.files | replaced
