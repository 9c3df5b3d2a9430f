"""Writing files and folders so that, whenever the run is killed, one whole version exists."""

import io
import os
import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            # A bare ZipInfo has a fixed date, so that the same files give the same archive.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def replace_file(path: Path, content: bytes) -> None:
    new = _beside(path, "new")
    write_files(path.parent, {new.name: content})
    new.replace(path)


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


def _beside(path: Path, version: str) -> Path:
    return path.with_name(f".{path.name}.{version}")
