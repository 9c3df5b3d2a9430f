"""Numbers and lists, as they are written for people."""

from collections.abc import Sequence

MINUTE, HOUR, DAY = 60, 3600, 86400
MOST_NAMES = 20
TERM_FILE = "term.toml"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def points(number: float) -> str:
    return f"{round(number, 2):g}"


def duration(seconds: float) -> str:
    """Its two largest units, such as "2 days 3 hours"."""
    days, hours, minutes = seconds // DAY, seconds % DAY // HOUR, seconds % HOUR // MINUTE
    parts = [(days, "day"), (hours, "hour")] if days else [(hours, "hour"), (minutes, "minute")]
    return " ".join(count(int(n), unit) for n, unit in parts if n) or "under a minute"


def some(names: Sequence[str]) -> str:
    rest = f" and {len(names) - MOST_NAMES} more" if len(names) > MOST_NAMES else ""
    return ", ".join(names[:MOST_NAMES]) + rest
