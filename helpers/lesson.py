"""What any notebook may need: its set-up, listings, and the size of long experiments."""

import inspect
import os
import sys
from collections.abc import Callable

from helpers.progress import end_cell
from helpers.stubs import show_stub


def start_lesson() -> None:
    """Set the plot theme, and let the checks speak plainly and keep their tally."""
    # Imported here so that the grader can use the checks without loading matplotlib.
    from IPython.core.getipython import get_ipython

    from helpers.theme import use_theme

    if os.environ.get("NBGRADER_EXECUTION"):
        # nbgrader gives a test no points if anything reaches stderr, even a harmless warning.
        sys.stderr = sys.stdout
    use_theme()
    if shell := get_ipython():
        shell.set_custom_exc((NotImplementedError,), show_stub)
        if end_cell not in shell.events.callbacks["post_run_cell"]:
            shell.events.register("post_run_cell", end_cell)
    print("Ready.")


def show_code(*definitions: Callable[..., object]) -> None:
    """Display functions or classes from `helpers`, just as they are written."""
    from IPython.display import Markdown, display

    listing = "\n\n".join(map(inspect.getsource, definitions))
    display(Markdown(f"```python\n{listing}```"))


def run_size(full: int, *, quick: int) -> int:
    """The size of a long experiment: `full`, unless the environment sets COURSE_QUICK=1."""
    return quick if os.environ.get("COURSE_QUICK") == "1" else full
