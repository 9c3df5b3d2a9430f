"""What a submission may use. Each is set in nbgrader_config.py, as `c.Limits.<name>`."""

from nbgrader.preprocessors import Execute
from traitlets import Bool, Float, Integer, List, Unicode, default
from traitlets.config import Configurable

from grader.sandbox.meter import Allowance


class Limits(Configurable):
    notebook_seconds = Float(min=1, help="Time for all the cells of one notebook.").tag(config=True)
    memory_gb = Float(4, min=0.1, help="Memory for one notebook.").tag(config=True)
    processes = Integer(256, min=1, help="Processes and threads at one time.").tag(config=True)
    disk_mb = Float(1000, min=1, help="Files that a submission's code writes.").tag(config=True)
    output_mb = Float(10, min=0, help="Output that is kept of one notebook.").tag(config=True)
    submission_mb = Float(100, min=0, help="Size of all one student's files.").tag(config=True)
    files = Integer(5000, min=1, help="Number of one student's files.").tag(config=True)
    folder_depth = Integer(20, min=1, help="Folders within folders.").tag(config=True)
    zip_depth = Integer(3, min=0, help="Zips within zips, in a hand-in.").tag(config=True)
    cells = Integer(2000, min=1, help="Cells in one notebook.").tag(config=True)
    text_mb = Float(2, min=0, help="Code and prose in one notebook.").tag(config=True)
    confined = Bool(True, help="Whether students' code is confined.").tag(config=True)
    is_own_code = Bool(False, help="Set by `course release` and `course demo`.").tag(config=True)
    readable = List(Unicode(), help="Further paths that confined code may read.").tag(config=True)
    environment = List(
        Unicode(), help="Further environment variables that students' code may read."
    ).tag(config=True)

    @property
    def cell_seconds(self) -> float:
        """nbgrader's own `Execute.timeout`, in which None or -1 means no limit."""
        timeout = self.config.Execute.get("timeout", Execute.timeout.default_value)
        return float(timeout) if timeout and timeout > 0 else float("inf")

    @property
    def allowance(self) -> Allowance:
        return Allowance(int(self.memory_gb * 2**30), int(self.disk_mb * 1e6), self.processes)

    def described(self) -> dict[str, object]:
        """All that a grade depends on. Right code earns the same, confined or not."""
        names = set(self.trait_names(config=True)) - {"confined", "is_own_code"}
        settings = {name: getattr(self, name) for name in names}
        return settings | {"cell_seconds": self.cell_seconds}

    @default("notebook_seconds")
    def _room_for_many_slow_cells(self) -> float:
        return min(max(600, 20 * self.cell_seconds), 24 * 3600)
