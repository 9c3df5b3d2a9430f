"""Reducing outputs, saved or fresh, to forms that are valid and safe to put in a page."""

import re

import nh3
from nbformat import NotebookNode

from grader.notebook.inert import without_active_maths

IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif")
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
HTML_TAGS = nh3.ALLOWED_TAGS - {"a", "area", "img", "map"}
MAX_OPEN_TAGS = 2000
MAX_TEXT_CHARACTERS = 60_000
MAX_HTML_CHARACTERS = 1_000_000


def text(value: object) -> str:
    """A notebook's text, which may be a string or a list of lines. Anything else is empty."""
    lines = value if isinstance(value, list) else [value]
    joined = "".join(line for line in lines if isinstance(line, str))
    return joined.encode(errors="replace").decode()


def stream(content: str) -> NotebookNode:
    return NotebookNode(output_type="stream", name="stdout", text=_shortened(content))


def error(name: str, content: str) -> NotebookNode:
    lines = _shortened(text(content or name)).splitlines()
    return NotebookNode(output_type="error", ename=str(name), evalue="", traceback=lines)


def images(bundle: object) -> dict[str, str]:
    if not isinstance(bundle, dict):
        return {}
    found = {mime: text(bundle[mime]) for mime in IMAGE_TYPES if mime in bundle}
    return {mime: content for mime, content in found.items() if BASE64.fullmatch(content)}


def clean_html(html: str) -> str:
    return without_active_maths(nh3.clean(html, tags=HTML_TAGS))


class Room:
    """What is left of one notebook's allowance for output. No cell takes more than half."""

    def __init__(self, megabytes: float) -> None:
        self._left = self._whole = megabytes * 1e6

    def take(self, outputs: object) -> list[NotebookNode]:
        """Text, pictures and HTML without scripts, while there is room. All else is dropped."""
        kept: list[NotebookNode] = []
        floor = max(self._left - self._whole / 2, 0)
        for output in filter(None, map(_safe_output, outputs if isinstance(outputs, list) else [])):
            contents = [output.get("text", ""), *output.get("data", {}).values()]
            size = 200 + sum(len(content.encode()) for content in contents)
            if self._left - size < floor:
                return [*kept, stream("[The rest of this cell's output was cut.]")]
            self._left -= size
            kept.append(output)
        return kept


def _safe_output(output: object) -> NotebookNode | None:
    match output:
        case {"output_type": "stream", "text": content}:
            return stream(text(content))
        case {"output_type": "error", "traceback": list(lines)}:
            return stream("\n".join(map(text, lines)))
        case {"data": {"application/vnd.jupyter.widget-view+json": _}}:
            return None
        case {"data": dict(bundle)}:
            data = images(bundle)
            html = text(bundle.get("text/html"))
            # The time to parse HTML grows with the square of its depth.
            depth = html.count("<") - 2 * html.count("</")
            if 0 < len(html) < MAX_HTML_CHARACTERS and depth < MAX_OPEN_TAGS:
                data["text/html"] = clean_html(html)
            data["text/plain"] = _shortened(text(bundle.get("text/plain")))
            return NotebookNode(output_type="display_data", data=data, metadata={})
    return None


def _shortened(content: str) -> str:
    if len(content) > MAX_TEXT_CHARACTERS:
        content = content[:MAX_TEXT_CHARACTERS] + "\n[The rest of this text was cut.]"
    return TERMINAL_CODES.sub("", content)
