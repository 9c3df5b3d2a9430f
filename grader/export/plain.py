"""`course export`: the grades as plain CSV. Only a final grade has a score."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from grader.basics.folders import replace_file
from grader.lms.table import as_text
from grader.record.standings import Standing, Standings, Status

# nbgrader's own columns come first, in its order.
COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "note"),
    *("core", "core_max", "distinction", "distinction_max", "passed", "late"),
    *("group", "adjustment"),
)
Row = dict[str, object]


def write_plain(classes: Iterable[Standings], path: Path) -> None:
    rows = (_row(standings, standing) for standings in classes for standing in standings.each)
    text = io.StringIO()
    # Quoted throughout, or a spreadsheet that splits at semicolons could find a formula.
    writer = csv.DictWriter(text, COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    replace_file(path, text.getvalue().encode("utf-8-sig", "replace"))


def _row(standings: Standings, standing: Standing) -> Row:
    student, lateness = standing.student, standing.lateness
    row: Row = {
        "assignment": standings.name,
        "duedate": lateness.due or standings.due,
        "timestamp": lateness.handed_in,
        "student_id": student.id,
        "last_name": student.last_name,
        "first_name": student.first_name,
        "email": student.email,
        "max_score": standings.maximum,
        "status": str(standing.status),
        "note": standing.note,
        "core_max": standings.core_maximum,
        "distinction_max": standings.distinction_maximum,
        "late": str(lateness),
        "group": standing.group.name if standing.group else "",
    }
    if standing.status is not Status.GRADED:
        return row
    return row | {
        "raw_score": standing.earned,
        "late_submission_penalty": standing.late_penalty,
        "adjustment": standing.adjustment,
        "score": standing.score,
        "core": standings.core(standing),
        "distinction": standing.score - standings.core(standing),
        "passed": "yes" if standings.passes(standing) else "no",
    }


def _cell(value: object) -> object:
    if isinstance(value, int | float):
        return round(value, 6) + 0.0  # never -0.0
    return as_text(value) if isinstance(value, str) else value
