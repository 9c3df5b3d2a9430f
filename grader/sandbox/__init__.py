"""Running students' code in processes of its own.

`kernel` and `launcher` are the grader's side. `server` and `shell` run in the other processes,
which import nothing of nbgrader and never see a solution or an expected value.
"""
