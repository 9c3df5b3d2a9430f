"""Who is in the course, as the gradebook and submitted/ have it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass

from nbgrader import api
from sqlalchemy import delete, insert, select, update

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


def move_work(
    course: Course, gradebook: api.Gradebook, assignment: str, old: str, new: str
) -> None:
    """Give one assignment's files and marks to another id. If cut short, it can be repeated."""
    submissions, assignment_id = api.SubmittedAssignment, gradebook.find_assignment(assignment).id
    theirs = update(submissions).filter_by(student_id=old, assignment_id=assignment_id)
    gradebook.db.execute(theirs.values(student_id=new))
    if not gradebook.db.scalar(select(submissions.id).filter_by(student_id=old)):
        gradebook.db.execute(delete(api.Student).filter_by(id=old))
    gradebook.db.commit()
    steps = ("feedback", "autograded", "submitted")
    moves = [[course.folder(step, assignment, name) for name in (old, new)] for step in steps]
    for source, target in [*moves, [course.downloaded(assignment) / name for name in (old, new)]]:
        if source.exists() and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            with suppress(OSError):
                source.parent.rmdir()
