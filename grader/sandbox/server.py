"""A process that imports an assignment's libraries once, then forks a shell for each notebook.

Run as `python -m grader.sandbox.server SOCKET_FD WALLS MODULE...`, where WALLS is JSON. A request
that carries a socket starts a shell on it. Any other names modules to import, or a shell to stop.
"""

import contextlib
import ctypes
import gc
import importlib
import json
import os
import signal
import socket
import sys
from pathlib import Path

from grader.sandbox.capture import capture
from grader.sandbox.luck import replace_the_systems_entropy
from grader.sandbox.scratch import remove
from grader.sandbox.serving import serve
from grader.sandbox.shell import grading_shell
from grader.sandbox.walls import PR_SET_PDEATHSIG, Walls

# The first use of each of these is slow, so it is paid for here, once.
REHEARSALS = {
    "numpy": "import numpy.random, numpy.testing",
    "matplotlib": """
import matplotlib.pyplot as plt
plt.plot([0, 1], label="$x$"); plt.bar([0], [1]); plt.title("x", weight="bold"); plt.legend()
plt.show()
""",
    "torch": """
import torch
weight = torch.ones(1, requires_grad=True)
weight.sum().backward()
torch.optim.AdamW([weight]).step()
""",
}


def warm_up(modules: list[str]) -> None:
    replace_the_systems_entropy()
    shell = grading_shell()
    gc.disable()  # imports make much that lasts and little garbage
    preload(modules)
    gc.enable()
    for module, rehearsal in REHEARSALS.items():
        if module in sys.modules:
            shell.run_cell(rehearsal)
    shell.reset(new_session=False)
    capture.clear()
    gc.freeze()


def preload(modules: list[str]) -> None:
    for module in modules:
        # A module that fails here fails again in the notebook, where the error is reported.
        with contextlib.suppress(Exception):
            importlib.import_module(module)
    capture.clear()
    gc.freeze()  # or each child's collector would touch, and so copy, every page


def start_shell(control: socket.socket, descriptor: int, walls: Walls | None) -> int:
    pid = os.fork()
    if pid == 0:
        try:
            control.close()
            os.setpgid(0, 0)
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
            serve(socket.socket(fileno=descriptor), walls)
        finally:
            os._exit(0)
    os.close(descriptor)
    return pid


def stop_shell(pid: int) -> None:
    for kill in (os.killpg, os.kill):
        with contextlib.suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    warm_up(sys.argv[3:])
    walls = Walls(**plan) if (plan := json.loads(sys.argv[2])) else None
    shells: set[int] = set()
    try:
        while True:
            request, descriptors, _, _ = socket.recv_fds(control, 1024, 1)
            if not request:
                break
            if descriptors:
                pid = start_shell(control, descriptors[0], walls)
                shells.add(pid)
            elif request.startswith(b"import"):
                preload(request.decode().split()[1:])
                pid = 0
            else:
                pid = int(request)
                shells.remove(pid)
                stop_shell(pid)
            control.send(str(pid).encode())
    except ConnectionError:
        pass
    finally:
        for pid in shells:
            stop_shell(pid)
        remove(Path.cwd())  # the grader may have been killed, and cannot tidy up
    os._exit(0)  # unloading the libraries in good order would only keep the grader waiting


if __name__ == "__main__":
    main()
