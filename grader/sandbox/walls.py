"""Confining a student's process to Python, its libraries and one folder. It needs Linux.

Landlock guards the files, a seccomp filter the rest, and root's special powers are given up.
"""

import contextlib
import ctypes
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from grader.basics.bundle import bundled_courses

SYSTEM = (
    *("/bin", "/lib", "/lib32", "/lib64", "/sbin", "/usr", "/nix/store"),
    *("/dev/random", "/dev/urandom", "/dev/zero"),
    *("/etc/alternatives", "/etc/fonts", "/etc/group", "/etc/ld.so.cache", "/etc/localtime"),
    *("/etc/mime.types", "/etc/nsswitch.conf", "/etc/os-release", "/etc/passwd", "/etc/ssl/certs"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu", "/sys/fs/cgroup"),
    "/var/cache/fontconfig",
)
SHARED_MEMORY = Path("/dev/shm")
CLONE_NEWNS, CLONE_NEWUSER = 0x20000, 0x10000000
CAPABILITY_VERSION = 0x20080522
PR_SET_PDEATHSIG, PR_SET_DUMPABLE = 1, 4
# The first versions of Landlock that can do each of these.
ALLOWS_MOVING, GUARDS_TRUNCATION, GUARDS_SIGNALS = 2, 3, 6


def why_unavailable() -> str | None:
    if sys.platform != "linux":
        return "this system is not Linux"
    from py_landlock import LandlockError, get_abi_version

    try:
        get_abi_version()
        import pyseccomp  # noqa: F401
    except LandlockError:
        return "this kernel has no Landlock, which needs Linux 5.13 and must not be switched off"
    except RuntimeError:
        return "the system library libseccomp is not installed"
    return None


class Walls:
    """Planned once, in the server, and then raised by each of its children around itself."""

    def __init__(self, private: Sequence[str], readable: Sequence[str]) -> None:
        from py_landlock import get_abi_version

        from grader.sandbox import syscalls

        self._abi = int(get_abi_version())
        if self._abi >= GUARDS_SIGNALS and not _succeeds_in_a_child(self._ruleset().apply):
            # Some kernels of RHEL 9 claim this version and refuse what is new in it. The seccomp
            # filter then guards signals, as it does on older kernels.
            self._abi = GUARDS_SIGNALS - 1
        self._filter = syscalls.new_filter(self._abi)
        others_work = (tempfile.gettempdir(), str(Path.cwd()))
        # This package's own lessons hold solutions too, whichever course is graded.
        hidden = [Path(path).resolve() for path in (*private, *others_work)] + bundled_courses()
        wanted = {Path(path).resolve() for path in (*SYSTEM, *_python(), *readable) if path}
        parts = {part for path in wanted for part in _without(path, hidden) if part.exists()}
        self._readable = [part for part in parts if parts.isdisjoint(part.parents)]
        self._hidden, self._asked_for = hidden, readable
        self._may_share = not any(path.is_relative_to(SHARED_MEMORY) for path in hidden)
        self._has_namespaces = self._may_share and _allows_namespaces()

    def try_out(self, folder: str, disk_bytes: int) -> None:
        """Enter, and raise if a library that could be read outside cannot be read inside."""
        places = {Path(path).resolve() for path in (*_libraries(), *self._asked_for) if path}
        needed = [p for p in places if not any(each.is_relative_to(p) for each in self._hidden)]
        could_be_read = sorted(filter(_can_be_read, needed))
        self.enter(folder, disk_bytes)
        for path in could_be_read:
            if not _can_be_read(path):
                raise PermissionError(
                    f"confined code cannot read {path}. Landlock does not work on every kind of "
                    "disk, such as /mnt/c in WSL2, so move that to one of Linux's own, such as "
                    "the one with your home folder"
                )

    def enter(self, folder: str, disk_bytes: int) -> None:
        """There is no way back."""
        from py_landlock import AccessFs, LandlockError

        from grader.sandbox import moving, sharing, syscalls

        if self._has_namespaces:
            _own_shared_memory(disk_bytes)
        read = AccessFs.READ_FILE | AccessFs.EXECUTE
        write = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
        rules = self._ruleset()
        for path in (*self._readable, Path("/proc/self")):
            rules.add_path_rule(path, access=read | AccessFs.READ_DIR if path.is_dir() else read)
        rules.add_path_rule(os.devnull, access=write)
        rules.add_path_rule(folder, access=~(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK))
        if self._may_share and SHARED_MEMORY.exists():
            # Python's locks between processes live here, and a DataLoader's workers need those.
            made = AccessFs.MAKE_REG | AccessFs.REMOVE_FILE
            rules.add_path_rule(SHARED_MEMORY, access=write | made)
        try:
            rules.apply()
        except (LandlockError, OSError) as error:
            raise PermissionError(
                f"the kernel has Landlock, but refuses its rules ({error}). Another version of "
                "the kernel, or of the container's runtime, may accept them"
            ) from None
        _check(_libc().capset((ctypes.c_uint32 * 2)(CAPABILITY_VERSION), (ctypes.c_uint32 * 6)()))
        syscalls.load(self._filter, self._abi)
        sharing.copy_in_place_of_connecting()
        if self._abi < ALLOWS_MOVING:
            moving.copy_where_moving_is_denied()

    def _ruleset(self) -> Any:
        from py_landlock import Landlock

        rules = Landlock(strict=False)
        return rules if self._abi >= GUARDS_SIGNALS else rules.allow_all_scope()


def _python() -> Iterator[str]:
    yield from (sys.prefix, sys.base_prefix, str(Path(sys.executable).parent))
    yield str(Path(sys.prefix, "pyvenv.cfg"))
    yield from os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    yield from _libraries()


def _libraries() -> Iterator[str]:
    """What Python can import. A package may be installed from a folder that is hidden."""
    yield from sys.path
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if hasattr(module, "__dict__") else None
        if isinstance(file, str) and "." not in name and name not in ("__main__", "grader"):
            yield str(Path(file).parent) if Path(file).stem == "__init__" else file


def _can_be_read(path: Path) -> bool:
    with contextlib.suppress(OSError):
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
        return True
    return False


def _without(path: Path, hidden: Iterable[Path]) -> Iterator[Path]:
    """Landlock cannot leave out a subfolder, so a folder around one is allowed piece by piece."""
    inside = [each for each in hidden if each.is_relative_to(path)]
    if not inside:
        yield path
    elif path not in inside:
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _without(child, inside)


def _own_shared_memory(size: int) -> None:
    """An empty /dev/shm, which no other process sees, and which goes when these ones end."""
    user, group = os.geteuid(), os.getegid()
    _check(_libc().unshare(CLONE_NEWUSER | CLONE_NEWNS))
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, content in maps.items():
        Path("/proc/self", name).write_text(content)
    options = f"size={size},nr_inodes=10000".encode()
    _check(_libc().mount(b"tmpfs", bytes(SHARED_MEMORY), b"tmpfs", ctypes.c_ulong(0), options))


def _allows_namespaces() -> bool:
    """Many containers forbid them."""
    return _succeeds_in_a_child(partial(_own_shared_memory, 4096))


def _succeeds_in_a_child(step: Callable[[], object]) -> bool:
    """For what cannot be undone, even if it fails half way."""
    if (pid := os.fork()) == 0:
        try:
            step()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _check(status: int) -> None:
    if status:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
