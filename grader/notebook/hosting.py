"""The address of a published folder, and the two marks that it leaves in a notebook."""

import json
import re
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from grader.basics.errors import CourseError

COLAB = "https://colab.research.google.com/"
GITHUB_PATHS = {
    "github.com": r"(?P<repo>[^/]+/[^/]+?)(\.git)?(/(tree|blob|raw)/(?P<place>.+))?",
    "raw.githubusercontent.com": r"(?P<repo>[^/]+/[^/]+)/(refs/heads/)?(?P<place>.+)",
}
NO_ADDRESS = 'HELPERS_URL = ""'
ADDRESS = re.compile(r'^HELPERS_URL = "[^"\n]*"$', re.MULTILINE)
UPLOAD_ADVICE = "then choose *File → Upload notebook* there."
# Ours, or the badge that Colab adds when it saves to GitHub.
COLAB_LINK = re.compile(
    rf"\[Open in Colab\]\({re.escape(COLAB)}\S*\)(, {re.escape(UPLOAD_ADVICE)})?"
    rf'|<a href="{re.escape(COLAB)}[^<>]*><img [^<>]*></a>'
)


@dataclass(frozen=True)
class Hosting:
    files: str
    """Where a program can fetch the files."""
    on_github: str | None
    """The folder as Colab names it. Colab opens links to GitHub, and not to any other site."""

    @classmethod
    def at(cls, url: str) -> "Hosting":
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise CourseError(f"{url} is not a web address. Start it with https://.")
        if parts.query or parts.fragment or parts.username:
            raise CourseError("Give the folder's public address, with no password, ? or # in it.")
        path = quote(unquote(parts.path).strip("/"))
        pattern = GITHUB_PATHS.get(parts.hostname.removeprefix("www."))
        if pattern is None:
            return cls(f"{parts.scheme}://{parts.netloc}/{path}".rstrip("/"), None)
        if not (found := re.fullmatch(pattern, path)):
            raise CourseError(
                f"{url} is no folder on GitHub. Write https://github.com/OWNER/REPO/tree/BRANCH."
            )
        repo, place = found["repo"], found["place"] or "main"
        return cls(f"https://raw.githubusercontent.com/{repo}/{place}", f"{repo}/blob/{place}")

    def colab_link(self, path: str) -> str:
        """In Markdown."""
        if self.on_github:
            return f"[Open in Colab]({COLAB}github/{self.on_github}/{quote(path)})"
        return f"[Open in Colab]({COLAB}), {UPLOAD_ADVICE}"

    def mark(self, notebook: NotebookNode, path: str) -> None:
        address = f"HELPERS_URL = {json.dumps(f'{self.files}/helpers.zip')}"
        for cell in notebook.cells:
            cell.source = cell.source.replace(NO_ADDRESS, address)
        link = new_markdown_cell(self.colab_link(path), id="open-in-colab")
        if notebook.nbformat_minor < 5:
            del link["id"]
        notebook.cells.insert(0, link)


def is_a_colab_link(source: str) -> bool:
    return bool(COLAB_LINK.fullmatch(source.strip()))


def without_address(source: str) -> str:
    return ADDRESS.sub(NO_ADDRESS, source)
