"""The instructor's side of the course: the `course` command, a thin layer on nbgrader."""
