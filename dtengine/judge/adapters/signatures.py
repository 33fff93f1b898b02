"""Works out how to call a function of a grid table, from its parameters."""

import re
from collections.abc import Sequence

from dtengine.judge.adapters.remote_function import Parameter
from dtengine.judge.answers import name_key
from dtengine.judge.solution import Shape
from dtengine.model import CELL, COIN, NEIGHBOURS, GridSpec

_HEIGHT = re.compile("h|height|rows|nrows|numrows|altura|alto|linhas|filas")
_WIDTH = re.compile("w|width|cols|ncols|numcols|columns|largura|ancho|colunas|columnas")
_COUNT = re.compile("^n$|neighb|count|vizinh|vecin|around|total")
_CELL = ("cell", "state", "celula", "estado")

# The first of these texts that an annotation contains gives the shape.
_ANNOTATIONS = {
    "set[str]": Shape.KEYS,
    "set[": Shape.SET,
    "'set'": Shape.SET,
    "ndarray": Shape.ARRAY,
    "list[tuple[int, int]]": Shape.PAIRS,
    "bool]": Shape.BOOLEANS,
    "[list[str]]": Shape.SYMBOLS,
    "[list[int]]": Shape.NUMBERS,
    "list[str]": Shape.ROWS,
    "'str'": Shape.TEXT,
}


def is_height(parameter: Parameter) -> bool:
    return bool(_HEIGHT.fullmatch(name_key(parameter.name)))


def is_size(parameter: Parameter) -> bool:
    return is_height(parameter) or bool(_WIDTH.fullmatch(name_key(parameter.name)))


def _is_count(parameter: Parameter) -> bool:
    return bool(_COUNT.search(name_key(parameter.name)))


def needed(parameters: Sequence[Parameter]) -> list[Parameter]:
    """The required ones. If none of them is for the grid, as in `World(cells=None)`, one more."""
    required = [each for each in parameters if each.is_required]
    optional = [each for each in parameters if each.name[0] != "*" and not is_size(each)]
    return (
        required + optional[:1] if all(map(is_size, required)) and len(required) != 1 else required
    )


def declared_shape(required: Sequence[Parameter]) -> Shape | None:
    """The shape of a function for a grid table, if its signature shows it."""
    if len(required) > 1 and sum(map(is_size, required)) < 2:
        return Shape.CELL
    annotation = grid_parameter(required).annotation.lower()
    return next((shape for text, shape in _ANNOTATIONS.items() if text in annotation), None)


def grid_parameter(required: Sequence[Parameter]) -> Parameter:
    """The parameter that takes the grid, and not its size."""
    return next((each for each in required if not is_size(each)), required[0])


def cell_parameters(required: Sequence[Parameter], spec: GridSpec) -> list[dict[str, str]]:
    """The input that each parameter of a `cell` function may take, the likeliest way first.

    A count is matched by the state in its name, or else in the order of the live states.
    """
    coins = {each.name: COIN for each in required if name_key(each.name) == COIN}
    rest = [each for each in required if each.name not in coins]
    cells = [each for each in rest if name_key(each.name) in _CELL]
    cells = cells or [each for each in rest if not _is_count(each)] or rest
    ways = []
    for cell in cells[: 2 if len(rest) == 2 else 1]:
        counts = [each for each in rest if each is not cell]
        named = [_count_input(each, spec) for each in counts]
        if len(counts) == 1 and (not named[0] or len(spec.states) == 2):
            named = [NEIGHBOURS]
        elif not all(named) or len(set(named)) < len(named):
            named = [*spec.counts[1:]]
        if len(named) == len(counts):
            ways.append(
                coins | {cell.name: CELL} | {p.name: n for p, n in zip(counts, named, strict=True)}
            )
    return ways


def _count_input(parameter: Parameter, spec: GridSpec) -> str:
    """The input that a count's name refers to, or "" if there is none."""
    words = set(map(name_key, [parameter.name, *re.split(r"_|(?=[A-Z])", parameter.name)]))
    for state, count in zip(spec.states, spec.counts, strict=True):
        if {name_key(state.name), name_key(count)} & words:
            return count
    return NEIGHBOURS if _is_count(parameter) else ""
