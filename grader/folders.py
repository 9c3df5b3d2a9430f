"""Replacing a folder so that, whenever the run is killed, one whole version of it exists."""

import contextlib
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.sandbox.scratch import write_files


@contextlib.contextmanager
def replace_folder(folder: Path, files: Mapping[str, bytes]) -> Iterator[Path]:
    """Gives the new folder, with its files written, before it takes the old one's place."""
    new, old = _beside(folder, "new"), _beside(folder, "old")
    recover(folder)
    new.mkdir(parents=True)
    write_files(new, files)
    yield new
    if folder.exists():
        folder.rename(old)
    new.rename(folder)
    shutil.rmtree(old, ignore_errors=True)


def recover(folder: Path) -> None:
    """Undo a replacement that was cut short."""
    if (old := _beside(folder, "old")).exists() and not folder.exists():
        old.rename(folder)
    for leftover in (old, _beside(folder, "new")):
        shutil.rmtree(leftover, ignore_errors=True)


def _beside(folder: Path, version: str) -> Path:
    return folder.with_name(f".{folder.name}.{version}")
