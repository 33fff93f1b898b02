"""The adapters for a Python function: it takes a grid, one cell, or a plain table's inputs."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Any

from dtengine.errors import DtengineError, located
from dtengine.feel import Value, to_python
from dtengine.i18n import _
from dtengine.judge.adapters.remote_function import Call, Parameter, RemoteFunction
from dtengine.judge.adapters.shapes import encode_grid, read_set
from dtengine.judge.adapters.signatures import bind, grid_parameter, is_height, is_size
from dtengine.judge.answers import name_key, read_outputs, read_rows, read_state
from dtengine.judge.grid_oracle import CountedCell, counted_cells
from dtengine.judge.solution import Adapter, Grid, Place, Shape, SolutionError, Values
from dtengine.model import CELL, COIN, NEIGHBOURS, Table
from dtengine.text import with_suggestion


class FunctionAdapter(Adapter):
    def __init__(self, function: RemoteFunction, table: Table, shape: Shape) -> None:
        super().__init__(table, function.position)
        self.function, self.required, self.shape = function, function.required, shape

    def call(self, given: Any) -> Call:
        raise NotImplementedError

    def call_text(self, given: Any, place: Place | None = None) -> str:
        return self.function.call_text(self.call(given))

    def stop(self) -> str:
        self.function.stop()
        return self.function.printed


class GridAdapter(FunctionAdapter):
    def next_grid(self, grid: Grid) -> Grid:
        with located(self.position, SolutionError):
            if self.shape is Shape.SET:
                return read_set(self.answer(grid), grid, self._origin)
            return read_rows(self.answer(grid), grid, self.spec)

    def answer(self, grid: Grid) -> Any:
        ((result, arguments),) = self.function.call([self.call(grid)])
        if result is not None:
            return result
        self.notes.append(_("the function returns nothing, so its argument is read as its answer"))
        return arguments[self.required.index(grid_parameter(self.required))]

    def call(self, given: Grid) -> Call:
        height, width = len(given), max(map(len, given), default=0)
        sizes = {each.name: height if is_height(each) else width for each in self.required}
        cells = encode_grid(given, self.shape, self.spec, self._origin)
        return bind(self.required, sizes | {grid_parameter(self.required).name: cells})

    @property
    def _origin(self) -> int:
        """A function that takes no size must work with negative coordinates too."""
        return 0 if any(map(is_size, self.required)) else -1


class CellAdapter(FunctionAdapter):
    """The function decides one cell. The adapter counts the neighbours and tosses the coin."""

    def __init__(
        self, function: RemoteFunction, table: Table, edges: str, takes: dict[Parameter, str]
    ) -> None:
        super().__init__(function, table, Shape.CELL)
        self.edges, self.takes, self.random = edges, takes, Random(0)

    def next_grid(self, grid: Grid) -> Grid:
        calls = [self.call(each) for _place, each in counted_cells(grid, self.spec, self.edges)]
        answers = iter(self.function.call(calls))
        with located(self.position, SolutionError):
            return tuple(tuple(read_state(next(answers)[0], self.spec) for _c in r) for r in grid)

    def call_text(self, given: Any, place: Place | None = None) -> str:
        cells = dict(counted_cells(given, self.spec, self.edges))
        is_known = place or len(cells) == 1
        return super().call_text(cells[place or (0, 0)]) if is_known else ""

    def call(self, given: CountedCell) -> Call:
        toss = self.random.random() < 0.5
        inputs = given.inputs(self.spec) | {NEIGHBOURS: sum(given.counts[1:]), COIN: toss}
        values = {
            each.name: self._cell(given.state, each) if name == CELL else inputs[name]
            for each, name in self.takes.items()
        }
        return bind(self.required, values)

    def _cell(self, state: int, parameter: Parameter) -> object:
        if "str" in parameter.annotation:
            return self.spec.states[state].symbol
        is_flag = len(self.spec.states) == 2 and "int" not in parameter.annotation
        return bool(state) if is_flag else state


class InputsAdapter(FunctionAdapter):
    def __init__(self, function: RemoteFunction, table: Table, shape: Shape) -> None:
        super().__init__(function, table, shape)
        self.parameters = {} if shape is Shape.DICT else self._match_parameters()

    def decisions(self, inputs: Sequence[Values]) -> Iterator[Values]:
        for result in self.function.results([*map(self.call, inputs)]):
            with located(self.position, SolutionError):
                outputs = read_outputs(result, self.table)
            yield outputs

    def call(self, given: Values) -> Call:
        if self.shape is Shape.DICT:
            whole = self.required[0]
            return bind([whole], {whole.name: {n: _argument(v, whole) for n, v in given.items()}})
        values = {p.name: _argument(given.get(name), p) for name, p in self.parameters.items()}
        return bind(self.function.parameters, values)

    def _match_parameters(self) -> dict[str, Parameter]:
        """Finds the parameter for each input: by name, or in order if no name matches."""
        by_key = {name_key(each.name): each for each in self.function.parameters}
        inputs = self.table.inputs
        matched = {name: by_key[name_key(name)] for name in inputs if name_key(name) in by_key}
        unused = [name for name in inputs if name not in matched]
        unfilled = [each for each in self.required if each not in matched.values()]
        if len(unused) == len(unfilled) and (len(unused) == 1 or not matched):
            if len(unused) > 1:
                names = ", ".join(unused)
                self.notes.append(_("the inputs are given in this order: {names}", names=names))
            return matched | dict(zip(unused, unfilled, strict=True))
        if unfilled:
            message = _("the table has no input `{name}`", name=unfilled[0].name)
            raise DtengineError(with_suggestion(message, unfilled[0].name, unused), self.position)
        if any(each.name == "**" for each in self.function.parameters):
            return matched | {name: Parameter(name, "", False, True) for name in unused}
        self.notes += [_("the function does not take the input `{name}`", name=n) for n in unused]
        return matched


def _argument(value: Value, parameter: Parameter) -> object:
    """Gives floats by default: most code uses them, and `Decimal * float` is an error."""
    if "Decimal" in parameter.annotation and type(value) in (int, Decimal, Fraction):
        return Decimal(to_python(value))
    return float(value) if isinstance(value, Decimal | Fraction) else value
