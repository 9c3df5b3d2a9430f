"""Who is in the course, as the gradebook and submitted/ have it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from nbgrader import api
from sqlalchemy import insert, select, update

from grader.course.folder import Course
from grader.notebook.inert import LOOKALIKES


@dataclass(frozen=True)
class Student:
    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def shown_name(self) -> str:
        return self.name or self.id

    @property
    def label(self) -> str:
        """The name, and the id too, since two students may share a name."""
        return self.id if self.name in self.id else f"{self.name} ({self.id})"


def read_students(course: Course, gradebook: api.Gradebook) -> dict[str, Student]:
    return {student: Student(student) for student in course.everyone()} | enrolled(gradebook)


def enrolled(gradebook: api.Gradebook) -> dict[str, Student]:
    table = api.Student
    query = select(table.id, table.first_name, table.last_name, table.email, table.lms_user_id)
    return {row[0]: Student(*(v or "" for v in row)) for row in gradebook.db.execute(query)}


def enrol(gradebook: api.Gradebook, students: Iterable[Student]) -> None:
    """What is not known now does not erase what was. The formgrader shows names unescaped."""
    known = enrolled(gradebook)
    for student in students:
        facts = {k: v.translate(LOOKALIKES) for k, v in asdict(student).items() if v and k != "id"}
        if "last_name" in facts:
            facts.setdefault("first_name", "")
        if student.id not in known:
            gradebook.db.execute(insert(api.Student), {"id": student.id, **facts})
        elif not facts.items() <= asdict(known[student.id]).items():
            gradebook.db.execute(update(api.Student).filter_by(id=student.id).values(facts))
    gradebook.db.commit()
