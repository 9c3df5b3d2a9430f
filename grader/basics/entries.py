"""The files in a folder or a zip that someone else made, listed without being read."""

import contextlib
import io
import os
import re
import stat
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PureWindowsPath

from grader.basics.errors import UngradableError

CLUTTER = {
    *("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"),
    *(".git", ".ipynb_checkpoints", ".venv", "venv", ".virtual_documents", "__pycache__"),
}
LONGEST_NAME, LONGEST_PATH = 240, 900
CONTROL_OR_SURROGATE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
ENCRYPTED, NAMES_IN_UTF8 = 0x1, 0x800


@dataclass(frozen=True)
class Entry:
    """A file that has not been read yet."""

    parts: tuple[str, ...]
    size: int
    time: float
    read: Callable[[], bytes]
    is_a_file: bool = True


def is_clutter(parts: tuple[str, ...]) -> bool:
    return any(part in CLUTTER or part.startswith("._") for part in parts)


def folders_around(names: Iterable[str]) -> set[str]:
    """For a/b/c.txt, these are a and a/b."""
    places = {tuple(name.split("/")[:-1]) for name in names}
    return {"/".join(parts[:n]) for parts in places for n in range(1, len(parts) + 1)}


def is_safe(parts: tuple[str, ...]) -> bool:
    sizes = [len(part.encode(errors="replace")) for part in parts]
    return (
        bool(parts)
        and max(sizes) <= LONGEST_NAME
        and sum(sizes) <= LONGEST_PATH
        and not any(part.strip(". ") == "" or _is_anchored(part) for part in parts)
        and not CONTROL_OR_SURROGATE.search("".join(parts))
    )


def _is_anchored(part: str) -> bool:
    """Whether Windows would take it for a drive, or for the start of an absolute path."""
    return part.startswith(("/", "\\")) or (":" in part and bool(PureWindowsPath(part).anchor))


def folder_entries(folder: Path, paths: Iterable[Path] | None = None) -> Iterator[Entry]:
    if paths is None:
        paths = (Path(top, name) for top, _, names in os.walk(folder) for name in names)
    depth = len(folder.parts)
    for path in sorted(paths):
        status, parts = path.lstat(), path.parts[depth:]
        read = partial(_read_file, path)
        yield Entry(parts, status.st_size, status.st_mtime, read, stat.S_ISREG(status.st_mode))


def zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & NAMES_IN_UTF8:
            with contextlib.suppress(UnicodeError):  # a Mac writes UTF-8, and does not say so
                name = name.encode("cp437").decode()
        if not name.endswith(("/", "\\")):
            parts = tuple(part for part in name.replace("\\", "/").split("/") if part != ".")
            yield Entry(parts, info.file_size, _time_of(info), partial(_unpack, archive, info))


def open_zip(name: str, source: Path | io.BytesIO) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except Exception:  # zipfile reports damage with errors of many classes
        raise UngradableError(f"{name} is a broken zip.") from None


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UngradableError(f"{path.name} cannot be read: {error.strerror}.") from None


def _unpack(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    where = f"{info.filename[:80]}, in a zip,"
    if info.flag_bits & ENCRYPTED:
        raise UngradableError(f"{where} needs a password.")
    # zipfile unpacks the other methods without regard to the size that was declared.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UngradableError(f"{where} is packed in an unusual way. Zip it with the usual one.")
    try:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)
    except Exception:
        raise UngradableError(f"{where} is damaged.") from None


def _time_of(info: zipfile.ZipInfo) -> float:
    try:
        return datetime(*info.date_time).timestamp()
    except ValueError:
        return 0.0
