"""Syntax to trees: names are resolved, kinds are checked and constants are folded.

Start with `_Binder.test` and `_Binder._expression`, which have a case for each kind of syntax. An
error points at the smallest part of the text that is at fault.
"""

from collections.abc import Callable

from dtengine.errors import TableError
from dtengine.feel import builder, resolution, syntax, tree
from dtengine.feel.builder import MistakeError, NoValueError, apply, require
from dtengine.feel.dialect import Dialect
from dtengine.feel.functions import TIME_READERS, UNKNOWN, all_functions, signatures
from dtengine.feel.lexer import unexpected
from dtengine.feel.numbers import in_34_digits
from dtengine.feel.parser import parse_expression, parse_test
from dtengine.feel.scope import Scope
from dtengine.feel.tree import ANYTHING, SUBJECT, Expr, Test
from dtengine.feel.types import Type
from dtengine.feel.values import ORDERED, Kind, Range, Value, kind_of
from dtengine.i18n import _
from dtengine.position import Position, Span
from dtengine.text import excerpt, with_suggestion


class UnknownFunctionError(TableError):
    pass


def read_expression(text: str, scope: Scope) -> Expr:
    node = parse_expression(text, scope.long_names)
    return _Binder(text, scope).expression_or_function(node, is_whole=True)


def read_test(text: str, scope: Scope, kind: Kind = Kind.ANY, alias: str = "") -> Test:
    """A cell, in a column whose values are of that kind. `alias` is another name for `?`."""
    binder = _Binder(text, scope, tree.Name(SUBJECT, kind), alias)
    test = binder.test(parse_test(text, scope.long_names), kind, is_cell=True)
    if binder.subjects:  # outside any predicate, as in `> ?`
        raise unexpected(text, binder.subjects[0])
    return test


def as_mistake(error: TableError, dialect: Dialect, text: str, span: Span | None = None) -> Expr:
    """Keeps a faulty part in the tree if the dialect gives it a value, and else raises the error.

    In DMN every such part is null. In our own tables only one like `1 / 0` is.
    """
    if isinstance(error, MistakeError):
        expr, has_kind = error.expr, isinstance(error, NoValueError)
        is_bad_time = isinstance(expr, tree.Apply) and expr.function in ("@", *TIME_READERS)
        if dialect.mixed_types_are_null or (has_kind and not is_bad_time):
            kind = expr.kind if has_kind else Kind.ANY
            return tree.Mistake(expr, kind, error.message, text, span)
    raise _located(error, text, span) if span else error


def _located(error: TableError, text: str, span: Span) -> TableError:
    if error.position.span is None:
        error.position = Position(text=text, span=span)
    return error


class _Binder:
    def __init__(
        self, text: str, scope: Scope, subject: tree.Name | None = None, alias: str = ""
    ) -> None:
        self.text, self.scope, self.subject, self.alias = text, scope, subject, alias
        self.dialect = scope.dialect
        self.subjects: list[Span] = []  # each `?` that is not yet part of a predicate

    def at(self, node: syntax.Node, build: Callable[..., Expr], *arguments: object) -> Expr:
        """Calls `build`. Its errors point at the node, and its variables do not outlive it."""
        outside = self.scope
        try:
            return build(*arguments)
        except TableError as error:
            return as_mistake(error, self.dialect, self.text, node.span)
        finally:
            self.scope = outside

    def declare(self, name: str, kind: Kind = Kind.ANY, has_entries: bool = False) -> tree.Variable:
        variable, self.scope = self.scope.declare(name, kind, has_entries)
        return variable

    # Tests

    def test(self, node: syntax.Node, kind: Kind, is_cell: bool) -> Test:
        """`kind` is that of the values that it will test."""
        match node:
            case syntax.Options(options):
                self._refuse_decimal_comma(node)
                tests = [self.test(option, kind, is_cell) for option in options]
                return tree.one_of(tests) if tests else ANYTHING
            case syntax.Negation(negated):
                return self._negated(self.test(negated, kind, is_cell))
            case syntax.Comparison("=" | "!=" as sign, operand):
                equals = self._equals(operand, self.expression(operand), kind)
                return equals if sign == "=" else self._negated(equals)
            case syntax.Comparison("<" | "<=" as sign, operand):
                return tree.Interval(None, self._end(operand, kind), includes_high=sign == "<=")
            case syntax.Comparison(sign, operand):
                return tree.Interval(self._end(operand, kind), None, includes_low=sign == ">=")
            case syntax.Range(low, high, brackets):
                ends = self._end(low, kind), self._end(high, kind)
                return tree.Interval(*ends, brackets[0] != "(", brackets[-1] != ")")
        return self._expression_test(node, kind, is_cell)

    def _expression_test(self, node: syntax.Node, kind: Kind, is_cell: bool) -> Test:
        """An expression is a value to equal. In a cell it may be a condition, such as `? > x`."""
        before = len(self.subjects)
        expr = self.expression(node)
        may_be_condition = is_cell and not isinstance(expr, tree.Literal)
        if may_be_condition and self.subjects[before:]:  # it has a `?`
            del self.subjects[before:]
            return tree.Predicate(self.at(node, require, expr, Kind.BOOLEAN))
        if may_be_condition and expr.kind is Kind.BOOLEAN:
            if kind is Kind.BOOLEAN and self.dialect.true_matches_all:
                return tree.OneOf((tree.Predicate(expr), tree.Equals(expr)))
            if kind not in (Kind.BOOLEAN, *UNKNOWN) or self.dialect.true_matches_all:
                return tree.Predicate(expr)
        return self._equals(node, expr, kind)

    def _negated(self, test: Test) -> Test:
        return tree.Not(test, self.dialect.three_valued_tests)

    def _equals(self, node: syntax.Node, expr: Expr, kind: Kind) -> Test:
        """A list stands for any of its items, and a range for any value in it."""
        is_list = expr.kind is Kind.LIST and kind is not Kind.LIST
        items = (expr.value if is_list else [expr.value]) if isinstance(expr, tree.Literal) else []
        if kind is not Kind.RANGE and any(type(item) is Range for item in items):
            return tree.one_of([self._item_test(node, item, kind) for item in items])

        def checked() -> Expr:
            for part in [*map(tree.Literal, items)] if is_list else [expr]:
                if part.kind not in (Kind.LIST, Kind.RANGE):
                    require(part, kind, expr)
            return expr

        return tree.Equals(self.at(node, checked))

    def _item_test(self, node: syntax.Node, item: Value, kind: Kind) -> Test:
        """A range that is a value is checked like one that is written as a test."""
        if type(item) is not Range:
            return tree.Equals(tree.Literal(item))
        if item.sign not in ("=", "!="):
            return tree.mapped(tree.range_test(item), lambda end: self._end(node, kind, end))
        equals = self._equals(node, tree.Literal(item.start), kind)
        return equals if item.sign == "=" else self._negated(equals)

    def _end(self, node: syntax.Node, kind: Kind, value: Expr | None = None) -> Expr:
        """An end of an interval."""

        def checked() -> Expr:
            end = require(value or self.expression(node), kind)
            if end.kind not in (*ORDERED, Kind.ANY):
                raise MistakeError(_("values of type {kind} have no order", kind=end.kind), end)
            return end

        return self.at(node, checked)

    def _refuse_decimal_comma(self, node: syntax.Options) -> None:
        if node.like_decimal and not self.dialect.tight_lists:
            a, b = self.text[slice(*node.like_decimal)].split(",")
            message = _(
                "`{a},{b}` could be one number or two; write `{a}.{b}` or `{a}, {b}`", a=a, b=b
            )
            raise _located(TableError(message), self.text, node.like_decimal)

    # Expressions

    def expression(self, node: syntax.Node) -> Expr:
        if type(node) is syntax.Constant:
            rounds = self.dialect.dmn_arithmetic and kind_of(node.value) is Kind.NUMBER
            return tree.Literal(in_34_digits(node.value) if rounds else node.value)
        return self.at(node, self._expression, node)

    def expression_or_function(self, node: syntax.Node, is_whole: bool = False) -> Expr:
        """Here a name may stand for a built-in function, as `abs` does in `f(abs)`."""
        may_be_function = self.scope.all_declared if is_whole else self.scope.is_closed
        match node:
            case syntax.Identifier((name,)) if may_be_function and not self._is_defined(node):
                if signatures(name) and not any(v.has_entries for v in self.scope.variables):
                    return resolution.built_in(name)
        return self.expression(node)

    def _is_defined(self, node: syntax.Identifier) -> bool:
        return resolution.is_defined(node.parts, self.scope)

    def _expression(self, node: syntax.Node) -> Expr:
        match node:
            case syntax.Identifier(parts):
                if self.subject and parts[0] == self.alias and not self._is_defined(node):
                    self.subjects.append(node.span)
                    return resolution.members(self.subject, parts[1:])
                return resolution.resolve(parts, self.scope)
            case syntax.Subject() if self.subject:
                self.subjects.append(node.span)
                return self.subject
            case syntax.Call():
                return self._call(node)
            case syntax.Operation("in", (left, right)):
                return self._in(self.expression(left), right)
            case syntax.Operation("instance of", (left, syntax.TypeName() as right)):
                return tree.Typed(self.expression(left), self._type(right), asks=True)
            case syntax.Operation("filter", (left, right)):
                items, item = self.expression(left), self.declare("item", has_entries=True)
                return builder.filtered(items, item, self.expression(right))
            case syntax.Operation("and" | "or", (syntax.Comparison(), syntax.Comparison())):
                raise TableError(_("write a range, such as `[1..5]`, or `? >= 1 and ? <= 5`"))
            case syntax.Operation("[]", items):
                return apply("[]", *map(self.expression_or_function, items))
            case syntax.Operation(operator, operands):
                return self._operation(node, operator, [*map(self.expression, operands)])
            case syntax.Comparison(sign, operand):
                return apply(f"({sign})", self.expression(operand))
            case syntax.Range(low, high, brackets):
                return apply(brackets, self.expression(low), self.expression(high))
            case syntax.Context(entries):
                return builder.context([self._entry(*entry) for entry in entries])
            case syntax.Loop():
                return self._loop(node)
            case syntax.Function():
                return self._function(node)
            case syntax.Options((first, *_rest)):
                self._refuse_decimal_comma(node)
                comma = self.text.index(",", first.span.end)
                raise unexpected(self.text, Span(comma, comma + 1))
        raise unexpected(self.text, node.span)

    def _operation(self, node: syntax.Node, operator: str, operands: list[Expr]) -> Expr:
        def part(function: str, *arguments: Expr) -> Expr:
            return self.at(node, apply, function, *arguments)

        match operator, operands:
            case "between", [value, low, high]:
                return apply("and", part(">=", value, low), part("<=", value, high))
            case ".", [whole, tree.Literal(key)]:
                return resolution.members(whole, [key])
            case "if", [*arms, otherwise] if len(arms) <= 2 * syntax.MOST_NESTED_IFS:
                while arms:
                    otherwise = part("if", arms.pop(-2), arms.pop(), otherwise)
                return otherwise
        function = {"%": "modulo", "if": "if_chain"}.get(operator, operator)
        return apply(function, *operands, in_dmn=self.dialect.dmn_arithmetic)

    def _in(self, subject: Expr, node: syntax.Node) -> Expr:
        """Outside a cell, a `?` on the right of `in` is its left side."""
        outer = self.subject
        self.subject = outer or tree.Name(SUBJECT, subject.kind)
        test = self.test(node, subject.kind, is_cell=not outer)
        self.subject = outer
        if self.subjects and not outer:
            raise unexpected(self.text, self.subjects[0])
        return tree.In(subject, test, self.dialect.three_valued_tests)

    def _call(self, node: syntax.Call) -> Expr:
        name = self._built_in(node.function) if type(node.function) is syntax.Identifier else None
        if name is None:
            arguments = [*map(self.expression_or_function, node.arguments)]
            return builder.invocation(self.expression(node.function), arguments, node.names)
        takes_function = any(Kind.FUNCTION in form.takes for form in signatures(name))
        bind = self.expression_or_function if takes_function else self.expression
        arguments = [*map(bind, node.arguments)]
        if node.names:
            arguments = resolution.in_order(name, node.names, arguments)
        return apply(name, *arguments, in_dmn=self.dialect.dmn_arithmetic)

    def _built_in(self, node: syntax.Identifier) -> str | None:
        """An input called `date` does not hide that function, but a function of that name does."""
        name, is_defined = ".".join(node.parts), self._is_defined(node)
        is_own = is_defined and resolution.resolve(node.parts, self.scope).kind is Kind.FUNCTION
        if signatures(name.lower()) and not is_own:
            return name.lower()
        if is_defined:
            return None
        message = _("there is no function `{name}`", name=excerpt(name))
        known = [*self.scope.functions, *(each for each in all_functions() if each[0].isalpha())]
        error = UnknownFunctionError(with_suggestion(message, name, known))
        raise _located(error, self.text, node.span)

    def _entry(self, key: str, node: syntax.Node) -> tuple[tree.Variable, Expr]:
        """An entry sees those before it. A function also sees itself."""
        if isinstance(node, syntax.Function):
            itself = self.declare(key, Kind.FUNCTION)
            return itself, self.at(node, self._function, node, itself)
        value = self.expression_or_function(node)
        return self.declare(key, value.kind), value

    def _loop(self, node: syntax.Loop) -> Expr:
        variables = []
        for name, source in node.variables:
            values = self.expression(source)
            variables.append((self.declare(name), values))
        partial = self.declare("partial", Kind.LIST) if node.keyword == "for" else None
        return builder.loop(node.keyword, variables, partial, self.expression(node.body))

    def _function(self, node: syntax.Function, itself: tree.Variable | None = None) -> Expr:
        types = [(name, self._type(type) if type else Type()) for name, type in node.parameters]
        parameters = tuple((self.declare(name, type.kind), type) for name, type in types)
        if not node.is_external:
            return tree.Lambda(parameters, self.expression(node.body), itself)
        text = self.text[slice(*node.body.span)]
        language = "PMML" if "pmml" in text else "Java"
        return tree.Lambda(parameters, foreign(f"external {text}", language))

    def _type(self, node: syntax.TypeName) -> Type:
        try:
            return resolution.type_named(node, self.scope)
        except TableError as error:
            raise _located(error, self.text, node.span) from None


def foreign(text: str, language: str) -> tree.Unsupported:
    """An expression in another language, which is kept but cannot be run."""
    reason = _("it is written in {language}, not in FEEL", language=language)
    return tree.Unsupported(text, reason, language)
