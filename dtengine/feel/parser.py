"""Text to trees, by precedence climbing: one method for each form in the grammar.

test       = "-" | option ("," option)*
option     = "not" "(" test ")" | comparison expression | range | expression
range      = ("[" | "(" | "]") expression ".." expression ("]" | ")" | "[")
expression = operand (operator operand | "in" option | "between" operand "and" operand)*
operand    = value | name | call | "-" operand | "if" ... | "(" ... ")" | "[" ... "]" | "{" ... "}"
"""

from dtengine import limits
from dtengine.errors import TableError
from dtengine.feel.compose import UNKNOWN, apply, require
from dtengine.feel.cursor import ENDS_OPTION, Cursor
from dtengine.feel.functions import FUNCTIONS, call
from dtengine.feel.lexer import unexpected, unquote
from dtengine.feel.numbers import number
from dtengine.feel.paths import member, resolve
from dtengine.feel.printer import POWER, TIGHTEST
from dtengine.feel.scope import Scope
from dtengine.feel.tree import (
    ANYTHING,
    FALSE,
    NULL,
    SUBJECT,
    TRUE,
    Equals,
    Expr,
    In,
    Interval,
    Literal,
    Name,
    Not,
    Predicate,
    Test,
    children,
    one_of,
    options,
)
from dtengine.feel.values import ORDERED, Kind
from dtengine.i18n import _
from dtengine.text import excerpt, with_suggestion

_CONSTANTS = {"true": TRUE, "false": FALSE, "null": NULL}
_MOST_NESTED_ARMS = 80


def parse(text: str, scope: Scope) -> Expr:
    parser = _Parser(text, scope)
    expr = parser.expression()
    if parser.take_comma():
        raise unexpected(",", text)
    parser.expect("end")
    return expr


def parse_test(text: str, scope: Scope, subject: Kind = Kind.ANY) -> Test:
    """A cell, for a column whose values are of the kind `subject`."""
    parser = _Parser(text, scope, subject)
    if parser.kinds == ["-", "end"]:
        return ANYTHING
    test = parser.test(subject)
    parser.expect("end")
    if SUBJECT in parser.kinds and _strays(test):
        raise unexpected(SUBJECT, text)
    return test


def _strays(node: Expr | Test) -> bool:
    """Whether `?` stands outside any claim about it, as in `> ?`."""
    if isinstance(node, Name):
        return node.name == SUBJECT
    return not isinstance(node, Predicate) and any(map(_strays, children(node)))


class _Parser(Cursor):
    def __init__(self, text: str, scope: Scope, subject: Kind | None = None) -> None:
        super().__init__(text, scope)
        self.subject, self.tests_in_expressions = subject, 0

    def test(self, kind: Kind) -> Test:
        self.descend()
        found = [self.option(kind)]
        while self.take_comma():
            found.append(self.option(kind))
        self.depth -= 1
        return one_of(found)

    def option(self, kind: Kind, power: int = 0) -> Test:
        if self.next == "not" and self.bracket_ahead(self.at + 1)[1] in ENDS_OPTION:
            self.expect("not")
            self.expect("(")
            negated = self.test(kind)
            self.expect(")")
            return self.negation(negated)
        if sign := self.take("<", "<="):
            return Interval(None, self.end_point(kind), includes_high=sign.kind == "<=")
        if sign := self.take(">", ">="):
            return Interval(self.end_point(kind), None, includes_low=sign.kind == ">=")
        if sign := self.take("=", "!="):
            equals = self.equals(self.expression(3), kind)
            return equals if sign.kind == "=" else self.negation(equals)
        if self.next == "]" or (self.next in ("[", "(") and self.bracket_ahead(self.at)[0]):
            opening, low = self.expect("[", "(", "]"), self.end_point(kind)
            self.expect("..")
            high, closing = self.end_point(kind), self.expect("]", ")", "[")
            return Interval(low, high, opening.kind == "[", closing.kind == "]")
        start = self.at
        expr = self.expression(power)
        if self.take(".."):
            require(expr, kind)
            return Interval(expr, self.end_point(kind), True, True)
        asks = SUBJECT in self.kinds[start : self.at]
        claims = expr.kind is Kind.BOOLEAN and kind not in (Kind.BOOLEAN, *UNKNOWN)
        if (asks or claims) and not isinstance(expr, Literal) and not self.tests_in_expressions:
            require(expr, Kind.BOOLEAN)
            return Predicate(expr)
        return self.equals(expr, kind)

    def negation(self, test: Test) -> Test:
        # In FEEL `null = 3` is false, so its negation holds; `null < 3` is null, and stays null.
        only_equals = all(isinstance(option, Equals) for option in options(test))
        return Not(test, takes_null=self.scope.dialect.null_passes_not and only_equals)

    def equals(self, expr: Expr, kind: Kind) -> Test:
        if isinstance(expr, Literal) and expr.kind is Kind.LIST and kind is not Kind.LIST:
            for item in expr.value:
                require(Literal(item), kind)
        elif expr.kind is not Kind.LIST:
            require(expr, kind)
        return Equals(expr)

    def end_point(self, kind: Kind) -> Expr:
        end = self.expression(3)
        require(end, kind)
        if end.kind not in (*ORDERED, Kind.ANY):
            raise TableError(_("values of type {kind} have no order", kind=end.kind))
        return end

    def expression(self, within: int = 0) -> Expr:
        depth = self.depth
        self.descend()
        left = self.operand()
        while POWER.get(self.next, 0) > within:
            self.descend()  # a long chain makes as deep a tree as brackets do
            left = self.operation(left, self.expect(self.next).kind)
        self.depth = depth
        return left

    def operation(self, left: Expr, operator: str) -> Expr:
        power = POWER[operator]
        if operator == "in":
            self.tests_in_expressions += 1  # there, `?` is still the cell's value, and no claim
            if self.next == "(" and not self.bracket_ahead(self.at)[0]:
                self.expect("(")
                test = self.test(left.kind)
                self.expect(")")
            else:
                test = self.option(left.kind, power)
            self.tests_in_expressions -= 1
            return In(left, test)
        if operator == "between":
            low = self.expression(power)
            self.expect("and")
            return apply("and", apply(">=", left, low), apply("<=", left, self.expression(power)))
        operands = [left, self.expression(power)]
        while operator in ("and", "or") and self.take(operator):
            operands.append(self.expression(power))
        return apply("modulo" if operator == "%" else operator, *operands)

    def operand(self) -> Expr:
        if self.take("-"):
            return apply("-", self.expression(TIGHTEST))
        if self.take("not"):
            return apply("not", self.expression(TIGHTEST if self.next == "(" else POWER["and"]))
        if self.take("if"):
            return self.choice()
        expr = self.named() if self.next in ("word", "name") else self.atom()
        while self.take("."):
            self.descend()
            expr = member(expr, self.expect("word", "name").text.strip("`"))
        return expr

    def choice(self) -> Expr:
        """`if`, and every `else if` after it. A long chain is kept flat, to bound its depth."""
        arms: list[Expr] = []
        depth = self.depth
        while not arms or self.take("if"):
            if len(arms) < 2 * _MOST_NESTED_ARMS:
                self.descend()
            condition, _then = self.expression(), self.expect("then")
            yes, _else = self.expression(), self.expect("else")
            arms += condition, yes
        rest, self.depth = self.expression(), depth
        if len(arms) > 2 * _MOST_NESTED_ARMS:
            return apply("if_chain", *arms, rest)
        while arms:
            rest = apply("if", arms.pop(-2), arms.pop(), rest)
        return rest

    def atom(self) -> Expr:
        token = self.expect(self.next)
        match token.kind:
            case "number":
                return Literal(number(token.text))
            case "text":
                return Literal(unquote(token.text))
            case "date":
                return apply("date", Literal(token.text))
            case "@":
                return _moment(unquote(self.expect("text").text))
            case "true" | "false" | "null":
                return _CONSTANTS[token.kind]
            case "?" if self.subject:
                return Name(SUBJECT, self.subject)
            case "(":
                expr = self.expression()
                self.expect(")")
                return expr
            case "[":
                return apply("[]", *self.several(self.expression, "]"))
            case "{":
                return apply("{}", *(x for entry in self.several(self.entry, "}") for x in entry))
        raise unexpected(token.text, self.text)

    def entry(self) -> tuple[Expr, Expr]:
        quoted = self.take("text")
        key = unquote(quoted.text) if quoted else self.words()
        self.expect(":")
        return Literal(key), self.expression()

    def words(self) -> str:
        words = [self.expect("word", "name").text.strip("`")]
        while word := self.take("word"):
            words.append(word.text)
        return " ".join(words)

    def named(self) -> Expr:
        path = [self.words()]
        if self.take("("):
            if path[0].lower() not in FUNCTIONS:
                message = _("there is no function `{name}`", name=excerpt(path[0]))
                raise TableError(with_suggestion(message, path[0], FUNCTIONS))
            return apply(path[0].lower(), *self.several(self.expression, ")"))
        while self.take("."):
            path.append(self.words())
            limits.NESTING.enforce(len(path))
        return resolve(path, self.scope)


def _moment(text: str) -> Expr:
    """`@"2024-01-01"`, whose kind shows in its spelling."""
    readers = ("duration", "date") if ":" not in text else ("date and time",)
    return apply(
        next((name for name in readers if call(name, [text]) is not None), "time"), Literal(text)
    )
