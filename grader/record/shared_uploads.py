"""Uploads that the LMS shows to a whole group, and the copies that Canvas may give in their place.

Once Canvas grades the members one by one, its download has the group's files under each of them.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from grader.lms import canvas
from grader.lms.model import Receipt, System
from grader.record.facts import Attempt
from grader.record.roll import Roll


def shared_uploads(roll: Roll, student: str) -> dict[str, Receipt]:
    """Those of this student's group, by the id that each is filed under."""
    receipts, replaced = _receipts(roll, student), replaced_by_copies(roll, student)
    return {place: each for place, each in receipts.items() if each.group and place not in replaced}


def replaced_by_copies(roll: Roll, student: str) -> set[str]:
    """The ids of the group's own uploads of which the members have copies, or later versions."""
    receipts = _receipts(roll, student)
    files = {place: _attachments(each) for place, each in receipts.items()}
    uses = Counter(number for own in files.values() for number in own)
    newest = max((number for number in uses if uses[number] > 1), default=-1)
    of_groups = (place for place, each in receipts.items() if each.group)
    return {place for place in of_groups if files[place] and max(files[place]) <= newest}


def without_repeats(student: str, copies: Mapping[str, Attempt]) -> dict[str, Attempt]:
    """Copies of one upload share its time, but Canvas judges each member by their own due date."""
    own = copies.get(student)
    files = _attachments(own.receipt) if own and own.receipt else set()
    same = {p: a for p, a in copies.items() if a.receipt and files & _attachments(a.receipt)}
    if own is None or not same:
        return dict(copies)
    time = next(filter(None, (each.imported_time for each in (own, *same.values()))), None)
    others = {place: attempt for place, attempt in copies.items() if place not in same}
    return others | {student: replace(own, imported_time=time)}


def _receipts(roll: Roll, student: str) -> dict[str, Receipt]:
    receipts = ((place, roll.history.known_of(place).receipt) for place in roll.places_of(student))
    return {place: receipt for place, receipt in receipts if receipt and receipt.number}


def _attachments(receipt: Receipt) -> set[int]:
    """Canvas numbers the files in the order in which they are uploaded."""
    is_from_canvas = receipt.system is System.CANVAS
    return set(map(int, canvas.attachments(receipt.prefixes))) if is_from_canvas else set()
