"""Syntax to trees: names are resolved, kinds are checked and constants are folded.

An error points at the smallest part of the text that is at fault.
"""

from functools import reduce

from dtengine.errors import DtengineError, TableError
from dtengine.feel import syntax, tree
from dtengine.feel.builder import UNKNOWN, apply, require
from dtengine.feel.functions import FUNCTIONS, PROPERTIES, call
from dtengine.feel.lexer import unexpected
from dtengine.feel.parser import parse_expression, parse_test
from dtengine.feel.scope import Scope
from dtengine.feel.tree import ANYTHING, SUBJECT, Expr, Test, options
from dtengine.feel.values import ORDERED, TIMELINES, Kind
from dtengine.i18n import _
from dtengine.position import Position, Span
from dtengine.text import excerpt, with_suggestion


def read_expression(text: str, scope: Scope) -> Expr:
    return _Binder(text, scope).expression(parse_expression(text, scope.long_names))


def read_test(text: str, scope: Scope, kind: Kind = Kind.ANY, alias: str = "") -> Test:
    """A cell, in a column whose values are of that kind. `alias` is another name for `?`."""
    binder = _Binder(text, scope, tree.Name(SUBJECT, kind), alias)
    test = binder.test(parse_test(text, scope.long_names), kind, is_cell=True)
    if binder.subjects:  # outside any predicate, as in `> ?`
        raise unexpected(text, binder.subjects[0])
    return test


class _Binder:
    def __init__(
        self, text: str, scope: Scope, subject: tree.Name | None = None, alias: str = ""
    ) -> None:
        self.text, self.scope, self.subject, self.alias = text, scope, subject, alias
        self.subjects: list[Span] = []  # each `?` that is not yet part of a predicate

    def error(self, error: DtengineError, span: Span) -> DtengineError:
        if error.position.span is None:
            error.position = Position(text=self.text, span=span)
        return error

    def test(self, node: syntax.Node, kind: Kind, is_cell: bool) -> Test:
        try:
            return self._test(node, kind, is_cell)
        except TableError as error:
            raise self.error(error, node.span) from None

    def expression(self, node: syntax.Node, kind: Kind = Kind.ANY) -> Expr:
        try:
            require(expr := self._expression(node), kind)
        except TableError as error:
            raise self.error(error, node.span) from None
        return expr

    def _test(self, node: syntax.Node, kind: Kind, is_cell: bool) -> Test:
        match node:
            case syntax.Options(options):
                self._refuse_decimal_comma(node)
                tests = [self.test(option, kind, is_cell) for option in options]
                return tree.one_of(tests) if tests else ANYTHING
            case syntax.Negation(negated):
                return self._negation(self.test(negated, kind, is_cell))
            case syntax.Comparison("=" | "!=" as sign, operand):
                equals = _equals(self.expression(operand), kind)
                return equals if sign == "=" else self._negation(equals)
            case syntax.Comparison("<" | "<=" as sign, operand):
                return tree.Interval(None, self._end(operand, kind), includes_high=sign == "<=")
            case syntax.Comparison(sign, operand):
                return tree.Interval(self._end(operand, kind), None, includes_low=sign == ">=")
            case syntax.Range(low, high):
                ends = self._end(low, kind), self._end(high, kind)
                return tree.Interval(*ends, node.includes_low, node.includes_high)
        before = len(self.subjects)
        expr = self.expression(node)
        is_question = expr.kind is Kind.BOOLEAN and kind not in (Kind.BOOLEAN, *UNKNOWN)
        if (
            is_cell
            and (self.subjects[before:] or is_question)
            and not isinstance(expr, tree.Literal)
        ):
            require(expr, Kind.BOOLEAN)
            del self.subjects[before:]
            return tree.Predicate(expr)
        return _equals(expr, kind)

    def _negation(self, test: Test) -> Test:
        # In FEEL `null = 3` is false, so its negation holds; `null < 3` is null, and stays null.
        only_equals = all(isinstance(option, tree.Equals) for option in options(test))
        return tree.Not(test, takes_null=self.scope.dialect.null_passes_not and only_equals)

    def _end(self, node: syntax.Node, kind: Kind) -> Expr:
        end = self.expression(node, kind)
        if end.kind not in (*ORDERED, Kind.ANY):
            raise TableError(_("values of type {kind} have no order", kind=end.kind))
        return end

    def _refuse_decimal_comma(self, node: syntax.Options) -> None:
        if node.like_decimal and not self.scope.dialect.tight_lists:
            a, b = self.text[slice(*node.like_decimal)].split(",")
            message = _(
                "`{a},{b}` could be one number or two; write `{a}.{b}` or `{a}, {b}`", a=a, b=b
            )
            raise self.error(TableError(message), node.like_decimal)

    def _expression(self, node: syntax.Node) -> Expr:
        match node:
            case syntax.Constant(value):
                return tree.Literal(value)
            case syntax.Identifier():
                return self._name(node)
            case syntax.Subject() if self.subject:
                self.subjects.append(node.span)
                return self.subject
            case syntax.Call(function, arguments):
                return apply(self._function(function), *map(self.expression, arguments))
            case syntax.Loop(keyword) | syntax.Operation("instance of" | "function" as keyword):
                raise TableError(_("FEEL's `{keyword}` is not supported", keyword=keyword))
            case syntax.Operation("in", (left, right)):
                subject = self.expression(left)
                return tree.In(subject, self.test(right, subject.kind, is_cell=False))
            case syntax.Operation(operator, operands):
                return _operation(operator, [*map(self.expression, operands)])
            case syntax.Options((first, *_rest)):
                self._refuse_decimal_comma(node)
                comma = self.text.index(",", first.span.end)
                raise unexpected(self.text, Span(comma, comma + 1))
        raise unexpected(self.text, node.span)

    def _function(self, node: syntax.Identifier) -> str:
        name = ".".join(node.parts)
        if name.lower() not in FUNCTIONS:
            message = _("there is no function `{name}`", name=excerpt(name))
            raise self.error(TableError(with_suggestion(message, name, FUNCTIONS)), node.span)
        return name.lower()

    def _name(self, node: syntax.Identifier) -> Expr:
        """`a.b.c` is an input of that name, or else a part of the input `a.b`, or of `a`."""
        parts, may_be_input = node.parts, self.scope.dialect.undeclared_inputs
        if self.subject and parts[0] == self.alias and self.alias not in self.scope.inputs:
            self.subjects.append(node.span)
            subject: Expr = self.subject
            return reduce(_member, parts[1:], subject)
        has_parts = TIMELINES if may_be_input else (*TIMELINES, Kind.CONTEXT, Kind.ANY)
        for length in range(len(parts), 0, -1):
            expr = self.scope.meaning(".".join(parts[:length]))
            if expr and (length == len(parts) or expr.kind in has_parts):
                return reduce(_member, parts[length:], expr)
        if not may_be_input:
            raise self.scope.unknown(".".join(parts))
        return tree.Name(".".join(parts), Kind.ANY)


def _equals(expr: Expr, kind: Kind) -> Test:
    if isinstance(expr, tree.Literal) and expr.kind is Kind.LIST and kind is not Kind.LIST:
        for item in expr.value:
            require(tree.Literal(item), kind)
    elif expr.kind is not Kind.LIST:
        require(expr, kind)
    return tree.Equals(expr)


def _operation(operator: str, operands: list[Expr]) -> Expr:
    match operator, operands:
        case "between", [value, low, high]:
            return apply("and", apply(">=", value, low), apply("<=", value, high))
        case ".", [whole, tree.Literal(key)]:
            return _member(whole, key)
        case "@", [tree.Literal(text)]:  # the kind shows in the spelling
            readers = ("date and time",) if ":" in text else ("duration", "date")
            reader = next((name for name in readers if call(name, [text]) is not None), "time")
            return apply(reader, tree.Literal(text))
        case "if", [*arms, otherwise] if len(arms) <= 2 * syntax.MOST_NESTED_IFS:
            while arms:
                otherwise = apply("if", arms.pop(-2), arms.pop(), otherwise)
            return otherwise
    return apply({"%": "modulo", "if": "if_chain"}.get(operator, operator), *operands)


def _member(whole: Expr, key: str) -> Expr:
    if whole.kind not in TIMELINES:
        return apply(".", whole, tree.Literal(key))
    if key not in PROPERTIES:
        message = _("values of type {kind} have no `{part}`", kind=whole.kind, part=key)
        raise TableError(with_suggestion(message, key, PROPERTIES))
    return apply(f".{key}", whole)
