"""Starting a solution, and finding out how to talk to it."""

from collections.abc import Iterator
from contextlib import contextmanager

from dtengine.errors import DtengineError
from dtengine.i18n import _
from dtengine.judge.adapters import shapes
from dtengine.judge.adapters.command import Command
from dtengine.judge.adapters.python import OnCells, OnGrids, OnInputs
from dtengine.judge.adapters.remote_function import Function
from dtengine.judge.adapters.signatures import cell_inputs, is_size, told_shape
from dtengine.judge.answers import key
from dtengine.judge.grid_oracle import Oracle
from dtengine.judge.solution import Adapter, Grid, Shape, Solution, SolutionError, TooSlowError
from dtengine.model import Table

_PLAIN = (Shape.KEYWORDS, Shape.DICT)
_TWO_STATES_ONLY = (Shape.BOOLEANS, Shape.SET)
_TRIED = (*(s for s in Shape if s not in (Shape.CELL, *_PLAIN)),)
_PROBE: Grid = ((0, 0, 0, 0, 0), (0, 1, 1, 1, 0), (0, 0, 1, 0, 0), (0, 0, 0, 0, 0))


@contextmanager
def open_adapter(solution: Solution, table: Table, edges: str = "dead") -> Iterator[Adapter]:
    """`edges` matters to a function on one cell, whose neighbours we count."""
    if solution.command:
        yield Command(solution, table)
        return
    function = Function(solution)
    function.start()
    try:
        yield _on_grids(function, table, edges) if table.grid else _on_inputs(function, table)
    finally:
        function.stop()


def _on_inputs(function: Function, table: Table) -> Adapter:
    required = [each for each in function.parameters if each.is_required]
    takes_dict = len(required) == 1 and (
        any(word in required[0].annotation.lower() for word in ("dict", "mapping"))
        or (len(table.inputs) > 1 and key(required[0].name) not in map(key, table.inputs))
    )
    shape = function.solution.shape or (Shape.DICT if takes_dict else Shape.KEYWORDS)
    if shape not in _PLAIN or (shape is Shape.DICT and len(required) != 1):
        raise _unfit(function, shape)
    return OnInputs(function, table, shape)


def _on_grids(function: Function, table: Table, edges: str) -> Adapter:
    assert table.grid
    required, states = [p for p in function.parameters if p.is_required], len(table.grid.states)
    if not required:
        message = _("`{name}` must take a grid, or a cell and a count", name=function.name)
        raise DtengineError(message, function.position)
    shape = function.solution.shape or told_shape(required)
    if shape is Shape.CELL and (takes := cell_inputs(required, table.grid)):
        return OnCells(function, table, edges, takes)
    has_extras = len(required) > 1 and (len(required), sum(map(is_size, required))) != (3, 2)
    if shape in (Shape.CELL, *_PLAIN) or has_extras or (shape in _TWO_STATES_ONLY and states > 2):
        raise _unfit(function, shape or Shape.NUMBERS)
    if shape:
        return OnGrids(function, table, shape)
    tried = [each for each in _TRIED if states == 2 or each not in _TWO_STATES_ONLY]
    return _best_fit([OnGrids(function, table, each) for each in tried], Oracle(table, edges))


def _best_fit(candidates: list[OnGrids], oracle: Oracle) -> OnGrids:
    """The first shape in which the function is right on one grid, or else that suits it most.

    A wrong choice can only fail a solution: to pass, it must be right in the shape chosen.
    """
    fits = {}
    for program in candidates:
        try:
            fits[program] = _fit(program, oracle)
        except TooSlowError:
            break
        finally:
            program.stop()  # what it was fed must leave no trace
        if fits[program][0]:
            return program
    best = max(fits, key=fits.__getitem__, default=candidates[0])
    best.remarks.append(
        _("its signature does not tell, so it was called with --shape {shape}", shape=best.shape)
    )
    return best


def _fit(program: OnGrids, oracle: Oracle) -> tuple[bool, bool, bool, bool]:
    """Whether its answer is right, brings life, is in the shape given, and is a grid at all."""
    try:
        answer, grid = program.answer(_PROBE), program.next_grid(_PROBE)
    except TooSlowError:
        raise
    except SolutionError:
        return False, False, False, False
    given = shapes.encoded(_PROBE, program.shape, program.spec)
    is_lively = grid != _PROBE and any(map(any, grid))
    return not oracle.wrong_cells(_PROBE, grid), is_lively, shapes.is_in_shape(answer, given), True


def _unfit(function: Function, shape: Shape) -> DtengineError:
    message = _(
        "`{name}({parameters})` cannot be called in the shape `{shape}` for this table",
        name=function.name,
        parameters=", ".join(each.name for each in function.parameters),
        shape=shape,
    )
    return DtengineError(message, function.position)
