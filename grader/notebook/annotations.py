"""What this grader notes about a cell or a notebook, under `metadata.course`."""

from collections.abc import Sequence
from typing import Generic, TypedDict, TypeVar, cast

from nbformat import NotebookNode

Value = TypeVar("Value")


class Hint(TypedDict):
    """What a student is told about a failure."""

    kind: str
    label: str
    text: str
    code: str


class Annotations:
    """A typed view of the metadata. Reading or setting a mistyped name raises AttributeError."""

    __slots__ = ("metadata",)

    def __init__(self, node: NotebookNode) -> None:
        self.metadata = node["metadata"]


class Stored(Generic[Value]):
    def __init__(self, default: Value) -> None:
        self._default = default

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name = name

    def __get__(self, view: Annotations, _owner: type) -> Value:
        return cast(Value, view.metadata.get("course", {}).get(self._name, self._default))

    def __set__(self, view: Annotations, value: Value) -> None:
        view.metadata["course"] = {**view.metadata.get("course", {}), self._name: value}


class AboutCell(Annotations):
    __slots__ = ()

    released = Stored[str | None](None)
    """A locked cell's text as students got it, without hidden tests or a mark scheme."""
    released_checksum = Stored[str | None](None)
    other_texts = Stored[Sequence[str]](())
    """What this cell said in the assignment's other releases."""
    asks_for = Stored[Sequence[str]](())
    """The names that an answer has to define."""
    has_checks = Stored(False)
    """Whether a test's `expect` calls are judged outside the student's process."""

    theirs = Stored(False)
    """Whether the student wrote the cell's text."""
    added = Stored(False)
    is_repeat = Stored(False)
    """Whether it is a copy of another of their cells, which is run early."""
    is_apart = Stored(False)
    """Whether it holds what they added to a cell in which their own text is not run."""
    typed = Stored[str | None](None)
    """The student's Markdown as they typed it, where it had to be made safe."""
    added_below = Stored[Sequence[str]](())
    """For an answer or a task, the text of the added cells that may answer it."""
    has_versions = Stored(False)
    """Whether the student left several different answers to this exercise."""
    saved_outputs = Stored[Sequence[NotebookNode]](())

    score = Stored[float | None](None)
    """The automatic score, or None if a person must mark the cell."""
    hint = Stored[Hint | None](None)


class AboutNotebook(Annotations):
    __slots__ = ()

    notes = Stored[Sequence[str]](())
    """What the student and the instructor are told about the hand-in, such as its repairs."""
    left_to_students = Stored[Sequence[str]](())
    """The names that students have to define, or may."""


about, about_notebook = AboutCell, AboutNotebook


def annotatable_copy(node: NotebookNode) -> NotebookNode:
    """A copy of a cell or notebook whose fields and notes can be set. What is in them is shared."""
    return NotebookNode(node, metadata=NotebookNode(node.metadata))
