"""Grading one submission: data in, data out, and no shared state touched."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from nbformat import NotebookNode

from grader.engine.execution import Outcome, execute
from grader.engine.hidden import without_hidden
from grader.engine.master import Master
from grader.engine.notes import Note
from grader.engine.parts import Part
from grader.engine.recognition import HandIn, recognise
from grader.engine.scoring import score
from grader.engine.updating import Rebuilt, bring_up_to_date
from grader.engine.uploads import Uploads
from grader.engine.workplace import files_for, notebook_files
from grader.notebook.annotations import about, about_notebook
from grader.notebook.cells import cell_key, grade_id, is_scored
from grader.sandbox.launcher import Launcher
from grader.sandbox.scratch import Scratch, remove

# Students bring these in themselves, and importing one takes longer than most notebooks' cells.
# The server is not confined, so it imports nothing else at a student's word.
OFTEN_ADDED = ("pandas", "scipy.optimize", "scipy.special", "scipy.stats")
NO_ANSWER = "not handed in"
UNTOUCHED = "{} is just as it was released, with no answer in it. Was it the right file?"


@dataclass(frozen=True)
class Graded:
    notebooks: dict[str, NotebookNode]
    """The graded notebooks by file name. One that was not handed in is absent."""
    files: dict[str, bytes]
    """The other files that they were run beside, apart from the hidden ones."""
    parts: dict[str, Part]
    """By cell key."""
    notes: list[Note]
    warnings: list[str]
    """Those notes that go with the score, wherever it is shown."""


def grade(master: Master, uploads: Uploads, launcher: Launcher) -> Graded:
    hand_in = recognise(master, uploads, with_outputs=True)
    rebuilt, files = _rebuilt(master, hand_in), files_for(master, hand_in.files)
    notebooks = {name: each.notebook for name, each in rebuilt.items()}
    launcher.preload(_slow_imports(notebooks.values()))
    _run(notebooks, files, master, launcher)
    in_doubt = {
        name: each.in_own_release
        for name, each in rebuilt.items()
        if each.in_own_release and each.may_have_lost_by_the_change()
    }
    if in_doubt:
        _run(in_doubt, files, master, launcher, beside=notebooks)
    warnings = [UNTOUCHED.format(name) for name, each in rebuilt.items() if each.is_untouched]
    absent = (master.notebooks.keys() - rebuilt) | (master.files.keys() - files)
    warnings += [f"{name} was not handed in." for name in sorted(absent)]
    repairs = [text for each in notebooks.values() for text in about_notebook(each).notes]
    first = about_notebook(next(iter(notebooks.values())))
    first.notes = [*warnings, *(note.text for note in hand_in.notes), *first.notes]
    notes = [*map(Note, warnings), *hand_in.notes, *map(Note, repairs)]
    return Graded(notebooks, without_hidden(files), _parts(master, rebuilt), notes, warnings)


def examine(master: Master, uploads: Uploads) -> dict[str, Part]:
    """What can be said of the answers without running them."""
    return _parts(master, _rebuilt(master, recognise(master, uploads)))


def _run(
    notebooks: Mapping[str, NotebookNode],
    files: dict[str, bytes],
    master: Master,
    launcher: Launcher,
    beside: Mapping[str, NotebookNode] | None = None,
) -> None:
    given = files.keys() & (master.files.keys() - master.students_may_replace)
    files = files | notebook_files(master, {**(beside or {}), **notebooks})

    def outcomes() -> list[dict[int, Outcome]]:
        scratch = Scratch(launcher.home, files, given)
        try:
            return [execute(each, launcher, scratch, master.limits) for each in notebooks.values()]
        finally:
            remove(scratch.folder)

    found = outcomes()
    # The disk has room by now, but another program may have filled it for a moment.
    if any(cell.error and cell.error.found_no_room for each in found for cell in each.values()):
        found = outcomes()
    for notebook, each in zip(notebooks.values(), found, strict=True):
        score(notebook, each, master.limits)


def _rebuilt(master: Master, hand_in: HandIn) -> dict[str, Rebuilt]:
    return {
        name: bring_up_to_date(editions, hand_in.notebooks[name].cells, hand_in.files)
        for name, editions in master.notebooks.items()
        if name in hand_in.notebooks
    }


def _parts(master: Master, rebuilt: dict[str, Rebuilt]) -> dict[str, Part]:
    found = {cell_key(f, name): part for f, each in rebuilt.items() for name, part in each.parts()}
    theirs = set.intersection(*(each.releases for each in rebuilt.values()))
    absent = {
        cell_key(file, grade_id(cell)): Part(
            NO_ANSWER, 0, is_unseen=bool(theirs & editions.releases_without_it)
        )
        for file, editions in master.notebooks.items()
        if file not in rebuilt
        for cell in filter(is_scored, editions.current.notebook.cells)
    }
    return found | absent


def _slow_imports(notebooks: Iterable[NotebookNode]) -> list[str]:
    cells = (cell for notebook in notebooks for cell in notebook.cells if about(cell).theirs)
    lines = "\n".join(line for c in cells for line in c.source.split("\n") if "import " in line)
    return [name for name in OFTEN_ADDED if all(part in lines for part in name.split("."))]
