"""The interpreter's answer or error as a value, so that two can be compared."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dtengine.errors import DecisionError, Fault
from dtengine.feel import Inputs, Kind, kind_of, same, to_python
from dtengine.model import Outputs, Rule, Table, decide_among


class Verdict(NamedTuple):
    """A table's result for an input: outputs, or a fault."""

    outputs: Outputs
    rules: tuple[int, ...]
    fault: Fault | None = None

    def gives(self, *kinds: Kind) -> bool:
        """Whether an output is, or holds, a value of one of these kinds."""
        values = [*self.outputs.values()]
        for value in values:
            if type(value) in (list, dict):
                values += value if type(value) is list else value.values()
        return any(kind_of(value) in kinds for value in values)

    @property
    def is_comparable(self) -> bool:
        """Two functions may be equal although they are written differently."""
        return self.fault != "undecided" and not self.gives(Kind.FUNCTION)

    def agrees_with(self, other: "Verdict", outputs: Iterable[str] | None = None) -> bool:
        """On the named outputs, or else on all."""
        names = self.outputs | other.outputs if outputs is None else outputs
        pairs = ((self.outputs.get(name), other.outputs.get(name)) for name in names)
        return self.fault == other.fault and all(same(*map(to_python, pair)) for pair in pairs)


def verdict_of(table: Table, rows: Sequence[Rule], inputs: Inputs) -> Verdict:
    try:
        return Verdict(*decide_among(table, rows, inputs))
    except DecisionError as error:
        return Verdict({}, error.rules, error.kind)
