"""Reading what a solution gave back. Whatever is not plainly an answer is refused."""

import math
import reprlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from dtengine.errors import DtengineError
from dtengine.feel import TIMELINES, Kind, Value, from_python, kind_of, read_value, same
from dtengine.i18n import _
from dtengine.judge.solution import Grid, SolutionError, Values
from dtengine.model import GridSpec, Table
from dtengine.text import normalize

_DEAD, _ALIVE = (".", "-", " ", "dead"), ("*", "x", "o", "#", "alive", "live")


def key(name: str) -> str:
    """The same for `Order total`, `order_total` and `orderTotal`."""
    return "".join(filter(str.isalnum, normalize(name)))


def shown(answer: object) -> str:
    return reprlib.repr(answer)


def state_of(answer: Any, spec: GridSpec) -> int:
    """By number, symbol or name. Of two states, the second is also `True`."""
    if isinstance(answer, int | float) and answer in range(len(spec.states)):
        return int(answer)
    if isinstance(answer, str):
        for number, state in enumerate(spec.states):
            if answer == state.symbol:
                return number
        for number, state in enumerate(spec.states):
            if normalize(answer) in (normalize(state.name), str(number)):
                return number
        if len(spec.states) == 2 and answer.lower() in _DEAD + _ALIVE:
            return int(answer.lower() in _ALIVE)
    raise SolutionError(_("gives {answer} for a cell, which is no state", answer=shown(answer)))


def grid_of(answer: Any, asked: Grid, spec: GridSpec) -> Grid:
    """From rows of cells, or from text."""
    rows = answer.strip("\r\n").splitlines() if isinstance(answer, str) else answer
    if not isinstance(rows, list | tuple) or not all(
        isinstance(r, list | tuple | str) for r in rows
    ):
        raise SolutionError(_("gives {answer}, which is no grid", answer=shown(answer)))
    if [*map(len, rows)] != [*map(len, asked)]:
        message = _(
            "gives {answer}, which is not a grid of {size}",
            answer=shown(answer),
            size=f"{len(asked)}x{len(asked[0]) if asked else 0}",
        )
        raise SolutionError(message)
    return tuple(tuple(state_of(cell, spec) for cell in row) for row in rows)


def outputs_of(answer: Any, table: Table) -> Values:
    """From outputs by name, or a tuple of them in order, or the one output alone."""
    names = list(table.outputs)
    given = {key(str(name)): v for name, v in answer.items()} if isinstance(answer, Mapping) else {}
    if isinstance(answer, Mapping) and (len(names) > 1 or key(names[0]) in given):
        values = [given.get(key(name)) for name in names]
    elif len(names) == 1:
        values = [answer]
    elif isinstance(answer, list | tuple) and len(answer) == len(names):
        values = list(answer)
    else:
        message = _(
            "gives {answer}, which is not these outputs: {names}",
            answer=shown(answer),
            names=", ".join(names),
        )
        raise SolutionError(message)
    return {n: _value(v, table.outputs[n].kind) for n, v in zip(names, values, strict=True)}


def agree(expected: Value, given: Value) -> bool:
    """Whole numbers must be equal; others, as near as floats can come."""
    if isinstance(expected, dict) and isinstance(given, dict) and expected.keys() == given.keys():
        return all(agree(expected[name], given[name]) for name in expected)
    if isinstance(expected, list) and isinstance(given, list) and len(expected) == len(given):
        return all(map(agree, expected, given))
    if kind_of(expected) is kind_of(given) is Kind.NUMBER and {type(expected), type(given)} != {
        int
    }:
        with suppress(OverflowError):  # beyond any float
            return math.isclose(expected, given, rel_tol=1e-13, abs_tol=1e-12)
    return same(expected, given)


def _value(answer: Any, kind: Kind) -> Value:
    if isinstance(answer, list | tuple):
        return [_value(item, kind) for item in answer]
    if isinstance(answer, float):  # 0.1 + 0.2 is meant as 0.3
        answer = float(f"{answer:.14g}") if abs(answer) < 1e14 else answer
    if kind is Kind.BOOLEAN and type(answer) is int and answer in (0, 1):
        return bool(answer)
    with suppress(ValueError, DtengineError):
        is_moment = isinstance(answer, str) and kind in TIMELINES  # JSON has no dates
        return read_value(answer, kind) if is_moment else from_python(answer)
    raise SolutionError(_("gives {answer}, which no table can hold", answer=shown(answer)))
