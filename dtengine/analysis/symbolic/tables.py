"""One table, decided on symbolic values. It must agree with `model/interpreter.py`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from dtengine import feel
from dtengine.analysis import Undecided, members, with_domains
from dtengine.analysis.solver import Constraint
from dtengine.analysis.space import Axis, Regions
from dtengine.analysis.symbolic import lists, validation
from dtengine.analysis.symbolic.expressions import Evaluator
from dtengine.analysis.symbolic.formulas import ALWAYS, NEVER, Formula
from dtengine.analysis.symbolic.inputs import can_feed, can_run
from dtengine.analysis.symbolic.values import (
    NO_FAULT,
    Scope,
    Symbolic,
    Values,
    constant,
    fails_with,
    failure,
    failures_of,
    is_finite,
)
from dtengine.errors import Fault
from dtengine.feel import NULL, Equals, Expr, Kind, Literal, Name, Test
from dtengine.model import Action, Domain, HitPolicy, Rule, Table

_MOST_STEPS = 300_000  # for showing that a table's rules are complete and disjoint
_STEPS_PER_ROW = 1_000
_MOST_HOLES = 200

Hole = list[Constraint]


class Result(NamedTuple):
    outputs: Scope
    fault: Symbolic = NO_FAULT  # a failure, or null
    is_empty: Formula = NEVER  # where no row decides


class Hit(NamedTuple):
    matches: Formula
    action: Action


class SymbolicTable:
    def __init__(self, evaluator: Evaluator, table: Table, scope: Scope) -> None:
        self.evaluator, self.table, self.scope = evaluator, table, scope
        self.values = values = evaluator.values
        self.columns = [
            evaluator.total(c.expr, scope) if can_run([c.expr]) else None for c in table.conditions
        ]
        self._cells: list[dict[str, Formula]] = [{} for _column in self.columns]
        self._outcomes: dict[Action, Result] = {}
        domains = tuple(domain_of(values, scope[n], domain) for n, domain in table.inputs.items())
        self._holes, self.is_disjoint = _coverage(table, domains)
        self.may_have_holes = self._holes != []

    def holes(self) -> list[list[Formula]] | None:
        """Where the rules may not match, as far as the table alone shows; None if unknown."""
        if self._holes is None:
            return None
        passes, total = self.values.passes, self.evaluator.total
        return [[passes(total(x, self.scope), test) for x, test in hole] for hole in self._holes]

    def result(self, is_complete: bool) -> Result:
        """`is_complete` says that some rule always matches."""
        table, values = self.table, self.values
        rules, filled = (self._hits(rows) for rows in (table.rules, table.missing))
        no_rule, unfilled = self._no_rule(), [row for row in table.missing if not row.action]
        cases = [
            (self._any(_unrunnable_rows(table)), _failed("undecided")),
            (self._any(table.impossible), _failed("impossible")),
            (ALWAYS if is_complete else self._any(table.rules), self._by_policy(rules)),
            (values.any(*(hit.matches for hit in filled)), self._fallback(self._agreed(filled))),
            (self._any(unfilled) if table.fails_on_unfilled else NEVER, _failed("gap")),
            (ALWAYS, no_rule),
        ]
        winners = values.winners(formula for formula, _result in cases)
        results = [*zip(winners, (result for _formula, result in cases), strict=True)]
        return Result(
            {
                name: values.either((w, r.outputs[name]) for w, r in results if r.outputs)
                for name in table.outputs
            },
            values.either((where, result.fault) for where, result in results),
            NEVER if table.otherwise else winners[-1],
        )

    def unmatched(self) -> Formula:
        return self.values.negated(self._any(self.table.rows))

    def failing_calls(self, kind: Fault) -> Formula:
        """Where a row matches, and its outcome calls a table that fails in this way."""
        values = self.values
        failing = (
            values.all(matches, fails_with(self.evaluator.evaluate(expr, self.scope), kind))
            for matches, action in self._hits(self.table.rows)
            for expr in action.assignments.values()
            if can_run([expr])
        )
        return values.any(*failing)

    def matches(self, row: Rule) -> Formula:
        """A cell that cannot be run counts as `-`."""
        found = []
        for (text, test), column, known in zip(row.cells, self.columns, self._cells, strict=True):
            if text not in known:
                is_run = can_feed(self.table) or can_run([test])
                known[text] = (
                    self.evaluator.passes(column, test, self.scope) if column and is_run else ALWAYS
                )
            found.append(known[text])
        return self.values.all(*found)

    def _any(self, rows: Sequence[Rule]) -> Formula:
        return self.values.any(*map(self.matches, rows))

    def _hits(self, rows: Sequence[Rule]) -> list[Hit]:
        return [Hit(self.matches(row), row.action) for row in rows if row.action]

    def _no_rule(self) -> Result:
        table = self.table
        if table.otherwise:
            return self._fallback(self._chosen([Hit(ALWAYS, table.otherwise)]))
        if table.collects_without_match:
            return self._collected([])
        if table.dialect.null_without_match:
            return Result(dict.fromkeys(table.outputs, constant(None)))
        return _failed("gap")

    def _fallback(self, result: Result) -> Result:
        if not self.table.hit.returns_lists:
            return result
        outputs = {name: self.values.apply("[]", value) for name, value in result.outputs.items()}
        return result._replace(outputs=outputs)

    def _by_policy(self, hits: list[Hit]) -> Result:
        policy, values = self.table.hit, self.values
        if policy in (HitPolicy.PRIORITY, HitPolicy.OUTPUT_ORDER):
            hits = self._ranked(hits)
        if policy.returns_many:
            return self._collected(hits)
        if self.is_disjoint:
            return self._chosen(hits)
        if policy is HitPolicy.ANY:
            return self._agreed(hits)
        winners = self._winners(hits)
        result = self._chosen(winners)
        if policy is not HitPolicy.UNIQUE:
            return result
        pairs = zip(hits, winners, strict=True)
        twice = values.any(*(values.all(a.matches, values.negated(b.matches)) for a, b in pairs))
        fault = values.choose(twice, failure("conflict"), result.fault)
        return result._replace(fault=fault)

    def _winners(self, hits: list[Hit]) -> list[Hit]:
        winners = self.values.winners(hit.matches for hit in hits)
        return [Hit(where, hit.action) for where, hit in zip(winners, hits, strict=True)]

    def _chosen(self, hits: list[Hit]) -> Result:
        """For hits of which only one can match."""
        outcomes = [(hit.matches, self._outcome(hit.action).outputs) for hit in hits]
        outputs = {
            name: self.values.either((where, outcome[name]) for where, outcome in outcomes)
            for name in self.table.outputs
        }
        return Result(outputs, self._fault(hits))

    def _agreed(self, hits: list[Hit]) -> Result:
        values, outputs = self.values, self._chosen(self._winners(hits)).outputs
        conflicts = (
            values.all(hit.matches, values.negated(values.same(value, outputs[name])))
            for hit in hits
            for name, value in self._outcome(hit.action).outputs.items()
        )
        return Result(outputs, self._fault(hits, values.any(*conflicts)))

    def _collected(self, hits: list[Hit]) -> Result:
        table, outputs = self.table, {}
        for name in table.outputs:
            items = [
                (matches, self._outcome(action).outputs[name])
                for matches, action in hits
                if name in action.assignments or not table.dialect.collects_filled
            ]
            if table.hit.returns_lists:
                outputs[name] = lists.as_list(self.values, items)
            else:
                function = table.hit.removeprefix("collect ")
                outputs[name] = lists.aggregate(self.values, function, items)
        return Result(outputs, self._fault(hits))

    def _ranked(self, hits: list[Hit]) -> list[Hit]:
        """The best first. A rule with a computed outcome stands once for each rank it can have."""
        ranked = []
        for matches, action in hits:
            outcome = self._outcome(action).outputs
            places = [self._places(outcome[n], domain) for n, domain in self.table.outputs.items()]
            for choice in product(*places):
                where = self.values.all(matches, *(where for _place, where in choice))
                ranked.append(([place for place, _where in choice], Hit(where, action)))
        return [hit for _rank, hit in sorted(ranked, key=lambda pair: pair[0])]

    def _places(self, value: Symbolic, domain: Domain) -> list[tuple[int, Formula]]:
        listed = [self.values.passes(value, Equals(Literal(x))) for x in domain.listed]
        places = enumerate([*listed, self.values.negated(self.values.any(*listed))])
        return [(place, where) for place, where in places if where != NEVER]

    def _outcome(self, action: Action) -> Result:
        if action not in self._outcomes:
            table, values, outside = self.table, self.values, []
            found = [
                self.evaluator.evaluate(expr, self.scope)
                if can_feed(table) or can_run([expr])
                else failure("undecided")
                for expr in map(action.expr, table.outputs)
            ]
            outputs = dict(zip(table.outputs, map(values.without_failures, found), strict=True))
            for name, value in outputs.items():
                allows_null = table.may_give_null(action.expr(name))
                domain = validation.enforced(table, table.outputs[name], allows_null)
                outside.append(validation.outside(values, value, domain))
            refused = dict.fromkeys(failure("domain"), values.any(*outside))
            self._outcomes[action] = Result(outputs, values.first_failure(*found, refused))
        return self._outcomes[action]

    def _fault(self, hits: list[Hit], conflict: Formula = NEVER) -> Symbolic:
        values, faults = self.values, []
        for matches, action in hits:
            failures = failures_of(self._outcome(action).fault)
            faults.append({x: values.all(matches, where) for x, where in failures.items()})
        return values.first_failure(*faults, dict.fromkeys(failure("conflict"), conflict))


def _failed(kind: Fault) -> Result:
    """Its outputs are never read, so it has none."""
    return Result({}, failure(kind))


def _unrunnable_rows(table: Table) -> list[Rule]:
    def asks(row: Rule) -> Iterator[Expr | Test]:
        for cell, column in zip(row.cells, table.conditions, strict=True):
            yield from () if cell.test is feel.ANYTHING else (cell.test, column.expr)

    return [] if can_feed(table) else [row for row in table.rows if not can_run(asks(row))]


def domain_of(values: Values, value: Symbolic, declared: Domain) -> Domain:
    """A domain that holds all that the value can be, where the table accepts it."""
    first, *others = value
    if isinstance(first, Name) and not others and values.is_input(first):
        return values.domains[first.name]
    widest = values.domain_of(value)
    kind, nullable = widest.kind, widest.nullable
    nullable |= bool({kind, declared.kind} & {Kind.FUNCTION, Kind.RANGE})  # no example has one
    if is_finite(value) and kind in (Kind.BOOLEAN, *feel.ORDERED):
        listed = feel.one_of([Equals(expr) for expr in value if expr != NULL])
        return Domain(kind, listed, nullable=nullable)
    return Domain(kind if declared.kind is Kind.ANY else declared.kind, nullable=nullable)


@lru_cache(maxsize=1_000)
def _coverage(table: Table, domains: tuple[Domain, ...]) -> tuple[list[Hole] | None, bool]:
    """What the rules leave uncovered, and whether it is proved that no two of them match.

    The box search shows both far sooner than a solver would from the formulas.
    """
    if not table.conditions or table.grid or not can_feed(table):
        return None, False
    table = with_domains(table, dict(zip(table.inputs, domains, strict=True)))
    with suppress(Undecided):
        regions = Regions.of(table, steps=_MOST_STEPS + _STEPS_PER_ROW * len(table.rows))
        space, rules = regions.space, regions.rules
        if not (regions.opaque or any(axis.is_opaque for axis in space.axes)):
            is_disjoint = not any(regions.touching(at, rules) for at in members(rules))
            boxes = [*islice(regions.search.holes(space.full, rules), _MOST_HOLES)]
            holes = [[*map(Axis.constraint, space.axes, box)] for box in boxes]
            return holes if len(holes) < _MOST_HOLES else None, is_disjoint
    return None, False
