"""Testing the tests before a release, by grading the solution and the blank."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from grader.basics.errors import CourseError
from grader.course.mentions import named_in
from grader.engine.hidden import without_hidden
from grader.engine.job import Graded, grade
from grader.engine.master import Master
from grader.engine.uploads import Uploads
from grader.notebook.annotations import about
from grader.notebook.cells import grade_id, is_plain, is_test, points, statements
from grader.notebook.names import names_in

STUBS = {ast.dump(statement) for statement in statements("raise NotImplementedError(); pass")}
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class RehearsedTest:
    where: str
    solved: Sequence[NotebookNode]
    """The solution's code cells, down to and including this test."""
    blank: Sequence[NotebookNode]

    @property
    def is_failed_by_the_solution(self) -> bool:
        return _earned(self.solved) < points(self.solved[-1])

    @property
    def is_passed_by_the_blank(self) -> bool:
        return _earned(self.blank) > 0


def rehearse(master: Master, solution: dict[str, bytes], blank: dict[str, bytes]) -> list[str]:
    """Raises if the assignment cannot be released, and otherwise returns any warnings."""
    edited = {n: c for n, c in master.files.items() if n in master.students_may_replace}
    with ThreadPoolExecutor(2) as pool, closing(master.open_launcher()) as launcher:
        solved, unsolved = pool.map(
            lambda files: grade(master, Uploads(files | edited, is_vouched_for=True), launcher),
            [solution, blank],
        )
    tests, faults, warnings = list(_tests(solved, unsolved)), [], []
    for test in tests:
        if test.is_failed_by_the_solution and (stubs := _files_used(test, edited, master)):
            warnings.append(
                f"Nothing shows that {test.where} can be passed, since it fails with the "
                f"{' and '.join(stubs)} that students are to edit. Grade a solved copy to try it."
            )
        elif test.is_failed_by_the_solution:
            faults.append(_failure(test, master))
        elif test.is_passed_by_the_blank and (answer := _released_solution(test)):
            faults.append(
                f"The blank notebook earns points in {test.where}, because {answer} would go out "
                "with the solution in it. Make that an answer cell, and put the solution between "
                "### BEGIN SOLUTION and ### END SOLUTION. If it is no exercise, make it read-only."
            )
        if test.is_passed_by_the_blank:
            warnings.append(
                f"The blank notebook earns points in {test.where}. If that is not meant, make the "
                "test use the student's answer."
            )
    if faults := faults + list(_solved_stubs(tests, edited)):
        raise CourseError("\n".join(faults))
    return warnings


def _tests(solved: Graded, unsolved: Graded) -> Iterator[RehearsedTest]:
    def down_to_each_test(notebook: NotebookNode) -> Iterator[list[NotebookNode]]:
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        return (code[: n + 1] for n, cell in enumerate(code) if is_test(cell))

    for file, notebook in solved.notebooks.items():
        both = map(down_to_each_test, (notebook, unsolved.notebooks[file]))
        for solution, blank in zip(*both, strict=True):
            yield RehearsedTest(f"the test {grade_id(solution[-1])} of {file}", solution, blank)


def _earned(cells: Sequence[NotebookNode]) -> float:
    return about(cells[-1]).score or 0


def _files_used(test: RehearsedTest, files: Mapping[str, bytes], master: Master) -> list[str]:
    """Those of the files that the code so far names, itself or through the assignment's modules."""
    text, named = "\n".join(cell.source for cell in test.solved), set[str]()
    while new := named_in(text, master.files) - named:
        named |= new
        modules = (master.files[name] for name in new if name.endswith(".py"))
        text = "\n".join([text, *(module.decode(errors="replace") for module in modules)])
    return sorted(named & files.keys())


def _failure(test: RehearsedTest, master: Master) -> str:
    cell = test.solved[-1]
    errors = [output.traceback for output in cell.outputs if output.output_type == "error"]
    lines = errors[0] if errors else ["The cell's last value counts as its score."]
    told = [f"The solution earns {_earned(test.solved):g} of {points(cell):g} in {test.where}:"]
    told += [f"    {line}" for line in lines]
    modules = {n: c for n, c in without_hidden(master.files).items() if n.endswith(".py")}
    if used := _files_used(test, modules, master):
        setting = f"c.Autograde.exclude_overwriting = { ({master.name: used}) }"
        told.append(f"If students are to edit {' and '.join(used)}, set {setting}.")
    return "\n".join(told)


def _released_solution(test: RehearsedTest) -> str | None:
    """The cell that this test is about, if students would get it just as the solution has it."""
    needed = names_in(test.solved[-1].source).needed
    answers = {grade_id(cell): cell for cell in test.blank if is_solution(cell)}
    follows_an_answer = False
    for cell in reversed(test.solved[:-1]):
        if is_solution(cell) and needed & names_in(cell.source).defined:
            is_same = _code(cell) == _code(answers[grade_id(cell)])
            return f"the cell {grade_id(cell)}" if is_same else None
        follows_an_answer = follows_an_answer or is_solution(cell)
        # An exercise whose cell was never made an answer cell.
        defined = {each.name for each in statements(cell.source) if isinstance(each, DEFINITIONS)}
        if is_plain(cell) and defined & needed and not follows_an_answer:
            return f"the cell that defines {min(defined & needed)}"
    return None


def _code(cell: NotebookNode) -> list[str]:
    """Its nodes in order, without comments and without the stubs that nbgrader has put in."""

    def nodes(node: ast.AST) -> Iterator[str]:
        if ast.dump(node) not in STUBS:
            children = list(ast.iter_child_nodes(node))
            yield type(node).__name__ if children else ast.dump(node)
            for child in children:
                yield from nodes(child)

    return [each for statement in statements(cell.source) for each in nodes(statement)]


def _solved_stubs(tests: Sequence[RehearsedTest], edited: Mapping[str, bytes]) -> Iterator[str]:
    """The solution is run with each file as it will go out, so a stub makes it fail somewhere."""
    for name in (name for name in edited if name.endswith(".py")):
        defined = names_in(edited[name].decode(errors="replace")).defined
        own = [test for test in tests if _is_a_test_of(test, name, defined)]
        is_tested_alone = any(test.is_passed_by_the_blank for test in own)
        if is_tested_alone and not any(test.is_failed_by_the_solution for test in own):
            yield (
                f"{name} is for students to edit, but it already passes every test of it, so it "
                "would give away the solution. Put the stub in its place in the source folder."
            )


def _is_a_test_of(test: RehearsedTest, module: str, defined: frozenset[str]) -> bool:
    """`defined` are the module's own names, which `import *` and `%run` bring in."""
    lines = (ast.unparse(s) for cell in test.solved for s in statements(cell.source))
    naming = [line for line in lines if named_in(line, [module])]
    bound = {name for line in naming for name in names_in(line).imported | defined}
    source = test.solved[-1].source
    return bool(named_in(source, [module]) or bound & names_in(source).needed)
