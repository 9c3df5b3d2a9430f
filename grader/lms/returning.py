"""The zip of feedback that Moodle or Canvas takes back, under the names of its own download."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from grader.basics.folders import zipped
from grader.lms.model import Receipt, System


def without_an_upload(number: str) -> Receipt:
    """Unlike Canvas, Moodle takes feedback for any participant. Every version reads this name."""
    folder = f"Participant_{number}_assignsubmission_file_/"
    return Receipt(System.MOODLE, number, "", {"": (folder, "")}, None)


def files_to_return(receipt: Receipt, feedback: Mapping[str, bytes]) -> dict[str, bytes]:
    """`feedback` is by notebook: a page for Moodle, and an annotated notebook for Canvas."""
    by_upload: dict[tuple[str, str], dict[str, bytes]] = defaultdict(dict)
    for name, content in feedback.items():
        upload = receipt.returns.get(name) or next(iter(receipt.returns.values()))
        by_upload[upload][name] = content
    if receipt.system is System.MOODLE:
        return {
            f"{prefix}{Path(name).stem}-feedback.html": page
            for (prefix, _), pages in by_upload.items()
            for name, page in pages.items()
        }
    # Canvas shows the file under the upload's name, so what came as a zip goes back as one.
    return {
        prefix + file: zipped(notebooks)
        if file.lower().endswith(".zip") or len(notebooks) > 1
        else next(iter(notebooks.values()))
        for (prefix, file), notebooks in by_upload.items()
    }
