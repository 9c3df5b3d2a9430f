"""Made-up marks, entered as the formgrader would enter them."""

import random

from nbgrader.api import Grade

from grader.course.folder import Course


def make_up_marks(course: Course) -> None:
    """For all but every fourth student."""
    with course.gradebook() as gradebook:
        skipped = sorted(student.id for student in gradebook.students)[3::4]
        for grade in gradebook.db.query(Grade).filter_by(needs_manual_grade=True).all():
            if (student := grade.student.id) in skipped:
                continue
            lost = random.Random(f"{student} {grade.name}").choice([0, 0, 0.5, 1])
            grade.manual_score, grade.needs_manual_grade = max(grade.max_score - lost, 0), False
            for comment in grade.notebook.comments:
                if comment.name == grade.name:
                    comment.manual_comment = "This mark is made up. Your comment would stand here."
        gradebook.db.commit()
