"""Keeping the facts in tables of the gradebook, beside nbgrader's own."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from nbgrader.api import Comment, Grade, Gradebook
from pydantic import TypeAdapter
from sqlalchemy import (
    Column,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    delete,
    insert,
    inspect,
    select,
    update,
)

from grader.basics.errors import CourseError
from grader.record.facts import Attempt, History, Listing, Mark, Release, Result

FORMAT = 1
SCHEMA = MetaData()
VERSION = Table("course_format", SCHEMA, Column("version", Integer, nullable=False))
KINDS: dict[str, TypeAdapter[Any]] = {
    "releases": TypeAdapter(Release),
    "attempts": TypeAdapter(Attempt),
    "results": TypeAdapter(Result),
    "marks": TypeAdapter(Mark),
    "listings": TypeAdapter(Listing),
}
TABLES = {
    kind: Table(
        f"course_{kind}",
        SCHEMA,
        Column("id", Integer, primary_key=True),
        Column("assignment", String(128), nullable=False),
        Column("student_id", String(128), nullable=False),
        Column("fact", Text, nullable=False),
        Index(f"course_{kind}_by_owner", "assignment", "student_id"),
    )
    for kind in KINDS
}
# nbgrader has none, so finding one student's marks would mean reading everyone's.
BY_NOTEBOOK = [
    Index(f"course_{t.name}_by_notebook", t.to_metadata(MetaData()).c.notebook_id)
    for t in (Grade.__table__, Comment.__table__)
]
NOBODY = ""
"""The student id of a release."""


class Tables:
    def __init__(self, gradebook: Gradebook) -> None:
        self._engine, self._db = gradebook.engine, gradebook.db
        self._saved: dict[tuple[str, str, str], list[Any]] = defaultdict(list)
        self._present = set(inspect(self._engine).get_table_names())
        has_version = VERSION.name in self._present
        version = self._db.scalar(select(VERSION.c.version)) if has_version else None
        if version not in (None, FORMAT):
            raise CourseError(
                "The gradebook was written by a later version of `course`. Upgrade it."
            )
        self.exist = version is not None

    def create(self) -> None:
        if not self._present.issuperset(SCHEMA.tables):
            SCHEMA.create_all(self._engine)
            self._present.update(SCHEMA.tables)
        if not self.exist:
            for index in BY_NOTEBOOK:
                index.create(self._engine, checkfirst=True)
            self._db.execute(insert(VERSION), {"version": FORMAT})
            self._db.commit()
            self.exist = True

    def hold(self) -> None:
        """Keep other writers, such as the formgrader, waiting until the next commit."""
        self._db.execute(update(VERSION).values(version=FORMAT))

    def assignments(self, kind: str) -> set[str]:
        """Those that have a fact of this kind."""
        query = select(TABLES[kind].c.assignment).distinct()
        return set(self._db.scalars(query)) if self.exist else set()

    def load(self, assignment: str) -> History:
        history = History(assignment)
        for kind, table in ((k, t) for k, t in TABLES.items() if t.name in self._present):
            query = select(table.c.student_id, table.c.fact).filter_by(assignment=assignment)
            for student, text in self._db.execute(query.order_by(table.c.id)):
                try:
                    fact = KINDS[kind].validate_python(json.loads(text))
                except ValueError:
                    raise CourseError(
                        f"The gradebook's table {table.name} is damaged. Restore the gradebook "
                        "from your backup."
                    ) from None
                getattr(history if student == NOBODY else history.of(student), kind).append(fact)
                self._saved[assignment, student, kind].append(fact)
        return history

    def save(self, history: History, students: Collection[str]) -> None:
        """Write what has changed of the releases and of these students. The caller commits."""
        rows: dict[str, list[dict[str, str]]] = defaultdict(list)
        for student, kind, facts in _lists(history, students):
            saved = self._saved[history.name, student, kind]
            place = {"assignment": history.name, "student_id": student}
            if facts[: len(saved)] != saved:
                self._db.execute(delete(TABLES[kind]).filter_by(**place))
                saved.clear()
            new = facts[len(saved) :]
            rows[kind] += ({**place, "fact": _as_text(kind, fact)} for fact in new)
            saved += new
        for kind in filter(rows.get, rows):
            self._db.execute(insert(TABLES[kind]), rows[kind])


def _lists(history: History, students: Collection[str]) -> Iterator[tuple[str, str, Sequence[Any]]]:
    yield NOBODY, "releases", history.releases
    for student in students:
        dossier = history.of(student)
        yield student, "attempts", [each for each in dossier.attempts if not each.trouble]
        yield student, "results", dossier.results
        yield student, "marks", dossier.marks
        yield student, "listings", dossier.listings


def _as_text(kind: str, fact: object) -> str:
    """Students' text may hold half a character, which only escaped JSON can carry."""
    plain = KINDS[kind].dump_python(fact, exclude_defaults=True)
    return json.dumps(plain, default=str)
