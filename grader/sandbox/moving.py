"""Moving and linking files between folders, which Landlock's first version forbids."""

import errno
import functools
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

_rename = os.rename


def copy_where_moving_is_denied() -> None:
    for name, instead in [("rename", _move), ("replace", _move), ("link", _copy)]:
        setattr(os, name, _falling_back(getattr(os, name), instead))


def _falling_back(
    call: Callable[..., None], instead: Callable[[Path, Path], None]
) -> Callable[..., None]:
    @functools.wraps(call)
    def either(src: Any, dst: Any, **options: Any) -> None:
        try:
            call(src, dst, **options)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            instead(_path(src, options.get("src_dir_fd")), _path(dst, options.get("dst_dir_fd")))

    return either


def _path(name: Any, folder: int | None) -> Path:
    return Path("" if folder is None else f"/proc/self/fd/{folder}", os.fsdecode(name))


def _move(source: Path, target: Path) -> None:
    """The last step is a rename within one folder, so it replaces or refuses as any rename does."""
    draft = target.with_name(Path(tempfile.mktemp()).name)
    try:
        _copy(source, draft)
        _rename(draft, target)
    except OSError:
        _remove(draft)
        raise
    _remove(source)


def _copy(source: Path, target: Path) -> None:
    """Modes are given at creation, since confined code cannot change them afterwards."""
    mode = source.lstat().st_mode
    if source.is_symlink():
        target.symlink_to(source.readlink())
    elif source.is_dir():
        target.mkdir(mode)
        for child in source.iterdir():
            _copy(child, target / child.name)
    else:
        create = functools.partial(os.open, mode=mode)
        with source.open("rb") as original, open(target, "xb", opener=create) as copy:
            shutil.copyfileobj(original, copy)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
