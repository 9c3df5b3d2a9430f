"""The feedback on an upload that the LMS shows to a whole group."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from grader.feedback.outdated import stamp_of
from grader.lms.model import Receipt
from grader.record.roll import Roll
from grader.record.scoresheets import Scoresheet
from grader.record.shared_uploads import shared_uploads
from grader.record.standings import Standing

WORK_ALONE = "These are the points for the group's work. Your own grade may differ from them."


class Audiences:
    """Who would see the feedback on a group's upload. The LMS goes by today's groups."""

    def __init__(self, roll: Roll) -> None:
        self._roll, self._listed = roll, defaultdict(set)
        for student in roll.people.keys() & roll.history.dossiers:
            self._listed[roll.history.dossiers[student].listing.group].add(student)

    def of_group_with(self, student: str) -> dict[str, Receipt]:
        """The upload through which each member gets it. One that an outsider sees is not used."""
        found: dict[str, Receipt] = {}
        group = self._roll.group_of(student)
        members = set(group.members if group else ())
        for receipt in shared_uploads(self._roll, student).values():
            # Without a list from the LMS, its group is taken to be the one in term.toml.
            audience = self._listed.get(receipt.group, members)
            found |= dict.fromkeys(audience if audience <= members else (), receipt)
        return found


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
