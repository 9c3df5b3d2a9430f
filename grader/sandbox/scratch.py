"""The folder that a student's code works in. Anything at all may have been done to it."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from grader.basics.folders import write_files

# The least that any entry counts for, so that the disk limit bounds their number too.
ENTRY_BYTES = 20_000


class Scratch:
    def __init__(self, folder: Path, files: Mapping[str, bytes]) -> None:
        self.folder, self._files = folder, files
        self._given = sum(len(c) + ENTRY_BYTES * len(Path(n).parts) for n, c in files.items())
        self.reset()

    def reset(self) -> None:
        remove(self.folder)
        write_files(self.folder, self._files)
        for name in self._files:
            (self.folder / name).chmod(0o700)  # any of them may be a script that a test runs

    def has_grown_by(self, limit: float) -> bool:
        room, folders = limit + self._given, [str(self.folder)]
        while folders and room >= 0:
            try:
                for entry in os.scandir(folders.pop()):
                    room -= ENTRY_BYTES + entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                continue  # the student's code is still at work
            except OSError:
                return True  # a folder that cannot be looked into could hold anything
        return room < 0


def remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # Unlike rmtree, these cope with any depth, and with folders that were made unreadable.
        if folder.exists() and os.name == "posix":
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, "--", folder], capture_output=True)
