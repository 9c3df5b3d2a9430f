"""`course grade`: many jobs at once, and one writer for their results."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice

from grader.basics.errors import CourseError, MachineError, UngradableError
from grader.basics.folders import recover
from grader.course.stock_settings import require_followable
from grader.course.students import enrolled
from grader.engine.job import Graded
from grader.engine.master import Master
from grader.engine.notes import Note
from grader.grade.pool import LocalPool, Pool
from grader.record import submissions
from grader.record.autograded import is_from, write_autograded
from grader.record.facts import History, Result
from grader.record.scoresheets import scoresheets
from grader.record.session import Record
from grader.record.standings import Standings
from grader.record.submitted import uploads_of

CHECK_EVERY_SECONDS = 5


@dataclass
class Run:
    """What one run did to one assignment."""

    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    ungradable: dict[str, str] = field(default_factory=dict)
    notes: dict[str, list[Note]] = field(default_factory=dict)
    earned_before: dict[str, float] = field(default_factory=dict)


def grade_class(
    record: Record,
    assignment: str,
    students: Sequence[str],
    *,
    open_pool: Callable[[Master], Pool] = LocalPool,
    force: bool = False,
    on_done: Callable[[], object] = lambda: None,
) -> tuple[Run, Standings]:
    # Worked out first, because a slip in term.toml is better found before the work than after.
    standings = record.standings([assignment])[assignment]
    grading = _Grading(record, record.history(assignment))
    grading.run.earned_before = _earned_so_far(grading.history)
    waiting = []
    for student in students:
        if student in standings.to_grade and grading.needs_a_job(student, force):
            waiting.append(student)
        else:
            on_done()
    if waiting:
        master = record.master(assignment)
        require_followable(record.course.config, master.kernels)
        with closing(open_pool(master)) as pool:
            for student, job in grading.jobs(waiting, pool):
                grading.finish(student, job)
                on_done()
        standings = record.standings([assignment])[assignment]
    penalties = {
        (place, notebook): sheet.late_penalty
        for place, sharing in standings.by_work.items()
        for standing in [min(sharing, key=lambda member: member.late_penalty)]
        for notebook, sheet in standing.sheets.items()
    }
    submissions.show_penalties(record.gradebook, assignment, penalties)
    return grading.run, standings


def vouch_for(record: Record, assignment: str, student: str) -> None:
    """Have their attempt graded as this assignment, even if it looks like another."""
    dossier = (history := record.history(assignment)).of(student)
    if dossier.attempt and not dossier.attempt.is_vouched_for:
        dossier.amend(dossier.attempt, is_vouched_for=True)
        record.save(history, [student])


class _Grading:
    def __init__(self, record: Record, history: History) -> None:
        self._record, self.history, self.run = record, history, Run()
        self._attempts, self._digest = history.attempts, record.grading_digest(history.name)
        self._timestamps = submissions.timestamps(record.gradebook, history.name)
        is_open = record.course.autograding.get("create_student", True)
        self._admitted = None if is_open else enrolled(record.gradebook)

    def needs_a_job(self, student: str, force: bool) -> bool:
        result = None if force else self.history.of(student).result_for(self._digest)
        recover(folder := self._record.course.folder("autograded", self.history.name, student))
        if cause := self._attempts[student].trouble or (result and result.refusal):
            self._refuse(student, cause)
        elif self._admitted is not None and student not in self._admitted:
            advice = "Add them with `nbgrader db student add`."
            cause = "This student is not in the gradebook, and Autograde.create_student is off."
            self._refuse(student, f"{cause} {advice}")
        elif student in self.history.absent or (result and is_from(folder, result)):
            self.run.unchanged.append(student)
        else:
            return True
        return False

    def jobs(self, students: Sequence[str], pool: Pool) -> Iterator[tuple[str, Future[Graded]]]:
        """As they finish. Only a few are under way at a time, so memory stays flat."""

        def start(student: str) -> Future[Graded]:
            return pool.submit(uploads_of(self._attempts[student], self._record.store))

        queue = iter(students)
        running = {start(student): student for student in islice(queue, 2 * pool.size)}
        while running:
            done, _ = wait(running, CHECK_EVERY_SECONDS, FIRST_COMPLETED)
            if not done:
                pool.check()
            running |= {start(student): student for student in islice(queue, len(done))}
            for future in done:
                yield running.pop(future), future

    def finish(self, student: str, job: Future[Graded]) -> None:
        result = Result(self._attempts[student].digest, self._digest)
        try:
            graded = _outcome(job)
            result = replace(result, parts=graded.parts, warnings=graded.warnings)
            folder = self._record.course.folder("autograded", self.history.name, student)
            write_autograded(folder, graded, result)
        except (MachineError, OSError) as error:
            self._refuse(student, str(error))
        except UngradableError as error:
            self.history.of(student).add_result(replace(result, refusal=str(error)))
            self._record.save(self.history, [student])
            self._refuse(student, str(error))
        else:
            self._save(student, result)
            self.run.notes[student] = graded.notes + self._note_on_the_time(student)
            self.run.graded.append(student)

    def _save(self, student: str, result: Result) -> None:
        with self._record.changing(self.history, [student]):
            self.history.of(student).add_result(result)
        if (now := self._attempts[student].timestamp) != self._timestamps.get(student):
            gradebook = self._record.gradebook
            submissions.set_submission(gradebook, self.history.name, student, timestamp=now)
            gradebook.db.commit()

    def _note_on_the_time(self, student: str) -> list[Note]:
        if (earlier := self._timestamps.get(student)) and not self._attempts[student].timestamp:
            return [Note(f"It has no timestamp.txt, so its time of {earlier} is dropped.")]
        return []

    def _refuse(self, student: str, cause: str) -> None:
        is_kept = self.history.of(student).scored is not None
        self.run.ungradable[student] = cause + " The earlier result is kept." * is_kept


def _outcome(job: Future[Graded]) -> Graded:
    try:
        return job.result()
    except CourseError:
        raise
    except Exception as error:  # whatever one student hands in, the rest are graded
        raise MachineError(f"Grading it failed with {error!r}.") from error


def _earned_so_far(history: History) -> dict[str, float]:
    """By the results of earlier runs, before any late penalty."""
    return {
        student: sum(sheet.earned for sheet in sheets.values())
        for student, dossier in history.dossiers.items()
        if dossier.scored
        for sheets in [scoresheets(history.release, dossier.scored, dossier.latest_marks)]
    }
