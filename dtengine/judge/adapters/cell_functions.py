"""The adapter for a function that decides one cell. We count the neighbours and toss the coin."""

from collections.abc import Iterator
from enum import Enum, auto
from random import Random
from typing import Any

from dtengine.errors import DtengineError
from dtengine.judge.adapters.function_adapter import Fit, FunctionAdapter
from dtengine.judge.adapters.remote_function import Call, RemoteFunction
from dtengine.judge.adapters.shapes import Cells
from dtengine.judge.answers import read_state
from dtengine.judge.grid_oracle import GridOracle, Neighbourhood, neighbourhoods
from dtengine.judge.solution import Grid, Place, TooSlowError
from dtengine.model import CELL, COIN, NEIGHBOURS


class Neighbours(Enum):
    """How the function takes them."""

    COUNT = auto()
    LIST = auto()
    LIVE_ONES = auto()


class CellAdapter(FunctionAdapter):
    """`takes` has the input for each parameter."""

    def __init__(
        self,
        function: RemoteFunction,
        oracle: GridOracle,
        takes: dict[str, str],
        cells: Cells,
        form: Neighbours,
    ) -> None:
        super().__init__(function, oracle.table)
        self.oracle, self.takes, self.cells, self.form = oracle, takes, cells, form
        self.is_per_cell, self.random = form is Neighbours.COUNT, Random(0)

    def next_grid(self, grid: Grid) -> Grid:
        states = self._states([*neighbourhoods(grid, self.spec, self.oracle.edges).values()])
        return tuple(tuple(next(states) for _cell in row) for row in grid)

    def call_text(self, given: Any, place: Place | None = None) -> str:
        cells = neighbourhoods(given, self.spec, self.oracle.edges)
        is_known = place or len(cells) == 1
        return super().call_text(cells[place or (0, 0)]) if is_known else ""

    def as_returned(self, grid: Grid, place: Place) -> Any:
        return self.cells[grid[place[0]][place[1]]]

    def call(self, given: Neighbourhood) -> Call:
        listed = [self.cells[s] for s in given.around if s or self.form is Neighbours.LIST]
        inputs: dict[str, Any] = given.counted(self.spec).inputs(self.spec) | {
            CELL: self.cells[given.state],
            NEIGHBOURS: len(listed) if self.form is Neighbours.COUNT else listed,
            COIN: self.random.random() < 0.5,
        }
        return {parameter: inputs[name] for parameter, name in self.takes.items()}

    def fit(self) -> Fit:
        most = len(self.spec.offsets)
        probes = [
            Neighbourhood(s, (1,) * n + (0,) * (most - n)) for n in range(most + 1) for s in (0, 1)
        ]
        states: list[int] = []
        error = None
        try:
            states.extend(self._states(probes))
        except DtengineError as raised:
            error = raised
        allowed = (self.oracle.transitions(each.counted(self.spec)) for each in probes)
        right = sum(state in each for state, each in zip(states, allowed, strict=False))
        reads_cell = any(a != b for a, b in zip(states[::2], states[1::2], strict=False))
        is_stuck = not states or isinstance(error, TooSlowError)
        return Fit(right == len(probes), (reads_cell, right), error if is_stuck else None)

    def _states(self, cells: list[Neighbourhood]) -> Iterator[int]:
        for value, after in self.function.results([*map(self.call, cells)]):
            objects = [each for each in after if isinstance(each, dict)]  # it changes its own state
            with self.locating():
                state = read_state(objects[-1] if objects else value, self.spec, self.cells)
            yield state
