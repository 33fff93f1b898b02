"""The adapters for a function of a grid table. It takes a whole grid, or one cell."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from dtengine.errors import DtengineError
from dtengine.i18n import _
from dtengine.judge.adapters.function_adapter import Fit, FunctionAdapter
from dtengine.judge.adapters.remote_function import Call, RemoteFunction
from dtengine.judge.adapters.shapes import (
    COORDINATES,
    Cells,
    encode_grid,
    has_same_shape,
    read_coordinates,
)
from dtengine.judge.adapters.signatures import grid_parameter, is_height, is_size
from dtengine.judge.answers import read_rows, read_state
from dtengine.judge.grid_oracle import CountedCell, GridOracle, counted_cells, transposed
from dtengine.judge.solution import Grid, Place, Shape, SolutionError, TooSlowError
from dtengine.model import CELL, COIN, NEIGHBOURS

# The first is square and has a margin, so that a fault at the edges does not hide the shape.
_PROBES: tuple[Grid, Grid] = (
    (*[(0,) * 7] * 3, (0, 0, 0, 1, 1, 1, 0), (0, 0, 0, 0, 1, 0, 0), *[(0,) * 7] * 2),
    ((0, 0, 0, 1, 1), (0, 0, 0, 0, 1)),
)


class GridAdapter(FunctionAdapter):
    """If `is_transposed`, the first coordinate runs along the width, as `x` does."""

    def __init__(
        self,
        function: RemoteFunction,
        oracle: GridOracle,
        shape: Shape,
        cells: Cells,
        is_transposed: bool,
    ) -> None:
        super().__init__(function, oracle.table)
        self.oracle, self.shape, self.cells = oracle, shape, cells
        self.is_transposed, self.parameter = is_transposed, grid_parameter(function.required)
        # A function that takes no size must work with negative coordinates too.
        self.origin = 0 if any(map(is_size, function.required)) else -1

    def next_grid(self, grid: Grid) -> Grid:
        return self._read(self._answer(grid), grid)

    def call(self, given: Grid) -> Call:
        height, width = len(given), max(map(len, given), default=0)
        sizes = {each.name: height if is_height(each) else width for each in self.function.required}
        cells = encode_grid(self._turned(given), self.shape, self.cells, self.origin)
        return sizes | {self.parameter.name: cells}

    def fit(self) -> Fit:
        probe, other = _PROBES
        try:
            grid = self._read(answer := self._answer(probe), probe)
        except DtengineError as error:
            # A fault may be what the right shape gives, so it beats an answer that shows nothing.
            return Fit(False, (False, False, 2 if isinstance(error, TooSlowError) else 0.5), error)
        wrong = {place for place, _cell in self.oracle.wrong_cells(probe, grid)}
        live = {(r, c) for r, row in enumerate(grid) for c, state in enumerate(row) if state}
        has_evolved = grid != probe and bool(live - wrong)
        is_alike = has_same_shape(answer, self.call(probe)[self.parameter.name])
        is_right = False
        with suppress(SolutionError):
            is_right = not wrong and not self.oracle.wrong_cells(other, self.next_grid(other))
        return Fit(is_right, (not wrong, has_evolved, is_alike, -len(wrong) * has_evolved))

    def _answer(self, grid: Grid) -> Any:
        value, state = self.function.result(self.call(grid))
        if value is not None:
            return self._inside(value)
        self.notes.append(_("the function returns nothing, so its argument is read as its answer"))
        holders = [each for each in state if isinstance(each, dict) and self._fields(each)]
        return self._inside(
            holders[-1] if holders else state[self.function.required.index(self.parameter)]
        )

    def _inside(self, value: Any) -> Any:
        """An object, such as a Board, holds its grid in a field."""
        fields = self._fields(value) if isinstance(value, dict) else []
        return fields[0] if fields else value

    def _fields(self, holder: dict[str, Any]) -> list[Any]:
        """The fields that could be a grid, first the one with the name of the grid's parameter."""
        names = sorted(holder, key=lambda name: name.strip("_") != self.parameter.name)
        return [holder[name] for name in names if isinstance(holder[name], list | dict)]

    def _read(self, answer: Any, given: Grid) -> Grid:
        with self.locating():
            if self.shape in COORDINATES:
                return self._turned(read_coordinates(answer, self._turned(given), self.origin))
            return read_rows(answer, given, self.spec, self.cells)

    def _turned(self, grid: Grid) -> Grid:
        return transposed(grid) if self.is_transposed else grid


class CellAdapter(FunctionAdapter):
    """The function decides one cell. The adapter counts the neighbours and tosses the coin.

    `takes` has the input for each parameter. If `lists`, the neighbours come as a list of cells.
    """

    def __init__(
        self,
        function: RemoteFunction,
        oracle: GridOracle,
        takes: dict[str, str],
        cells: Cells,
        lists: bool,
    ) -> None:
        super().__init__(function, oracle.table)
        self.oracle, self.takes, self.cells, self.lists = oracle, takes, cells, lists
        self.is_per_cell, self.random = not lists, Random(0)

    def next_grid(self, grid: Grid) -> Grid:
        states = self._states(
            [cell for _at, cell in counted_cells(grid, self.spec, self.oracle.edges)]
        )
        return tuple(tuple(next(states) for _cell in row) for row in grid)

    def call_text(self, given: Any, place: Place | None = None) -> str:
        cells = dict(counted_cells(given, self.spec, self.oracle.edges))
        is_known = place or len(cells) == 1
        return super().call_text(cells[place or (0, 0)]) if is_known else ""

    def call(self, given: CountedCell) -> Call:
        around = [
            cell for cell, n in zip(self.cells, given.counts, strict=True) for _each in range(n)
        ]
        inputs: dict[str, Any] = given.inputs(self.spec) | {
            CELL: self.cells[given.state],
            NEIGHBOURS: around if self.lists else sum(given.counts[1:]),
            COIN: self.random.random() < 0.5,
        }
        return {parameter: inputs[name] for parameter, name in self.takes.items()}

    def fit(self) -> Fit:
        most, others = len(self.spec.offsets), (0,) * (len(self.spec.states) - 2)
        probes = [CountedCell(s, (most - n, n, *others)) for n in range(most + 1) for s in (0, 1)]
        states: list[int] = []
        error = None
        try:
            states.extend(self._states(probes))
        except DtengineError as raised:
            error = raised
        right = sum(s in self.oracle.transitions(p) for p, s in zip(probes, states, strict=False))
        reads_cell = any(
            dead != live for dead, live in zip(states[::2], states[1::2], strict=False)
        )
        is_stuck = not states or isinstance(error, TooSlowError)
        return Fit(right == len(probes), (reads_cell, right), error if is_stuck else None)

    def _states(self, cells: list[CountedCell]) -> Iterator[int]:
        for value in self.function.values([*map(self.call, cells)]):
            with self.locating():
                state = read_state(value, self.spec, self.cells)
            yield state
