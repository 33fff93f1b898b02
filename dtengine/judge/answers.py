"""Reads what a solution returned, and compares it. Anything unclear is a SolutionError."""

import math
from collections.abc import Mapping
from contextlib import suppress
from reprlib import repr as short_repr
from typing import Any

from dtengine.errors import DtengineError
from dtengine.feel import TIMELINES, Kind, Value, from_python, kind_of, read_value, same
from dtengine.i18n import N_, _
from dtengine.judge.solution import Grid, SolutionError, Values
from dtengine.model import GridSpec, Table
from dtengine.text import normalize

_DEAD, _ALIVE = (".", "-", " ", "dead"), ("*", "x", "o", "#", "alive", "live")


def name_key(name: str) -> str:
    """The same for `Order total`, `order_total` and `orderTotal`."""
    return "".join(filter(str.isalnum, normalize(name)))


def bad_answer(message: str, answer: object, **details: object) -> SolutionError:
    return SolutionError(_(message, answer=short_repr(answer), **details))


def read_state(answer: Any, spec: GridSpec) -> int:
    """Reads a number, a symbol or a name. With two states, `True` is the second."""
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
    raise bad_answer(N_("gives {answer} for a cell, which is no state"), answer)


def read_rows(answer: Any, given: Grid, spec: GridSpec) -> Grid:
    """Reads a list of rows, or text. The size must be that of the `given` grid."""
    rows = answer.strip("\r\n").splitlines() if isinstance(answer, str) else answer
    is_list = isinstance(rows, list | tuple)
    if not is_list or not all(isinstance(row, list | tuple | str) for row in rows):
        raise bad_answer(N_("gives {answer}, which is no grid"), answer)
    if [*map(len, rows)] != [*map(len, given)]:
        size = f"{len(given)}x{len(given[0]) if given else 0}"
        raise bad_answer(N_("gives {answer}, which is not a grid of {size}"), answer, size=size)
    return tuple(tuple(read_state(cell, spec) for cell in row) for row in rows)


def read_outputs(answer: Any, table: Table) -> Values:
    """Reads outputs by name, a tuple of them in order, or the only output alone."""
    names = list(table.outputs)
    items = answer.items() if isinstance(answer, Mapping) else ()
    by_key = {name_key(str(name)): value for name, value in items}
    if isinstance(answer, Mapping) and (len(names) > 1 or name_key(names[0]) in by_key):
        values = [by_key.get(name_key(name)) for name in names]
    elif len(names) == 1:
        values = [answer]
    elif isinstance(answer, list | tuple) and len(answer) == len(names):
        values = list(answer)
    else:
        message = N_("gives {answer}, which is not these outputs: {names}")
        raise bad_answer(message, answer, names=", ".join(names))
    return {n: _value(v, table.outputs[n].kind) for n, v in zip(names, values, strict=True)}


def agree(expected: Value, given: Value) -> bool:
    """Whole numbers must be equal. Other numbers may differ by a float's rounding error."""
    if isinstance(expected, dict) and isinstance(given, dict) and expected.keys() == given.keys():
        return all(agree(expected[name], given[name]) for name in expected)
    if isinstance(expected, list) and isinstance(given, list) and len(expected) == len(given):
        return all(map(agree, expected, given))
    are_whole = type(expected) is type(given) is int
    if kind_of(expected) is kind_of(given) is Kind.NUMBER and not are_whole:
        with suppress(OverflowError):  # too large for a float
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
        is_time = isinstance(answer, str) and kind in TIMELINES  # JSON has no dates
        return read_value(answer, kind) if is_time else from_python(answer)
    raise bad_answer(N_("gives {answer}, which no table can hold"), answer)
