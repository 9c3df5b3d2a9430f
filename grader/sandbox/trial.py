"""A job that is known to be right, run before any student's to show up a faulty machine."""

from contextlib import closing

from grader.basics.errors import CourseError
from grader.sandbox.kernel import Kernel, Mode, Request, StartError
from grader.sandbox.launcher import Launcher
from grader.sandbox.meter import Allowance, Stop
from grader.sandbox.scratch import Scratch, remove

SECONDS = 60
JOB = """
import colorsys, os, pathlib, given
os.mkdir("folder")
pathlib.Path("file").write_text(given.TEXT)
os.rename("file", "folder/file")
assert pathlib.Path("folder/file").read_text() == "right"
"""


class TrialError(CourseError):
    """The message is the cause alone, as a clause."""


def try_out(launcher: Launcher, allowance: Allowance) -> None:
    scratch = Scratch(launcher.home, {"given.py": b"TEXT = 'right'"})
    try:
        with closing(Kernel(launcher, scratch, allowance, (), is_a_trial=True)) as kernel:
            error = kernel.run(0, Request(JOB, Mode.CELL), SECONDS).error
    except StartError as fault:
        raise TrialError(fault.cause) from None
    finally:
        remove(scratch.folder)
    if error and error.kind in (*Stop, "MemoryError"):
        raise TrialError(f"even a small trial ends in a {error.kind}. Look at c.Limits")
    if error:
        raise TrialError(
            f"a trial that only uses a few files in {launcher.home.parent} failed with "
            f"`{error.text.strip().splitlines()[-1]}`. If that folder is on an unusual disk, such "
            "as /mnt/c in WSL2, set TMPDIR to another"
        )
