"""The seccomp filter: what Landlock leaves open, and what older kernels' Landlock does."""

import errno
import os
import socket
from typing import Any

import pyseccomp as seccomp
from pyseccomp import MASKED_EQ, NE, Arg

from grader.sandbox.walls import (
    GUARDS_SIGNALS,
    GUARDS_TRUNCATION,
    PR_SET_DUMPABLE,
    PR_SET_PDEATHSIG,
)

DENY = seccomp.ERRNO(errno.EACCES)
ABSENT = seccomp.ERRNO(errno.ENOSYS)
# The call reports success and does nothing. Harmless code makes these, as shutil.copy does chmod.
IGNORE = seccomp.ERRNO(0)

NETWORK = "socket connect bind"
OTHER_PROCESSES = """ptrace process_vm_readv process_vm_writev pidfd_getfd perf_event_open bpf
    add_key keyctl request_key msgget msgsnd msgrcv msgctl semget semop semtimedop semctl
    shmget shmat shmctl mq_open mq_unlink inotify_add_watch fanotify_init syslog setns unshare"""
FILE_ATTRIBUTES = """chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat
    utimensat setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr"""
# fchmodat2, setxattrat, removexattrat and file_setattr, which libseccomp may not know by name.
NEW_FILE_ATTRIBUTES = (452, 463, 466, 469)
# All of a student's processes stay in one group, which is how they are counted and stopped.
GROUPS = "setsid setpgid"
SCHEDULING = """setpriority ioprio_set sched_setaffinity sched_setattr sched_setparam
    sched_setscheduler"""

F_SETOWN, F_SETOWN_EX, F_SETLEASE = 8, 15, 1024
# FIOSETOWN, SIOCSPGRP, FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR and FS_IOC_ENABLE_VERITY.
IOCTLS = (0x8901, 0x8902, 0x40086602, 0x401C5820, 0x40806685)


def new_filter(abi: int) -> Any:
    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    for action, names in [
        (DENY, [NETWORK, OTHER_PROCESSES]),
        (IGNORE, [FILE_ATTRIBUTES, GROUPS, SCHEDULING]),
    ]:
        for call in " ".join(names).split():
            rules.add_rule(action, call)
    for newer in (*NEW_FILE_ATTRIBUTES, "io_uring_setup"):
        rules.add_rule(ABSENT, newer)
    rules.add_rule(seccomp.ERRNO(errno.EOPNOTSUPP), "fallocate")
    # A datagram socket can send to any address without connecting.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        rules.add_rule(DENY, "socketpair", Arg(1, MASKED_EQ, 0xF, kind))
    rules.add_rule(DENY, "prlimit64", Arg(0, NE, 0))
    for call, place, values in [
        ("prctl", 0, (PR_SET_PDEATHSIG, PR_SET_DUMPABLE)),
        ("fcntl", 1, (F_SETOWN, F_SETOWN_EX, F_SETLEASE)),
        ("ioctl", 1, IOCTLS),
    ]:
        for value in values:
            rules.add_rule(DENY, call, Arg(place, MASKED_EQ, 0xFFFFFFFF, value))
    if abi < GUARDS_TRUNCATION:
        rules.add_rule(DENY, "truncate")
        rules.add_rule(ABSENT, "openat2")
        for call, place in (("open", 1), ("openat", 2)):
            for mode in (os.O_RDONLY, os.O_ACCMODE):
                flags = Arg(place, MASKED_EQ, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | mode)
                rules.add_rule(DENY, call, flags)
    return rules


def load(rules: Any, abi: int) -> None:
    if abi < GUARDS_SIGNALS:
        for call in ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"):
            rules.add_rule(IGNORE, call, Arg(0, NE, os.getpid()))
        rules.add_rule(ABSENT, "pidfd_send_signal")
    rules.load()
