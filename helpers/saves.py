"""Play that outlives its kernel: in a file as it goes, and as a code to paste into the notebook.

A play is a seed and a list of moves, written one number to a line. A later state of the same play
therefore starts with the text of every earlier one, which is how the two are told from other play.
"""

import base64
import itertools
import re
import secrets
import zlib
from pathlib import Path

from helpers.arguments import InputError

MAX_CODE_CHARACTERS = 100_000


class SavedPlay:
    """The pasted play, unless the file holds more of it; else the file's; else a new one.

    `kind` names the game and the version of its format, as in "slots1".
    """

    REMINDER = "⚠ Your play is not all inside this notebook yet: paste its code into SAVE_CODE."

    def __init__(self, kind: str, path: Path, code: str = "") -> None:
        self.kind, self.path = kind, path.resolve()
        self.notices: list[str] = []
        self.write_errors: dict[str, str] = {}
        self._pasted = _decode(kind, code)
        stored = _read(self.path)
        text = stored if stored.startswith(self._pasted) and self._is_play(stored) else self._pasted
        if stored and not text:
            raise self.damaged()
        numbers = [int(line) for line in text.split()[1:]] or [secrets.randbelow(2**32)]
        self.seed, *self.moves = numbers

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in (self.kind, self.seed, *self.moves))

    @property
    def code(self) -> str:
        packed = base64.urlsafe_b64encode(zlib.compress(self.text.encode(), 9))
        return f"{self.kind}:{packed.decode().rstrip('=')}"

    @property
    def is_pasted(self) -> bool:
        """Whether the notebook holds all that has been played."""
        return not self.moves or self.text == self._pasted

    def damaged(self) -> InputError:
        return InputError(
            f"{self.path.name} is damaged. Rename it, then paste your save code or start afresh."
        )

    def store(self) -> None:
        self.write(self.path, self.text)

    def write(self, path: Path, text: str) -> None:
        """Replace a file in one step. If it holds anything that `text` lacks, it is kept too."""
        try:
            if not text.startswith(_read(path)):
                names = (path.with_stem(f"{path.stem}-kept-{n}") for n in itertools.count(1))
                kept = path.rename(next(name for name in names if not name.exists()))
                self.notices.append(f"{path.name} held other play, which is now in {kept.name}.")
            draft = path.with_name(f".{path.name}")
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
            self.write_errors.pop(path.name, None)
        except OSError as error:
            # The play goes on in memory, and its code still works.
            self.write_errors[path.name] = error.strerror or type(error).__name__

    def _is_play(self, text: str) -> bool:
        return bool(re.fullmatch(rf"{self.kind}\n(?:[0-9]{{1,10}}\n)+", text))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else ""


def _decode(kind: str, code: object) -> str:
    if not isinstance(code, str):
        raise InputError("The save code is text: paste it between the quotes.")
    if len(code) > MAX_CODE_CHARACTERS:
        raise InputError(f"A save code has at most {MAX_CODE_CHARACTERS:,} characters.")
    if not code.strip():
        return ""
    # E-mail and editors add line breaks, spaces and quotes.
    _, *bodies = re.sub(r"[^A-Za-z0-9_:-]", "", code).split(f"{kind}:")
    if not bodies:
        raise InputError(
            f"That is not a save code for this game, which would start with {kind}: "
            "Copy all of it again, or leave the quotes empty."
        )
    if len(bodies) > 1:
        raise InputError("More than one save code has been pasted. Keep only the newest.")
    try:
        return zlib.decompress(base64.urlsafe_b64decode(bodies[0] + "==")).decode()
    except (ValueError, zlib.error):
        raise InputError(
            "The save code is cut short or mistyped. Copy all of it again, or leave the quotes "
            "empty to go on from the file on this computer."
        ) from None
