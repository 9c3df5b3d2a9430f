"""A real JupyterLab on the loopback address, for the browser tests."""

import contextlib
import json
import os
import secrets
import subprocess
import tempfile
import time
from pathlib import Path

from tests.support import ACTIVATED, ROOT

OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
# A slider's handle, in ipywidgets 8 and in 7.
HANDLES = ".noUi-handle, .ui-slider-handle"
# `make test-colab-widgets` names an environment with Colab's ipywidgets here.
OTHER_SCRIPTS = os.environ.get("COURSE_JUPYTER_BIN")
ENVIRONMENT = ACTIVATED | {
    "PATH": os.pathsep.join(filter(None, [OTHER_SCRIPTS, ACTIVATED["PATH"]])),
    "PYTHONPATH": str(ROOT),
}


@contextlib.contextmanager
def jupyter_lab(folder, page):
    """Serve a folder, log the page in, and give the server's address."""
    token = secrets.token_hex()
    with tempfile.TemporaryDirectory() as home:
        places = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")
        options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"]
        server = subprocess.Popen(
            ["jupyter-lab", *options, *OFFLINE],
            cwd=folder,
            env=ENVIRONMENT | dict.fromkeys(places, home) | {"JUPYTER_TOKEN": token},
            stderr=subprocess.DEVNULL,
        )
        try:
            address = _address(Path(home), server)
            page.route(lambda url: not url.startswith(address), lambda route: route.abort())
            page.goto(f"{address}/api/status?token={token}")
            yield address
        finally:
            server.terminate()
            server.wait()


def _address(home, server):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        time.sleep(0.2)
        if any(home.glob("jpserver-*-open.html")):
            time.sleep(1)
            return json.loads(next(home.glob("jpserver-*.json")).read_text())["url"].rstrip("/")
    raise RuntimeError("JupyterLab did not start")


def run_notebook(page, address, path):
    page.goto(f"{address}/lab/tree/{path}")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'",
        timeout=120_000,
    )
    command(page, "notebook:run-all-cells")


def command(page, name):
    """Wait for it to end and the page to settle, as JupyterLab may still move the focus."""
    page.evaluate(
        """async name => {
            await window.jupyterapp.commands.execute(name)
            await new Promise(settled => setTimeout(settled, 500))
        }""",
        name,
    )
