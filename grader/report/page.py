"""`course report`: one offline page on how the class did."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from statistics import median

from grader.basics.folders import replace_file
from grader.course.students import Student
from grader.pages.rendering import render
from grader.record.session import Record
from grader.record.standings import Status
from grader.report import charts
from grader.report.analysis import Analysis, analyse


def write_report(record: Record, assignments: Sequence[str], path: Path) -> None:
    analyses = [analyse(record, each) for each in record.standings(assignments).values()]
    page = render(
        "report.html",
        analyses=analyses,
        attention=_by_student(analyses),
        charts=charts,
        summary=_summary,
        today=date.today(),
    )
    replace_file(path, page.encode(errors="replace"))


def _summary(analysis: Analysis) -> dict[str, object]:
    standings, final = analysis.standings, analysis.final
    return {
        "students": sum(each.status is not Status.EXCUSED for each in standings.each),
        "handed_in": sum(map(len, standings.by_work.values())),
        "final": len(final),
        "passed": sum(map(standings.passes, final)),
        "median": median(standing.score for standing in final) if final else None,
        "to_mark": sum(len(question.waiting) for question in analysis.questions.values()),
    }


def _by_student(analyses: Sequence[Analysis]) -> list[tuple[Student, dict[str, list[str]]]]:
    """With their reasons by assignment. Those with trouble in the most assignments come first."""
    found: dict[Student, dict[str, list[str]]] = defaultdict(dict)
    for analysis in analyses:
        for student, reasons in analysis.attention:
            found[student][analysis.name] = reasons
    return sorted(found.items(), key=lambda item: (-len(item[1]), item[0].label))
