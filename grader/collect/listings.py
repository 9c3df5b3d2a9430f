"""Noting what a roster or a list of groups says of each student, whether they uploaded or not."""

from grader.basics.errors import CourseError
from grader.basics.wording import TERM_FILE
from grader.collect.senders import Identified
from grader.course.students import Student, enrol
from grader.engine.notes import Note
from grader.lms.lists import StudentList
from grader.lms.model import Roster, System, Timing
from grader.record.facts import ALONE, History, Listing
from grader.record.identities import is_usable
from grader.record.roll import is_nobody
from grader.record.session import Record


class Lister:
    def __init__(self, record: Record, history: History, found: Identified) -> None:
        self._record, self._history, self._found = record, history, found
        self._before = record.roll(history.name, found.senders)
        self._had_groups = any(dossier.listing.group for dossier in history.dossiers.values())

    def note_roster(self, roster: Roster) -> bool:
        """Returns whether the roster told who is excused."""
        found, excused = self._found, roster.excused(self._history.name)
        extensions, timings = roster.extensions(), roster.timings() if found.groups else {}
        for person in (person for person in roster.people if not person.is_preview):
            number, student = person.number, found.listed[person.number]
            earlier = (dossier := self._history.of(student)).listing
            if excused is not None:
                dossier.amend_listing(is_excused=number in excused)
            if found.groups:
                group = found.groups.by_number[number]
                if group == earlier.group and _time(timings.get(number)) < _time(earlier.timing):
                    continue  # this worksheet is older than the last
                self._move(student, group)
                dossier.amend_listing(timing=timings.get(number))
            if roster.system is System.MOODLE and student not in found.senders:
                dossier.amend_listing(number=number)
            dossier.amend_listing(extended_to=extensions.get(number))
            found.notes[student] += _what_was_withdrawn(earlier, dossier.listing, roster.table.file)
        return excused is not None

    def note_groups(self, groups: StudentList, system: System | None) -> None:
        """A student who is not in the list, such as one who has dropped out, keeps their group."""
        senders = self._found.senders
        if system is System.MOODLE and any(sender.group for sender in senders.values()):
            raise CourseError("Moodle's groups are read from its worksheet. Leave out --groups.")
        if folders := set(groups.values.values()) & senders.keys() - groups.values.keys():
            raise CourseError(
                f"The folder {min(folders)} has the name of a group. For such folders, list the "
                f"groups under [groups] in {TERM_FILE}, and leave out --groups."
            )
        by_student, new = {}, []
        for name, group in groups.values.items():
            if (student := self._before.student_called(name)) is None:
                if not group:
                    continue
                if self._before.is_ambiguous(name) or not is_usable(name):
                    raise CourseError(is_nobody(name, groups.file))
                is_canvas_id = system is System.CANVAS and name.isdecimal()
                new.append(Student(student := name, lms_user_id=name if is_canvas_id else ""))
                self._found.notes[name].append(Note(f"Only {groups.file} has this student."))
            by_student[student] = group
        enrol(self._record.gradebook, new)
        for student, group in by_student.items():
            self._move(student, group)

    def _move(self, student: str, group: str) -> None:
        """The LMS tells only today's groups, which may be those for the next assignment."""
        listing = (dossier := self._history.of(student)).listing
        left = self._found.renamed.get(listing.former_group, listing.former_group)
        if self._had_groups and group != self._found.renamed.get(listing.group, listing.group):
            joined = self._before.group_called(group)
            affected = [student] * bool(listing.group) + list(joined.members if joined else ())
            if not left and any(map(self._before.has_handed_in, affected)):
                left = listing.group or ALONE
            if listing.group or left:
                now = f"They were in {listing.group or ALONE}, and are now in {group or ALONE}."
                self._found.notes[student].append(Note(now))
        dossier.amend_listing(group=group, former_group="" if left == (group or ALONE) else left)


def _what_was_withdrawn(before: Listing, now: Listing, file: str) -> list[Note]:
    lost = ["excusal"] * (before.is_excused and not now.is_excused)
    lost += ["extension"] * ((before.extended_to or "") > (now.extended_to or ""))
    advice = "If that file is an old one, collect again with a new one."
    return [Note(f"Their {what} is not in {file}, and no longer counts. {advice}") for what in lost]


def _time(timing: Timing | None) -> str:
    return (timing and timing.handed_in) or ""
