"""`expect`, the one function behind every check, visible or hidden."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum

from helpers.comparison import difference
from helpers.plain import Plain, holds_blank, to_plain


class Fault(StrEnum):
    NOT_ATTEMPTED = "not attempted"
    MISTAKE = "mistake"
    FORM = "form"
    VALUE = "value"


@dataclass(frozen=True)
class Failure:
    """Why an answer failed. Only `detail` depends on values, so the rest may go into feedback."""

    fault: Fault
    label: str
    hint: str
    detail: str = ""

    def __str__(self) -> str:
        sign = "○" if self.fault is Fault.NOT_ATTEMPTED else "✗"
        lines = [f"{sign} {self.label}", self.detail, self.hint]
        return "\n  ".join(line for line in lines if line)


class CheckFailed(AssertionError):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return str(self.failure).splitlines()


@dataclass(frozen=True)
class Check:
    """All that `expect` is told, apart from the answer."""

    expected: object
    label: str
    _: KW_ONLY
    mistakes: Mapping[str, object] = field(default_factory=dict)
    hint: str = ""
    within: float | None = None

    def judge(self, got: Plain) -> Failure | None:
        if holds_blank(got):
            hint = "Not attempted, or not finished: a `...` is still in your answer."
            return Failure(Fault.NOT_ATTEMPTED, self.label, hint)
        found = difference(got, self.expected, self.within)
        if found is None:
            return None
        for hint, symptom in self.mistakes.items():
            if difference(got, symptom, self.within) is None:
                return Failure(Fault.MISTAKE, self.label, hint, str(found))
        if got is None or (isinstance(got, list) and got and all(item is None for item in got)):
            return Failure(Fault.FORM, self.label, "The result is None. Is a `return` missing?")
        if found.in_form:
            hint = f"The result has the wrong type or shape. {self.hint}".strip()
            return Failure(Fault.FORM, self.label, hint, str(found))
        return Failure(Fault.VALUE, self.label, self.hint, str(found))

    def practise(self, *answer: object) -> None:
        """Say whether an answer is right, without giving it away or stopping "Run all"."""
        failure = self.judge(to_plain(answer[0] if len(answer) == 1 else answer or ...))
        if failure and failure.fault is not Fault.FORM:
            failure = replace(failure, detail="")
        print(failure or f"✓ {self.label}")


def expect(
    got: object,
    expected: object,
    label: str,
    *,
    mistakes: Mapping[str, object] | None = None,
    hint: str = "",
    within: float | None = None,
) -> None:
    """Print a tick if `got` is as expected, and otherwise stop the cell with a short message.

    Args:
        got: The student's result.
        expected: The right value, a pattern such as `Frequencies`, or a function of the result.
        label: What is being checked, in a few words.
        mistakes: For each hint, the result that the mistake leads to, given like `expected`.
        hint: What to say when the result is wrong and matches no mistake.
        within: How far a number may be off. By default only rounding error is forgiven.
    """
    check = Check(expected, label, mistakes=mistakes or {}, hint=hint, within=within)
    if failure := check.judge(to_plain(got)):
        raise CheckFailed(failure)
    print(f"✓ {label}")
