"""The late rule, applied to the totals as they stand now.

nbgrader would fix a penalty when it grades, before any manual mark or later extension.
"""

from nbgrader.api import Gradebook, SubmittedNotebook
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import update

from grader.course.folder import LOG, Course
from grader.course.term import LateRule, Term, read_term
from grader.record.lateness import Deadlines
from grader.record.marks import Marks, read_marks

NBGRADERS_RULES = {"none": None, "zero": LateRule(percent=100)}


def settled_marks(
    course: Course, gradebook: Gradebook, assignment: str, student: str | None = None
) -> dict[str, dict[str, Marks]]:
    marks = read_marks(gradebook, assignment, student)
    settle(course, gradebook, assignment, marks)
    return marks


def settle(
    course: Course, gradebook: Gradebook, assignment: str, marks: dict[str, dict[str, Marks]]
) -> None:
    """Give the marks their lateness and penalties, and save those for the formgrader too."""
    term = read_term(course)
    deadlines, rule = Deadlines(course, gradebook, assignment, term), _rule(course, term)
    needs_the_time = not isinstance(rule, LateRule) or rule.needs_the_time
    for who, notebooks in marks.items():
        lateness = deadlines.lateness(who)
        doubt = deadlines.doubt(lateness, needs_the_time) if rule else ""
        for each in notebooks.values():
            penalty = 0.0
            if rule and lateness.is_late and not doubt:
                lost = rule.late_submission_penalty(who, each.earned, lateness.seconds or 1)
                penalty = max(min(lost or 0, each.earned), 0)
            if penalty != each.late_penalty:
                entry = update(SubmittedNotebook).filter_by(id=each.entry_id)
                gradebook.db.execute(entry.values(late_submission_penalty=penalty or None))
            each.late_penalty, each.lateness, each.doubt = penalty, lateness, doubt
    gradebook.db.commit()


def _rule(course: Course, term: Term) -> LateRule | LateSubmissionPlugin | None:
    """term.toml's, or else the one in nbgrader's settings."""
    if term.late:
        return term.late if term.late != LateRule() else None
    step = AssignLatePenalties(config=course.config, log=LOG)
    step.init_plugin()
    if type(step.plugin_inst) is LateSubmissionPlugin:
        return NBGRADERS_RULES[step.plugin_inst.penalty_method]
    return step.plugin_inst
