"""Running anyone's solution in a child process, and holding it against a table.

    solution = Solution.parse("life.py:next_generation")    # or "node life.js"
    with running(solution, table, edges="dead") as program:
        program.next_grid(((0, 1, 0), (0, 1, 0)))           # rows of state numbers, in and out
        list(program.decisions([{"year": 1900}]))           # [{"leap": False}]

`Solution` and `SolutionError` are in `solution`, `running` is in `running`, and `judge.Judge` gives
the verdict on a whole solution. A SolutionError is the solution's fault: it crashed, hung, exited
or answered nonsense. The program can be asked again after one. Any other error is bad usage.
"""
