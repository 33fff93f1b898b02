"""What a function's parameters say about the way to call it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from dtengine.judge.adapters.remote_function import Call, Parameter
from dtengine.judge.answers import key
from dtengine.judge.solution import Shape
from dtengine.model import CELL, COIN, NEIGHBOURS, GridSpec

HEIGHT = ("height", "rows", "nrows", "numrows", "h", "altura", "alto", "linhas", "filas")
WIDTH = (
    "width",
    "cols",
    "columns",
    "ncols",
    "numcols",
    "w",
    "largura",
    "ancho",
    "colunas",
    "columnas",
)
_CELL = ("cell", "state", "celula", "estado")
_COUNT = ("neighb", "count", "vizinh", "vecin", "around", "total")

# The first of these that an annotation holds gives the shape.
_ANNOTATIONS = {
    "set[": Shape.SET,
    "'set'": Shape.SET,
    "ndarray": Shape.ARRAY,
    "list[tuple[int, int]]": Shape.SET,
    "bool]": Shape.BOOLEANS,
    "[list[str]]": Shape.SYMBOLS,
    "[list[int]]": Shape.NUMBERS,
    "list[str]": Shape.ROWS,
    "'str'": Shape.TEXT,
}


def is_size(parameter: Parameter) -> bool:
    return key(parameter.name) in HEIGHT + WIDTH


def is_count(parameter: Parameter) -> bool:
    name = key(parameter.name)
    return name == "n" or any(word in name for word in _COUNT)


def told_shape(required: Sequence[Parameter]) -> Shape | None:
    """The shape of a function on grids, if its signature tells."""
    if len(required) > 1 and sum(map(is_size, required)) < 2:
        return Shape.CELL
    annotation = subject(required).annotation.lower()
    return next((shape for sign, shape in _ANNOTATIONS.items() if sign in annotation), None)


def subject(required: Sequence[Parameter]) -> Parameter:
    """The parameter that takes the grid, and not its size."""
    return next((each for each in required if not is_size(each)), required[0])


def cell_inputs(required: Sequence[Parameter], spec: GridSpec) -> dict[Parameter, str] | None:
    """For a function on one cell, the input that each parameter takes; None if that is unclear.

    Counts go by the state in their name, or else in the order of the living states.
    """
    roles = {each: COIN for each in required if key(each.name) == COIN}
    rest = [each for each in required if each not in roles]
    if len(rest) < 2:
        return None
    cell = min(rest, key=lambda each: (key(each.name) not in _CELL, is_count(each)))
    counts = [each for each in rest if each is not cell]
    named = [_counted(each, spec) for each in counts]
    if len(counts) == 1 and not named[0]:
        named = [NEIGHBOURS]
    elif not all(named) or len(set(named)) < len(named):
        named = [*spec.counts[1:]]
    if len(named) != len(counts):
        return None
    return roles | {cell: CELL} | dict(zip(counts, named, strict=True))


def _counted(parameter: Parameter, spec: GridSpec) -> str:
    words = {key(word) for word in re.split(r"_|(?=[A-Z])", parameter.name)} | {key(parameter.name)}
    for state, count in zip(spec.states, spec.counts, strict=True):
        if {key(state.name), key(count)} & words:
            return count
    return NEIGHBOURS if is_count(parameter) else ""


def bind(parameters: Sequence[Parameter], values: Mapping[str, Any]) -> Call:
    """By position for as long as the signature allows, and then by name."""
    positional, named = [], dict(values)
    for parameter in parameters:
        if parameter.is_keyword_only or parameter.name not in named:
            break
        positional.append(named.pop(parameter.name))
    return Call(positional, named)
