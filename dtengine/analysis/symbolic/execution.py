"""A model, run on symbolic values. It must agree with `model/requirements.py`."""

from collections.abc import Iterator, Mapping
from functools import partial, reduce
from typing import NamedTuple
from weakref import WeakKeyDictionary

from dtengine import feel
from dtengine.analysis import Budget
from dtengine.analysis.symbolic import validation
from dtengine.analysis.symbolic.expressions import Evaluator
from dtengine.analysis.symbolic.formulas import ALWAYS, NEVER, Formula
from dtengine.analysis.symbolic.inputs import ModelInputs, can_feed, inside
from dtengine.analysis.symbolic.model_solver import ModelSolver
from dtengine.analysis.symbolic.tables import Result, SymbolicTable
from dtengine.analysis.symbolic.values import (
    Scope,
    Symbolic,
    Values,
    constant,
    failing_cases,
    fails_with,
    failure,
)
from dtengine.feel import NULL, Kind, Literal, Name, Value, tree
from dtengine.model import Requirement, Table, whole_value

_STEPS_FOR_HOLES = 2_000_000
# By table, and by the domains of the inputs behind it.
_COMPLETE: WeakKeyDictionary[Table, dict[object, bool]] = WeakKeyDictionary()


class Arguments(NamedTuple):
    """What a table is given."""

    scope: Scope
    fault: Symbolic  # that comes before it can decide
    refused: Mapping[str, Formula]  # for each fed input, where it is outside its domain


class Execution:
    """`renamed` gives some of the model's inputs another name, for a second run beside a first."""

    def __init__(
        self, values: Values, inputs: ModelInputs, renamed: Mapping[str, str] | None = None
    ) -> None:
        self.values, self.inputs, self.renamed = values, inputs, renamed or {}
        self.reports_gaps = False  # a called table then fails where no rule takes a null
        self.evaluator = Evaluator(values, self._called)
        self._results: dict[tuple[Table, str], Result] = {}  # by table and prefix
        self._arguments: dict[tuple[Table, str], Arguments] = {}

    def result(self, table: Table, prefix: str = "") -> Result:
        if (table, prefix) not in self._results:
            scope, earlier, _refused = self.arguments(table, prefix)
            symbolic = SymbolicTable(self.evaluator, table, scope)
            own = symbolic.result(self._is_complete(symbolic, prefix))
            self._results[table, prefix] = own._replace(
                fault=self.values.first_failure(earlier, own.fault)
            )
        return self._results[table, prefix]

    def arguments(self, table: Table, prefix: str = "") -> Arguments:
        if (table, prefix) not in self._arguments:
            self._arguments[table, prefix] = self._new_arguments(table, prefix)
        return self._arguments[table, prefix]

    def fed(self) -> Scope:
        """The fed inputs of the tables that have run outside an import. The nearest one wins."""
        ran = ((table, given) for (table, prefix), given in self._arguments.items() if not prefix)
        return {name: given.scope[name] for table, given in ran for name in table.requires}

    def failures(self) -> Iterator[tuple[Table, Formula]]:
        """Each table that has run, and where it is the first to fail."""
        for key, result in self._results.items():
            given = self._arguments[key]
            starts = self.values.any(is_decided(given.fault), *given.refused.values())
            yield key[0], self.values.all(starts, self.values.negated(is_decided(result.fault)))

    def _is_complete(self, symbolic: SymbolicTable, prefix: str) -> bool:
        """In a large model this is proved once, and not again for each table that it feeds."""
        table, solver = symbolic.table, ModelSolver(self.values, Budget(0, steps=_STEPS_FOR_HOLES))
        if not symbolic.may_have_holes or not (table.requires and solver.is_large):
            return not symbolic.may_have_holes
        key = tuple((name, self.values.domains[name]) for name in self.inputs.uses(table, prefix))
        known = _COMPLETE.setdefault(table, {})
        if key not in known:
            holes = symbolic.holes()
            known[key] = holes is not None and all(map(solver.is_refuted_nearby, holes))
        return known[key]

    def _new_arguments(self, table: Table, prefix: str) -> Arguments:
        values, scope, faults, fed = self.values, {}, [], {}
        for name in (*table.requires, *(n for n in table.inputs if n not in table.requires)):
            if required := self.inputs.feeder(table, name, prefix):
                result = self.result(required.source, inside(prefix, required))
                fed[name] = self._fed(required, result)
                faults.append(result.fault)
            else:
                scope[name] = self.input(prefix + name)
        fault, refused = values.first_failure(*faults), {}
        for name, value in fed.items():
            scope[name], outside = validation.as_input(values, table, name, value)
            refused[name] = values.all(is_decided(fault), outside)
        invalid = values.any(*refused.values())
        return Arguments(scope, values.choose(invalid, failure("domain"), fault), refused)

    def input(self, name: str) -> Symbolic:
        if whole := self.inputs.lists.get(name):
            path = name.removeprefix(f"{whole}.").split(".")
            return reduce(self.evaluator.part, path, self.input(whole))
        if keys := self.inputs.structures.get(name):
            return self.values.context({key: self.input(f"{name}.{key}") for key in keys})
        name = self.renamed.get(name, name)
        return {Name(name, self.values.domains[name].kind): ALWAYS}

    def _fed(self, required: Requirement, result: Result) -> Symbolic:
        source, path = required.source, required.path
        is_context = source.value_kind is Kind.ANY and len(result.outputs) > 1
        if is_context and path and path[0] in result.outputs:
            value, path = result.outputs[path[0]], path[1:]
        else:
            value = self._whole(source, result.outputs)
        if source.dialect.collects_filled:
            value = self.values.choose(result.is_empty, constant(None), value)
        return reduce(self.evaluator.part, path, value)

    def _whole(self, table: Table, outputs: Scope) -> Symbolic:
        """As `whole_value`."""
        values, is_one = self.values, not table.hit.returns_lists and table.value_kind is Kind.ANY
        if len(outputs) == 1 and table.value_kind is Kind.ANY:
            return next(iter(outputs.values()))
        if is_one:
            is_null = values.all(*map(values.is_null, outputs.values()))
            return values.choose(is_null, constant(None), values.context(outputs))
        function = Literal(feel.Function(table.name, tuple(outputs), partial(_whole_value, table)))
        names = tuple(Name(name, Kind.ANY) for name in outputs)
        return values.combined(tree.Invoke(function, names, (), Kind.ANY), outputs)

    def _called(self, table: Table, given: Scope) -> Symbolic | None:
        """As `TableCall`. A table that is fed, or is given a column's value, stays opaque."""
        values, scope, refused = self.values, {}, []
        takes_column = (given.keys() - table.inputs.keys()) & set(table.column_names)
        if table.requires or takes_column or not can_feed(table):
            return None
        for name in table.inputs:
            first, *path = [name] if name in given else name.split(".")
            if first not in given or (
                path and any(x.kind not in (Kind.CONTEXT, Kind.NULL) for x in given[first])
            ):
                return None
            value = reduce(self.evaluator.part, path, given[first])
            scope[name], outside = validation.as_input(values, table, name, value)
            refused.append(outside)
        symbolic = SymbolicTable(self.evaluator, table, scope)
        outputs, fault, is_empty = symbolic.result(not symbolic.may_have_holes)
        failed = failing_cases(fault)
        if self.reports_gaps and not table.hit.returns_many:
            has_null = values.any(*map(values.is_null, scope.values()))
            failed.append((values.all(is_empty, has_null), failure("gap")))
        whole = ALWAYS, self._whole(table, outputs)
        return values.first((values.any(*refused), failure("domain")), *failed, whole)


def is_decided(fault: Symbolic) -> Formula:
    return fault.get(NULL, NEVER)


def cannot_run(fault: Symbolic) -> Formula:
    """Where a cell or an outcome is needed that cannot be run, so that anything may happen."""
    return fails_with(fault, "undecided")


def _whole_value(table: Table, outputs: list[Value]) -> Value:
    return whole_value(table, dict(zip(table.outputs, outputs, strict=True)))
