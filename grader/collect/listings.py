"""Noting what a roster or a list of groups says of each student, whether they uploaded or not."""

from grader.basics.errors import CourseError
from grader.basics.wording import TERM_FILE
from grader.collect.senders import Identified
from grader.course.students import Student, enrol
from grader.engine.notes import Note
from grader.lms.lists import StudentList
from grader.lms.model import Roster, System, Timing
from grader.record.facts import History
from grader.record.identities import is_usable
from grader.record.roll import is_nobody
from grader.record.session import Record


def note_roster(history: History, roster: Roster, found: Identified) -> bool:
    """Returns whether the roster told who is excused."""
    excused, extensions = roster.excused(history.name), roster.extensions()
    timings = roster.timings() if found.groups else {}
    for person in (person for person in roster.people if not person.is_preview):
        number, student = person.number, found.listed[person.number]
        dossier = history.of(student)
        if excused is not None:
            dossier.amend_listing(is_excused=number in excused)
        if found.groups:
            group, earlier = found.groups.by_number[number], dossier.listing
            if group == earlier.group and _time(timings.get(number)) < _time(earlier.timing):
                continue  # this worksheet is older than the last
            _move(history, student, group, found)
            dossier.amend_listing(number=number, timing=timings.get(number))
        dossier.amend_listing(extended_to=extensions.get(number))
    return excused is not None


def note_groups(
    record: Record, history: History, groups: StudentList, found: Identified, system: System | None
) -> None:
    """The list takes the place of any earlier one."""
    if system is System.MOODLE and any(sender.group for sender in found.senders.values()):
        raise CourseError("Moodle's own groups are read from its worksheet. Leave out --groups.")
    if folders := set(groups.values.values()) & found.senders.keys() - groups.values.keys():
        raise CourseError(
            f"The folder {min(folders)} has the name of a group. For such folders, list the groups "
            f"under [groups] in {TERM_FILE}, and leave out --groups."
        )
    roll, by_student, new = record.roll(history.name, found.senders), {}, []
    for name, group in groups.values.items():
        student = roll.student_called(name)
        if student is None and group and is_usable(name) and not roll.is_ambiguous(name):
            is_canvas_id = system is System.CANVAS and name.isdecimal()
            new.append(Student(student := name, lms_user_id=name if is_canvas_id else ""))
        if student is None and group:
            raise CourseError(is_nobody(name, groups.file))
        if student:
            by_student[student] = group
    enrol(record.gradebook, new)
    for each in new:
        found.notes[each.id].append(Note(f"They are new to the course, and in {groups.file}."))
    for student in by_student.keys() | history.dossiers:
        _move(history, student, by_student.get(student, ""), found)


def _move(history: History, student: str, group: str, found: Identified) -> None:
    dossier = history.of(student)
    if (earlier := dossier.listing.group) and earlier != group:
        now = f"are now in {group}" if group else "are now in no group"
        found.notes[student].append(Note(f"They were in {earlier}, and {now}."))
    dossier.amend_listing(group=group)


def _time(timing: Timing | None) -> str:
    return (timing and timing.handed_in) or ""
