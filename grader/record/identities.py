"""Which student id each of an LMS's numbers stands for. A name alone never decides it."""

import re
from collections import Counter
from collections.abc import Mapping

from grader.basics.entries import is_safe
from grader.basics.errors import CourseError
from grader.course.students import Student
from grader.lms.model import ANONYMOUS, GROUP, Person, Roster, System
from grader.lms.table import folded
from grader.notebook.inert import LOOKALIKES
from grader.record.facts import History

# An id that is made from a number which means nothing outside one assignment.
MADE_ID = re.compile(rf".+ (?P<number>({GROUP})?\d+|{ANONYMOUS}\w+) \((?P<assignment>.+)\)")
UNUSABLE = re.compile(r'^\.|[/\\<>":*?|,\x00-\x1f\x7f-\x9f]')


class Identities:
    """For one assignment. Moodle's numbers mean nothing outside it."""

    def __init__(self, history: History, system: System, students: Mapping[str, Student]) -> None:
        assignment = history.name
        self._assignment, self._system = assignment, system
        self._by_key = _unique({s.id: s.email.casefold() for s in students.values()})
        self._by_key |= _unique({student: student.casefold() for student in students})
        self.earlier: dict[str, str]
        """The ids that numbers have been given before."""
        if system is System.CANVAS:
            self.earlier = _unique({s.id: s.lms_user_id for s in students.values()})
        else:
            found = filter(None, map(MADE_ID.fullmatch, students))
            self.earlier = {
                id_["number"]: id_[0] for id_ in found if id_["assignment"] == assignment
            }
        self._numbers = history.numbers(system)
        self.earlier |= {number: student for student, number in self._numbers.items()}

    def in_roster(self, roster: Roster) -> dict[str, str]:
        """By number. A key that two people share, such as a family's address, is passed over."""
        uses = Counter(key for person in roster.people for key in set(person.keys))
        ids = {
            person.number: self._of_person(person, [k for k in person.keys if uses[k] == 1])
            for person in roster.people
        }
        for person in roster.people:
            if self._numbers.get(ids[person.number], person.number) != person.number:
                raise CourseError(
                    f"{roster.table.file} gives {person.name} the number {person.number}, but they "
                    f"handed in {self._assignment} as {self._numbers[ids[person.number]]}. Is it "
                    "another assignment's file?"
                )
        if len(set(ids.values())) < len(ids):
            twice = Counter(ids.values()).most_common(1)[0][0]
            raise CourseError(f"Two rows of {roster.table.file} stand for the student {twice}.")
        return ids

    def without_roster(self, number: str, name: str) -> str:
        if number in self.earlier or (self._system is System.CANVAS and number.isdecimal()):
            return self.earlier.get(number, number)
        return made_id(name, number, self._assignment)

    def _of_person(self, person: Person, keys: list[str]) -> str:
        if self._system is System.CANVAS and person.number in self.earlier:
            return self.earlier[person.number]
        known = [self._by_key[key] for key in keys if key in self._by_key]
        usable = list(filter(is_usable, keys))
        return next(iter(known + usable), self.without_roster(person.number, person.name))


def made_id(name: str, number: str, assignment: str) -> str:
    shown = UNUSABLE.sub("", name.translate(LOOKALIKES)).lstrip(".")[:40].strip()
    return f"{shown or 'Participant'} {number} ({assignment})"


def number_in(student: str) -> str:
    """The number that an id was made from. It is empty if the id lasts for the term."""
    return found["number"] if (found := MADE_ID.fullmatch(student)) else ""


def is_usable(student: str) -> bool:
    return is_safe((student,)) and not UNUSABLE.search(student)


def takes_part(student: str, assignment: str, assignments: list[str]) -> bool:
    """An id that was made from such a number belongs to one assignment only."""
    found = MADE_ID.fullmatch(student)
    return not found or found["assignment"] == assignment or found["assignment"] not in assignments


def require_agreement(roster: Roster, handed_in: Mapping[str, str]) -> None:
    """`handed_in` has the names in the download, by number."""
    people = {person.number: person for person in roster.people}
    doubt = "Is it another assignment's file?"
    if handed_in and people.keys().isdisjoint(handed_in):
        raise CourseError(f"Nobody who handed in has their number in {roster.table.file}. {doubt}")
    if roster.system is System.CANVAS:
        return
    names = {folded(person.name) for person in roster.people} - {""}
    for number in handed_in.keys() & people.keys():
        name, listed = handed_in[number], people[number].name
        if folded(name) in names and folded(name) != folded(listed):
            raise CourseError(
                f"Participant {number} is {name} in the download, but {listed} in "
                f"{roster.table.file}. {doubt}"
            )


def _unique(keys: Mapping[str, str]) -> dict[str, str]:
    """The students by their keys, for each key that only one has."""
    uses = Counter(keys.values())
    return {key: student for student, key in keys.items() if key and uses[key] == 1}
