"""Calls a solution in a child process. Start reading at `selection.py`.

`command` adapts any program. `python` adapts a function, which `remote_function` calls.
"""

from dtengine.judge.adapters.process import exit_on_signals, in_background
from dtengine.judge.adapters.selection import open_adapter
