"""Decisions that feed others, as in a DMN file."""

from collections.abc import Callable, Mapping
from functools import reduce

from dtengine.feel import Value
from dtengine.model.inputs import is_given, part_of, validate_inputs
from dtengine.model.table import Table

Run = Callable[[Table, dict[str, Value]], Mapping[str, Value]]  # from validated inputs to outputs


def with_fed_inputs(table: Table, given: Mapping[str, object], run: Run) -> Mapping[str, object]:
    """Adds the inputs that other decisions give, unless the caller gave them directly."""
    values: dict[Table, Value] = {}

    def inputs_of(table: Table) -> dict[str, object]:
        found = dict(given)
        for name, (source, path, hides) in table.requires.items():
            if hides or not is_given(given, name):
                if source not in values:
                    outputs = run(source, validate_inputs(source, inputs_of(source)))
                    values[source] = whole_value(source, outputs)
                found[name] = reduce(part_of, path, values[source])
        return found

    return inputs_of(table) if table.requires else given


def whole_value(table: Table, outputs: Mapping[str, Value]) -> Value:
    """A decision's outputs as one value: the only output, a context, or a list of contexts."""
    if len(outputs) == 1:
        return next(iter(outputs.values()))
    if table.hit.returns_lists and None not in outputs.values():
        return [dict(zip(outputs, hit, strict=True)) for hit in zip(*outputs.values(), strict=True)]
    return dict(outputs) if any(value is not None for value in outputs.values()) else None
