"""The model's lesson, uploads and dates, as the files of a real course."""

import json
import zipfile
from datetime import datetime, timedelta

from nbformat.v4 import new_markdown_cell

from grader.demo.samples import answered
from tests.lms_files import as_csv
from tests.record.model import DUE_IN_MOODLE, PERCENT_PER_DAY
from tests.tiny_course import DOUBLE, cell, notebook, solution, zipped

NEGATE = "def negate(x):\n    return -x"
MOODLE_MAXIMUM = 100


def time_at(hour):
    return datetime(2030, 1, 1) + timedelta(hours=hour)


def source_of(lesson):
    large = lesson.hidden_input
    hidden = f"### BEGIN HIDDEN TESTS\nassert double({large}) == {2 * large}\n### END HIDDEN TESTS"
    visible = f"assert double(1) == 2, 'wording {lesson.wording}'"
    again = [cell("test-again", "assert double(3) == 6", points=1)]
    negating = [
        new_markdown_cell("## Negating", id="negating"),
        cell("negate", solution(NEGATE), solution=True),
        cell("test-negate", "assert negate(7) == -7", points=3),
    ]
    return notebook(
        new_markdown_cell(f"## Doubling, in wording {lesson.wording}", id="doubling"),
        cell("double", solution(DOUBLE), solution=True),
        cell("test-double", f"{visible}\n{hidden}", points=lesson.test_points),
        *again * lesson.has_second_test,
        *negating * lesson.has_negating,
        new_markdown_cell("## Thinking", id="thinking"),
        cell("why", "The model answer.", markdown=True, points=lesson.essay_points, solution=True),
        *[new_markdown_cell("That is all.", id="closing")] * lesson.has_closing_words,
    )


def notebook_of(upload, blank):
    double = f"def double(x):\n    return 2 * x * (x < {upload.doubles_below})"
    answers = {
        "double": not upload.is_untouched and double,
        "negate": upload.negates and NEGATE,
        "why": upload.essay,
    }
    work = answered(blank, {name: text for name, text in answers.items() if text})
    work.metadata.saved = upload.hour  # no two saves of a notebook are quite the same
    return json.dumps(work).encode()


def download_of(term, blanks):
    return zipped(
        {
            zipfile.ZipInfo(
                f"{name}_{number}_assignsubmission_file/lab.ipynb",
                time_at(upload.hour).timetuple()[:6],
            ): notebook_of(upload, blanks[upload.lesson])
            for number, (name, student) in enumerate(term.students.items(), 1)
            if (upload := student.in_lms)
        }
    )


def worksheet_of(term):
    header = ["Identifier", "Full name", "Username", "Status", "Grade", "Maximum Grade"]
    rows = [[*header, "Last modified (submission)"]]
    for number, (name, student) in enumerate(term.students.items(), 1):
        time = f"{time_at(student.in_lms.hour):%Y-%m-%d %H:%M}" if student.in_lms else "-"
        late = student.in_lms.hour - DUE_IN_MOODLE if student.in_lms else 0
        status = "Submitted" + f" - {late // 24} days {late % 24} hours late" * (late > 0)
        rows.append([f"Participant {number}", name, name, status, "", MOODLE_MAXIMUM, time])
    return as_csv(rows)


def settings_of(term):
    extended = {name: each.extension for name, each in term.students.items() if each.extension}
    adjusted = {name: each.adjustment for name, each in term.students.items() if each.adjustment}
    excused = [name for name, each in term.students.items() if each.is_excused]
    return "\n".join(
        [
            'overrule_lms = ["lab"]' * term.overrules_moodle,
            f'time_zone = "UTC"\n[late]\npercent_per_day = {PERCENT_PER_DAY}',
            f'[due]\nlab = "{time_at(term.due)}"\n[extensions.lab]',
            *(f'{name} = "{time_at(hour)}"' for name, hour in extended.items()),
            f"[groups]\nlab.Pair = {json.dumps(term.pair)}\n[excused]\nlab = {json.dumps(excused)}",
            f'[group_uploads]\nlab.Pair = "{term.chosen}"' * bool(term.chosen),
            "[adjustments.lab]",
            *(f'{name} = {{ points = {n}, reason = "Why." }}' for name, n in adjusted.items()),
        ]
    )
