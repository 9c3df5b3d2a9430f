"""What late work loses."""

import math
from typing import Annotated, Protocol

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from pydantic import BaseModel, Field

from grader.basics.wording import DAY, MINUTE
from grader.course.folder import LOG, Course

Amount = Annotated[float, Field(strict=True, ge=0)]
Percent = Annotated[Amount, Field(le=100)]


class Penalty(Protocol):
    """As nbgrader's late plugins have it."""

    def late_submission_penalty(
        self, student: str, score: float, seconds_late: float, /
    ) -> float | None: ...


class LateRule(BaseModel, extra="forbid", frozen=True):
    """[late] in term.toml."""

    percent: Percent = 0
    percent_per_day: Percent = 0
    grace_minutes: Amount = 0
    zero_after_days: Amount = math.inf

    def late_submission_penalty(self, _student: str, score: float, seconds_late: float) -> float:
        if seconds_late <= self.grace_minutes * MINUTE:
            return 0
        if seconds_late > self.zero_after_days * DAY:
            return score
        return score * (self.percent + self.percent_per_day * math.ceil(seconds_late / DAY)) / 100


NBGRADERS_RULES = {"none": None, "zero": LateRule(percent=100)}


def rule_in_force(course: Course, own: LateRule) -> Penalty | None:
    """term.toml's, or else the one in nbgrader's settings. None if late work loses nothing."""
    if own.model_fields_set:
        return own if own.model_dump(exclude_defaults=True) else None
    step = AssignLatePenalties(config=course.config, log=LOG)
    step.init_plugin()
    if type(step.plugin_inst) is LateSubmissionPlugin:
        return NBGRADERS_RULES[step.plugin_inst.penalty_method]
    plugin: Penalty = step.plugin_inst
    return plugin


def needs_the_time(rule: Penalty) -> bool:
    """Whether it matters how late the work is, or only that it is late."""
    is_flat = isinstance(rule, LateRule) and set(rule.model_dump(exclude_defaults=True)) <= {
        "percent"
    }
    return not is_flat
