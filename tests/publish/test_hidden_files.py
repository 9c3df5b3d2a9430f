"""Files for hidden tests are there in grading, and go out nowhere."""

import pytest
from nbformat.v4 import new_markdown_cell

from grader.basics.folders import write_files
from grader.course.mentions import named_in
from tests.support import nbgrader, tree
from tests.tiny_course import TinyCourse, cell, notebook, solution

SECRET = b"271828"
HIDDEN = {"hidden/value.txt": SECRET, "hidden/reference.py": b"VALUE = " + SECRET}
USES_THEM = """from hidden.reference import VALUE
assert same(int(open("hidden/value.txt").read())) == VALUE"""


def course_with(folder, hidden_test, files, prose="", answer="return x", configured=True):
    test = f"assert same(1) == 1\n### BEGIN HIDDEN TESTS\n{hidden_test}\n### END HIDDEN TESTS"
    source = notebook(
        new_markdown_cell(prose, id="prose"),
        cell("same", solution(f"def same(x):\n    {answer}"), solution=True),
        cell("test", test, points=1),
    )
    tiny = TinyCourse.create(folder, source, configured=configured)
    write_files(tiny.path("source").parent, files)
    return tiny


def holders_of_the_secret(tiny):
    files = tree(tiny.folder).items()
    return {name.split("/")[0] for name, content in files if SECRET in content} - {"gradebook.db"}


@pytest.fixture
def hiding(tmp_path):
    return course_with(tmp_path, USES_THEM, HIDDEN)


def test_they_are_there_in_grading_and_go_out_nowhere(hiding):
    assert "not handed out: hidden/reference.py, hidden/value.txt." in hiding.run("release")
    nbgrader(hiding.folder, "generate_assignment", "lab", "--force")
    assert "hidden" not in hiding.run("publish", "out")
    assert hiding.grade(hiding.solved(same="same = lambda x: x")) == {"test": 1}
    hiding.run("feedback")
    assert holders_of_the_secret(hiding) == {"source", "downloaded"}
    assert "has changed" not in hiding.run("grade")


def test_changing_one_regrades_once_it_is_released(hiding):
    hiding.run("release")
    assert hiding.grade(hiding.solved(same="same = lambda x: min(x, 10)")) == {"test": 0}
    write_files(
        hiding.path("source").parent, {n: c.replace(SECRET, b"7") for n, c in HIDDEN.items()}
    )
    assert "run `course release lab`" in hiding.run("grade")
    hiding.run("release")
    hiding.run("grade")
    assert hiding.scores() == {"test": 1}


@pytest.mark.parametrize("name", ["hidden/reference.py", "hidden.py", "hidden/__init__.py"])
def test_no_upload_takes_their_place(hiding, name):
    hiding.configure("c.Autograde.exclude_overwriting = {'lab': ['hidden/reference.py']}")
    hiding.run("release")
    forged = b"import sys\nVALUE = 1\nsys.modules['hidden.reference'] = sys.modules[__name__]"
    write_files(hiding.path("submitted", "ada").parent, {name: forged})
    assert hiding.grade(hiding.solved(same="same = lambda x: 1")) == {"test": 0}


def test_nbgrader_keeps_them_back_without_its_database_too(hiding):
    nbgrader(hiding.folder, "generate_assignment", "lab", "--no-db")
    assert holders_of_the_secret(hiding) == {"source"}


def test_a_file_that_was_taken_out_of_nbgraders_release_is_not_published(tmp_path):
    tiny = course_with(tmp_path, "pass", {"answers.txt": SECRET, "a.csv": b""}, configured=False)
    nbgrader(tiny.folder, "generate_assignment", "lab")
    tiny.path("release").with_name("answers.txt").unlink()
    assert "With them: lab/a.csv." in tiny.run("publish", "out")
    assert holders_of_the_secret(tiny) == {"source"}


def test_a_fresh_clone_takes_them_from_the_source(hiding):
    hiding.run("release")
    hiding.forget_all_but_release()
    assert hiding.grade(hiding.solved(same="same = lambda x: x")) == {"test": 1}
    assert "has changed" not in hiding.run("publish", "out")
    assert holders_of_the_secret(hiding) == {"source", "downloaded"}


def test_what_nbgrader_alone_has_copied_to_release_is_not_published(tmp_path):
    tiny = course_with(tmp_path, USES_THEM, HIDDEN, configured=False)
    nbgrader(tiny.folder, "generate_assignment", "lab")
    assert tiny.grade(tiny.solved(same="same = lambda x: x")) == {"test": 1}
    tiny.run("publish", "out")
    assert holders_of_the_secret(tiny) == {"source", "release", "downloaded"}
    tiny.run("release")
    assert holders_of_the_secret(tiny) == {"source", "downloaded"}


def test_they_may_hold_solutions_and_naming_one_in_view_is_pointed_out(tmp_path):
    files = {"hidden/solved.py": b"### BEGIN SOLUTION"}
    told = course_with(tmp_path, "pass", files, "See hidden/solved.py.").run("release")
    assert "Students will not get hidden/solved.py" in told


@pytest.mark.parametrize(
    ("name", "test", "others", "prose"),
    [
        ("cases.csv", "open('cases.csv');", {}, "Unlike all_cases.csv."),
        ("data/test.csv", "open('data' + '/test.csv');", {"data/a.csv": b""}, "`data/a.csv`"),
        ("cases/1.txt", "import os\nos.listdir('cases');", {}, "There are many cases."),
        ("reference.py", "import reference", {}, "For reference."),
        ("reference.py", "__import__('refer' 'ence'), 'reference';", {}, "Hand in no *.py file."),
        ("data/test.csv", "open('data/test.csv');", {}, "It prints `'%d/%d' % (1, 2)`."),
        ("cases.csv", "import hidden.check", {"hidden/check.py": b"open('cases.csv')"}, ""),
    ],
)
def test_a_file_that_only_hidden_tests_name_is_refused(tmp_path, name, test, others, prose):
    tiny = course_with(tmp_path, test, others | {name: b""}, prose)
    told = tiny.run("release", status=1)
    assert f"Only hidden tests name {name}, in" in told
    assert f"hidden/{name}" in told
    assert "on purpose" in told
    assert not tiny.path("release").exists()
    course_with(tmp_path, test, {}, f"You also get {name}.").run("release")
    assert (tiny.path("release").parent / name).exists()


@pytest.mark.parametrize(
    ("prose", "answer", "others"),
    [
        ("", "return open('data/a.csv') and x", {}),
        ("The files are in `data/`.", "return x", {}),
        ("Use `loading.py`.", "return x", {"loading.py": b"PATH = 'data/a.csv'"}),
    ],
)
def test_a_file_that_students_need_too_goes_out(tmp_path, prose, answer, others):
    tiny = course_with(tmp_path, "open('data/a.csv');", others | {"data/a.csv": b""}, prose, answer)
    tiny.run("release")
    assert (tiny.path("release").parent / "data" / "a.csv").exists()


def test_publish_refuses_such_a_file_in_a_release_of_nbgraders(tmp_path):
    tiny = course_with(tmp_path, "open('cases.csv');", {"cases.csv": SECRET}, configured=False)
    nbgrader(tiny.folder, "generate_assignment", "lab")
    assert "Only hidden tests name cases.csv" in tiny.run("publish", "out", status=1)
    assert not (tiny.folder / "out").exists()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("open(f'case{n}.txt')", {"case1.txt"}),
        ("glob('train/*.png')", {"train/1.png"}),
        ("open('test/1.png')", {"test/1.png"}),
        ("Path('test') / '1.png'", {"test/1.png", "train/1.png"}),
        ("from tools import (\n    extra,\n)", {"tools/__init__.py", "tools/extra.py"}),
        ("open('my notes.txt')", {"my notes.txt"}),
        ("run(['./score'])", {"score"}),
        ("score = result['test'] * case1 + result['score']  # a test", set()),
    ],
)
def test_the_ways_of_naming_a_file(text, named):
    files = ["case1.txt", "train/1.png", "test/1.png", "my notes.txt", "score"]
    assert named_in(text, [*files, "tools/__init__.py", "tools/extra.py"]) == named
