"""Ways to run the product as its users do, and to look at what it left behind."""

import contextlib
import io
import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from unittest import mock

import pytest
from nbgrader.api import Gradebook

from grader import cli
from grader.basics.folders import write_files
from grader.course.folder import Course
from grader.demo.made_up import made_up_work
from grader.record.session import open_record
from helpers import run_size

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted((ROOT / "source").glob("*/*.ipynb"))
LESSONS_THAT_DOWNLOAD = [p for p in NOTEBOOKS if "with downloading(" in p.read_text("utf-8")]
ACTIVATED = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}

full_only = pytest.mark.skipif(not run_size(1, quick=0), reason="slow: left to `make test-full`")


def lesson_path(start):
    """The source of the lesson whose name starts so."""
    (path,) = (path for path in NOTEBOOKS if path.stem.startswith(start))
    return path


def course(folder, *arguments, status=0):
    """Run `course` in this process, which saves importing nbgrader each time.

    A `status` of None allows any.
    """
    output = io.StringIO()
    with (
        contextlib.chdir(folder),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
        mock.patch.object(sys, "argv", ["course", *map(str, arguments)]),
    ):
        try:
            cli.main()
        except SystemExit as stop:
            assert status in (stop.code, None), output.getvalue()
    return output.getvalue()


def nbgrader(folder, *arguments, status=0):
    result = subprocess.run(
        ["nbgrader", *arguments], cwd=folder, env=ACTIVATED, capture_output=True, text=True
    )
    assert result.returncode == status, result.stderr
    return result.stderr


def hand_in_made_up_class(folder, assignment, size):
    opened = Course.open(folder)
    for number, notebooks in enumerate(made_up_work(opened, assignment, size), 1):
        files = {name: json.dumps(notebook).encode() for name, notebook in notebooks.items()}
        write_files(opened.folder("submitted", assignment, f"made-up-{number:02}"), files)


def gradebook(folder):
    return Gradebook(f"sqlite:///{folder}/gradebook.db")


def all_grades(folder):
    """Every cell's automatic score and whether it awaits marking, read with nbgrader's own API."""
    with gradebook(folder) as book:
        return {
            (submission.student_id, assignment.name, notebook.name, grade.name): (
                grade.auto_score,
                grade.needs_manual_grade,
            )
            for assignment in book.assignments
            for submission in assignment.submissions
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def master_in(folder, assignment):
    with open_record(Course.open(folder), is_writable=False) as record:
        return record.master(assignment)


def history_in(folder, assignment):
    with open_record(Course.open(folder), is_writable=False) as record:
        return record.history(assignment)


def tree(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }
