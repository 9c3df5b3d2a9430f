"""The feedback on an upload that the LMS shows to a whole group."""

from collections.abc import Sequence
from dataclasses import replace

from grader.feedback.outdated import stamp_of
from grader.record.scoresheets import Scoresheet
from grader.record.standings import Standing

WORK_ALONE = "These are the points for the group's work. Your own grade may differ from them."


def shared_sheets(members: Sequence[Standing]) -> dict[str, Scoresheet]:
    """One member's extension or adjustment is no business of the others."""
    sheets, stamps = members[0].sheets, set(map(stamp_of, members))
    if len(stamps) == 1 and not any(member.is_singled_out for member in members):
        return sheets
    is_on_hold = any(sheet.is_on_hold for member in members for sheet in member.sheets.values())
    return {
        name: replace(
            sheet, late_penalty=0, adjustment=0, remarks=[WORK_ALONE], is_on_hold=is_on_hold
        )
        for name, sheet in sheets.items()
    }


def is_told_all(member: Standing, shared: dict[str, Scoresheet]) -> bool:
    return all({*sheet.notices} <= {*shared[name].notices} for name, sheet in member.sheets.items())
