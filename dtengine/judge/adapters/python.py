"""Python functions as programs: on whole grids, on one cell, or on a plain table's inputs."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Any

from dtengine.errors import DtengineError, located
from dtengine.feel import Value, to_python
from dtengine.i18n import _
from dtengine.judge.adapters import shapes
from dtengine.judge.adapters.remote_function import Call, Function, Parameter
from dtengine.judge.adapters.signatures import HEIGHT, bind, is_size, subject
from dtengine.judge.answers import key, outputs_of, state_of
from dtengine.judge.grid_oracle import CountedCell, counted_cells
from dtengine.judge.solution import Grid, Place, Shape, SolutionError, Values
from dtengine.model import CELL, COIN, NEIGHBOURS, GridSpec, Table
from dtengine.text import with_suggestion


class PythonProgram:
    def __init__(self, function: Function, table: Table, shape: Shape) -> None:
        self.function, self.table, self.shape = function, table, shape
        self.required = [each for each in function.parameters if each.is_required]
        self.remarks: list[str] = []

    @property
    def spec(self) -> GridSpec:
        assert self.table.grid
        return self.table.grid

    def next_grid(self, grid: Grid) -> Grid:
        raise DtengineError(_("this is not a grid table"), self.table.position)

    def decisions(self, inputs: Sequence[Values]) -> Iterator[Values]:
        raise DtengineError(_("a solution for a grid table is asked about grids"))

    def call_text(self, asked: Any, place: Place | None = None) -> str:
        return self.function.call_text(self.call(asked))

    def call(self, asked: Any) -> Call:
        raise NotImplementedError

    def notes(self) -> list[str]:
        return [*dict.fromkeys(self.remarks), *self.function.notes()]

    def stop(self) -> None:
        self.function.stop()


class OnGrids(PythonProgram):
    def next_grid(self, grid: Grid) -> Grid:
        with located(self.function.position, SolutionError):
            return shapes.decoded(self.answer(grid), grid, self.shape, self.spec, self._origin)

    def answer(self, grid: Grid) -> Any:
        ((result, arguments),) = self.function.call([self.call(grid)])
        if result is not None:
            return result
        self.remarks.append(
            _("the function returns nothing, so its argument is read as its answer")
        )
        return arguments[self.required.index(subject(self.required))]

    def call(self, asked: Grid) -> Call:
        height, width = len(asked), max(map(len, asked), default=0)
        values: dict[str, Any] = {
            each.name: height if key(each.name) in HEIGHT else width for each in self.required
        }
        cells = shapes.encoded(asked, self.shape, self.spec, self._origin)
        return bind(self.required, values | {subject(self.required).name: cells})

    @property
    def _origin(self) -> int:
        """A function that is told no size has the whole plane, negative coordinates included."""
        return 0 if any(map(is_size, self.required)) else -1


class OnCells(PythonProgram):
    """It takes a cell and its counts of neighbours, and perhaps the coin. We count, and toss."""

    def __init__(
        self, function: Function, table: Table, edges: str, takes: dict[Parameter, str]
    ) -> None:
        super().__init__(function, table, Shape.CELL)
        self.edges, self.takes, self.random = edges, takes, Random(0)

    def next_grid(self, grid: Grid) -> Grid:
        calls = [self.call(each) for _place, each in counted_cells(grid, self.spec, self.edges)]
        answers = iter(self.function.call(calls))
        with located(self.function.position, SolutionError):
            return tuple(tuple(state_of(next(answers)[0], self.spec) for _c in r) for r in grid)

    def call_text(self, asked: Any, place: Place | None = None) -> str:
        cells = dict(counted_cells(asked, self.spec, self.edges))
        is_known = place or len(cells) == 1
        return super().call_text(cells[place or (0, 0)]) if is_known else ""

    def call(self, asked: CountedCell) -> Call:
        inputs = asked.inputs(self.spec) | {
            NEIGHBOURS: sum(asked.counts[1:]),
            COIN: self.random.random() < 0.5,
        }
        values = {
            each.name: self._cell(asked.state, each) if name == CELL else inputs[name]
            for each, name in self.takes.items()
        }
        return bind(self.required, values)

    def _cell(self, state: int, parameter: Parameter) -> object:
        if "str" in parameter.annotation:
            return self.spec.states[state].symbol
        is_flag = len(self.spec.states) == 2 and "int" not in parameter.annotation
        return bool(state) if is_flag else state


class OnInputs(PythonProgram):
    def __init__(self, function: Function, table: Table, shape: Shape) -> None:
        super().__init__(function, table, shape)
        self.takers = {} if shape is Shape.DICT else self._takers()

    def decisions(self, inputs: Sequence[Values]) -> Iterator[Values]:
        for result in self.function.results([*map(self.call, inputs)]):
            with located(self.function.position, SolutionError):
                outputs = outputs_of(result, self.table)
            yield outputs

    def call(self, asked: Values) -> Call:
        if self.shape is Shape.DICT:
            whole = self.required[0]
            return bind([whole], {whole.name: {n: _native(v, whole) for n, v in asked.items()}})
        values = {p.name: _native(asked.get(name), p) for name, p in self.takers.items()}
        return bind(self.function.parameters, values)

    def _takers(self) -> dict[str, Parameter]:
        """The parameter for each input: by name, or else in order if no name is shared."""
        inputs, parameters = list(self.table.inputs), self.function.parameters
        by_key = {key(each.name): each for each in parameters}
        takers = {name: by_key[key(name)] for name in inputs if key(name) in by_key}
        untaken = [name for name in inputs if name not in takers]
        unfed = [each for each in self.required if each not in takers.values()]
        if len(untaken) == len(unfed) and (len(unfed) == 1 or not takers):
            pairs = dict(zip(untaken, unfed, strict=True))
            if len(pairs) > 1:
                self.remarks.append(
                    _("the inputs are given in this order: {names}", names=", ".join(pairs))
                )
            return takers | pairs
        if unfed:
            message = _("the table has no input `{name}`", name=unfed[0].name)
            raise DtengineError(
                with_suggestion(message, unfed[0].name, untaken), self.function.position
            )
        if any(each.name == "**" for each in parameters):
            return takers | {name: Parameter(name, "", False, True) for name in untaken}
        self.remarks += [
            _("the function does not take the input `{name}`", name=n) for n in untaken
        ]
        return takers


def _native(value: Value, parameter: Parameter) -> object:
    """Most code multiplies by floats, and a Decimal would refuse that."""
    if "Decimal" in parameter.annotation and type(value) in (int, Decimal, Fraction):
        return Decimal(to_python(value))
    return float(value) if isinstance(value, Decimal | Fraction) else value
