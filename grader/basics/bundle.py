"""The course that comes with this package: its notebooks, samples and settings."""

from importlib.metadata import files
from pathlib import Path

DISTRIBUTION = "bandits-to-language-models"


def bundled_courses() -> list[Path]:
    """The clone that this package runs from, if it does, and then the copy installed with it."""
    installed = [
        Path(file.locate()).resolve().parent
        for file in files(DISTRIBUTION) or []
        if file.parts[-2:] == (DISTRIBUTION, "nbgrader_config.py")
    ]
    home = Path(__file__).resolve().parents[2]
    is_a_clone = (home / "pyproject.toml").exists() and (home / "source").exists()
    return [home, *installed] if is_a_clone else installed
