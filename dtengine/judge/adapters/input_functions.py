"""The adapter for a function of a plain table."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import islice, permutations
from typing import Any, NamedTuple

from dtengine.errors import DtengineError
from dtengine.feel import TIMELINES, Kind, Value, as_text, kind_of, to_python
from dtengine.i18n import _
from dtengine.judge.adapters.arrangements import Arrangement, Source
from dtengine.judge.adapters.function_adapter import Fit, FunctionAdapter
from dtengine.judge.adapters.remote_function import Call, RemoteFunction, Result
from dtengine.judge.answers import Member, agree, name_key, read_outputs
from dtengine.judge.cases import Case
from dtengine.judge.solution import (
    CannotCallError,
    MismatchError,
    SolutionError,
    TooSlowError,
    Values,
)
from dtengine.model import Table

_MOST_ORDERS = 24  # of the outputs


class Style(NamedTuple):
    """How values are written, where no annotation says. The usual way is the default."""

    members: bool = False  # a text as a symbol, or as a member of an enum
    decimals: bool = False  # numbers as exact decimals, and not as floats
    texts: bool = False  # dates and times as ISO text


class InputsAdapter(FunctionAdapter):
    def __init__(
        self, function: RemoteFunction, table: Table, arrangement: Arrangement, style: Style
    ) -> None:
        super().__init__(function, table)
        self.arrangement, self.style = arrangement, style
        self.notes += arrangement.notes
        self.missed: list[str] = []  # fields that the function looked for, and no input has
        self.has_mixed_outputs = False  # whether it gives the right values in another order
        self._is_exact = {p.name: "Decimal" in p.annotation for p in function.parameters}

    def decisions(self, inputs: Sequence[Values]) -> Iterator[Values]:
        for result in self._results(inputs):
            with self.locating():
                outputs = read_outputs(self._answer(result), self.table)
            yield outputs

    def call(self, given: Values) -> Call:
        sources = self.arrangement.sources.items()
        return {
            name: self._argument(source, given, self._is_exact[name]) for name, source in sources
        }

    def fit(self, probes: Sequence[Case]) -> Fit:
        right, errors = 0, list[DtengineError]()
        orders = [*islice(permutations(range(len(self.table.outputs))), 1, _MOST_ORDERS)]
        for asked, (inputs, decision) in enumerate(probes):
            try:
                value = self._answer(*self._results([inputs]))
                orders = [each for each in orders if self._fits(value, each, decision.outputs)]
                right += agree(decision.outputs, read_outputs(value, self.table))
            except TooSlowError as error:
                return Fit(False, ((right + 1) / (asked + 1),), error)
            except DtengineError as error:
                errors.append(error)
        self.missed = self.function.missed() if self.arrangement.has_record else []
        self.has_mixed_outputs = bool(orders) and not errors
        are_mismatches = all(isinstance(each, MismatchError | CannotCallError) for each in errors)
        failure = errors[0] if are_mismatches and errors and len(errors) == len(probes) else None
        return Fit(right == len(probes), (right / max(len(probes), 1), -len(errors)), failure)

    def _results(self, inputs: Sequence[Values]) -> Iterator[Result]:
        # A Ruby method returns its last value, even if its work is to change its argument.
        may_change = self.function.suffix == ".rb" and len(self.table.outputs) > 1
        return self.function.results([*map(self.call, inputs)], may_change)

    def _answer(self, result: Result) -> Any:
        """A function that returns nothing may have written its outputs into a record or object."""
        if not result.after or isinstance(result.value, list | dict):
            return result.value
        keys = {*map(name_key, self.table.outputs)}
        records = (each for each in reversed(result.after) if isinstance(each, dict))
        return next((each for each in records if keys <= {*map(name_key, each)}), result.value)

    def _fits(self, value: Any, order: Sequence[int], expected: Values) -> bool:
        """Whether the value has the expected outputs, in this order."""
        with suppress(SolutionError):
            if isinstance(value, list) and len(value) == len(order):
                return agree(expected, read_outputs([value[at] for at in order], self.table))
        return False

    def _argument(self, source: Source, given: Values, is_exact: bool) -> Any:
        if isinstance(source, dict):
            present = {
                key: each for key, each in source.items() if isinstance(each, dict) or each in given
            }
            return {key: self._argument(each, given, is_exact) for key, each in present.items()}
        if isinstance(source, list):
            return [self._argument(each, given, is_exact) for each in source]
        if source not in given and source not in self.table.inputs:
            message = _("the function takes `{name}`, and that input is not given", name=source)
            raise CannotCallError(message, self.position)
        if source == self.arrangement.negated:
            return not given.get(source)
        return self._styled(to_python(given.get(source)), is_exact or self.style.decimals)

    def _styled(self, value: Value, is_exact: bool) -> Any:
        """Gives floats by default: most code uses them, and `Decimal * float` is an error."""
        kind = kind_of(value)
        if kind is Kind.LIST:
            return [self._styled(item, is_exact) for item in value]
        if kind is Kind.CONTEXT:
            return {name: self._styled(entry, is_exact) for name, entry in value.items()}
        if isinstance(value, Decimal | Fraction):
            return value if is_exact else float(value)
        if kind is Kind.TEXT and self.style.members:
            return Member(value)
        return as_text(value) if kind in TIMELINES and self.style.texts else value
