"""The course's late rule, applied to the totals as they stand now."""

from nbgrader.api import Gradebook, SubmittedAssignment
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.orm import selectinload

from grader.course import LOG, Course


def apply_late_rule(
    course: Course, gradebook: Gradebook, assignment: str, student: str | None = None
) -> None:
    """nbgrader would fix a penalty when it grades, before any manual mark or later extension."""
    step = AssignLatePenalties(config=course.config, log=LOG)
    step.init_plugin()
    submissions = (
        gradebook.db.query(SubmittedAssignment)
        .filter(SubmittedAssignment.assignment.has(name=assignment))
        .filter(SubmittedAssignment.timestamp.is_not(None))
        .options(selectinload(SubmittedAssignment.notebooks))
    )
    if student is not None:
        submissions = submissions.filter_by(student_id=student)
    for submission in submissions.all():
        late = submission.total_seconds_late
        for notebook in submission.notebooks:
            penalty = late and step.plugin_inst.late_submission_penalty(
                submission.student_id, notebook.score, late
            )
            notebook.late_submission_penalty = (
                min(max(penalty, 0), notebook.score) if penalty else None
            )
    gradebook.db.commit()
