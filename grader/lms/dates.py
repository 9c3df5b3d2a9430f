"""The dates in an LMS's files, which are in the teacher's language."""

import functools
import re
from contextlib import suppress
from datetime import datetime

from dateparser.date import DateDataParser

from grader.basics.errors import CourseError
from grader.basics.wording import TERM_FILE

IN_FIGURES = re.compile(r"(\d{1,2})[./-](\d{1,2})[./-](\d\d|\d{4})\b(.*)")
TIME_OF_DAY = re.compile(r"\d\d?\s*[:.h時时]\s*\d\d")
CLEAR_ZONE = re.compile(r"UTC|GMT|\dZ$|[+-]\d\d:?\d\d$")
PLAUSIBLE_YEARS = range(2000, 2100)


def read_date(text: str, order: str | None, where: str) -> datetime:
    """`order` is term.toml's date_order."""
    spelt = text
    if figures := IN_FIGURES.fullmatch(text):
        first, second, year = map(int, figures.group(1, 2, 3))
        if order is None and first != second and max(first, second) <= 12:
            raise CourseError(
                f"{where} has the date {text!r}. Is the day or the month first? Under [worksheet] "
                f'in {TERM_FILE}, write date_order = "day first" or "month first".'
            )
        is_day_first = order == "day first" if order else first > 12
        day, month = (first, second) if is_day_first else (second, first)
        spelt = f"{2000 + year % 100}-{month:02}-{day:02}{figures[4]}"
    found: datetime | None = _parser().get_date_data(spelt).date_obj
    if not found or found.year not in PLAUSIBLE_YEARS or not TIME_OF_DAY.search(spelt):
        raise CourseError(
            f"{where} has {text!r}, which is no date and time that can be read. Write it like "
            "2030-01-31 17:00, or download the file again with your LMS set to English."
        )
    return found


def read_time(text: str, order: str | None, where: str) -> str:
    """In ISO form. Unlike a worksheet's date, it may have a zone."""
    with suppress(ValueError):
        found = datetime.fromisoformat(text.replace(" UTC", "Z"))
        if ":" in text and found.year in PLAUSIBLE_YEARS:
            return found.isoformat()
    found = read_date(text, order, where)
    if found.tzinfo and not CLEAR_ZONE.search(text):
        raise CourseError(
            f"{where} has {text!r}, and the short names of zones mean different things in "
            f"different countries. Leave the zone out, and set time_zone in {TERM_FILE}."
        )
    return found.isoformat()


@functools.cache
def _parser() -> DateDataParser:
    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    return DateDataParser(settings=settings, try_previous_locales=True)
