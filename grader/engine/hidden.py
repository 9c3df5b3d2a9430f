"""An assignment's hidden/ folder, whose files are there in grading and go out nowhere."""

from collections.abc import Mapping
from typing import TypeVar

HIDDEN = "hidden"
Content = TypeVar("Content")


def is_hidden(name: str) -> bool:
    return name.startswith(f"{HIDDEN}/")


def without_hidden(files: Mapping[str, Content]) -> dict[str, Content]:
    return {name: content for name, content in files.items() if not is_hidden(name)}


def only_hidden(files: Mapping[str, Content]) -> dict[str, Content]:
    return {name: content for name, content in files.items() if is_hidden(name)}
