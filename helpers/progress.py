"""Which checks have passed since the notebook was started."""

from enum import Enum
from typing import Any

from helpers.checks import CheckFailed, Fault
from helpers.stubs import is_stub


class Status(Enum):
    PASSED = "✓ passed"
    FAILED = "✗ failed"
    NOT_ATTEMPTED = "○ not attempted"
    NOT_RUN = "· not run yet"


_titles: dict[str, str] = {}
_statuses: dict[str, Status] = {}
_running: list[str] = []


def begin_check(number: str, title: str) -> None:
    """Name the check in this cell, so that `show_progress` can report how the cell ended."""
    print(f"Check {number}: {title}")
    _titles[number] = title
    _running.append(number)


def end_cell(result: Any) -> None:
    """IPython calls this after every cell."""
    while _running:
        _statuses[_running.pop()] = _status(result.error_in_exec)


def _status(error: BaseException | None) -> Status:
    if error is None:
        return Status.PASSED
    blank = isinstance(error, CheckFailed) and error.failure.fault is Fault.NOT_ATTEMPTED
    return Status.NOT_ATTEMPTED if blank or is_stub(error) else Status.FAILED


def show_progress(numbers: str) -> None:
    """List how each check went when it last ran. `numbers` names them all, as in "1a 1b 2"."""
    statuses = {number: _statuses.get(number, Status.NOT_RUN) for number in numbers.split()}
    for number, status in statuses.items():
        print(f"{status.value:<16} {number:>4}  {_titles.get(number, '')}".rstrip())
    passed = list(statuses.values()).count(Status.PASSED)
    print(f"\n{passed} of {len(statuses)} checks passed.")
