"""`check` leaves out some nulls, and says so. These put them back, for proofs that need all."""

from collections.abc import Collection
from dataclasses import replace

from dtengine.feel import names
from dtengine.model import UNDECLARED, Condition, Table, never_null


def with_null_inputs(table: Table) -> Table:
    """In DMN any input may be null, whatever its declared values are."""
    if not table.dialect.null_inputs:
        return table
    inputs = {name: replace(domain, nullable=True) for name, domain in table.inputs.items()}
    return replace(table, inputs=inputs)


def with_every_null(table: Table) -> Table:
    """An opaque column may be null too, unless that is ruled out."""
    return with_null_columns(with_null_inputs(table))


def with_null_columns(table: Table, reading: Collection[str] | None = None) -> Table:
    """For all columns, or for those that read one of these inputs."""

    def widened(column: Condition) -> Condition:
        is_meant = reading is None or any(name in reading for name in names(column.expr))
        if not is_meant or never_null(column.expr, table.inputs):
            return column
        return replace(column, declared=replace(column.declared or UNDECLARED, nullable=True))

    return replace(table, conditions=tuple(map(widened, table.conditions)))
