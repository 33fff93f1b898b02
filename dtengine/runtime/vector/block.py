"""Rows that are decided together: their inputs, and the first fault that each has met."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from dtengine.errors import DecisionError, DtengineError, Fault
from dtengine.feel import Value
from dtengine.runtime.vector.columns import Array, Coded, Column, constant, mapped

FAULTS = (None, *get_args(Fault))  # by their numbers
UNSURE = len(FAULTS)  # such a row must be decided again, by itself


@dataclass
class Block:
    inputs: Mapping[str, Column]
    faults: Array  # a part of a block shares these with the whole
    rows: Array | None = None  # where a part lies in the whole

    def __len__(self) -> int:
        return len(self.faults if self.rows is None else self.rows)

    def part(self, rows: Array, names: list[str]) -> "Block":
        """Some of the rows, and only the inputs that are needed."""
        inputs = {name: self.inputs[name].take(rows) for name in names if name in self.inputs}
        return Block(inputs, self.faults, rows if self.rows is None else self.rows[rows])

    def having(self, inputs: Mapping[str, Column]) -> "Block":
        return replace(self, inputs={**self.inputs, **inputs})

    def fail(self, faults: Array) -> None:
        """Takes the number of a fault for each row, or 0."""
        where = slice(None) if self.rows is None else self.rows
        self.faults[where] = np.where(self.faults[where], self.faults[where], faults)

    def mapped(
        self, function: Callable[..., Value], *columns: Column, is_final: bool = False
    ) -> Coded:
        """Where the function fails, the result is null and the row has a fault.

        Unless `is_final`, the row is only unsure: by itself, it might never have come to this call.
        """

        def attempt(*values: Value) -> Value:
            try:
                return function(*values)
            except DtengineError as error:
                is_known = is_final and isinstance(error, DecisionError)
                return _Failed(FAULTS.index(getattr(error, "kind", None)) if is_known else UNSURE)

        results = mapped(attempt if columns else lambda _: attempt(), *columns or [self.nulls()])
        if _Failed not in map(type, results.distinct):
            return results
        self.fail(results.array(lambda x: x if type(x) is _Failed else 0, np.uint8))
        return mapped(lambda x: None if type(x) is _Failed else x, results)

    def nulls(self) -> Coded:
        return constant(None, len(self))


class _Failed(int):
    """The number of a fault, in place of a value."""
