"""Starts a solution, and selects the adapter that can call it."""

from collections.abc import Iterator
from contextlib import contextmanager

from dtengine.errors import DtengineError
from dtengine.i18n import N_, _
from dtengine.judge.adapters.command import CommandAdapter
from dtengine.judge.adapters.python import CellAdapter, GridAdapter, InputsAdapter
from dtengine.judge.adapters.remote_function import RemoteFunction
from dtengine.judge.adapters.shapes import encode_grid, has_same_shape
from dtengine.judge.adapters.signatures import cell_parameters, declared_shape, is_size
from dtengine.judge.answers import name_key
from dtengine.judge.grid_oracle import GridOracle
from dtengine.judge.solution import Adapter, Grid, Shape, Solution, SolutionError, TooSlowError
from dtengine.model import Table

_PLAIN_SHAPES = (Shape.KEYWORDS, Shape.DICT)
_TWO_STATES_ONLY = (Shape.BOOLEANS, Shape.SET)
_GRID_SHAPES = [shape for shape in Shape if shape not in (Shape.CELL, *_PLAIN_SHAPES)]
_PROBE: Grid = ((0, 0, 0, 0, 0), (0, 1, 1, 1, 0), (0, 0, 1, 0, 0), (0, 0, 0, 0, 0))


@contextmanager
def open_adapter(solution: Solution, table: Table, edges: str = "dead") -> Iterator[Adapter]:
    """`edges` is used to count neighbours for a function that decides one cell."""
    if solution.command:
        yield CommandAdapter(solution, table)
        return
    function = RemoteFunction(solution)
    function.start()
    try:
        yield _for_grids(function, table, edges) if table.grid else _for_inputs(function, table)
    finally:
        function.stop()


def _for_inputs(function: RemoteFunction, table: Table) -> Adapter:
    required = function.required
    takes_dict = len(required) == 1 and (
        any(word in required[0].annotation.lower() for word in ("dict", "mapping"))
        or (len(table.inputs) > 1 and name_key(required[0].name) not in map(name_key, table.inputs))
    )
    shape = function.solution.shape or (Shape.DICT if takes_dict else Shape.KEYWORDS)
    if shape not in _PLAIN_SHAPES or (shape is Shape.DICT and len(required) != 1):
        raise _shape_error(function, shape)
    return InputsAdapter(function, table, shape)


def _for_grids(function: RemoteFunction, table: Table, edges: str) -> Adapter:
    assert table.grid
    required, states = function.required, len(table.grid.states)
    if not required:
        message = _("`{name}` must take a grid, or a cell and a count", name=function.name)
        raise DtengineError(message, function.position)
    shape = function.solution.shape or declared_shape(required)
    if shape is Shape.CELL and (takes := cell_parameters(required, table.grid)):
        return CellAdapter(function, table, edges, takes)
    has_extras = len(required) > 1 and (len(required), sum(map(is_size, required))) != (3, 2)
    shapes = [each for each in _GRID_SHAPES if states == 2 or each not in _TWO_STATES_ONLY]
    if has_extras or (shape and shape not in shapes):
        raise _shape_error(function, shape or Shape.NUMBERS)
    if shape:
        return GridAdapter(function, table, shape)
    candidates = [GridAdapter(function, table, each) for each in shapes]
    return _best_fit(candidates, GridOracle(table, edges))


def _best_fit(candidates: list[GridAdapter], oracle: GridOracle) -> GridAdapter:
    """The first adapter that gets the right answer for one grid, or else the one that fits best.

    A wrong choice cannot pass a wrong solution, because every trial uses the chosen shape.
    """
    fits = {}
    for adapter in candidates:
        try:
            fits[adapter] = _fit(adapter, oracle)
        except TooSlowError:
            break
        finally:
            adapter.stop()  # the solution must not remember this call
        if fits[adapter][0]:
            return adapter
    best = max(fits, key=fits.__getitem__, default=candidates[0])
    note = _("its signature does not tell, so it was called with --shape {shape}", shape=best.shape)
    best.notes.append(note)
    return best


def _fit(adapter: GridAdapter, oracle: GridOracle) -> tuple[bool, bool, bool, bool]:
    """Whether the answer is right, has evolved, has the shape that was given, and is a grid."""
    try:
        answer, grid = adapter.answer(_PROBE), adapter.next_grid(_PROBE)
    except TooSlowError:
        raise
    except SolutionError:
        return False, False, False, False
    given = encode_grid(_PROBE, adapter.shape, adapter.spec)
    has_evolved = grid != _PROBE and any(map(any, grid))
    return not oracle.wrong_cells(_PROBE, grid), has_evolved, has_same_shape(answer, given), True


def _shape_error(function: RemoteFunction, shape: Shape) -> DtengineError:
    names = ", ".join(each.name for each in function.parameters)
    text = N_("`{name}({parameters})` cannot be called in the shape `{shape}` for this table")
    message = _(text, name=function.name, parameters=names, shape=shape)
    return DtengineError(message, function.position)
