"""Files as they were uploaded, in folders and zips, read within the limits."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from grader.basics.entries import Entry, is_clutter, is_safe
from grader.basics.errors import UngradableError
from grader.engine.limits import Limits


@dataclass
class Uploads:
    """One student's files, by relative name."""

    contents: dict[str, bytes] = field(default_factory=dict)
    times: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    is_vouched_for: bool = False
    """Whether the instructor has said that this is the assignment, however it may look."""


class Budget:
    """What is left of one student's limits. Files in their zips count too."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self._bytes, self._files = limits, 0, 0

    def spend(self, entries: list[Entry]) -> None:
        size = self._bytes + sum(entry.size for entry in entries)
        files = self._files + len(entries)
        depth = max((len(entry.parts) - 1 for entry in entries), default=0)
        for name, amount, what in [
            ("submission_mb", size / 1e6, f"The files take {size / 1e6:.3g} MB"),
            ("files", files, f"There are {files} files"),
            ("folder_depth", depth, f"A file lies {depth} folders deep"),
        ]:
            if amount > (limit := getattr(self.limits, name)):
                raise UngradableError(f"{what}, and Limits.{name} allows {limit:g}.")
        self._bytes, self._files = size, files


def read_uploads(entries: Iterable[Entry], budget: Budget) -> Uploads:
    """Every name that comes back is safe to write below a folder."""
    uploads, wanted = Uploads(), [entry for entry in entries if not is_clutter(entry.parts)]
    budget.spend(wanted)
    folders = {"/".join(entry.parts[:n]) for entry in wanted for n in range(len(entry.parts))}
    for entry in wanted:
        name = "/".join(entry.parts)
        if not is_safe(entry.parts):
            uploads.notes.append(f"{name[:80]!r} was left out: it cannot be a file's name.")
            continue
        if not entry.is_a_file:
            uploads.notes.append(f"{name} was left out: it is a link or a device.")
            continue
        path, copy = PurePosixPath(name), len(uploads.contents)
        while name in uploads.contents or name in folders:
            name = str(path.with_stem(f"{path.stem} [{(copy := copy + 1)}]"))
        uploads.contents[name], uploads.times[name] = entry.read(), entry.time
    return uploads
