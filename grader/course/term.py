"""term.toml: due dates, extensions, the late rule, the pass mark, and how the LMS's files read."""

import math
import tomllib
from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from datetime import UTC, date, datetime, time, tzinfo
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from tzlocal import get_localzone

from grader.basics.errors import CourseError
from grader.basics.wording import DAY, MINUTE
from grader.course.folder import Course
from grader.pages.rendering import render

Value = TypeVar("Value")

TERM_FILE = "term.toml"
SECTIONS = ("late", "due", "extensions", "handed_in", "canvas", "worksheet")
WORKSHEET_COLUMNS = ("status", "handed_in", "grade", "maximum")
DATE_ORDERS = ("day first", "month first")


@dataclass(frozen=True)
class LateRule:
    percent: float = 0
    percent_per_day: float = 0
    grace_minutes: float = 0
    zero_after_days: float = math.inf

    def late_submission_penalty(self, _student: str, score: float, seconds_late: float) -> float:
        """As nbgrader's late plugins have it."""
        if seconds_late <= self.grace_minutes * MINUTE:
            return 0
        if seconds_late > self.zero_after_days * DAY:
            return score
        return score * (self.percent + self.percent_per_day * math.ceil(seconds_late / DAY)) / 100

    @property
    def needs_the_time(self) -> bool:
        return self != LateRule(self.percent)


@dataclass(frozen=True)
class Term:
    """Its times are in UTC and carry no zone, as nbgrader's do."""

    zone: tzinfo
    pass_mark: float
    late: LateRule | None
    due: dict[str, datetime]
    extensions: dict[str, dict[str, datetime]]
    handed_in: dict[str, dict[str, datetime]]
    canvas: dict[str, str]
    worksheet: dict[str, str]


def start_term_file(course: Course) -> None:
    if not (path := course.root / TERM_FILE).exists():
        path.write_text(render(TERM_FILE, assignments=course.assignments()), encoding="utf-8")


def read_term(course: Course) -> Term:
    path = course.root / TERM_FILE
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    except UnicodeError:
        raise CourseError(f"Please save {TERM_FILE} as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        advice = 'Dates, names and ids go in "straight quotes", and a number is written like 7.5.'
        if "twice" in str(error) or "overwrite" in str(error):
            advice = "A [heading] or setting is there twice. Put your lines under the first."
        raise CourseError(f"Please mend {TERM_FILE}: {error}. {advice}") from None
    _table("the file", settings, lambda _, value: value, ("time_zone", "pass_mark", *SECTIONS))
    zone, names = _zone(settings.get("time_zone")), course.assignments()

    def section(
        name: str, read: Callable[[str, Any], Value], keys: Collection[str] = names
    ) -> dict[str, Value]:
        return _table(f"[{name}]", settings.get(name, {}), read, keys)

    def moment(where: str, value: object) -> datetime:
        return in_utc(_moment(where, value), zone)

    def by_student(where: str, value: object) -> dict[str, datetime]:
        return _table(where, value, moment)

    rule = section("late", _amount, [field.name for field in fields(LateRule)])
    return Term(
        zone=zone,
        pass_mark=_pass_mark(settings.get("pass_mark", 75)),
        late=LateRule(**rule) if rule else None,
        due=section("due", moment),
        extensions=section("extensions", by_student),
        handed_in=section("handed_in", by_student),
        canvas=section("canvas", _text),
        worksheet=section("worksheet", _text, (*WORKSHEET_COLUMNS, "date_order")),
    )


def in_utc(moment: datetime, zone: tzinfo) -> datetime:
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def _table(
    where: str,
    table: object,
    read: Callable[[str, Any], Value],
    keys: Collection[str] | None = None,
) -> dict[str, Value]:
    if not isinstance(table, dict):
        raise _fault(where, table, 'Write a line like "assignment"."student" = "2030-01-31 17:00".')
    if keys is not None and (unknown := [key for key in table if key not in keys]):
        raise CourseError(
            f"In {TERM_FILE}, {where} has no setting {unknown[0]}. It may have: {', '.join(keys)}."
        )
    return {key: read(f"{where} {key}", value) for key, value in table.items()}


def _text(where: str, value: object) -> str:
    if where.endswith("date_order") and value not in DATE_ORDERS:
        raise _fault(where, value, 'Write "day first" or "month first".')
    return str(value).strip()


def _amount(where: str, value: object) -> float:
    most = 100 if "percent" in where or where == "pass_mark" else math.inf
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= most:
        raise _fault(where, value, "Write a number such as 10, without quotes or a sign.")
    return value


def _pass_mark(value: object) -> float:
    if 0 < (mark := _amount("pass_mark", value)) <= 1:
        raise _fault("pass_mark", value, "It is in percent: write 75 for three quarters.")
    return mark


def _zone(name: object) -> tzinfo:
    try:
        return get_localzone() if name is None else ZoneInfo(str(name))
    except (LookupError, OSError, ValueError):
        raise _fault("time_zone", name, 'Write one like "Europe/Berlin" or "UTC".') from None


def _moment(where: str, value: object) -> datetime:
    try:
        text = str(value).strip().replace(" UTC", "Z")
        if len(text) == len("2030-01-31"):
            return datetime.combine(date.fromisoformat(text), time(23, 59, 59))
        return datetime.fromisoformat(text if "-" in text else "")
    except ValueError:
        advice = 'Write the year first, like "2030-01-31 17:00", and an id in quotes.'
        raise _fault(where, value, advice) from None


def _fault(where: str, value: object, advice: str) -> CourseError:
    return CourseError(f"In {TERM_FILE}, {where} is {value!r}. {advice}")
