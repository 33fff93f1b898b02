"""Finds how to call a function of a grid table, or says why that is unclear."""

from collections.abc import Iterator
from itertools import product

from dtengine.i18n import N_, _
from dtengine.judge.adapters.cell_functions import CellAdapter, Neighbours
from dtengine.judge.adapters.function_adapter import best_fit, shape_error, unsure
from dtengine.judge.adapters.grid_functions import GridAdapter
from dtengine.judge.adapters.remote_function import RemoteFunction
from dtengine.judge.adapters.shapes import COORDINATES, spellings
from dtengine.judge.adapters.signatures import cell_parameters, declared_shape, is_size, needed
from dtengine.judge.grid_oracle import GridOracle
from dtengine.judge.solution import Adapter, CannotCallError, Shape
from dtengine.model import NEIGHBOURS

_NOT_FOR_GRIDS = (Shape.CELL, Shape.KEYWORDS, Shape.DICT)
_TWO_STATES_ONLY = (Shape.BOOLEANS, *COORDINATES)

Candidates = Iterator[GridAdapter | CellAdapter]


def adapter_for_grids(function: RemoteFunction, oracle: GridOracle) -> Adapter:
    parameters, given = needed(function.parameters), function.solution.shape
    if all(map(is_size, parameters)) and len(parameters) != 1:
        message = _("`{name}` must take a grid, or a cell and a count", name=function.name)
        raise CannotCallError(message, function.position)
    shape = given or declared_shape(parameters)
    found = (
        _for_cells(function, oracle) if shape is Shape.CELL else _for_grids(function, oracle, shape)
    )
    if not (candidates := [*found]):
        raise shape_error(function, shape or Shape.NUMBERS)
    best, fit = best_fit(candidates, lambda each: each.fit())
    if fit.is_right:
        return best
    if isinstance(fit.error, CannotCallError):
        raise fit.error
    if fit.error and fit.is_mismatch and not given and len(candidates) > 1:
        advice = _("let it take and return a list of rows of 0 and 1, or give --shape")
        raise unsure(best, _("in every shape, it {fails}", fails=fit.error.message), advice)
    if isinstance(best, GridAdapter) and not shape:
        note = N_("its signature does not tell, so it was called with --shape {shape}")
        best.notes.append(_(note, shape=best.shape))
    function.stop()  # a solution must not remember the probes
    return best


def _for_grids(function: RemoteFunction, oracle: GridOracle, wanted: Shape | None) -> Candidates:
    parameters = needed(function.parameters)
    has_size = (len(parameters), sum(map(is_size, parameters))) == (3, 2)
    unfit = {*_NOT_FOR_GRIDS, *(_TWO_STATES_ONLY if len(oracle.spec.states) > 2 else ())}
    unfit |= {Shape.ARRAY} if function.suffix != ".py" else set()
    for shape in Shape if has_size or len(parameters) == 1 else ():
        if wanted in (None, shape) and shape not in unfit:
            turns = (False, True)[: 1 + (has_size and shape in COORDINATES)]
            for cells, is_transposed in product(
                spellings(shape, oracle.spec, function.source), turns
            ):
                yield GridAdapter(function, oracle, shape, cells, is_transposed)


def _for_cells(function: RemoteFunction, oracle: GridOracle) -> Candidates:
    spec, ways = oracle.spec, cell_parameters(function.required, oracle.spec)
    shapes = [Shape.BOOLEANS] * (len(spec.states) == 2) + [Shape.NUMBERS, Shape.SYMBOLS]
    written = [cells for shape in shapes for cells in spellings(shape, spec, function.source)]
    for form, takes, cells in product(Neighbours, ways, written):
        if form is Neighbours.COUNT or NEIGHBOURS in takes.values():
            yield CellAdapter(function, oracle, takes, cells, form)
