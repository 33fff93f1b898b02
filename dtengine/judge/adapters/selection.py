"""Starts a solution, and selects the adapter that can call it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product

from dtengine.feel import TIMELINES, Kind
from dtengine.i18n import N_, _
from dtengine.judge.adapters.arrangements import Arrangement, arrangements, as_record
from dtengine.judge.adapters.command import CommandAdapter
from dtengine.judge.adapters.function_adapter import best_fit, unsure
from dtengine.judge.adapters.grid_functions import CellAdapter, GridAdapter
from dtengine.judge.adapters.input_functions import InputsAdapter, Style
from dtengine.judge.adapters.remote_function import RemoteFunction
from dtengine.judge.adapters.shapes import COORDINATES, spellings
from dtengine.judge.adapters.signatures import cell_parameters, declared_shape, is_size
from dtengine.judge.answers import name_key
from dtengine.judge.cases import Cases, cases_of
from dtengine.judge.grid_oracle import GridOracle
from dtengine.judge.solution import Adapter, CannotCallError, Shape, Solution
from dtengine.model import NEIGHBOURS, Table
from dtengine.text import with_suggestion

_PLAIN_SHAPES = (Shape.KEYWORDS, Shape.DICT)
_TWO_STATES_ONLY = (Shape.BOOLEANS, *COORDINATES)
_GRID_SHAPES = [shape for shape in Shape if shape not in (Shape.CELL, *_PLAIN_SHAPES)]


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
            yield _for_grids(function, GridOracle(table, edges))
        else:
            yield _for_inputs(function, cases_of(table))
    finally:
        function.stop()


def _for_inputs(function: RemoteFunction, cases: Cases) -> Adapter:
    shape, required = function.solution.shape, function.required
    if shape is Shape.DICT and len(required) == 1:
        ways = [Arrangement({required[0].name: as_record([*cases.every_domain])})]
    elif shape in (None, Shape.KEYWORDS):
        ways = sorted(arrangements(function.parameters, cases), key=lambda way: way.swaps)
    else:
        raise _shape_error(function, shape)
    if not ways:
        known = {*map(name_key, as_record([*cases.every_domain]))}
        name = next((p.name for p in required if name_key(p.name) not in known), required[0].name)
        message = _("the table has no input `{name}`", name=name)
        raise CannotCallError(with_suggestion(message, name, cases.every_domain), function.position)
    kinds = {domain.kind for domain in cases.every_domain.values()}
    has = (Kind.TEXT in kinds, Kind.NUMBER in kinds, not kinds.isdisjoint(TIMELINES))
    styles = [*product(*([False, True][: 1 + (each or Kind.ANY in kinds)] for each in has))]
    candidates = [InputsAdapter(function, cases.table, w, Style(*s)) for w in ways for s in styles]
    usual = [each for each in candidates if not each.arrangement.swaps]
    best, fit = best_fit(usual, lambda each: each.fit(cases.probes))
    if fit.is_right or (shape and not fit.is_mismatch):
        return best
    names = ", ".join(cases.domains)
    advice = _(
        "give it the parameters {names}, and let it return {outputs}",
        names=names,
        outputs=", ".join(cases.table.outputs),
    )
    if best.missed:
        cause = _("the table has no input `{name}`", name=best.missed[0])
        raise unsure(best, with_suggestion(cause, best.missed[0], cases.every_domain), advice)
    if isinstance(fit.error, CannotCallError):
        raise fit.error
    if fit.error and fit.is_mismatch:
        raise unsure(best, _("for every input, it {fails}", fails=fit.error.message), advice)
    if any(each.has_mixed_outputs for each in usual):
        raise unsure(best, _("its outputs seem to be in another order"), advice)
    swapped = (each for each in candidates if each.arrangement.swaps and not fit.error)
    is_lost = best.arrangement.is_guess and fit.score[0] < 0.5 and not fit.error
    if is_lost or any(each.fit(cases.probes).is_right for each in swapped):
        raise unsure(best, _("its parameters do not show which input is which"), advice)
    function.stop()  # a solution must not remember the probes
    return best


def _for_grids(function: RemoteFunction, oracle: GridOracle) -> Adapter:
    required, given = function.required, function.solution.shape
    if all(map(is_size, required)) and len(required) != 1:
        message = _("`{name}` must take a grid, or a cell and a count", name=function.name)
        raise CannotCallError(message, function.position)
    shape = given or declared_shape(required)
    candidates = [
        *(
            _cell_adapters(function, oracle)
            if shape is Shape.CELL
            else _grid_adapters(function, oracle, shape)
        )
    ]
    if not candidates:
        raise _shape_error(function, shape or Shape.NUMBERS)
    if len(candidates) == 1:
        return candidates[0]
    best, fit = best_fit(candidates, lambda each: each.fit())
    if fit.is_right:
        return best
    if isinstance(fit.error, CannotCallError):
        raise fit.error
    if fit.error and fit.is_mismatch and not given:
        advice = _("let it take and return a list of rows of 0 and 1, or give --shape")
        raise unsure(best, _("in every shape, it {fails}", fails=fit.error.message), advice)
    if isinstance(best, GridAdapter) and not shape:
        note = N_("its signature does not tell, so it was called with --shape {shape}")
        best.notes.append(_(note, shape=best.shape))
    function.stop()  # a solution must not remember the probes
    return best


def _grid_adapters(
    function: RemoteFunction, oracle: GridOracle, shape: Shape | None
) -> Iterator[GridAdapter | CellAdapter]:
    required, sizes = function.required, sum(map(is_size, function.required))
    if len(required) > 1 and (len(required), sizes) != (3, 2):
        return
    for each in _GRID_SHAPES:
        is_possible = len(oracle.spec.states) == 2 or each not in _TWO_STATES_ONLY
        if (
            shape in (None, each)
            and is_possible
            and (each is not Shape.ARRAY or function.suffix == ".py")
        ):
            for cells in spellings(each, oracle.spec, function.source):
                yield GridAdapter(function, oracle, each, cells, False)
                if each in COORDINATES and sizes == 2:
                    yield GridAdapter(function, oracle, each, cells, True)


def _cell_adapters(
    function: RemoteFunction, oracle: GridOracle
) -> Iterator[GridAdapter | CellAdapter]:
    spec = oracle.spec
    shapes = [Shape.BOOLEANS] * (len(spec.states) == 2) + [Shape.NUMBERS, Shape.SYMBOLS]
    written = [cells for shape in shapes for cells in spellings(shape, spec, function.source)]
    for lists, takes, cells in product(
        (False, True), cell_parameters(function.required, spec), written
    ):
        if not lists or NEIGHBOURS in takes.values():
            yield CellAdapter(function, oracle, takes, cells, lists)


def _shape_error(function: RemoteFunction, shape: Shape) -> CannotCallError:
    names = ", ".join(each.name for each in function.parameters)
    text = N_("`{name}({parameters})` cannot be called in the shape `{shape}` for this table")
    message = _(text, name=function.name, parameters=names, shape=shape)
    return CannotCallError(message, function.position)
