"""`check` leaves out some nulls, and says so. These put them back, for proofs that need all."""

from dataclasses import replace

from dtengine.model import UNDECLARED, Table, never_null


def with_null_inputs(table: Table) -> Table:
    """In DMN any input may be null, whatever its declared values are."""
    if not table.dialect.null_inputs:
        return table
    inputs = {name: replace(domain, nullable=True) for name, domain in table.inputs.items()}
    return replace(table, inputs=inputs)


def with_every_null(table: Table) -> Table:
    """An opaque column may be null too, unless that is ruled out."""
    table = with_null_inputs(table)
    conditions = (
        condition
        if never_null(condition.expr, table.inputs)
        else replace(condition, declared=replace(condition.declared or UNDECLARED, nullable=True))
        for condition in table.conditions
    )
    return replace(table, conditions=tuple(conditions))
