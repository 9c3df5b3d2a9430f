"""term.toml: dates and rules, groups, exceptions for students, and how the LMS's files read."""

import tomllib
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, tzinfo
from enum import StrEnum
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    PlainValidator,
    ValidationError,
    ValidationInfo,
)
from tzlocal import get_localzone

from grader.basics.errors import CourseError
from grader.basics.folders import replace_file
from grader.basics.wording import TERM_FILE
from grader.course.folder import Course
from grader.course.late_rule import LateRule, Percent
from grader.pages.rendering import render

NUMBER_ADVICE = "Write a number such as 10, without quotes or a sign."
HEADING_ADVICE = "It is a heading: write it in [brackets], with its settings on the lines below."
# For each of pydantic's own kinds of error. Our validators bring their advice with them.
ADVICE = {
    **dict.fromkeys(["float_type", "greater_than_equal"], NUMBER_ADVICE),
    "less_than_equal": "It is in percent, so write a number from 0 to 100.",
    "list_type": 'Write a list in brackets, like ["one", "another"].',
    **dict.fromkeys(["dict_type", "model_type"], HEADING_ADVICE),
}


# For a line whose form is wrong, under each heading that has students or groups.
EXAMPLES = {
    **dict.fromkeys(["extensions", "handed_in"], '"assignment"."student" = "2030-01-31 17:00"'),
    "groups": '"assignment"."group" = ["student", "another student"]',
    "group_uploads": '"assignment"."group" = "student"',
    "excused": '"assignment" = ["student", "another student"]',
    "adjustments": '"assignment"."student" = { points = -2, reason = "Why." }',
}


def in_utc(moment: datetime, zone: tzinfo) -> datetime:
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def _zone(name: object) -> tzinfo:
    try:
        return ZoneInfo(str(name))
    except (LookupError, OSError, ValueError):
        raise ValueError('Write one like "Europe/Berlin" or "UTC".') from None


def _moment(value: object, info: ValidationInfo) -> datetime:
    text, zone = str(value).strip().replace(" UTC", "Z"), info.data.get("time_zone", UTC)
    try:
        if len(text) == len("2030-01-31"):
            return in_utc(datetime.combine(date.fromisoformat(text), time(23, 59, 59)), zone)
        return in_utc(datetime.fromisoformat(text if "-" in text else ""), zone)
    except (OverflowError, ValueError):
        advice = 'Write the year first, like "2030-01-31 17:00", and an id in quotes.'
        raise ValueError(advice) from None


def _in_percent(mark: float) -> float:
    if 0 < mark <= 1:
        raise ValueError("It is in percent: write 75 for three quarters.")
    return mark


def _known(name: str, info: ValidationInfo) -> str:
    if name not in (info.context or ()):
        raise ValueError(f"Choose from: {', '.join(info.context or ())}.")
    return name


def _text(value: object) -> str:
    if isinstance(value, dict | list) or not str(value).strip():
        raise ValueError('Write some text in "straight quotes".')
    return str(value).strip()


Moment = Annotated[datetime, PlainValidator(_moment)]
Text = Annotated[str, PlainValidator(_text)]
AssignmentName = Annotated[str, AfterValidator(_known)]


class Credit(StrEnum):
    """What students get for an exercise that their release did not have."""

    FULL = "full points"
    NONE = "no points"


class Adjustment(BaseModel, extra="forbid", frozen=True):
    """Points that one student gains or loses, after any late penalty."""

    points: Annotated[float, Field(strict=True, allow_inf_nan=False)]
    reason: Text


class WorksheetSettings(BaseModel, extra="forbid", frozen=True):
    status: Text | None = None
    handed_in: Text | None = None
    grade: Text | None = None
    maximum: Text | None = None
    due: Text | None = None
    date_order: Literal["day first", "month first"] | None = None


class Term(BaseModel, extra="forbid", frozen=True):
    """Its times are in UTC and carry no zone, as nbgrader's do."""

    time_zone: Annotated[tzinfo, PlainValidator(_zone)] = Field(default_factory=get_localzone)
    pass_mark: Annotated[Percent, AfterValidator(_in_percent)] = 75
    overrule_lms: list[AssignmentName] = []
    late: LateRule = LateRule()
    due: dict[AssignmentName, Moment] = {}
    extensions: dict[AssignmentName, dict[str, Moment]] = {}
    handed_in: dict[AssignmentName, dict[str, Moment]] = {}
    groups: dict[AssignmentName, dict[str, list[Text]]] = {}
    group_uploads: dict[AssignmentName, dict[str, Text]] = {}
    excused: dict[AssignmentName, list[Text]] = {}
    adjustments: dict[AssignmentName, dict[str, Adjustment]] = {}
    added_exercises: dict[AssignmentName, Credit] = {}
    canvas: dict[AssignmentName, Text] = {}
    worksheet: WorksheetSettings = WorksheetSettings()


def start_term_file(course: Course) -> None:
    if not (path := course.root / TERM_FILE).exists():
        replace_file(path, render(TERM_FILE, assignments=course.assignments()).encode())


def read_term(course: Course, assignments: Sequence[str]) -> Term:
    path = course.root / TERM_FILE
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig") if path.exists() else "")
        return Term.model_validate(settings, context=assignments)
    except UnicodeError:
        raise CourseError(f"Please save {TERM_FILE} as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        advice = 'Dates, names and ids go in "straight quotes", and a number is written like 7.5.'
        if "twice" in str(error) or "overwrite" in str(error):
            advice = "A [heading] or setting is there twice. Put your lines under the first."
        raise CourseError(f"Please mend {TERM_FILE}: {error}. {advice}") from None
    except ValidationError as error:
        raise CourseError(f"In {TERM_FILE}, {_explained(error.errors()[0], assignments)}") from None


def _explained(fault: Any, assignments: Sequence[str]) -> str:
    first, *rest = place = [part for part in fault["loc"] if isinstance(part, str)]
    if place[-1] == "[key]":
        return f"[{first}] has no setting {rest[0]}. It may have: {', '.join(assignments)}."
    if first in EXAMPLES and rest and "error" not in fault.get("ctx", {}):
        line = " ".join(rest[:2])
        return f"[{first}] {line} has the wrong form. Write a line like {EXAMPLES[first]}."
    if fault["type"] == "extra_forbidden":
        section: Any = Term.model_fields[first].annotation if rest else Term
        where, known = f"[{first}]" if rest else "the file", ", ".join(section.model_fields)
        return f"{where} has no setting {place[-1]}. It may have: {known}."
    details, where = fault.get("ctx", {}), " ".join([f"[{first}]", *rest]) if rest else first
    choices = "expected" in details and f"Write {details['expected']}.".replace("'", '"')
    advice = details.get("error") or choices or ADVICE.get(fault["type"], f"{fault['msg']}.")
    return f"{where} is {fault['input']!r}. {advice}"
