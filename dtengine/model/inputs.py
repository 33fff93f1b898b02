"""Validating a caller's inputs: each must be present, and within its domain."""

import reprlib
from collections.abc import Mapping
from contextlib import suppress

from dtengine import limits
from dtengine.errors import DecisionError, DtengineError
from dtengine.feel import (
    TIMELINES,
    Kind,
    Type,
    Value,
    converted,
    from_python,
    literal,
    read_moment,
    read_value,
)
from dtengine.feel.functions import PROPERTIES, part_of
from dtengine.i18n import _
from dtengine.model.domain import Domain
from dtengine.model.grid import CELL, GridSpec
from dtengine.model.table import Table, with_feeders
from dtengine.text import excerpt

_ABSENT = object()


def accepted_inputs(table: Table) -> dict[str, Domain]:
    """What a caller may give to this table: its inputs, and the value of any column."""
    columns = zip(table.column_names, table.conditions, strict=True)
    direct = {name: Domain(condition.kind, nullable=True) for name, condition in columns}
    return {**direct, **(table.grid.inputs if table.grid else {}), **table.inputs}


def model_inputs(table: Table) -> dict[str, Domain]:
    """Also the inputs of the decisions that feed this one, and in DMN, `a` for `a.b`."""
    tables = with_feeders(table)
    domains = {name: d for each in reversed(tables) for name, d in accepted_inputs(each).items()}
    imported = {(r.prefix, r.source) for each in tables for r in each.requires.values() if r.prefix}
    for prefix, source in imported:
        domains = {f"{prefix}.{name}": d for name, d in model_inputs(source).items()} | domains
    wholes = (
        name.partition(".")[0]
        for each in tables
        if each.dialect.undeclared_inputs
        for name in each.inputs
    )
    return dict.fromkeys(wholes, Domain(Kind.CONTEXT)) | domains


def validate_inputs(
    table: Table, given: Mapping[str, object], domains: Mapping[str, Domain] | None = None
) -> dict[str, Value]:
    """The inputs as values of the language. Keys that the table does not know are left out."""
    inputs = {}
    for name, domain in (domains or accepted_inputs(table)).items():
        found = _find(given, name, table.dialect.takes_request)
        if found is _ABSENT and domain.kind in (Kind.ANY, Kind.CONTEXT):
            found = _assembled(given, name)
        if found is _ABSENT:
            continue
        if table.grid and name == CELL and isinstance(found, str):
            found = table.grid.numbers.get(found, found)
        if table.dialect.mixed_types_are_null and isinstance(found, list) and len(found) == 1:
            found = converted(found, domain.kind)
        is_null = found is None and table.dialect.null_inputs
        inputs[name] = None if is_null else validate_value(name, found, table.enforced(domain))
    if table.grid:
        inputs |= _counts(table.grid, inputs)
    for name, domain in table.inputs.items():
        if name not in inputs and not (domain.nullable or table.dialect.null_inputs):
            message = _("the input `{name}` is absent", name=name)
            raise DecisionError(message, table.position)
        inputs.setdefault(name, None)
    return inputs


def _find(given: Mapping[str, object], name: str, only_entries: bool = False) -> object:
    """`a.b` may be given under that name, or as the entry `b` of `a`."""
    if name in given:
        return given[name]
    whole, dot, part = name.rpartition(".")
    inside = _find(given, whole, only_entries) if dot else None
    if isinstance(inside, Mapping):
        return inside.get(part, _ABSENT)
    if only_entries:
        return _ABSENT
    # A column such as `d.month < 3` also has a dot in its name, but is no part of `d`.
    if inside is None or inside is _ABSENT or not all(map(str.isidentifier, part.split())):
        return _ABSENT
    with suppress(ValueError, OverflowError):
        if isinstance(inside, str) and part in PROPERTIES:  # JSON has no dates
            inside = read_moment(inside)
        if isinstance(inside, list) or part in PROPERTIES:
            return part_of(from_python(inside), part)
    return _ABSENT


def _assembled(given: Mapping[str, object], name: str) -> object:
    """`a` may be given by its entries, as `a.b` and `a.c`."""
    limits.NESTING.enforce(name.count("."), family=DecisionError)
    paths = (key for key in given if isinstance(key, str) and key.startswith(f"{name}."))
    keys = dict.fromkeys(path[len(name) + 1 :].partition(".")[0] for path in paths)
    parts = {key: f"{name}.{key}" for key in keys}
    return {
        k: given[p] if p in given else _assembled(given, p) for k, p in parts.items()
    } or _ABSENT


def is_given(given: Mapping[str, object], name: str) -> bool:
    return _find(given, name) is not _ABSENT


def _completed(value: Value, type: Type) -> Value:
    """JSON has no dates, and leaves out the parts of a structure that are null."""
    type = type.same_as() if type.same_as else type
    if isinstance(value, str) and type.kind in TIMELINES:
        return read_value(value, type.kind)
    if isinstance(value, list) and type.item:
        return [_completed(item, type.item) for item in value]
    if isinstance(value, dict) and type.parts:
        return value | {key: _completed(value.get(key), part) for key, part in type.parts}
    return value


def validate_value(name: str, given: object, domain: Domain) -> Value:
    try:
        value = _completed(from_python(given), domain.type)
        if domain.allows(value):
            return value
        shown = literal(value)
    except (ValueError, DtengineError):
        shown = reprlib.repr(given)
    raise DecisionError(
        _(
            "`{name}` is {value}, which is outside its domain, {domain}",
            name=name,
            value=excerpt(shown),
            domain=excerpt(str(domain if domain.shape.kind is Kind.ANY else domain.shape), 100),
        )
    )


def _counts(spec: GridSpec, inputs: Mapping[str, Value]) -> dict[str, int]:
    given = {name: inputs[name] for name in spec.count_names(inputs)}
    counts = spec.implied_counts(given)
    if counts is None:
        shown = ", ".join(f"{name} = {count}" for name, count in given.items())
        raise DecisionError(_("no cell has these neighbours: {counts}", counts=shown))
    return counts
