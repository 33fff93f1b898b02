"""The adapter for a function that takes a whole grid."""

from contextlib import suppress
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
from dtengine.judge.adapters.signatures import grid_parameter, is_height, is_size, needed
from dtengine.judge.answers import read_rows
from dtengine.judge.grid_oracle import GridOracle, transposed
from dtengine.judge.solution import Grid, Place, Shape, SolutionError, TooSlowError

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
        self.is_transposed, self.parameters = is_transposed, needed(function.parameters)
        self.parameter = grid_parameter(self.parameters)
        # A function that takes no size must work with negative coordinates too.
        self.origin = 0 if any(map(is_size, self.parameters)) else -1
        self.field = ""  # if an object holds the answer, its field
        self._is_in_place = False

    def next_grid(self, grid: Grid) -> Grid:
        answers = self._answers(grid)
        return self._read(answers.get(self.field, next(iter(answers.values()))), grid)

    def call(self, given: Grid) -> Call:
        height, width = len(given), max(map(len, given), default=0)
        sizes = {each.name: height if is_height(each) else width for each in self.parameters}
        cells = encode_grid(self._turned(given), self.shape, self.cells, self.origin)
        return sizes | {self.parameter.name: cells}

    def as_returned(self, grid: Grid, place: Place) -> Any:
        is_plain = not (
            self.field or self._is_in_place or self.shape in (*COORDINATES, Shape.ARRAY)
        )
        return encode_grid(grid, self.shape, self.cells) if is_plain else None

    def fit(self) -> Fit:
        try:
            answers = self._answers(_PROBES[0])
        except DtengineError as error:
            return _failed(error)
        fits = {field: self._fit(answer) for field, answer in answers.items()}
        self.field = max(fits, key=lambda field: (not fits[field].error, fits[field].score))
        with suppress(SolutionError):
            if fits[self.field].is_right:
                return Fit(
                    not self.oracle.wrong_cells(_PROBES[1], self.next_grid(_PROBES[1])),
                    fits[self.field].score,
                )
        return fits[self.field]._replace(is_right=False)

    def _fit(self, answer: Any) -> Fit:
        try:
            grid = self._read(answer, probe := _PROBES[0])
        except SolutionError as error:
            return _failed(error)
        wrong = {place for place, _cell in self.oracle.wrong_cells(probe, grid)}
        live = {(r, c) for r, row in enumerate(grid) for c, state in enumerate(row) if state}
        has_evolved = grid != probe and bool(live - wrong)
        is_alike = has_same_shape(answer, self.call(probe)[self.parameter.name])
        return Fit(not wrong, (not wrong, has_evolved, is_alike, -len(wrong) * has_evolved))

    def _answers(self, grid: Grid) -> dict[str, Any]:
        """What could be the next grid: the result, or else each field of an object, by name."""
        value, after = self.function.result(self.call(grid))
        self._is_in_place = value is None or isinstance(value, bool)
        if self._is_in_place:
            self.notes.append(_("the function returns no grid, so what it changed is its answer"))
            objects = [each for each in after if _fields(each)]
            value = objects[-1] if objects else after[self.parameters.index(self.parameter)]
        return _fields(value) or {"": value}

    def _read(self, answer: Any, given: Grid) -> Grid:
        with self.locating():
            if self.shape in COORDINATES:
                return self._turned(read_coordinates(answer, self._turned(given), self.origin))
            return read_rows(answer, given, self.spec, self.cells)

    def _turned(self, grid: Grid) -> Grid:
        return transposed(grid) if self.is_transposed else grid


def _fields(value: Any) -> dict[str, Any]:
    items = value.items() if isinstance(value, dict) else ()
    return {name: each for name, each in items if isinstance(each, list | dict | str)}


def _failed(error: DtengineError) -> Fit:
    """A fault may be what the right shape gives, so it beats an answer that shows nothing."""
    return Fit(False, (False, False, 2 if isinstance(error, TooSlowError) else 0.5), error)
