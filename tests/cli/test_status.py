"""`course status`."""

import re

from filelock import FileLock

from tests.lms_files import ADA, LATE, MING, NAMESAKE, Moodle, work
from tests.tiny_course import TinyCourse, lab


def row(tiny):
    (line,) = (line for line in tiny.run("status").splitlines() if line.startswith("lab  "))
    _, *numbers, advice = re.split(r" {3,}", line)
    return " ".join(numbers), advice


def test_it_leads_from_the_release_to_the_export(tmp_path):
    tiny, moodle = TinyCourse.create(tmp_path, lab()), Moodle()
    assert "Handed in   To grade   To mark   On hold   Unreadable   Final" in tiny.run("status")
    assert row(tiny) == ("0 0 0 0 0 0 0", "course release lab")
    tiny.run("release")
    assert row(tiny) == ("0 0 0 0 0 0 0", "course collect lab DOWNLOAD")
    tiny.set_term('[late]\npercent = 10\n[extensions]\nlab.nobody = "2030-02-01"')
    blank = work(tiny, why="YOUR ANSWER HERE")
    moodle.collect(tiny, {ADA: work(tiny), NAMESAKE: blank, MING: b"", LATE: blank}, status=1)
    assert row(tiny) == ("4 3 0 0 1 0 0", "course grade lab")
    tiny.run("grade", status=1)
    assert row(tiny) == ("4 0 1 1 1 1 0", "jupyter lab, then Nbgrader > Formgrader")
    tiny.mark("why", 4, student=ADA.email)
    assert row(tiny) == ("4 0 0 1 1 2 0", "course export lab --roster FILE --to FILE")
    moodle.filled(tiny)
    assert row(tiny)[1] == "course feedback lab"
    tiny.run("feedback")
    assert row(tiny)[1] == "see the notes below"
    assert "On hold. It is late. [extensions] in term.toml has 'nobody'" in tiny.run("status")
    tiny.mark("why", 3, student=ADA.email)
    moodle.filled(tiny)
    assert row(tiny)[1] == "course feedback lab"
    tiny.edit_source("## Doubling", "## Twice")
    assert row(tiny)[1] == "course release lab"


def test_it_can_be_asked_while_another_command_works(tiny):
    tiny.grade(tiny.solved(why="YOUR ANSWER HERE"))
    tiny.run("feedback")
    tiny.exported()
    with FileLock(tiny.folder / ".course.lock"):
        assert row(tiny) == ("1 0 0 0 0 1 0", "nothing")
