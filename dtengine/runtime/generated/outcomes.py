"""From the set of rows that match to the table's outcome."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dtengine import feel
from dtengine.analysis import is_fixed, members
from dtengine.errors import DtengineError
from dtengine.feel import ANYTHING, Expr, Inputs, Kind, Literal, Value, to_python
from dtengine.model import (
    DASH,
    Action,
    Domain,
    HitPolicy,
    Rule,
    Section,
    Table,
    decide_among,
    fed_value,
    validate_value,
    whole_value,
)
from dtengine.runtime.generated.expressions import ExpressionWriter, Term
from dtengine.runtime.generated.source import GiveUp, Source

MEMO_BYTES = 16 * 2**20


class Outcomes:
    """A memo of outcomes, by the set of rows. If `is_feeder`, they are the value that it feeds.

    Where some action has a formula, each outcome is a function of the inputs in `reads`.
    """

    def __init__(self, table: Table, is_feeder: bool) -> None:
        self.table, self.is_feeder = table, is_feeder
        self.first_wins = table.hit is HitPolicy.FIRST and table.rows == table.rules
        values = table.action_exprs()
        self.has_formulas = not is_fixed(values)
        self.reads = [*dict.fromkeys(name for expr in values for name in feel.names(expr))]
        kinds = {expr.kind for expr in values}
        # Whether a shallow copy keeps the memo safe from a caller who changes the result.
        self.is_flat = not table.hit.returns_lists and kinds.isdisjoint((Kind.LIST, Kind.CONTEXT))
        self.memo: dict[int, Any] = {}
        self._most = MEMO_BYTES // (500 + len(table.rows) * (8 if table.hit.returns_lists else 1))
        self._blank = tuple(DASH for _column in table.conditions)
        self._functions: dict[int, Callable[..., Value]] = {}
        for at in range(0 if self.has_formulas else min(len(table.rows), self._most)):
            with suppress(DtengineError):  # so that a row is as quick the first time
                self.remember(1 << at)

    def write_look_up(self, source: Source, rows: str, given: Mapping[str, str]) -> str:
        """Source for the outcome of the rows in a variable."""
        if self.first_wins:
            source.add(f"{rows} &= -{rows}")  # the lowest bit is the first row
        found = source.variable()
        source.add(f"try: {found} = {source.constant(self.memo)}[{rows}]")
        source.add(f"except KeyError: {found} = {source.call(self.remember, rows)}")
        return self._write_result(source, found, given)

    def write_known(self, source: Source, key: int, given: Mapping[str, str]) -> str:
        """Source for the outcome of these rows."""
        rows = [self.table.rows[at] for at in members(key)]
        if self.has_formulas and (action := self._only_action(rows)):
            return self._write_action(source, action, given)
        with suppress(DtengineError):
            return self._write_result(source, source.constant(self.remember(key)), given)
        source.add("raise GiveUp")
        return "None"

    def _write_result(self, source: Source, found: str, given: Mapping[str, str]) -> str:
        if self.has_formulas:
            return f"{found}({', '.join(given[name] for name in self.reads)})"
        if self.is_feeder:
            return found
        return f"{found}.copy()" if self.is_flat else source.call(to_python, found)

    def remember(self, key: int | None) -> Any:
        if key is None:
            raise GiveUp  # an input is outside its domain
        rows = [self.table.rows[at] for at in members(key)]
        if not self.has_formulas:
            outcome = self._decided(rows, {})
        elif action := self._only_action(rows):
            if id(action.assignments) not in self._functions:
                self._functions[id(action.assignments)] = self._function(action)
            outcome = self._functions[id(action.assignments)]
        else:
            outcome = self._interpreted(rows)
        if len(self.memo) > self._most:
            self.memo.clear()
        self.memo[key] = outcome
        return outcome

    def _decided(self, rows: Sequence[Rule], inputs: Inputs) -> Value:
        """These rows are known to match."""
        answer = decide_among(self.table, [replace(r, cells=self._blank) for r in rows], inputs)
        return fed_value(self.table, answer) if self.is_feeder else to_python(answer.outputs)

    def _interpreted(self, rows: Sequence[Rule]) -> Callable[..., Value]:
        def outcome(*given: object) -> Value:
            pairs = zip(self.reads, given, strict=True)
            return self._decided(
                rows, {n: validate_value(n, v, self.table.inputs[n]) for n, v in pairs}
            )

        return outcome

    def _only_action(self, rows: Sequence[Rule]) -> Action | None:
        """The action that gives the outcome, whatever the values of the inputs."""
        table = self.table
        if table.hit.returns_many or any(row.section is not Section.RULES for row in rows):
            return None
        actions = [row.action for row in rows] or [table.otherwise]
        are_same = table.hit is HitPolicy.ANY and all(each == actions[0] for each in actions)
        return actions[0] if len(actions) == 1 or are_same else None

    def _function(self, action: Action) -> Any:
        source = Source()
        given = {name: source.variable() for name in self.reads}
        source.add(f"return {self._write_action(source, action, given)}")
        return source.function(*given.values())

    def _write_action(self, source: Source, action: Action, given: Mapping[str, str]) -> str:
        table = self.table
        inputs = {name: (given[name], table.inputs[name]) for name in self.reads}
        writer, values = ExpressionWriter(source, inputs), {}
        for name, domain in table.outputs.items():
            term = writer.term(expr := action.expr(name))
            value = source.variable(writer.value(term))
            is_known = isinstance(expr, Literal) and (
                expr.value is None or domain.allows(expr.value)
            )
            if not is_known:
                _require_domain(writer, expr, term, value, domain)
            may_be_fraction = term.kind is Kind.ANY or not term.ends
            values[name] = (
                source.call(to_python, value) if may_be_fraction and not self.is_feeder else value
            )
        if not self.is_feeder:
            return source.dictionary(values)
        if len(values) == 1 and table.value_kind is Kind.ANY:
            return next(iter(values.values()))
        return source.call(whole_value, source.constant(table), source.dictionary(values))


def _require_domain(
    writer: ExpressionWriter, expr: Expr, term: Term, value: str, domain: Domain
) -> None:
    source = writer.source
    if domain.kind is Kind.ANY and domain.nullable and domain.test is ANYTHING and domain.is_plain:
        return
    if term.kind is Kind.ANY or term.kind is not domain.kind or not domain.is_plain:
        source.require(source.call(domain.allows, value))
        return
    if domain.whole and not term.is_whole:
        source.require(f"type({value}) is int")
    if domain.test is not ANYTHING:
        source.require(writer.passes(expr, domain.test))
