"""`dtengine.compile`: the generated function, with the decider behind it."""

from collections.abc import Callable, Mapping
from types import MethodType
from typing import Any

from dtengine.feel import Value
from dtengine.model import Table
from dtengine.runtime.decider import Decider
from dtengine.runtime.generated import compile_function

Function = Callable[[Mapping[str, object]], dict[str, Value]]


def compile(table: Table) -> Function:
    """A function from inputs to outputs. It raises DecisionError on an input that meets a fault."""
    return _Compiled(table).decide


class _Compiled:
    """Generated code cannot be pickled. A method can: as its object, which is compiled again."""

    def __init__(self, table: Table) -> None:
        self.table, decider = table, Decider(table)

        def decide(_self: object, given: Mapping[str, object]) -> dict[str, Value]:
            return decider.decide(given).outputs

        self.decide: Function = MethodType(decide, self)
        for runs_feeders in (False, True)[: 1 + bool(table.requires)]:
            if function := compile_function(table, self.decide, runs_feeders):
                self.decide = MethodType(function, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Compiled, (self.table,)
