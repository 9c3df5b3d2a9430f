"""Collecting what a cell prints and displays, cut short as it arrives."""

import io
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher

MAX_TEXT_CHARACTERS = 50_000
MAX_DISPLAY_CHARACTERS = 4_000_000
CUT_NOTICE = "\n[The rest of this cell's output was cut.]\n"


class Capture:
    """The outputs of the running cell, in the notebook format."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._outputs: list[dict[str, Any]] = []
        self._text_room = MAX_TEXT_CHARACTERS
        self._display_room = MAX_DISPLAY_CHARACTERS

    def take(self) -> list[dict[str, Any]]:
        outputs = self._outputs
        if min(self._text_room, self._display_room) < 0:
            outputs.append({"output_type": "stream", "text": CUT_NOTICE})
        self.clear()
        return outputs

    def write(self, text: str) -> None:
        if self._text_room > 0:
            if not self._outputs or self._outputs[-1]["output_type"] != "stream":
                self._outputs.append({"output_type": "stream", "text": []})
            self._outputs[-1]["text"].append(text[: self._text_room])
        self._text_room -= len(text)

    def display(self, bundle: Mapping[str, object]) -> None:
        data = {
            mime: b64encode(content).decode() if isinstance(content, bytes) else content
            for mime, content in bundle.items()
            if isinstance(content, str | bytes)
        }
        # The constant bounds the number of displays too, however small each is.
        self._display_room -= 1000 + sum(map(len, data.values()))
        if self._display_room >= 0:
            self._outputs.append({"output_type": "display_data", "data": data})


capture = Capture()


class CapturedStream(io.TextIOBase):
    encoding = "utf-8"

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if text:
            capture.write(text)
        return len(text)


class CapturedDisplays(DisplayPublisher):
    def publish(self, data: Any, *_args: Any, **_kwargs: Any) -> None:
        capture.display(data)

    def clear_output(self, wait: bool = False) -> None:
        capture.clear()


class CapturedResults(DisplayHook):
    @property
    def prompt_count(self) -> int:
        """The running cell's number. IPython 8 and 9 count a cell at different moments."""
        history: Any = self.shell and self.shell.history_manager
        return len(history.input_hist_raw) - 1

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        capture.display(format_dict)

    def finish_displayhook(self) -> None:
        pass
