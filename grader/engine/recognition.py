"""Finding an assignment's notebooks among a student's uploads, by their content."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath

from grader.basics.entries import folders_around, open_zip, zip_entries
from grader.basics.errors import AmbiguousError, UngradableError
from grader.engine.editions import Editions
from grader.engine.handin import HandedCell, may_be_a_notebook, read_cells
from grader.engine.master import Master
from grader.engine.notes import Note, NoteKind
from grader.engine.resemblance import resemblance
from grader.engine.uploads import Budget, Uploads, read_uploads

NOTES_FILE = "collected.txt"
"""What `course collect` did to the files beside it, one note on a line."""
REFUSAL_FILE = "not-collected.txt"
"""Why `course collect` could not take a student's files."""
STAMP_FILE = ".graded-from"
"""In autograded/, the fingerprint of what the folder was graded from, and its notebooks."""
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
"""What nbgrader's own exchange puts beside a hand-in."""
OWN_FILES = (NOTES_FILE, REFUSAL_FILE, *EXCHANGE_FILES)
OVERRULING = "If it is the right one, run `course grade {} --student ID --accept`."
# Browsers and Canvas number a file that comes again: "lab (2).ipynb", "lab-2.ipynb".
COPY_NUMBER = re.compile(r"(.*?)(?: ?\((\d{1,2})\)|-(\d{1,2}))?")
# Files that were copied or unpacked together differ in time by less than this.
SAME_MOMENT_SECONDS = 1


@dataclass(frozen=True)
class Found:
    """A notebook among the uploads."""

    label: str
    name: str
    beside: Uploads
    """The folder or zip that holds it."""
    times: tuple[float, ...]
    """That of each zip around it, from the outside in, and then its own."""
    cells: Sequence[HandedCell] = ()


@dataclass(frozen=True)
class HandIn:
    notebooks: dict[str, Found]
    """By the name under which each was released."""
    files: dict[str, bytes]
    """The student's other files, placed as their notebook saw them."""
    notes: list[Note]


def refusal_in(files: dict[str, bytes]) -> str:
    return files.get(REFUSAL_FILE, b"")[:500].decode(errors="replace")


def recognise(master: Master, uploads: Uploads, *, with_outputs: bool = False) -> HandIn:
    """Making saved outputs safe is slow, and only grading needs them."""
    troubles: list[str] = []
    versions: dict[str, list[Found]] = {}
    withdrawn: list[str] = []
    is_in_doubt = False
    for found in _Search(master, troubles, with_outputs).notebooks(uploads):
        likeness = {name: _likeness(each, found) for name, each in master.notebooks.items()}
        name = max(likeness, key=lambda name: (likeness[name], name == found.name))
        if likeness[name] > 0 or (uploads.is_vouched_for and _may_be_meant(master, found, uploads)):
            versions.setdefault(name, []).append(found)
        elif any(_likeness(each, found) > 0 for each in master.withdrawn):
            withdrawn.append(f"{found.label} is no longer part of {master.name}.")
        else:
            troubles.append(
                f"{found.label} does not look like {master.name}. Is it another assignment?"
            )
            is_in_doubt = True
    if not versions:
        held = ", ".join(name for name in list(uploads.contents)[:5] if name not in OWN_FILES)
        if refusal := refusal_in(uploads.contents):
            troubles.append(refusal)
        causes = (troubles + withdrawn)[:5] or [
            f"There is no notebook, only {held or 'an empty folder'}."
        ]
        if is_in_doubt:
            causes.append(OVERRULING.format(master.name))
        raise UngradableError(" ".join([*uploads.notes[:5], *causes]))
    collected = uploads.contents.get(NOTES_FILE, b"")[:5000].decode(errors="replace").splitlines()
    found_now = [*uploads.notes, *(f"Not used: {trouble}" for trouble in troubles)]
    notes = [*(Note(line, NoteKind.COLLECTED) for line in collected), *map(Note, found_now)][:20]
    chosen = {name: _latest(master, name, each, notes) for name, each in sorted(versions.items())}
    return HandIn(chosen, _other_files(uploads, list(chosen.values())), notes)


class _Search:
    def __init__(self, master: Master, troubles: list[str], with_outputs: bool) -> None:
        self._master, self._troubles, self._budget = master, troubles, Budget(master.limits)
        self._read = partial(read_cells, limits=master.limits, with_outputs=with_outputs)

    def notebooks(
        self, uploads: Uploads, within: str = "", times: tuple[float, ...] = ()
    ) -> Iterator[Found]:
        for name, content in uploads.contents.items():
            if self._master.files.get(name) == content:
                continue
            found = Found(within + name, name, uploads, (*times, uploads.times.get(name, 0)))
            try:
                if _is_a_zip(name, content):
                    yield from self.notebooks(self._inside(found), f"{found.label}/", found.times)
                elif may_be_a_notebook(name, content):
                    yield replace(found, cells=self._read(found.label, content))
            except UngradableError as trouble:
                self._troubles.append(str(trouble))

    def _inside(self, found: Found) -> Uploads:
        if len(found.times) > (limit := self._master.limits.zip_depth):
            raise UngradableError(f"{found.label} lies too deep: Limits.zip_depth allows {limit}.")
        with open_zip(found.label, io.BytesIO(found.beside.contents[found.name])) as archive:
            inside = read_uploads(zip_entries(archive), self._budget)
        self._troubles += inside.notes
        return inside


def _likeness(editions: Editions, found: Found) -> float:
    return resemblance(editions.worked_from(found.cells).notebook, found.cells)


def _may_be_meant(master: Master, found: Found, uploads: Uploads) -> bool:
    """Where a notebook has its released name, the instructor vouches for that one alone."""
    return found.label in master.notebooks or master.notebooks.keys().isdisjoint(uploads.contents)


def _is_a_zip(name: str, content: bytes) -> bool:
    suffix = PurePosixPath(name).suffix.lower()
    return suffix == ".zip" or (suffix in ("", ".ipynb") and content.startswith(b"PK"))


def _latest(master: Master, name: str, versions: list[Found], notes: list[Note]) -> Found:
    """An untouched copy of the assignment never displaces work, however new it is."""
    worked = [each for each in versions if master.notebooks[name].is_worked_on(each.cells)]
    rivals = worked or versions
    best = rivals[0]
    for other in rivals[1:]:
        if _is_later(other, best):
            best = other
    for other in rivals:
        if _text(other) != _text(best) and not _is_later(best, other):
            raise AmbiguousError(
                f"{best.label} and {other.label} are different versions of {name}, and nothing "
                "tells which is the later. Ask the student, and leave only that one in submitted/."
            )
    if others := [each.label for each in versions if each is not best]:
        kind = "latest" if len(rivals) > 1 else "only answered"
        passed_over = ", ".join(others[:5])
        notes.append(Note(f"{best.label} is graded as the {kind} upload, not {passed_over}."))
    elif best.label != name:
        notes.append(Note(f"{best.label} was recognised as {name}.", NoteKind.RENAMED))
    return best


def _text(found: Found) -> list[str]:
    return [cell.source for cell in found.cells]


def _is_later(one: Found, other: Found) -> bool:
    for first, second in zip(one.times, other.times, strict=False):
        if abs(first - second) >= SAME_MOMENT_SECONDS:
            return first > second
    (stem, number), (other_stem, other_number) = _numbered(one), _numbered(other)
    return stem == other_stem and number > other_number


def _numbered(found: Found) -> tuple[str, int]:
    parts = COPY_NUMBER.fullmatch(PurePosixPath(found.label.split("/")[0]).stem)
    assert parts
    return parts[1], int(parts[2] or parts[3] or 0)


def _other_files(uploads: Uploads, chosen: list[Found]) -> dict[str, bytes]:
    """All that was uploaded, and over it what lay beside the notebooks, in a subfolder or a zip."""
    files = dict(uploads.contents)
    for found in chosen:
        files.pop(found.label.split("/")[0], None)
        folder = found.name.removesuffix(PurePosixPath(found.name).name)
        for name, content in found.beside.contents.items():
            if name.startswith(folder) and name != found.name:
                if found.beside is uploads:
                    files.pop(name, None)
                inner = name.removeprefix(folder)
                if inner not in OWN_FILES or (found.beside is uploads and not folder):
                    files[inner] = content
    folders = folders_around(files)
    reserved = tuple(f"{name}/" for name in (*OWN_FILES, STAMP_FILE))
    return {
        name: content
        for name, content in files.items()
        if not (name in folders or name.startswith(reserved) or ".ipynb" in name.lower())
    }
