"""Which checks have passed since the notebook was started."""

from enum import Enum
from typing import Any

from helpers.checks import CheckFailed, Fault
from helpers.stubs import is_stub


class CheckState(Enum):
    PASSED = "✓ passed"
    ANSWERED = "✓ answered"
    FAILED = "✗ failed"
    NOT_ATTEMPTED = "○ not attempted"
    NOT_RUN = "· not run yet"


_titles: dict[str, str] = {}
_statuses: dict[str, CheckState] = {}
_running: dict[str, CheckState] = {}


def begin_check(number: str, title: str, *, form_only: bool = False) -> None:
    """Name the check in this cell, so that `show_progress` can report how the cell ended."""
    caveat = " (form only; marked after hand-in)" if form_only else ""
    print(f"Check {number}: {title}{caveat}")
    _titles[number] = title + caveat
    _running[number] = CheckState.ANSWERED if form_only else CheckState.PASSED


def end_cell(result: Any) -> None:
    """IPython calls this after every cell."""
    while _running:
        number, on_success = _running.popitem()
        error = result.error_in_exec
        _statuses[number] = on_success if error is None else _status(error)


def _status(error: BaseException) -> CheckState:
    blank = isinstance(error, CheckFailed) and error.failure.fault is Fault.NOT_ATTEMPTED
    return CheckState.NOT_ATTEMPTED if blank or is_stub(error) else CheckState.FAILED


def show_progress(numbers: str) -> None:
    """List how each check went when it last ran. `numbers` names them all, as in "1a 1b 2"."""
    statuses = {number: _statuses.get(number, CheckState.NOT_RUN) for number in numbers.split()}
    for number, status in statuses.items():
        print(f"{status.value:<16} {number:>4}  {_titles.get(number, '')}".rstrip())
    passed = sum(status in (CheckState.PASSED, CheckState.ANSWERED) for status in statuses.values())
    print(f"\n{passed} of {len(statuses)} checks passed.")
