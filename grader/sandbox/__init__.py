"""Running students' code in processes of its own.

`kernel`, `launcher`, `meter`, `scratch` and `trial` are the grader's side. The rest run in the
other processes, which import nothing of nbgrader and never see a solution or what a hidden check
expects.
"""
