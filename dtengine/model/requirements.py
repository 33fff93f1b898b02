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
    values: dict[tuple[Table, tuple[str, ...]], Value] = {}
    asked = table

    def inputs_of(table: Table, given: Mapping[str, object], *imports: str) -> dict[str, object]:
        found = dict(given)
        for name, (source, path, hides, prefix) in table.requires.items():
            is_inside = table is not asked and source.dialect.takes_request
            if hides or is_inside or not is_given(given, name):
                key = source, (*imports, prefix) if prefix else imports
                if key not in values:
                    inputs = inputs_of(source, _inside(prefix, given), *key[1])
                    values[key] = fed_value(source, run(source, validate_inputs(source, inputs)))
                found[name] = reduce(part_of, path, values[key])
        return found

    return inputs_of(table, given) if table.requires else given


def _inside(prefix: str, given: Mapping[str, object]) -> Mapping[str, object]:
    """For an imported model, `prefix.name` comes before a plain `name`."""
    if not prefix:
        return given
    whole, start = given.get(prefix), f"{prefix}."
    own = {str(k)[len(start) :]: v for k, v in given.items() if str(k).startswith(start)}
    return {**given, **(whole if isinstance(whole, Mapping) else {}), **own}


def fed_value(source: Table, answer: Answer) -> Value:
    sets_nothing = source.dialect.collects_filled and not (answer.rules or source.otherwise)
    return None if sets_nothing else whole_value(source, answer.outputs)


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
