"""Writes Python for an expression. What has no exact form in Python is left to the evaluator."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from decimal import Decimal
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from dtengine import feel
from dtengine.feel import LAZY, Apply, Expr, In, Inputs, Kind, Literal, Name, Test, Value
from dtengine.model import Domain, validate_value
from dtengine.runtime.generated.ratios import LARGEST, as_ratio, as_whole, divide
from dtengine.runtime.generated.source import GiveUp, Source

_MOST_NODES = 70
_TYPES = {Kind.BOOLEAN: bool, Kind.TEXT: str, Kind.DATE: date}
_SIGNS = {"<": "<", "<=": "<=", ">": ">", ">=": ">=", "=": "==", "!=": "!="}
_DATE_PARTS = {".year": ".year", ".month": ".month", ".day": ".day", ".weekday": ".isoweekday()"}
_MILLION, _DMN_LARGEST = 10**6, 10**34


class Term(NamedTuple):
    """Source for a value that is surely of this kind, and not null. `ANY` promises nothing."""

    code: str  # for a number, its numerator
    kind: Kind = Kind.ANY
    bottom: str = "1"  # a number's denominator, which is positive
    ends: bool = True  # whether that is a power of ten, as it is unless there was a division

    @property
    def is_whole(self) -> bool:
        return self.kind is Kind.NUMBER and self.bottom == "1"


class ExpressionWriter:
    """`inputs` has the source of each input's value, as it was given, and its domain."""

    def __init__(self, source: Source, inputs: Mapping[str, tuple[str, Domain]]) -> None:
        self.source, self.inputs = source, inputs
        self._known: dict[Expr, Term] = {}

    def term(self, expr: Expr) -> Term:
        return self._term(expr) if len(feel.walk(expr)) <= _MOST_NODES else self._evaluated(expr)

    def value(self, term: Term) -> str:
        """As the interpreter holds it."""
        top, kind, bottom, ends = term
        if kind is not Kind.NUMBER or term.is_whole:
            return top
        if not ends:
            return self.source.call(feel.quotient, top, bottom)
        return (
            f"({self.source.call(divide, top, bottom)} if {top} % {bottom} else {top} // {bottom})"
        )

    def passes(self, subject: Expr, test: Test) -> str:
        if condition := _condition(subject, test):
            self._as_kind(self.term(subject), subject.kind)
            return self._as_kind(self.term(condition), Kind.BOOLEAN).code
        value = self.value(self.term(subject))
        return self.source.call(feel.passes, value, self.source.constant(test), self._read(test))

    @contextmanager
    def branch(self, head: str) -> Iterator[None]:
        """What is worked out inside is not known outside."""
        known = dict(self._known)
        with self.source.block(head):
            yield
        self._known = known

    def _term(self, expr: Expr) -> Term:
        if isinstance(expr, Literal):
            return self._literal(expr.value)
        if isinstance(expr, Name):
            if expr not in self._known:
                self._known[expr] = self._input(*self.inputs[expr.name])
            return self._known[expr]
        if isinstance(expr, In) and (condition := _condition(expr.subject, expr.test)):
            return self._term(condition)
        if not isinstance(expr, Apply):
            return self._evaluated(expr)
        if expr.function in LAZY:
            return self._lazy(expr)
        terms = [*map(self._term, expr.arguments)]
        if term := self._operation(expr, terms):
            return term
        arguments = f"[{', '.join(map(self.value, terms))}]"
        return self._in_variable(
            self.source.call(feel.result_of, self.source.constant(expr), arguments)
        )

    def _literal(self, value: Value) -> Term:
        kind = feel.kind_of(value)
        if type(value) in (int, Decimal):
            with suppress(GiveUp):
                top, bottom = as_ratio(value)
                return Term(f"({top:d})", kind, f"{bottom:d}")
        return Term(
            self.source.constant(value), kind if _TYPES.get(kind) is type(value) else Kind.ANY
        )

    def _input(self, given: str, domain: Domain) -> Term:
        source, kind = self.source, domain.kind
        is_small = f"type({given}) is int and {given} < {LARGEST} and {given} > {-LARGEST}"
        if kind is Kind.NUMBER and domain.whole:
            return Term(
                source.variable(f"{given} if {is_small} else {source.call(as_whole, given)}"), kind
            )
        if kind is Kind.NUMBER:
            top, bottom = source.variable(), source.variable()
            # A decimal of at most 15 digits is the shortest one for its float.
            rounded = source.call(math.floor, f"{given} * 1e6 + 0.5")
            is_short = f"{given} < 1e9 and {given} > -1e9 and ({top} := {rounded}) / 1e6 == {given}"
            source.add(f"if type({given}) is float and {is_short}: {bottom} = {_MILLION}")
            source.add(f"elif {is_small}: {top}, {bottom} = {given}, 1")
            source.add(f"else: {top}, {bottom} = {source.call(as_ratio, given)}")
            return Term(top, kind, bottom)
        valid = source.call(validate_value, '""', given, source.constant(domain))
        if kind not in _TYPES:
            return self._in_variable(given if kind is Kind.ANY else valid)
        usual = f"{given} if type({given}) is {source.constant(_TYPES[kind])} else {valid}"
        return self._as_kind(self._in_variable(usual), kind)

    def _operation(self, expr: Apply, terms: Sequence[Term]) -> Term | None:
        function, kinds = expr.function, {argument.kind for argument in expr.arguments}
        if len(kinds) != 1 or (kind := kinds.pop()) not in (Kind.NUMBER, *_TYPES):
            return None
        has_order = kind is not Kind.BOOLEAN or function in ("=", "!=")
        if function in _SIGNS and len(terms) == 2 and has_order:
            a, b = (self._as_kind(term, kind) for term in terms)
            left, right = _times(a.code, b.bottom), _times(b.code, a.bottom)
            return self._in_variable(f"{left} {_SIGNS[function]} {right}", Kind.BOOLEAN)
        if (function, kind, len(terms)) == ("not", Kind.BOOLEAN, 1):
            return self._in_variable(f"not {self._as_kind(terms[0], kind).code}", kind)
        if function in _DATE_PARTS and kind is Kind.DATE:
            return self._in_variable(
                self._as_kind(terms[0], kind).code + _DATE_PARTS[function], Kind.NUMBER
            )
        if kind is not Kind.NUMBER or (function, len(terms)) not in _ARITHMETIC:
            return None
        if expr.in_dmn and function == "/":  # DMN rounds a quotient
            return None
        a, b = (self._as_kind(term, kind) for term in (terms[0], terms[-1]))
        if function in ("/", "modulo"):
            self.source.require(f"{b.code} > 0")
        top, bottom = _ARITHMETIC[function, len(terms)](a, b)
        bottom = "1" if bottom == "1" else self.source.variable(bottom)
        term = Term(self.source.variable(top), kind, bottom, a.ends and b.ends and function != "/")
        if expr.in_dmn:  # with at most 34 digits, it is not rounded
            self.source.require(f"{-_DMN_LARGEST} < {term.code} < {_DMN_LARGEST}")
        return term

    def _lazy(self, expr: Apply) -> Term:
        """`and` and `or` are an `if` too, once their operands are sure to be booleans."""
        first, *rest = expr.arguments
        if not rest:
            term = self._term(first)
            return self._as_kind(term, Kind.BOOLEAN) if expr.function in ("and", "or") else term
        kind = expr.kind if expr.kind in (Kind.NUMBER, *_TYPES) else Kind.ANY
        others: Expr = Apply(expr.function, tuple(rest), expr.kind)
        branches: tuple[Expr, Expr]
        if expr.function in ("and", "or"):
            branches = (others, feel.FALSE) if expr.function == "and" else (feel.TRUE, others)
        else:
            branches = rest[0], Apply(expr.function, tuple(rest[1:]), expr.kind)
        condition = self._as_kind(self._term(first), Kind.BOOLEAN).code
        code, bottom, terms = self.source.variable(), self.source.variable(), []
        for head, branch in zip((f"if {condition}", "else"), branches, strict=True):
            with self.branch(head):
                term = self._as_kind(self._term(branch), kind)
                self.source.add(f"{code}, {bottom} = {term.code}, {term.bottom}")
                terms.append(term)
        bottom = "1" if all(term.bottom == "1" for term in terms) else bottom
        return Term(code, kind, bottom, all(term.ends for term in terms))

    def _as_kind(self, term: Term, kind: Kind) -> Term:
        """The term as one of this kind. The code gives up where it is not, as for a null."""
        if term.kind is kind:
            return term
        value = self.source.variable(self.value(term))
        if kind is Kind.NUMBER:
            top, bottom = self.source.variable(), self.source.variable()
            self.source.add(f"{top}, {bottom} = {self.source.call(as_ratio, value)}")
            return Term(top, kind, bottom)
        if kind is not Kind.ANY:
            self.source.require(f"type({value}) is {self.source.constant(_TYPES[kind])}")
        return Term(value, kind)

    def _evaluated(self, expr: Expr) -> Term:
        return self._in_variable(
            self.source.call(feel.evaluate, self.source.constant(expr), self._read(expr))
        )

    def _read(self, node: Expr | Test) -> str:
        """The inputs that it reads, for the evaluator."""
        names = (Name(name, self.inputs[name][1].kind) for name in feel.names(node))
        return self.source.dictionary({each.name: self.value(self._term(each)) for each in names})

    def _in_variable(self, expression: str, kind: Kind = Kind.ANY) -> Term:
        return Term(self.source.variable(expression), kind)


def _times(a: str, b: str) -> str:
    return a if b == "1" else b if a == "1" else f"{a} * {b}"


def _over_both(form: str) -> Callable[[Term, Term], tuple[str, str]]:
    """An operation on the numerators, once both have the same denominator."""
    return lambda a, b: (
        form.format(_times(a.code, b.bottom), _times(b.code, a.bottom)),
        _times(a.bottom, b.bottom),
    )


# By function and number of arguments: the numerator and the denominator of the result.
_ARITHMETIC: dict[tuple[str, int], Callable[[Term, Term], tuple[str, str]]] = {
    ("+", 2): _over_both("{} + {}"),
    ("-", 2): _over_both("{} - {}"),
    ("modulo", 2): _over_both("({}) % ({})"),
    ("min", 2): _over_both("min({}, {})"),
    ("max", 2): _over_both("max({}, {})"),
    ("*", 2): lambda a, b: (f"{a.code} * {b.code}", _times(a.bottom, b.bottom)),
    ("/", 2): lambda a, b: (_times(a.code, b.bottom), _times(a.bottom, b.code)),
    ("-", 1): lambda a, _a: (f"-{a.code}", a.bottom),
    ("abs", 1): lambda a, _a: (f"abs({a.code})", a.bottom),
}


def _condition(subject: Expr, test: Test) -> Expr | None:
    """The test as comparisons, where those mean the same for values that are not null."""
    parts: list[Expr | None]
    match test:
        case feel.Equals(value):
            pairs = [("=", value)]
        case feel.Interval():
            pairs = [*test.comparisons()]
        case feel.OneOf(options) if all(parts := [_condition(subject, each) for each in options]):
            return feel.boolean("or", *filter(None, parts)) if parts else None
        case feel.Not(negated) if inner := _condition(subject, negated):
            return feel.boolean("not", inner)
        case _:
            return None
    if not pairs or any(end.kind is not subject.kind for _sign, end in pairs):
        return None
    if subject.kind not in (Kind.NUMBER, Kind.TEXT, Kind.DATE):
        return None
    return feel.boolean("and", *(feel.boolean(sign, subject, end) for sign, end in pairs))


def compile_expression(expr: Expr) -> Callable[[Inputs], Value]:
    """Gives what `evaluate` gives."""
    if isinstance(expr, Name):
        return itemgetter(expr.name)
    source, kinds = Source(), {n.name: n.kind for n in feel.walk(expr) if isinstance(n, Name)}
    usual = {
        n: kinds[n] if kinds[n] in (Kind.NUMBER, *_TYPES) else Kind.ANY for n in feel.names(expr)
    }
    with source.block("try"):
        inputs = {
            n: (source.variable(f"given[{source.constant(n)}]"), Domain(kind))
            for n, kind in usual.items()
        }
        writer = ExpressionWriter(source, inputs)
        source.add(f"return {writer.value(writer.term(expr))}")
    source.add("except Exception: pass")
    source.add(f"return {source.call(partial(feel.evaluate, expr), 'given')}")
    function: Callable[[Inputs], Value] = source.function("given")
    return function
