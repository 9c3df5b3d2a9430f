"""An assignment as grading needs it: a release with its tests restored, and no solution."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import packages_distributions
from pathlib import Path

from grader.basics.bundle import DISTRIBUTION
from grader.basics.errors import CourseError
from grader.engine.dependencies import imports_of, modules_of
from grader.engine.editions import Editions
from grader.engine.limits import Limits
from grader.engine.preparation import prepare_checks, require_python
from grader.sandbox.launcher import Launcher, open_launcher
from grader.sandbox.trial import TrialError, try_out
from grader.sandbox.walls import why_unavailable

HELPERS_NEED = {
    "beautifulsoup4",
    "gymnasium",
    "ipywidgets",
    "matplotlib",
    "numpy",
    "pandas",
    "tqdm",
}
HELPERS_NEED_WITH_TORCH = {"datasets", "transformers"}
CANNOT_CONFINE = (
    "Students' code cannot be confined here: {}. If you trust all of this code with your files, "
    "use `course grade --unconfined`, or c.Limits.confined = False for nbgrader's own commands."
)

_providers = cache(packages_distributions)


@dataclass(frozen=True)
class Master:
    name: str
    notebooks: dict[str, Editions]
    """By file name."""
    withdrawn: list[Editions]
    """The notebooks that only earlier releases had."""
    files: dict[str, bytes]
    """The other files that were released with them, the hidden ones included."""
    students_may_replace: frozenset[str]
    limits: Limits
    private: list[str]
    """The course's own places, which students' code must not read."""

    def __post_init__(self) -> None:
        for file, editions in self.notebooks.items():
            require_python(file, editions.current.notebook)
            if self.uses_helpers:
                _prepare_editions(file, editions)

    @cached_property
    def libraries(self) -> list[str]:
        """The installed modules that the instructor's graded cells import."""
        local = {Path(file).parts[0].removesuffix(".py") for file in self.files}
        modules = [
            module
            for editions in self.notebooks.values()
            for statement in imports_of(editions.current.notebook)
            for module in modules_of(statement)
            if module.partition(".")[0] not in local
        ]
        return list(dict.fromkeys(modules))

    @property
    def kernels(self) -> list[str]:
        """The names that its notebooks give."""
        notebooks = (editions.current.notebook for editions in self.notebooks.values())
        return sorted({each.metadata.get("kernelspec", {}).get("name", "") for each in notebooks})

    @property
    def distributions(self) -> set[str]:
        """The installed packages that those modules and `helpers` need, apart from this one."""
        providers = _providers()
        found = {name for m in self.libraries for name in providers.get(m.partition(".")[0], [])}
        if self.uses_helpers:
            found |= HELPERS_NEED | (HELPERS_NEED_WITH_TORCH if "torch" in found else set())
        return found - {DISTRIBUTION}

    @cached_property
    def uses_helpers(self) -> bool:
        """Whether `expect` is ours. Another course may have a `helpers` or `expect` of its own."""
        return any(module.partition(".")[0] == "helpers" for module in self.libraries)

    def open_launcher(self) -> Launcher:
        """One that has passed a trial. The instructor's own code is confined only if it can be."""
        if self.limits.confined:
            try:
                return self._tried_launcher(is_confined=True)
            except TrialError as cause:
                if not self.limits.is_own_code:
                    raise CourseError(CANNOT_CONFINE.format(cause)) from None
        try:
            return self._tried_launcher(is_confined=False)
        except TrialError as cause:
            raise CourseError(f"Notebooks cannot be run here: {cause}.") from None

    def _tried_launcher(self, *, is_confined: bool) -> Launcher:
        if is_confined and (cause := why_unavailable()):
            raise TrialError(f"{cause}. Grade on Linux, in WSL2 or in a Linux container")
        readable = [str(Path(path).expanduser().absolute()) for path in self.limits.readable]
        walls = {"private": self.private, "readable": readable} if is_confined else None
        launcher = open_launcher(self.libraries, self.limits.environment, walls)
        try:
            try_out(launcher, self.limits.allowance)
        except BaseException:
            launcher.close()
            raise
        return launcher


def _prepare_editions(file: str, editions: Editions) -> None:
    for edition in editions.all:
        try:
            prepare_checks(file, edition.notebook)
        except CourseError:
            if edition is editions.current:
                raise
            edition.can_be_run = False
