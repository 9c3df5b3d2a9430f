"""Running students' code in processes of its own.

`kernel`, `launcher`, `meter` and `scratch` are the grader's side. `server` and `shell` are the
other processes, which import nothing of nbgrader and never see a solution or an expected value.
"""
