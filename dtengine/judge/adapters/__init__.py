"""Calls a solution in a child process. Start reading at `selection.py`.

`command` adapts any program. `grid_functions` and `input_functions` adapt a function, which
`remote_function` calls through one of the `servers`, a script in the function's own language.
"""

from dtengine.judge.adapters.process import exit_on_signals, in_background
from dtengine.judge.adapters.selection import open_adapter
