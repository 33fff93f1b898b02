"""Reads what a solution returned, and compares it. Anything unclear is a SolutionError."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache
from reprlib import repr as short_repr
from typing import Any

from dtengine import feel
from dtengine.errors import DtengineError
from dtengine.feel import TIMELINES, Kind, Literal, Value, from_python, kind_of, read_value, same
from dtengine.i18n import N_, _
from dtengine.judge.solution import CannotCallError, Grid, MismatchError, SolutionError, Values
from dtengine.model import GridSpec, Table
from dtengine.text import normalize

_DEAD, _ALIVE = (".", "-", " ", "dead"), ("*", "x", "o", "#", "alive", "live")


@dataclass(frozen=True)
class Member:
    """A member of an enum, or a symbol."""

    name: str
    value: Any = None

    def __repr__(self) -> str:
        return self.name or repr(self.value)


class Fields(dict[str, Any]):
    """A named tuple. It is read by its names, or else in order."""


@lru_cache(maxsize=10_000)
def name_key(name: str) -> str:
    """The same for `Order total`, `order_total` and `orderTotal`."""
    return "".join(filter(str.isalnum, normalize(name)))


def bad_answer(message: str, answer: object, **details: object) -> SolutionError:
    return SolutionError(_(message, answer=short_repr(answer), **details))


def unreadable(message: str, answer: object, **details: object) -> MismatchError:
    return MismatchError(bad_answer(message, answer, **details).message)


def read_state(answer: Any, spec: GridSpec, cells: Sequence[Any] = ()) -> int:
    """Reads one of the `cells` that were given, or a number, a symbol or a name.

    With two states, `True` is the second.
    """
    if isinstance(answer, Member):
        with suppress(SolutionError):
            return read_state(answer.name, spec, cells)
        answer = answer.value
    if answer in cells:
        return cells.index(answer)
    if isinstance(answer, int | float) and answer in range(len(spec.states)):
        return int(answer)
    if isinstance(answer, str):
        for number, state in enumerate(spec.states):
            if answer == state.symbol:
                return number
        for number, state in enumerate(spec.states):
            if normalize(answer) in (normalize(state.name), str(number)):
                return number
        if spec.aliases.get(normalize(answer)) in spec.numbers:
            return spec.numbers[spec.aliases[normalize(answer)]]
        if len(spec.states) == 2 and answer.lower() in _DEAD + _ALIVE:
            return int(answer.lower() in _ALIVE)
    if isinstance(answer, dict):  # a cell as an object, with one field that is its state
        fields = [each for each in answer.values() if isinstance(each, bool | str | Member)]
        if len(states := {read_state(each, spec, cells) for each in fields}) == 1:
            return states.pop()
    is_plain = answer is None or isinstance(answer, int | float | Decimal)
    message = N_("gives {answer} for a cell, which is no state")
    raise (bad_answer if is_plain else unreadable)(message, answer)


def read_rows(answer: Any, given: Grid, spec: GridSpec, cells: Sequence[Any] = ()) -> Grid:
    """Reads a list of rows, or text. The size must be that of the `given` grid."""
    rows = answer.strip("\r\n").splitlines() if isinstance(answer, str) else answer
    is_list = isinstance(rows, list) and bool(rows) == bool(given)
    if not is_list or not all(isinstance(row, list | str) for row in rows):
        raise unreadable(N_("gives {answer}, which is no grid"), answer)
    if [*map(len, rows)] != [*map(len, given)]:
        size = f"{len(given)}x{len(given[0]) if given else 0}"
        raise bad_answer(N_("gives {answer}, which is not a grid of {size}"), answer, size=size)
    return tuple(tuple(read_state(cell, spec, cells) for cell in row) for row in rows)


def read_outputs(answer: Any, table: Table) -> Values:
    """Reads outputs by name, a tuple of them in order, or the only output alone."""
    names, kinds = list(table.outputs), output_kinds(table)
    if table.hit.returns_lists and len(names) > 1 and isinstance(answer, list):
        answer = _columns(answer, table)
    items = answer.items() if isinstance(answer, Mapping) else ()
    by_key = {name_key(name): value for name, value in items}
    keys = [*map(name_key, names)]
    if by_key and (by_key.keys() >= {*keys} or by_key.keys() <= {*keys}):
        values = [by_key.get(key) for key in keys]  # an output that is left out is null
    elif isinstance(answer, list | Fields) and len(answer) == len(names) > 1:
        values = list(answer.values() if isinstance(answer, Fields) else answer)
    elif len(names) == 1 and (not isinstance(answer, dict) or kinds[0] in (Kind.ANY, Kind.CONTEXT)):
        values = [answer]
    else:
        message = N_("gives {answer}, which is not these outputs: {names}")
        error = bad_answer if answer is None else unreadable
        raise error(message, answer, names=", ".join(names))
    dialect = table.dialect
    if table.hit.returns_lists and dialect.null_without_match and not dialect.collects_filled:
        values = [None if each == [] else each for each in values]  # DMN's word for no hit
    return {n: _value(v, k, table) for n, v, k in zip(names, values, kinds, strict=True)}


def _columns(hits: list[Any], table: Table) -> Any:
    """A table that collects has a list for each output. Code often has a record for each hit."""
    if all(isinstance(hit, dict) for hit in hits):
        records = [{name_key(name): value for name, value in hit.items()} for hit in hits]
        return {name: [each.get(name_key(name)) for each in records] for name in table.outputs}
    if len(hits) != len(table.outputs):
        message = N_("return a list with a record for each hit, with these fields: {names}")
        raise CannotCallError(_(message, names=", ".join(table.outputs)))
    return hits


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


def _value(answer: Any, kind: Kind, table: Table) -> Value:
    if isinstance(answer, list):
        return [_value(item, kind, table) for item in answer]
    if isinstance(answer, dict):
        return {name: _value(entry, Kind.ANY, table) for name, entry in answer.items()}
    if isinstance(answer, Member):
        answer = _member_value(answer, kind, table)
    if isinstance(answer, float):  # 0.1 + 0.2 is meant as 0.3
        answer = float(f"{answer:.14g}") if abs(answer) < 1e14 else answer
    if kind is Kind.BOOLEAN and type(answer) is int and answer in (0, 1):
        return bool(answer)
    if kind is Kind.DATE and isinstance(answer, datetime) and answer.time() == time():
        return answer.date()  # JavaScript and PHP have no plain date
    if kind is Kind.TIME and isinstance(answer, datetime):
        return answer.timetz()
    with suppress(ValueError, DtengineError):
        is_time = isinstance(answer, str) and kind in TIMELINES  # JSON has no dates
        return read_value(answer, kind) if is_time else from_python(answer)
    raise bad_answer(N_("gives {answer}, which no table can hold"), answer)


def _member_value(member: Member, kind: Kind, table: Table) -> Any:
    """`Band.VERY_HIGH` and `:very_high` both stand for the table's text "very high"."""
    if kind not in (Kind.TEXT, Kind.ANY):
        return member.value
    texts = _texts(table)
    spellings = [each for each in (member.value, member.name) if isinstance(each, str) and each]
    exact = (each for each in spellings if each in texts)
    alike = (text for each in spellings for text in texts if name_key(text) == name_key(each))
    return next(exact, None) or next(alike, spellings[0] if spellings else member.value)


@lru_cache(maxsize=16)
def output_kinds(table: Table) -> list[Kind]:
    return [*map(table.output_kind, table.outputs)]


@lru_cache(maxsize=16)
def _texts(table: Table) -> list[str]:
    listed = (
        v for domain in (*table.outputs.values(), *table.inputs.values()) for v in domain.listed
    )
    written = (
        node.value
        for part in table.parts()
        for node in feel.walk(part)
        if isinstance(node, Literal)
    )
    return [*dict.fromkeys(each for each in (*listed, *written) if isinstance(each, str))]
