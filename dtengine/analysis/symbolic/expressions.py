"""Expressions on symbolic values. It must agree with `feel/evaluator.py`.

It follows branches, contexts and calls, into the tables that are called too. All else is left to
`Values.combined`. A call can fail, so a value here may have failures among its choices.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from dtengine import feel
from dtengine.analysis import BeyondAnalysis
from dtengine.analysis.symbolic import lists, validation
from dtengine.analysis.symbolic.formulas import ALWAYS, NEVER, Formula
from dtengine.analysis.symbolic.values import (
    Item,
    Scope,
    Symbolic,
    Values,
    constant,
    failing_cases,
    failures_of,
)
from dtengine.feel import NULL, Apply, Expr, In, Kind, Literal, Name, Test, tree
from dtengine.model import Table, TableCall

Call = Callable[[Table, Scope], Symbolic | None]  # None if it is to stay opaque

_OF_ITEMS = (*lists.AGGREGATES, "list contains")
_SUBJECT = "`subject"
_MOST_CALLS = 2_000  # functions that each call the next twice would never end


class Evaluator:
    def __init__(self, values: Values, call: Call) -> None:
        self.values, self._call, self._calls = values, call, 0

    def total(self, expr: Expr, scope: Scope) -> Symbolic:
        """For an expression that may not be reached. If it can fail, it stays opaque."""
        value = self.evaluate(expr, scope)
        return self.values.combined(expr, scope) if failures_of(value) else value

    def evaluate(self, expr: Expr, scope: Scope) -> Symbolic:
        values = self.values
        match expr:
            case Apply("if" | "if_chain", (*arms, otherwise)):
                conditions = (values.is_true(self.total(arm, scope)) for arm in arms[::2])
                branches = (self.evaluate(arm, scope) for arm in arms[1::2])
                last = ALWAYS, self.evaluate(otherwise, scope)
                return values.first(*zip(conditions, branches, strict=True), last)
            case Apply("and" | "or" as function, operands):
                return self._logic(function == "or", [self.total(x, scope) for x in operands])
            case Apply(".", (whole, Literal(key))):
                return self._strict([whole], scope, lambda value: self.part(value, key))
            case Apply("count" | "sum" | "min" | "max", (_,)) | Apply("list contains", (_, _)):
                return self._strict(expr.arguments, scope, partial(self._of_list, expr))
            case tree.Loop("some" | "every", ((_variable, Name()),), only_booleans=False):
                return self._quantified(expr, scope)
            case Apply(_, operands) if any(map(_has_structure, operands)):
                return self._strict(operands, scope, lambda *parts: self._applied(expr, parts))
            case In(subject, test) if feel.is_constant(test) and _has_structure(subject):
                named = replace(expr, subject=Name("x", subject.kind))
                return self._strict([subject], scope, lambda x: values.combined(named, {"x": x}))
            case tree.Typed(value, type, asks=False):
                return self._strict([value], scope, lambda x: validation.coerced(values, x, type))
            case tree.Context(entries):
                return self._context(entries, scope)
            case tree.Invoke():
                self._calls += 1
                if self._calls > _MOST_CALLS:
                    raise BeyondAnalysis
                if (result := self._invoked(expr, scope)) is not None:
                    return result
        return values.combined(expr, scope)

    def passes(self, value: Symbolic, test: Test, scope: Scope) -> Formula:
        if feel.is_constant(test):
            return self.values.passes(value, test)
        condition = feel.truth_of(Name(_SUBJECT, Kind.ANY), test)
        return self.values.is_true(self.total(condition, {**scope, _SUBJECT: value}))

    def part(self, whole: Symbolic, key: str) -> Symbolic:
        def of(expr: Expr) -> Symbolic:
            if (entries := self.values.entries(expr)) is not None:
                return entries.get(key, constant(None))
            return self.values.apply(".", {expr: ALWAYS}, constant(key))

        return self.values.either((where, of(expr)) for expr, where in whole.items())

    def _strict(
        self, operands: Sequence[Expr], scope: Scope, then: Callable[..., Symbolic]
    ) -> Symbolic:
        """The first operand that fails makes it fail."""
        failed, parts = [], []
        for value in (self.evaluate(operand, scope) for operand in operands):
            failed += failing_cases(value)
            parts.append(self.values.without_failures(value))
        return self.values.first(*failed, (ALWAYS, then(*parts)))

    def _applied(self, expr: Apply, parts: Sequence[Symbolic]) -> Symbolic:
        names = tuple(Name(str(n), operand.kind) for n, operand in enumerate(expr.arguments))
        scope = {name.name: part for name, part in zip(names, parts, strict=True)}
        return self.values.combined(replace(expr, arguments=names), scope)

    def _by_items(
        self,
        whole: Symbolic,
        known: Callable[[Sequence[Item]], Symbolic],
        other: Callable[[Symbolic], Symbolic],
    ) -> Symbolic:
        """`known` is for a list that a table collected, and `other` for any other value."""
        items = self.values.items
        if not any(expr in items for expr in whole):
            return other(whole)
        return self.values.either(
            (where, known(items[x]) if x in items else other({x: ALWAYS}))
            for x, where in whole.items()
        )

    def _of_list(self, call: Apply, whole: Symbolic, *wanted: Symbolic) -> Symbolic:
        def known(items: Sequence[Item]) -> Symbolic:
            if wanted:
                return self.values.truth(lists.contains(self.values, items, wanted[0]))
            total = lists.aggregate(self.values, call.function, items)
            is_rounded = call.function == "sum" and call.in_dmn
            plus_zero = replace(call, function="+", arguments=(Name("x", Kind.NUMBER), Literal(0)))
            return self.values.combined(plus_zero, {"x": total}) if is_rounded else total

        return self._by_items(whole, known, lambda x: self._applied(call, [x, *wanted]))

    def _quantified(self, loop: tree.Loop, scope: Scope) -> Symbolic:
        ((variable, source),), decisive = loop.variables, loop.keyword == "some"
        assert isinstance(source, Name)

        def answer(is_there: Formula, item: Symbolic) -> Symbolic:
            value = self.total(loop.body, {**scope, variable.key: item})
            return self.values.choose(is_there, value, constant(not decisive))

        return self._by_items(
            scope[source.name],
            lambda items: self._logic(decisive, [answer(*item) for item in items]),
            lambda other: self.values.combined(loop, {**scope, source.name: other}),
        )

    def _logic(self, decisive: bool, operands: list[Symbolic]) -> Symbolic:
        values = self.values
        settles, passes = (
            [values.passes(value, feel.Equals(Literal(answer))) for value in operands]
            for answer in (decisive, not decisive)
        )
        is_two_valued = all(value.keys() <= {feel.TRUE, feel.FALSE} for value in operands)
        return values.first(
            (values.any(*settles), constant(decisive)),
            (ALWAYS if is_two_valued else values.all(*passes), constant(not decisive)),
            (ALWAYS, constant(None)),
        )

    def _context(self, entries: Sequence[tuple[tree.Variable, Expr]], scope: Scope) -> Symbolic:
        """Each entry sees those before it."""
        failed, done = [], {}
        for variable, expr in entries:
            value = self.evaluate(expr, scope)
            failed += failing_cases(value)
            done[variable.name] = self.values.without_failures(value)
            scope = {**scope, variable.key: done[variable.name]}
        return self.values.first(*failed, (ALWAYS, self.values.context(done)))

    def _invoked(self, call: tree.Invoke, scope: Scope) -> Symbolic | None:
        match call.function:
            case tree.Defined(_, function) if function.itself not in feel.walk(function):
                names = [variable.name for variable, _type in function.parameters]
            case Literal(feel.Function(run=TableCall() as run)):
                names = [*run.parameters]
            case _:
                return None
        if len(call.arguments) != len(names) or set(call.names or names) != set(names):
            return None

        def then(*arguments: Symbolic) -> Symbolic:
            given = dict(zip(call.names or names, arguments, strict=True))
            if isinstance(call.function, tree.Defined):
                return self._run(call.function.function, given)
            found = self._call(run.table, given)
            return self.values.combined(call, scope) if found is None else found

        return self._strict(call.arguments, scope, then)

    def _run(self, function: tree.Lambda, given: Scope) -> Symbolic:
        """An argument that is not of its parameter's type makes the result null."""
        values, scope, is_wrong = self.values, {}, NEVER
        for variable, type in function.parameters:
            value = given[variable.name]
            scope[variable.key] = validation.coerced(values, value, type)
            if scope[variable.key] != value:
                was_given = values.negated(values.is_null(value))
                is_wrong = values.any(
                    is_wrong, values.all(was_given, values.is_null(scope[variable.key]))
                )
        return values.choose(is_wrong, {NULL: ALWAYS}, self.evaluate(function.body, scope))


def _has_structure(expr: Expr) -> bool:
    """Plain arithmetic stays one expression, which is quicker to simulate than its parts."""
    return any(
        isinstance(node, tree.Invoke | tree.Typed | tree.Context | tree.Loop)
        or (isinstance(node, Apply) and node.function in (*feel.LAZY, *_OF_ITEMS, "."))
        for node in feel.walk(expr)
    )
