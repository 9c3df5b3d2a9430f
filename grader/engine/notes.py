"""What the instructor and the student are told about a hand-in."""

from dataclasses import dataclass
from enum import Enum, auto


class NoteKind(Enum):
    OTHER = auto()
    RENAMED = auto()
    COLLECTED = auto()
    """`course collect` has said it already."""


@dataclass(frozen=True)
class Note:
    text: str
    kind: NoteKind = NoteKind.OTHER
