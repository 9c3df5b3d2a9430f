"""Errors whose messages are written for the instructor."""


class CourseError(Exception):
    """The command cannot go on. The message says what to do."""


class UngradableError(CourseError):
    """One submission cannot be given a score. The rest of the class still can."""


class AmbiguousError(UngradableError):
    """It holds work, but only the instructor can say which."""


class MachineError(UngradableError):
    """This machine could not run it. That says nothing about the submission."""
