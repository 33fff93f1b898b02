"""Starts a solution, and selects the adapter that can call it."""

from collections.abc import Iterator
from contextlib import contextmanager

from dtengine.judge.adapters.command import CommandAdapter
from dtengine.judge.adapters.grid_selection import adapter_for_grids
from dtengine.judge.adapters.input_selection import adapter_for_inputs
from dtengine.judge.adapters.remote_function import RemoteFunction
from dtengine.judge.cases import cases_of
from dtengine.judge.grid_oracle import GridOracle
from dtengine.judge.solution import Adapter, Solution
from dtengine.model import Table


@contextmanager
def open_adapter(solution: Solution, table: Table, edges: str = "dead") -> Iterator[Adapter]:
    """`edges` is used to count neighbours for a function that decides one cell."""
    if solution.command:
        yield CommandAdapter(solution, table)
        return
    function = RemoteFunction(solution)
    function.start()
    try:
        if table.grid:
            yield adapter_for_grids(function, GridOracle(table, edges))
        else:
            yield adapter_for_inputs(function, cases_of(table))
    finally:
        function.stop()
