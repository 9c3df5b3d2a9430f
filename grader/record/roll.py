"""Who takes part in an assignment, in which group, and whom a name in term.toml means."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from grader.basics.errors import CourseError
from grader.basics.wording import TERM_FILE
from grader.course.students import Student
from grader.course.term import Term
from grader.lms.model import GROUP, NO_GROUP, System
from grader.lms.table import folded, tidy
from grader.record.facts import History
from grader.record.identities import is_usable, number_in

Value = TypeVar("Value")


@dataclass(frozen=True)
class Group:
    name: str
    members: tuple[str, ...]
    folders: tuple[str, ...]
    """The other ids under which its work may be filed, above all the group's own."""
    is_accidental: bool = False
    """Whether Moodle has only put these students together because they are in no group."""

    @property
    def places(self) -> tuple[str, ...]:
        """The ids under which its work may be filed."""
        return (*self.folders, *self.members)


class Roll:
    def __init__(
        self,
        history: History,
        term: Term,
        students: Mapping[str, Student],
        takes_part: Callable[[str], bool],
    ) -> None:
        """`students` has every id that the course knows, and some of those are groups'."""
        self.history, self._term, self._takes_part = history, term, takes_part
        self._known = {name: each for name, each in students.items() if takes_part(name)}
        self._folders = self._group_folders()
        self.people = {s: each for s, each in self._known.items() if s not in self._folders}
        self.only_in_groups = self._unknown_members()
        """Students of whom nothing is known but that term.toml has them in a group."""
        self.people |= {name: Student(name) for name in self.only_in_groups}
        self.grouped_by_term = self._own_groups()
        """By student, the name of their group in term.toml."""
        self._groups = self._read_groups()
        self._group_of = {place: g for g in self._groups.values() for place in g.places}

    @cached_property
    def excused_by_term(self) -> set[str]:
        named = self._term.excused.get(self.history.name, [])
        return {student for name in named for student in self.meant_by(name)}

    @cached_property
    def excused(self) -> set[str]:
        dossiers = self.history.dossiers.items()
        return self.excused_by_term | {s for s, dossier in dossiers if dossier.listing.is_excused}

    @cached_property
    def unknown_groups(self) -> list[str]:
        """The names of the groups that the LMS has an upload of, and whose members it left out."""
        receipts, attempts = self.history.receipts.items(), self.history.attempts
        return sorted(
            r.group for s, r in receipts if r.group and s in attempts and not self.group_of(s)
        )

    @cached_property
    def memberless(self) -> dict[str, Student]:
        """Groups that have handed in, and whose members are not known."""
        with_work = self._folders.keys() & self.history.attempts
        return {s: self._known[s] for s in with_work if s not in self._group_of}

    def group_of(self, student: str) -> Group | None:
        return self._group_of.get(student)

    def group_called(self, name: str) -> Group | None:
        return self._groups.get(_key(name))

    def places_of(self, student: str) -> tuple[str, ...]:
        """The ids under which the work that counts for this student may be filed."""
        return group.places if (group := self.group_of(student)) else (student,)

    def has_moved(self, student: str) -> bool:
        """Whether the LMS has changed their group, and term.toml does not say which one counts."""
        listing = self.history.known_of(student).listing
        if not listing.former_group or student in self.grouped_by_term:
            return False
        former = self.group_called(listing.former_group)
        had_work = listing.former_group in self.unknown_groups or (
            former is not None and self.has_handed_in(former.members[0])
        )
        is_left_out = bool(listing.group) and self.group_of(student) is None
        return had_work or not is_left_out

    def has_handed_in(self, student: str) -> bool:
        return any(self.history.known_of(place).attempt for place in self.places_of(student))

    def meant_by(self, name: str) -> tuple[str, ...]:
        """One student, or a group's members. It is empty if the name fits nobody, or several."""
        if name in self.people or name in self.memberless:
            return (name,)
        if group := self.group_of(name) or self.group_called(name):
            return group.members
        return (student,) if (student := self.student_called(name)) else ()

    def student_called(self, name: str) -> str | None:
        return min(fitting) if len(fitting := self._fitting(name)) == 1 else None

    def is_ambiguous(self, name: str) -> bool:
        return len(self._fitting(name)) > 1

    def by_student(self, settings: Mapping[str, Value]) -> dict[str, list[Value]]:
        """A student may have one of their own, and one of their group's."""
        found = defaultdict(list)
        for name, value in settings.items():
            for student in self.meant_by(name):
                found[student].append(value)
        return dict(found)

    def by_place(
        self, times: Mapping[str, Value], with_work: Collection[str], where: str
    ) -> dict[str, Value]:
        """A student's time is that of their own upload. If they have none, it is their group's."""
        own: dict[str, Value] = {}
        shared: dict[str, Value] = {}
        for name, time in times.items():
            place = name if name in self._folders else self.student_called(name)
            if place is not None and place in with_work:
                own[place] = time
            elif (meant := self.meant_by(name)) and not (place and self.has_moved(place)):
                for each in self.places_of(meant[0]):
                    if shared.setdefault(each, time) != time and each in with_work:
                        raise CourseError(
                            f"{where} gives {name} another time than the rest of their group, "
                            "though they share one upload. Leave one time for the group."
                        )
        return shared | own

    def strangers(self, names: Iterable[str]) -> list[str]:
        return sorted(name for name in names if not self.meant_by(name))

    def require_known(self, names: Iterable[str], where: str) -> None:
        if strangers := self.strangers(names):
            raise CourseError(is_nobody(strangers[0], where))

    def _group_folders(self) -> dict[str, str]:
        """The ids that are groups' own, each with the key of the group's name."""
        listed = [group for groups in self._term.groups.values() for group in groups.items()]
        names = {_key(name) for name, _ in listed} - {_key(m) for _, own in listed for m in own}
        receipts, found = self.history.receipts, {}
        for name, each in self._known.items():
            if number_in(name).startswith(GROUP):
                found[name] = _key(receipts[name].group if name in receipts else each.name)
            elif _key(name) in names and not (each.email or each.lms_user_id):
                found[name] = _key(name)
        return found

    def _unknown_members(self) -> set[str]:
        """Without an LMS, a student who has never handed in under their own id is known to none."""
        groups = (own for groups in self._term.groups.values() for own in groups.values())
        names = {name for own in groups for name in own if self._takes_part(name)}
        return {name for name in names if is_usable(name) and not self._fitting(name)}

    def _read_groups(self) -> dict[str, Group]:
        """term.toml overrules the LMS, both on a student's group and on a group's members."""
        own = self.grouped_by_term
        own_keys = set(map(_key, own.values()))
        listed = {s: each.listing.group for s, each in self.history.dossiers.items()}
        names = {s: g for s, g in listed.items() if g and _key(g) not in own_keys} | own
        members: dict[str, list[str]] = defaultdict(list)
        folders: dict[str, list[str]] = defaultdict(list)
        for student in sorted(names):
            # One who is excluded from the course may have handed in for the others.
            (members if student in self.people else folders)[_key(names[student])].append(student)
        by_letters = {folded(key): key for key in members}
        receipts = self.history.receipts
        for folder, key in sorted(self._folders.items()):
            is_from_canvas = folder in receipts and receipts[folder].system is System.CANVAS
            is_respelt = is_from_canvas and key not in members  # Canvas writes "Pair A" as paira
            folders[by_letters.get(folded(key), key) if is_respelt else key].insert(0, folder)
        return {
            key: Group(
                names[ids[0]],
                tuple(ids),
                tuple(folders[key]),
                len(ids) > 1 and key not in own_keys and NO_GROUP in map(number_in, folders[key]),
            )
            for key, ids in members.items()
        }

    def _own_groups(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for group, names in self._term.groups.get(self.history.name, {}).items():
            for name in names:
                student = self.student_called(name) if self._takes_part(name) else name
                if student is None:
                    raise CourseError(is_nobody(name, f"[groups] in {TERM_FILE}"))
                if (other := found.setdefault(student, group)) != group:
                    raise CourseError(
                        f"In {TERM_FILE}, {name} is in both {other} and {group} for "
                        f"{self.history.name}. A student can be in only one group."
                    )
        return found

    def _fitting(self, name: str) -> set[str]:
        if name in self.people:
            return {name}
        by_id, by_name = self._indexes
        return by_id.get(_key(name)) or by_name.get(folded(name), set())

    @cached_property
    def _indexes(self) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
        """Punctuation may vary in a name, but li.na and lina are different ids."""
        by_id, by_name = defaultdict(set), defaultdict(set)
        for each in (each for each in self._known.values() if each.id not in self._folders):
            for key in filter(None, (each.id, each.email, each.lms_user_id)):
                by_id[_key(key)].add(each.id)
            names = (each.label, each.name, each.last_name + each.first_name) if each.name else ()
            for key in filter(None, map(folded, names)):
                by_name[key].add(each.id)
        return by_id, by_name


def is_nobody(name: str, where: str) -> str:
    return (
        f"{where} has {name!r}, which fits no student or several. Write the id that "
        "`course grade` shows, or remove it."
    )


def _key(name: str) -> str:
    return tidy(name).casefold()
