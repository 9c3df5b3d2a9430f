"""Each of nbgrader's autograding settings is followed, makes no difference, or is refused."""

import json
import shutil
import sys

import pytest
from nbconvert.exporters import NotebookExporter
from nbgrader.apps import AutogradeApp
from nbgrader.converters import Autograde
from nbgrader.preprocessors import Execute

from grader.basics.errors import CourseError
from grader.course.folder import Course
from grader.course.stock_settings import (
    FOLLOWED,
    WITHOUT_EFFECT,
    autograding_classes,
    require_followable,
)
from tests.support import ACTIVATED, ROOT, nbgrader
from tests.tiny_course import FULL_MARKS

REFUSED = {
    "AssignLatePenalties.enabled": "False",
    "Autograde.autograde_preprocessors": "['nbgrader.preprocessors.Execute']",
    "Autograde.exporter_class": "'mine.Exporter'",
    "Autograde.post_convert_hook": "print",
    "Autograde.pre_convert_hook": "'mine.hook'",
    "Autograde.sanitize_preprocessors": "['mine.Step']",
    "Execute.enabled": "False",
    "Execute.extra_arguments": "['--IPKernelApp.exec_lines=x=1']",
    "Execute.force_raise_errors": "True",
    "Execute.interrupt_on_timeout": "False",
    "Execute.kernel_name": "'elsewhere'",
    **{f"Execute.on_cell_{when}": "print" for when in ("complete", "error", "execute", "start")},
    **{f"Execute.on_notebook_{when}": "print" for when in ("complete", "error", "start")},
    "Execute.skip_cells_with_tag": "'slow'",
    "Execute.timeout_func": "len",
    "OverwriteCells.enabled": "False",
    "OverwriteKernelspec.enabled": "False",
    "SaveAutoGrades.enabled": "False",
}


@pytest.fixture(autouse=True)
def kernels(tmp_path, monkeypatch):
    for name, python in {"elsewhere": "/opt/other/bin/python", "same": sys.executable}.items():
        (folder := tmp_path / "jupyter" / "kernels" / name).mkdir(parents=True)
        spec = {"argv": [python], "display_name": name, "language": "python"}
        (folder / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    monkeypatch.setitem(ACTIVATED, "JUPYTER_PATH", str(tmp_path / "jupyter"))


def course_with(folder, settings):
    (folder / "nbgrader_config.py").write_text(settings)
    return Course.open(folder)


def test_every_setting_of_this_nbgrader_has_been_looked_at():
    listed = {
        f"{kind}.{name}"
        for table in (FOLLOWED, WITHOUT_EFFECT)
        for kind, names in table.items()
        for name in names.split()
    }
    known = {
        f"{kind.__name__}.{name}"
        for kind in autograding_classes()
        for name in kind.class_traits(config=True)
    }
    assert known - listed == set(REFUSED)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        *((f"c.{name} = {value}", name) for name, value in REFUSED.items()),
        ("c.NotebookClient.skip_cells_with_tag = 'slow'", "Execute.skip_cells_with_tag"),
        ("c.BaseConverter.post_convert_hook = print", "Autograde.post_convert_hook"),
        ("c.Autograde.autograde_preprocessors.append('a.B')", "Autograde.autograde_preprocessors"),
    ],
)
def test_what_cannot_be_followed_is_refused_by_name(tmp_path, line, name):
    with pytest.raises(CourseError, match=f"cannot follow {name}, and so"):
        require_followable(course_with(tmp_path, line).config, ["python3"])


@pytest.mark.parametrize(
    "line",
    [
        "c.ExecutePreprocessor.interrupt_on_timeout = True",
        "c.Execute.kernel_name = 'same'",
        "c.Execute.extra_arguments = ['--HistoryManager.hist_file=:memory:']",
        "c.Autograde.autograde_preprocessors = [f'nbgrader.preprocessors.{step}' for step in "
        "('Execute', 'SaveAutoGrades', 'AssignLatePenalties')]",
        "c.GenerateAssignment.pre_convert_hook = print\nc.LimitOutput.max_lines = 5",
    ],
)
def test_what_makes_no_difference_is_accepted(tmp_path, line):
    require_followable(course_with(tmp_path, line).config, ["python3", "same", "not-installed"])


@pytest.mark.parametrize(
    ("lines", "seconds"),
    [
        ("", 30),
        ("c.ExecutePreprocessor.timeout = 300", 300),
        ("c.NotebookClient.timeout = 300", 300),
        ("c.Execute.timeout = 40\nc.ExecutePreprocessor.timeout = 300", 40),
        ("c.Execute.timeout = 40\nc.Autograde.ExecutePreprocessor.timeout = 300", 40),
        ("c.Autograde.NotebookExporter.Execute.timeout = 300", 300),
    ],
)
def test_the_timeout_is_the_one_that_nbgrader_would_use(tmp_path, lines, seconds):
    course = course_with(tmp_path, f"{(ROOT / 'nbgrader_config.py').read_text()}\n{lines}")
    app = AutogradeApp(config=course.config)
    exporter = NotebookExporter(parent=Autograde(course.directory, parent=app), config=app.config)
    assert course.limits.cell_seconds == Execute(parent=exporter).timeout == seconds


def test_a_refusal_grades_nobody_and_names_the_way_out(tiny):
    tiny.edit_source('"name": "python3"', '"name": "elsewhere"')
    tiny.configure("c.Execute.skip_cells_with_tag = 'slow'")
    tiny.run("release")
    tiny.hand_in(tiny.solved())
    told = tiny.run("grade", status=1)
    assert "cannot follow Execute.skip_cells_with_tag, kernelspec.elsewhere" in told
    assert tiny.scores() == {}
    tiny.configure(told.splitlines()[-1])
    tiny.run("grade")
    assert tiny.scores() == FULL_MARKS


def test_nbgrader_autograde_runs_the_hooks_and_so_accepts_them(tiny):
    tiny.configure("c.Autograde.post_convert_hook = lambda **_: open('hooked', 'x').close()")
    tiny.hand_in(tiny.solved())
    nbgrader(tiny.folder, "autograde", "lab", "--ExecutePreprocessor.timeout=60")
    assert (tiny.folder / "hooked").exists()
    assert tiny.scores() == FULL_MARKS


def test_nbgrader_autograde_goes_on_to_the_next_assignment(pair):
    pair.edit_source('"name": "python3"', '"name": "elsewhere"')
    pair.run("release", "lab")
    pair.hand_in(pair.solved())
    shutil.copytree(pair.folder / "release" / "quiz", pair.folder / "submitted" / "ada" / "quiz")
    assert "kernelspec.elsewhere" in nbgrader(pair.folder, "autograde", "*", status=1)
    assert pair.scores() == {"test-half": 0, "test-cube": 0}
