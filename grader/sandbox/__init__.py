"""Running students' code in processes of its own.

`kernel`, `launcher` and `meter` are the grader's side. The rest runs in the other processes,
which import nothing of nbgrader and never see a solution or an expected value.
"""
