"""What a submission may use. Each is set in nbgrader_config.py, as `c.Limits.<name>`."""

from nbgrader.preprocessors import Execute
from traitlets import Float, List, Unicode, default
from traitlets.config import Configurable


class Limits(Configurable):
    notebook_seconds = Float(min=1, help="Time for all the cells of one notebook.").tag(config=True)
    memory_gb = Float(4, min=0.1, help="Memory for one notebook, on Linux.").tag(config=True)
    submission_mb = Float(100, min=0, help="Size of all one student's files.").tag(config=True)
    environment = List(
        Unicode(), help="Further environment variables that students' code may read."
    ).tag(config=True)

    @property
    def cell_seconds(self) -> float:
        """nbgrader's own `Execute.timeout`, in which None or -1 means no limit."""
        timeout = self.config.Execute.get("timeout", Execute.timeout.default_value)
        return float(timeout) if timeout and timeout > 0 else float("inf")

    @default("notebook_seconds")
    def _room_for_many_slow_cells(self) -> float:
        return min(max(600, 20 * self.cell_seconds), 24 * 3600)
