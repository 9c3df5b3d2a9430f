"""An IPython shell that behaves towards a notebook's code as Jupyter's kernel does."""

import contextlib
import io
import subprocess
import sys
from types import CodeType
from typing import Any, ClassVar

from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets import Type
from traitlets.config import Config

from grader.sandbox.capture import CapturedDisplays, CapturedResults, CapturedStream, capture

BLANK_LINES = 100


class Keyboard(io.TextIOBase):
    """Answers `input()` with Enter, but not for ever, since a loop may wait for something else."""

    presses = 0

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        Keyboard.presses += 1
        return "\n" if Keyboard.presses <= BLANK_LINES else ""


class CellCompiler(CachingCompiler):
    """Names code after its cell, so that a traceback leads back to the notebook."""

    cell: ClassVar[int] = 0
    other_file: ClassVar[str] = ""
    """The notebook whose cells `%run` is running, if there is one."""

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        if self.other_file:
            return f"<{self.other_file} {hash(raw_code):x}>"
        return f"<cell {self.cell}>"


class KernelStandIn:
    """What notebooks ask of `get_ipython().kernel`. No front end is there to be told anything."""

    implementation = "ipython"

    def __init__(self, shell: InteractiveShell) -> None:
        self.shell = shell

    @property
    def execution_count(self) -> int:
        return int(self.shell.execution_count) - 1

    @property
    def comm_manager(self) -> object:
        from comm import get_comm_manager

        return get_comm_manager()

    def get_parent(self, channel: str | None = None) -> dict[str, object]:
        return {}

    def do_shutdown(self, restart: bool) -> None:
        """Students call this on Colab after installing a package. Nothing was installed here."""


class GradingShell(InteractiveShell):
    compiler_class = Type(CellCompiler)
    displayhook_class = Type(CapturedResults)
    display_pub_class = Type(CapturedDisplays)
    shown_error: BaseException | None = None
    latest_error: BaseException | None = None
    missed_names: ClassVar[set[str]] = set()

    @property
    def kernel(self) -> KernelStandIn:
        return KernelStandIn(self)

    async def run_in_the_loop(self, cell: str, store_history: bool) -> ExecutionResult:
        """`run_cell` would start an event loop for a cell that awaits, and one is running."""
        python = None
        with contextlib.suppress(Exception):  # `run_cell` meets the same error, and reports it
            python = self.transform_cell(cell) if "await" in cell or "async" in cell else None
        if python is None or not self.should_run_async(cell, transformed_cell=python):
            plain: ExecutionResult = self.run_cell(cell, store_history)
            return plain
        result = await self.run_cell_async(cell, store_history, transformed_cell=python)
        self.events.trigger("post_execute")
        self.events.trigger("post_run_cell", result)
        return result

    def enter_in_history(self, cell: str) -> None:
        """For a test, which bypasses `run_cell`. It finds the cell before it in `_i` even so."""
        assert self.history_manager
        self.history_manager.store_inputs(self.execution_count, cell)
        self.execution_count += 1

    def safe_execfile_ipy(self, fname: Any, *args: Any, **kwargs: Any) -> None:
        outer, CellCompiler.other_file = CellCompiler.other_file, str(fname)
        try:
            super().safe_execfile_ipy(fname, *args, **kwargs)
        finally:
            CellCompiler.other_file = outer

    async def run_code(self, code_obj: CodeType, *args: Any, **kwargs: Any) -> bool:
        """Run one statement. A cell goes on after one that works only on the student's machine."""
        presses = Keyboard.presses
        has_failed = await super().run_code(code_obj, *args, **kwargs)
        if has_failed and (Keyboard.presses > presses or self._is_from_elsewhere()):
            self.missed_names.update(code_obj.co_names)
            return False
        return bool(has_failed)

    def _is_from_elsewhere(self) -> bool:
        if isinstance(self.latest_error, NameError):
            return self.latest_error.name in self.missed_names
        return isinstance(self.latest_error, ImportError | OSError)

    def system(self, cmd: str) -> None:
        """`!command`. IPython would open a terminal for it, which confined code cannot."""
        command, pipe = self.var_expand(cmd, depth=1), subprocess.PIPE
        options: dict[str, Any] = {"stdout": pipe, "stderr": subprocess.STDOUT, "errors": "replace"}
        with subprocess.Popen(command, shell=True, **options) as program:
            assert program.stdout
            while chunk := program.stdout.read(2**16):
                capture.write(chunk)
        self.user_ns["_exit_code"] = program.returncode

    def enable_gui(self, gui: str | None = None) -> None:
        """`%matplotlib inline` calls this. There is no event loop to start."""

    def ask_exit(self) -> None:
        raise SystemExit

    def showtraceback(self, *_args: Any, **_kwargs: Any) -> None:
        """Magics such as %run and %%capture show an error without raising it. It still counts."""
        self.latest_error = sys.exception()
        self.shown_error = self.shown_error or self.latest_error

    showsyntaxerror = showindentationerror = showtraceback

    def _tee(self, channel: str) -> contextlib.nullcontext[None]:  # type: ignore[override]
        """IPython 9 would keep a copy of all that is printed, without limit."""
        return contextlib.nullcontext()


def grading_shell() -> GradingShell:
    if not GradingShell.initialized():
        sys.stdout = sys.stderr = CapturedStream()
    return GradingShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
