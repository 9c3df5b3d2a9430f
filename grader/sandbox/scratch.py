"""The folder that a student's code works in. Anything at all may have been done to it."""

import errno
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Collection, Mapping
from pathlib import Path

from grader.basics.errors import MachineError
from grader.basics.folders import write_files

# The least that any entry counts for, so that the disk limit bounds their number too.
ENTRY_BYTES = 20_000
# A disk with less room than this has already turned some writes away, or is about to.
FULL_BYTES = 1_000_000
# While the disk shows no growth, at most this share of the time goes on measuring the folder.
MEASURING_SHARE = 0.01


class Scratch:
    def __init__(
        self, home: Path, files: Mapping[str, bytes], instructors: Collection[str] = ()
    ) -> None:
        """`instructors` names those of the files that are not the student's."""
        self._files, self.instructors = files, instructors
        self._given = sum(len(c) + ENTRY_BYTES * (1 + n.count("/")) for n, c in files.items())
        self.folder = _new_folder(home, "tmp")
        self.reset()

    def reset(self) -> None:
        remove(self.folder)
        try:
            write_files(self.folder, self._files, mode=0o700)  # a test may run any as a script
        except OSError as error:
            remove(self.folder)
            raise _blamed(error, self.folder.parent) from None
        self._growth, self._use_then, self._next_measure = 0.0, _use_of_disk(self.folder), 0.0

    def has_grown_by(self, limit: float, *, must_be_exact: bool = False) -> bool:
        """Measuring takes longer with every file, so the whole disk's use stands in between."""
        use, start = _use_of_disk(self.folder.parent), time.monotonic()
        may_be_over = self._growth + use - self._use_then > limit
        if must_be_exact or may_be_over or start >= self._next_measure:
            self._growth, self._use_then = self._size(limit + self._given) - self._given, use
            self._next_measure = start + (time.monotonic() - start) / MEASURING_SHARE
        return self._growth > limit

    @property
    def is_on_a_full_disk(self) -> bool:
        return _is_full(self.folder.parent)

    def require_room(self, size: int) -> None:
        """After a write has failed. The files that filled the disk may be gone by now."""
        if shutil.disk_usage(self.folder.parent).free + self._growth < size:
            raise full_disk(self.folder.parent)
        try:  # a quota shows only when it refuses a write
            with tempfile.TemporaryFile(dir=self.folder.parent) as file:
                file.write(bytes(FULL_BYTES))
        except OSError as error:
            raise _blamed(error, self.folder.parent) from None

    def _size(self, enough: float) -> float:
        size, folders = 0, [str(self.folder)]
        while folders and size <= enough:
            try:
                for entry in os.scandir(folders.pop()):
                    size += ENTRY_BYTES + entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                continue  # the student's code is still at work
            except OSError:
                return float("inf")  # a folder that cannot be looked into could hold anything
        return size


def new_home() -> Path:
    """A temporary folder, for all the scratch folders of one run."""
    if _is_full(temporary := Path(tempfile.gettempdir())):
        raise full_disk(temporary)
    return _new_folder(temporary, "course-run-")


def full_disk(folder: Path) -> MachineError:
    return MachineError(
        f"The disk that holds {folder} ran out of room, so a right answer could fail. Free some "
        "space, or set TMPDIR to a folder on a larger disk, and run the command again. Each "
        "notebook that is running may write as much as c.Limits.disk_mb allows."
    )


def _new_folder(parent: Path, prefix: str) -> Path:
    try:
        return Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
    except OSError as error:
        raise _blamed(error, parent) from None


def _blamed(error: OSError, folder: Path) -> Exception:
    return full_disk(folder) if error.errno in (errno.ENOSPC, errno.EDQUOT) else error


def _is_full(folder: Path) -> bool:
    if os.name == "posix" and (status := os.statvfs(folder)).f_files and not status.f_favail:
        return True
    usage = shutil.disk_usage(folder)
    return usage.total > 0 and usage.free < FULL_BYTES


def _use_of_disk(folder: Path) -> int:
    status = os.statvfs(folder) if os.name == "posix" else None
    entries = status.f_files - status.f_ffree if status else 0
    return shutil.disk_usage(folder).used + ENTRY_BYTES * entries


def remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # Unlike rmtree, these cope with any depth, and with folders that were made unreadable.
        if folder.exists() and os.name == "posix":
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, "--", folder], capture_output=True)
