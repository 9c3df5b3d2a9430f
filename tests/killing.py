"""Stopping a command just before its n-th change to the course, without a process of its own."""

import contextlib
import os
import sys
import threading

from sqlalchemy import Engine, event

CHANGES = {"os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.utime", "shutil.rmtree"}
_plans = []


class Killed(BaseException):
    pass


class Plan:
    def __init__(self, step, folder, tidies_up):
        self.left, self.folder, self.tidies_up = step, str(folder), tidies_up
        self.lock = threading.Lock()

    def change(self):
        with self.lock:
            self.left -= 1
            if self.left == 0 or (self.left < 0 and not self.tidies_up):
                raise Killed


@contextlib.contextmanager
def killed_at(step, folder, *, tidies_up=False):
    """With `tidies_up` it is like Ctrl-C. Without, like kill -9: no later change succeeds."""
    _plans.append(Plan(step, folder, tidies_up))
    try:
        yield
    finally:
        _plans.pop()


def _on_audit(name, arguments):
    if not _plans or not (name in CHANGES or name == "open"):
        return
    is_writing = name != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR)
    path = str(arguments[0])
    # The tests write the downloads and rosters, which lie at the top.
    if (
        is_writing
        and path.startswith(_plans[0].folder)
        and os.sep in path[len(_plans[0].folder) + 1 :]
    ):
        _plans[0].change()


def _on_commit(connection):
    if _plans and connection.connection.driver_connection.in_transaction:
        try:
            _plans[0].change()
        except Killed:
            connection.connection.driver_connection.rollback()
            raise


sys.addaudithook(_on_audit)
event.listen(Engine, "commit", _on_commit)
