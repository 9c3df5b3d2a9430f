"""Feedback bears a stamp of the standings that it shows, and is withdrawn once they change."""

import re
import zipfile
from pathlib import Path

from grader.basics.digests import digest_of_data
from grader.course.folder import Course
from grader.course.students import Student
from grader.record.standings import Standing, Standings, Status

PAGE_STAMP = re.compile(rb'<meta name="standing" content="(\w*)">')
STAMP_WITHIN_BYTES = 300


def stamp_of(standing: Standing) -> str:
    shown = [
        (name, repr(sheet.cells), sheet.comments, sheet.notices, sorted(sheet.for_distinction))
        for name, sheet in standing.sheets.items()
    ]
    group = standing.group and standing.group.name
    return digest_of_data([standing.result and standing.result.digest, shown, group])


def stamp_of_class(standings: Standings) -> bytes:
    graded = (standing for standing in standings.each if standing.sheets)
    return digest_of_data({each.student.id: stamp_of(each) for each in graded}).encode()


def withdraw_outdated(course: Course, standings: Standings) -> list[Path]:
    """So that no feedback disagrees with the grades. Returns the pages and zip that it removed."""
    outdated = _outdated(course, standings)
    for path in outdated:
        path.unlink()
    return outdated


def lacks_feedback(course: Course, standings: Standings, *, needs_a_zip: bool) -> bool:
    graded = [standing for standing in standings.each if standing.sheets]
    has_zip = course.feedback_archive(standings.name).exists() or not (needs_a_zip and graded)
    has_pages = all(_pages(course, standings, standing) for standing in graded)
    return not (has_zip and has_pages) or bool(_outdated(course, standings))


def _pages(course: Course, standings: Standings, standing: Standing) -> list[Path]:
    return list(course.folder("feedback", standings.name, standing.student.id).glob("*.html"))


def _outdated(course: Course, standings: Standings) -> list[Path]:
    # A page may have been written for a folder that has since turned out to be a group's.
    others = set(course.students("feedback", standings.name)) - {
        s.student.id for s in standings.each
    }
    everyone = [*standings.each, *(Standing(Student(name), Status.MISSING) for name in others)]
    found = [p for s in everyone for p in _pages(course, standings, s) if _is_outdated(p, s)]
    if zipfile.is_zipfile(path := course.feedback_archive(standings.name)):
        with zipfile.ZipFile(path) as archive:
            found += [path] if archive.comment != stamp_of_class(standings) else []
    return found


def _is_outdated(page: Path, standing: Standing) -> bool:
    with page.open("rb") as file:
        stamp = PAGE_STAMP.search(file.read(STAMP_WITHIN_BYTES))
    # A page without a stamp may be nbgrader's own. It stays until there is a grade to replace it.
    return stamp[1].decode() != stamp_of(standing) if stamp else page.stem in standing.sheets
