"""nbgrader's own tables of assignments and cells, which follow the current release."""

import json
from typing import Any

from nbformat import NotebookNode
from nbgrader import api
from nbgrader.utils import is_grade, is_locked, is_solution, is_task
from sqlalchemy import delete, select

from grader.basics.errors import CourseError
from grader.course.folder import Course
from grader.notebook.cells import cell_key
from grader.record.facts import Release, ReleasedCell
from grader.record.releases import keyed_cells, student_notebooks


def registered_cells(gradebook: api.Gradebook, assignment: str) -> dict[str, ReleasedCell]:
    def rows(table: Any, *columns: Any) -> Any:
        query = select(api.Notebook.name, table.name, *columns).select_from(table)
        query = query.join(api.Notebook, api.Notebook.id == table.notebook_id).join(api.Assignment)
        return gradebook.db.execute(query.where(api.Assignment.name == assignment))

    maxima = {
        cell_key(notebook, name): maximum
        for table in (api.GradeCell, api.TaskCell)
        for notebook, name, maximum in rows(table, table.max_score)
    }
    cells = rows(api.SourceCell, api.SourceCell.source, api.SourceCell.checksum)
    return {
        (key := cell_key(notebook, name)): ReleasedCell(source, checksum, maxima.get(key))
        for notebook, name, source, checksum in cells
    }


def register(course: Course, gradebook: api.Gradebook, name: str, release: Release) -> None:
    """nbgrader itself refuses to add or remove a cell once work is graded. The caller commits."""
    db, notebooks = gradebook.db, student_notebooks(release)
    db.expire_all()
    assignment = db.scalar(select(api.Assignment).filter_by(name=name))
    if assignment is None:
        if not course.config.GenerateAssignment.get("create_assignment", True):
            raise CourseError(
                f"{name} is not in the gradebook, and GenerateAssignment.create_assignment is off. "
                "Add it with `nbgrader db assignment add`."
            )
        db.add(assignment := api.Assignment(name=name, course_id=gradebook.course_id))
    entries = {f"{entry.name}.ipynb": entry for entry in assignment.notebooks}
    for file in notebooks.keys() - entries:
        entries[file] = api.Notebook(name=file.removesuffix(".ipynb"), assignment=assignment)
        db.add(entries[file])
    db.flush()
    for file, entry in entries.items():
        cells = dict(keyed_cells({file: notebooks[file]})) if file in notebooks else {}
        _register_cells(db, entry, cells, release)
        if file in notebooks:
            entry.kernelspec = json.dumps(notebooks[file].metadata.get("kernelspec", {}))
        else:
            db.execute(delete(api.SubmittedNotebook).filter_by(notebook_id=entry.id))
            db.execute(delete(api.Notebook).filter_by(id=entry.id))
    db.flush()


def _register_cells(
    db: Any, entry: api.Notebook, cells: dict[str, NotebookNode], release: Release
) -> None:
    wanted: dict[tuple[type, str], dict[str, object]] = {}
    for key, cell in cells.items():
        name, full, kind = key.partition("/")[2], release.cells[key], {"cell_type": cell.cell_type}
        text = {"source": full.source, "checksum": full.checksum, "locked": is_locked(cell)}
        for table, applies, values in [
            (api.SourceCell, True, kind | text),
            (api.GradeCell, is_grade(cell), kind | {"max_score": full.points}),
            (api.TaskCell, is_task(cell), kind | {"max_score": full.points}),
            (api.SolutionCell, is_solution(cell), {}),
        ]:
            if applies:
                wanted[table, name] = values
    for table in (api.SourceCell, api.GradeCell, api.TaskCell, api.SolutionCell):
        for row in db.scalars(select(table).filter_by(notebook_id=entry.id)).all():
            if (table, row.name) not in wanted:
                for dependent in (api.Grade, api.Comment):  # the record keeps their marks
                    db.execute(delete(dependent).filter_by(cell_id=row.id))
                db.delete(row)
            for column, value in wanted.pop((table, row.name), {}).items():
                setattr(row, column, value)
    db.add_all(t(name=name, notebook_id=entry.id, **values) for (t, name), values in wanted.items())
    db.flush()
