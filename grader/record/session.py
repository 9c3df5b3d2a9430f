"""The record, opened for one command."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property

from nbgrader.api import Gradebook

from grader.course.folder import Course
from grader.course.late_rule import rule_in_force
from grader.course.students import Student, read_students
from grader.course.term import Term, read_term
from grader.engine.master import Master
from grader.record import formgrader, migration, submissions
from grader.record.adopted_releases import release_to_adopt
from grader.record.facts import History, Release
from grader.record.identities import takes_part
from grader.record.judging import Situation, standings_in
from grader.record.losses import refuse_a_new_name, require_gradebook
from grader.record.registration import register, registered_cells
from grader.record.releases import append_release, grading_digest, has_unreleased_changes, master_of
from grader.record.roll import Roll
from grader.record.standings import Standings
from grader.record.store import Store
from grader.record.submitted import adopt_attempts, place_attempts
from grader.record.tables import Tables


@contextmanager
def open_record(
    course: Course, *, is_writable: bool, may_be_lost: bool = False
) -> Iterator["Record"]:
    """A writer must hold the course's lock. A reader sees the same facts, and stores none."""
    course.assignments()  # outside a course, no gradebook is to be made
    with course.gradebook() as gradebook:
        yield Record(course, gradebook, is_writable, may_be_lost)


class Record:
    def __init__(
        self, course: Course, gradebook: Gradebook, is_writable: bool, may_be_lost: bool
    ) -> None:
        self.course, self.gradebook = course, gradebook
        self.store, self._tables = Store(course, is_writable=is_writable), Tables(gradebook)
        self._histories: dict[str, History] = {}
        if not (may_be_lost or self._tables.exist):
            require_gradebook(course, gradebook, self.store)
        if is_writable:
            self._tables.create()

    @cached_property
    def term(self) -> Term:
        return read_term(self.course, self.assignments())

    @cached_property
    def vanished(self) -> list[str]:
        """Assignments with students' work that are no longer in source/."""
        return sorted(self._with_work() - set(self.course.assignments()))

    def assignments(self, only: str | None = None) -> list[str]:
        """Those in source/, and any other whose release and hand-ins the record has."""
        return self.course.assignments(only, self.stored_releases() & set(self.vanished))

    def handed_in(self, only: str | None = None) -> list[str]:
        """The assignments that have work. Nothing is read of the others."""
        known, students = self._with_work(), self.course.students
        return [a for a in self.assignments(only) if a in known or students("submitted", a)]

    def stored_releases(self) -> set[str]:
        return self._tables.assignments("releases")

    def released(self) -> list[str]:
        """With those that only release/ has, as in a fresh clone."""
        known, folder = self.stored_releases(), self.course.folder
        return [a for a in self.assignments() if a in known or folder("release", a).exists()]

    def students(self) -> dict[str, Student]:
        recorded = (s for h in self._histories.values() for s in h.attempts)
        return {s: Student(s) for s in recorded} | read_students(self.course, self.gradebook)

    def history(self, assignment: str) -> History:
        """Its facts, with all that people and nbgrader have done since they were stored."""
        if assignment not in self._histories:
            self._histories[assignment] = history = self._tables.load(assignment)
            self._adopt(history)
        return self._histories[assignment]

    def has_unreleased_changes(self, assignment: str) -> bool:
        release = self.history(assignment).release
        is_there = assignment not in self.vanished
        return is_there and has_unreleased_changes(self.course, assignment, release, self.store)

    def master(self, assignment: str) -> Master:
        return master_of(self.course, assignment, self.history(assignment).up_to_now, self.store)

    def grading_digest(self, assignment: str) -> str:
        return grading_digest(self.course, assignment, self.history(assignment).up_to_now)

    def roll(self, assignment: str, newcomers: Collection[str] = ()) -> Roll:
        history = self.history(assignment)
        return self._roll(history, {s: Student(s) for s in newcomers} | self.students())

    def standings(self, assignments: Sequence[str]) -> dict[str, Standings]:
        histories, students = list(map(self.history, assignments)), self.students()
        situations = [
            Situation(
                self._roll(history, students),
                self.grading_digest(history.name),
                submissions.due_date(self.gradebook, history.name),
                submissions.extensions(self.gradebook, history.name),
            )
            for history in histories
        ]
        return standings_in(situations, self.term, rule_in_force(self.course, self.term.late))

    @contextmanager
    def changing(self, history: History, students: Collection[str]) -> Iterator[None]:
        """Change these students' facts, or add a release, in one transaction.

        Marks made in the formgrader up to this moment are adopted first, and it shows the outcome.
        """
        self._tables.hold()
        boxes = formgrader.read_boxes(self.gradebook, history.name, students)
        boxes = {student: boxes[student] for student in students if student in boxes}
        formgrader.adopt_marks(history, boxes, self._maxima(history))
        releases = len(history.releases)
        yield
        if len(history.releases) > releases:
            register(self.course, self.gradebook, history.name, history.release)
        if boxes:  # some of those rows may have gone by now
            boxes = formgrader.read_boxes(self.gradebook, history.name, students)
        formgrader.show(self.gradebook, history, students, boxes)
        self.save(history, students)

    def save(self, history: History, students: Collection[str]) -> None:
        """For facts that the formgrader does not show, which are attempts and refusals."""
        self._tables.save(history, students)
        self.gradebook.db.commit()

    def add_release(self, history: History, release: Release) -> None:
        if not history.releases:
            refuse_a_new_name(self.gradebook, history.name, release, self.vanished)
        if history.releases[-1:] != [release]:
            with self.changing(history, list(history.dossiers)):
                append_release(history, release)

    def place_attempts(self, history: History) -> None:
        if placed := place_attempts(self.course, history, self.store):
            self.save(history, placed)

    def as_stored(self, assignment: str) -> History:
        """Quicker than `history`, as nothing is adopted. Changes to it cannot be saved."""
        return Tables(self.gradebook).load(assignment)

    def digests_in_use(self) -> set[str]:
        """Those of all the stored files that any fact refers to."""
        names = self._tables.assignments("releases") | self._tables.assignments("attempts")
        histories = list(map(self.as_stored, names))
        attempts = [a for h in histories for each in h.dossiers.values() for a in each.attempts]
        files = [own for a in attempts for own in (a.files, a.ignored_files)]
        files += [own for h in histories for r in h.releases for own in (r.files, r.sources)]
        return {digest for own in files for digest in own.values()}

    def _roll(self, history: History, students: dict[str, Student]) -> Roll:
        assignments, excluded = self.assignments(), self.course.excluded

        def is_in_it(student: str) -> bool:
            return student not in excluded and takes_part(student, history.name, assignments)

        return Roll(history, self.term, students, is_in_it)

    def _adopt(self, history: History) -> None:
        course, gradebook, name = self.course, self.gradebook, history.name
        is_writable, is_new = self.store.is_writable, not (history.releases or history.dossiers)
        registered = registered_cells(gradebook, name)
        release = release_to_adopt(course, history, registered, self.store)
        if release and not history.releases:
            refuse_a_new_name(gradebook, name, release, self.vanished)
            history.releases.append(release)
        if is_new:
            migration.adopt_uploads(course, history)
        adopt_attempts(course, history, self.store)
        if is_new:
            migration.link_uploads(course, history)
        boxes = formgrader.read_boxes(gradebook, name, None)
        # A reader has no need of the answers: until it is graded again, no such result is current.
        master = cache(lambda: self.master(name)) if is_writable and history.releases else None
        changed = {*migration.adopt_results(course, gradebook, history, boxes, master)}
        changed |= formgrader.adopt_marks(history, boxes, self._maxima(history))
        changed |= {
            s for s, dossier in history.dossiers.items() if dossier.scored and s not in boxes
        }
        newer = release if release and release is not history.release else None
        if not is_writable:
            if newer:
                append_release(history, newer)
            return
        if newer:
            self.add_release(history, newer)
        elif history.releases and registered != history.release.cells:
            with self.changing(history, list(history.dossiers)):
                register(course, gradebook, name, history.release)
        elif changed:
            with self.changing(history, changed):
                # Everyone's facts go into this transaction, or a kill could split a migration.
                self._tables.save(history, list(history.dossiers))
        self.save(history, list(history.dossiers))
        migration.remove_old_files(course, gradebook, name)
        self.place_attempts(history)

    def _with_work(self) -> set[str]:
        return self._tables.assignments("attempts") | submissions.graded_assignments(self.gradebook)

    def _maxima(self, history: History) -> dict[str, float]:
        if history.releases:
            return history.release.points
        cells = registered_cells(self.gradebook, history.name)
        return {key: cell.points for key, cell in cells.items() if cell.points is not None}
