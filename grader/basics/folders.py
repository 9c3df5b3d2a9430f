"""Writing files and folders so that, whenever the run is killed, one whole version exists."""

import contextlib
import io
import os
import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path


def write_files(folder: Path, files: Mapping[str, bytes], mode: int | None = None) -> None:
    for inner in {"", *(name.rpartition("/")[0] for name in files)}:
        (folder / inner).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path := folder / name).write_bytes(content)
        if mode is not None:
            path.chmod(mode)


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            # A bare ZipInfo has a fixed date, so that the same files give the same archive.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def replace_file(path: Path, content: bytes) -> None:
    new = unfinished_version(path)
    try:
        write_files(path.parent, {new.name: content})
        new.replace(path)
    except OSError as error:
        new.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None


def replace_folder(
    folder: Path, files: Mapping[str, bytes], times: Mapping[str, float] | None = None
) -> None:
    new, old = _beside(folder, "new"), _beside(folder, "old")
    recover(folder)
    write_files(new, files)
    for name, time in (times or {}).items():
        if name in files:
            os.utime(new / name, (time, time))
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


def remove_folder(folder: Path) -> None:
    """At a stroke, so that no part of it is ever taken for the whole."""
    recover(folder)
    if folder.exists():
        folder.rename(leftover := _beside(folder, "new"))
        shutil.rmtree(leftover)
    with contextlib.suppress(OSError):
        folder.parent.rmdir()


def unfinished_version(path: Path) -> Path:
    """Where a file is written before it takes its place. A killed run may leave it behind."""
    return _beside(path, "new")


def _beside(path: Path, version: str) -> Path:
    return path.with_name(f".{path.name}.{version}")
