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
SEEDS = 10**9

# What could not be written to a file lasts at least as long as the kernel.
_unwritten: dict[Path, str] = {}


class SavedPlay:
    """The pasted play or the file's, whichever has gone further; failing both, a new one.

    `kind` names the game and the version of its format, as in "slots1".
    """

    def __init__(self, kind: str, path: Path, code: str = "") -> None:
        self.kind, self.path = kind, path.resolve()
        self.notices: list[str] = []
        self.write_errors: dict[str, str] = {}
        self._pasted = _decode(kind, code)
        numbers = [int(line) for line in self._furthest().split()[1:]]
        self.seed, *self.moves = numbers or [secrets.randbelow(SEEDS)]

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

    @property
    def is_overtaken(self) -> bool:
        """Whether the file has moves that this play lacks, as after playing on in another tab."""
        return not self.text.startswith(_read(self.path))

    def remind(self) -> None:
        if not self.is_pasted:
            print("⚠ This play is not all inside your notebook yet. Paste this into SAVE_CODE:")
            print(self.code)

    def damaged(self) -> InputError:
        return InputError(
            f"{self.path.name} is damaged. Rename it, then paste your save code or start afresh."
        )

    def store(self) -> None:
        if self.moves:
            self.write(self.path, self.text)

    def write(self, path: Path, text: str) -> None:
        """Replace a file in one step. If it holds anything that `text` lacks, it is kept too."""
        try:
            if path.exists() and not text.startswith(_read(path)):
                names = (path.with_stem(f"{path.stem}-kept-{n}") for n in itertools.count(1))
                kept = path.rename(next(name for name in names if not name.exists()))
                self.notices.append(f"An earlier {path.name} differed, and is safe as {kept.name}.")
            draft = path.with_name(f".{path.name}")
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
        except OSError as error:
            _unwritten[path] = text
            self.write_errors[path.name] = error.strerror or type(error).__name__
        else:
            _unwritten.pop(path, None)
            self.write_errors.pop(path.name, None)

    def _furthest(self) -> str:
        pasted = self._pasted
        try:
            stored = _read(self.path)
        except OSError as error:
            raise InputError(f"{self.path.name} cannot be read: {error.strerror}.") from None
        if not _is_play(self.kind, stored):
            if stored and not pasted:
                raise self.damaged()
            return pasted
        if stored.startswith(pasted):
            return stored
        in_file, in_code = (text.count("\n") - 2 for text in (stored, pasted))
        if in_code > in_file:
            return pasted
        raise InputError(
            f"SAVE_CODE holds {in_code} moves, and {self.path.name} holds {in_file} of another "
            "play.\nTo go on with the file, empty SAVE_CODE. To use the code, rename the file."
        )


def _read(path: Path) -> str:
    if path in _unwritten:
        return _unwritten[path]
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else ""


def _is_play(kind: str, text: str) -> bool:
    return bool(re.fullmatch(rf"{kind}\n(?:[0-9]{{1,9}}\n)+", text))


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
            f"That is not a save code for this game, which would start with “{kind}:”. "
            "Copy all of it again, or leave the quotes empty."
        )
    if len(bodies) > 1:
        raise InputError("More than one save code has been pasted. Keep only the newest.")
    body = bodies[0].replace(":", "")
    try:
        # zlib checks its own sum, and ignores whatever follows it.
        text = zlib.decompress(base64.urlsafe_b64decode(body + "A" * (-len(body) % 4))).decode()
    except (ValueError, zlib.error):
        text = ""
    if not _is_play(kind, text):
        raise InputError(
            "The save code is cut short or mistyped. Copy all of it again, or leave the quotes "
            "empty to go on from the file on this computer."
        )
    return text
