"""Decisions that feed others, as in a DMN file."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import NamedTuple

from dtengine.feel import Value, converted
from dtengine.feel.functions import part_of
from dtengine.model.inputs import is_given, validate_inputs
from dtengine.model.table import Table


class Answer(NamedTuple):
    outputs: dict[str, Value]
    rules: tuple[int, ...]  # the rows that decided; none if `otherwise` did


Run = Callable[[Table, dict[str, Value]], Answer]  # for inputs that have been validated


def with_fed_inputs(table: Table, given: Mapping[str, object], run: Run) -> Mapping[str, object]:
    """Adds the inputs that other decisions give, unless the caller gave them directly."""
    values: dict[Table, Value] = {}

    def value_of(source: Table) -> Value:
        outputs, rules = run(source, validate_inputs(source, inputs_of(source)))
        sets_nothing = source.dialect.collects_filled and not (rules or source.otherwise)
        return None if sets_nothing else whole_value(source, outputs)

    def inputs_of(table: Table) -> dict[str, object]:
        found = dict(given)
        for name, (source, path, hides) in table.requires.items():
            if hides or not is_given(given, name):
                if source not in values:
                    values[source] = value_of(source)
                found[name] = reduce(part_of, path, values[source])
        return found

    return inputs_of(table) if table.requires else given


def whole_value(table: Table, outputs: Mapping[str, Value]) -> Value:
    """A decision's outputs as one value: the only output, a context, or a list of contexts."""
    columns = [*outputs.values()]
    if len(columns) == 1:
        value = columns[0]
    elif table.hit.returns_lists and None not in columns and len(set(map(len, columns))) == 1:
        value = [dict(zip(outputs, hit, strict=True)) for hit in zip(*columns, strict=True)]
    else:
        value = dict(outputs) if any(column is not None for column in columns) else None
    return converted(value, table.value_kind)
