"""The kinds of fact that the record keeps. Everything else is worked out from them."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from grader.basics.digests import digest_of_data
from grader.basics.errors import CourseError
from grader.engine.parts import Part
from grader.lms.model import Receipt, System, Timing

ALONE = "no group"


@dataclass(frozen=True)
class ReleasedCell:
    """A cell that nbgrader keeps in its gradebook."""

    source: str
    """Its full text, with any hidden tests or mark scheme, but never a solution."""
    checksum: str | None
    points: float | None
    """None if it is not scored."""


@dataclass(frozen=True)
class Release:
    notebooks: dict[str, str]
    """The text of each student version, by file name."""
    cells: dict[str, ReleasedCell]
    """By cell key, such as "lab/test-double"."""
    files: dict[str, str]
    """The digest of each other file, hidden or not, by name. The store has their content."""
    sources: dict[str, str]
    """The same for the instructor's notebooks, which hold the solutions."""
    for_distinction: list[str]
    """Cell keys."""
    helpers: list[str]
    """The modules of `helpers` that its graded cells import."""
    withheld: list[str] = field(default_factory=list)
    """Files that an adopted release's folder in release/ did not have. They are not published."""
    is_adopted: bool = False
    """Whether it was found in release/, and so has not been through `course release`."""

    @property
    def points(self) -> dict[str, float]:
        return {key: cell.points for key, cell in self.cells.items() if cell.points is not None}


@dataclass(frozen=True)
class Attempt:
    files: dict[str, str] = field(default_factory=dict)
    """The digest of each file that is graded, by name. The store has their content."""
    ignored_files: dict[str, str] = field(default_factory=dict)
    """The same for those that nbgrader ignores, such as saved play."""
    times: dict[str, float] = field(default_factory=dict)
    """The files' times as they came. They tell which of several versions is the latest."""
    notes: list[str] = field(default_factory=list)
    """What could not be taken from their folder, such as a link."""

    upload: str = ""
    """The folder in downloaded/ that has it as it came. Empty if it was put in place by hand."""
    uploaded_at: float | None = None
    """The time of the upload's newest file."""
    is_from_a_zip: bool = False
    receipt: Receipt | None = None
    timestamp: datetime | None = None
    """What its timestamp.txt says, in UTC."""
    imported_time: str | None = None
    """The time of hand-in that `course collect --times` read from a file, in ISO form."""
    has_lost_its_time: bool = False
    """Whether it may come from an upload that the record has lost, with that upload's time."""

    outdated_time: datetime | None = None
    """What [handed_in] in term.toml said when this came, and so said of an earlier attempt."""

    counts: bool = True
    """False for an upload that was older than the work in place, or was another student's."""
    is_given_away: bool = False
    """Whether it was another student's. They have its files now, and this has none."""
    keeps_earlier_work: bool = False
    """Whether it holds a notebook of the attempt before, because the upload had none."""
    later_trouble: str = ""
    """Why a later upload could not be used."""
    is_vouched_for: bool = False
    is_placed: bool = True
    """False until its files have been written to submitted/."""
    trouble: str = ""
    """Why the student's folder cannot be read at all. Such an attempt is never stored."""

    @property
    def digest(self) -> str:
        return digest_of_data([self.files, self.is_vouched_for])

    @property
    def told_time(self) -> str | None:
        """When it was handed in, by the LMS's clock."""
        timing = self.receipt and self.receipt.timing
        return self.imported_time or (timing.handed_in if timing else None)


@dataclass(frozen=True)
class Result:
    attempt: str
    """The attempt's digest."""
    release: str
    """A digest of the releases, the limits and the code that it was graded with."""
    parts: dict[str, Part] = field(default_factory=dict)
    """By cell key."""
    warnings: list[str] = field(default_factory=list)
    refusal: str = ""
    """Why the attempt can have no score."""

    @property
    def digest(self) -> str:
        return digest_of_data([self.attempt, self.release])


@dataclass(frozen=True)
class Mark:
    cell: str
    """Its key."""
    points: float | None
    """None leaves the automatic score as it is."""
    extra_credit: float | None
    comment: str
    answer: str
    """The digest of the answer that it was given for. Empty if that is not known."""
    out_of: float | None
    automatic: float | None
    """The automatic score that the marker saw."""
    attempt: str
    """The digest of the attempt that the marker saw."""
    given_by: str
    recorded_at: datetime

    @property
    def sets_a_score(self) -> bool:
        return self.points is not None or bool(self.extra_credit)


@dataclass(frozen=True)
class Listing:
    """What the LMS's files say of a student in one assignment, apart from any upload of theirs."""

    group: str = ""
    former_group: str = ""
    """The one that they were in when work was collected, or ALONE, if they have moved since."""
    number: str = ""
    """Moodle's, for a student who has no upload of their own."""
    timing: Timing | None = None
    """For a member of a Moodle group, what their own row says of the group's upload."""
    extended_to: str | None = None
    is_excused: bool = False


@dataclass
class Dossier:
    """The facts that are filed under one id in one assignment. The oldest come first."""

    attempts: list[Attempt] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    """The latest that has a score, and any refusal since."""
    marks: list[Mark] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    """Only the latest, and none if it says nothing."""

    @property
    def listing(self) -> Listing:
        return self.listings[-1] if self.listings else Listing()

    @property
    def attempt(self) -> Attempt | None:
        """The one that counts."""
        return next((each for each in reversed(self.attempts) if each.counts), None)

    @property
    def receipt(self) -> Receipt | None:
        attempts = [self.attempt] if self.attempt else reversed(self.attempts)
        return next((each.receipt for each in attempts if each.receipt), None)

    @property
    def scored(self) -> Result | None:
        """The result that the formgrader shows. It may be out of date."""
        return next((each for each in self.results if not each.refusal), None)

    @property
    def latest_marks(self) -> dict[str, Mark]:
        return {mark.cell: mark for mark in self.marks}

    def result_for(self, release: str) -> Result | None:
        """The result of the attempt that counts, if it has one under this release's digest."""
        wanted = (self.attempt and self.attempt.digest, release)
        return next((r for r in self.results if (r.attempt, r.release) == wanted), None)

    def add_result(self, result: Result) -> None:
        self.results = [self.scored, result] if result.refusal and self.scored else [result]

    def amend_listing(self, **changes: Any) -> None:
        new = replace(self.listing, **changes)
        self.listings = [] if new == Listing() else [new]

    def amend(self, attempt: Attempt, **changes: Any) -> None:
        """For what is learnt about an attempt later."""
        self.attempts = [replace(a, **changes) if a is attempt else a for a in self.attempts]


@dataclass
class History:
    """All the facts of one assignment."""

    name: str
    releases: list[Release] = field(default_factory=list)
    dossiers: dict[str, Dossier] = field(default_factory=dict)
    """By the id of a student, or of a group that has handed in under its own name."""
    absent: set[str] = field(default_factory=set)
    """The students whose hand-in has gone from submitted/. This is found out, and not stored."""

    @property
    def release(self) -> Release:
        if not self.releases:
            raise CourseError(
                f"The student version of {self.name} is missing, or does not match the gradebook. "
                f"Run `course release {self.name}`."
            )
        return self.releases[-1]

    @property
    def attempts(self) -> dict[str, Attempt]:
        """The one that counts, for each student who has handed in."""
        return {s: each.attempt for s, each in sorted(self.dossiers.items()) if each.attempt}

    @property
    def receipts(self) -> dict[str, Receipt]:
        """Those under which the LMS knows the students. Work from another's upload has none."""
        found = ((student, each.receipt) for student, each in self.dossiers.items())
        return {student: receipt for student, receipt in found if receipt and receipt.number}

    def numbers(self, system: System) -> dict[str, str]:
        """The number that this LMS has for each id."""
        found = {s: each.number for s, each in self.receipts.items() if each.system is system}
        if system is not System.MOODLE or not any(r.group for r in self.receipts.values()):
            return found
        return found | {s: d.listing.number for s, d in self.dossiers.items() if d.listing.number}

    @property
    def up_to_now(self) -> list[Release]:
        """All the releases, of which there has to be one."""
        return [*self.releases[:-1], self.release]

    def known_of(self, student: str) -> Dossier:
        """For reading. Unlike `of`, it adds no dossier for an id that has none."""
        return self.dossiers.get(student) or Dossier()

    def of(self, student: str) -> Dossier:
        return self.dossiers.setdefault(student, Dossier())
