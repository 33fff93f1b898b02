"""Opaque terms: the parts of an expression that can be evaluated, but not reasoned about.

Each becomes a variable that may take any value of its type, and null unless that is ruled out. The
same term is the same variable. So a proof holds whatever the terms give, and a fault needs a real
input, which the sampler looks for.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dtengine import feel
from dtengine.analysis import Undecided, results
from dtengine.analysis.solver.solver import Solver, can_evaluate
from dtengine.feel import (
    NULL,
    ORDERED,
    SUBJECT,
    TRUE,
    Apply,
    Equals,
    Expr,
    In,
    Interval,
    Kind,
    Literal,
    Name,
    Test,
    Type,
    tree,
)
from dtengine.feel.functions import UNKNOWN
from dtengine.model import Domain, is_total, never_null

SCALARS = (Kind.BOOLEAN, *ORDERED)

# The whole numbers that some functions give, and the arguments that others have a value for.
_RANGES = {".month": (1, 12), ".day": (1, 31), ".weekday": (1, 7), "day of year": (1, 366)}
_RANGES |= {".hour": (0, 23), ".minute": (0, 59), ".second": (0, 59), "week of year": (1, 53)}
_MOST_INLININGS = 200
_COUNTS = ("count", "string length")
_NEEDS = {"sqrt": ">=", "log": ">", "/": "!=", "modulo": "!="}  # of the last argument, to 0


class Terms:
    def __init__(self, solver: Solver) -> None:
        self.solver, self.domains = solver, solver.domains
        self.definitions: dict[str, Expr] = {}  # by variable; each may read those before it
        self.assumed: set[Expr] = set()  # the terms whose null was left out without proof
        self._inlinings = 0
        self._variables: dict[tuple[Expr, Domain], Name] = {}

    def abstracted(self, expr: Expr, trusts_types: bool = False) -> Expr | None:
        """With a variable for each term, so that the solver understands it. None if it cannot be.

        `trusts_types` takes untyped inputs and items to have values of the kinds that are needed.
        """
        if self.solver.understands(expr):
            return expr
        return self._abstracted(expr, trusts_types) if has_one_value(expr) else None

    def _abstracted(self, expr: Expr, trusts_types: bool) -> Expr | None:
        if self.solver.prover.understands(expr):
            return expr
        if body := self._inlined(expr):
            return self._abstracted(body, trusts_types)
        if isinstance(expr, Apply | In):
            inner = _with_operands(expr, lambda part: self._abstracted(part, trusts_types) or part)
            if self.solver.prover.understands(inner):
                return inner
        if expr.kind not in SCALARS:
            return None
        return self.variable(expr, self.domain(expr, Domain(expr.kind), trusts_types))

    def _inlined(self, expr: Expr) -> Expr | None:
        """The body of a function that is called, with the arguments in place of its parameters."""
        if not (isinstance(expr, tree.Invoke) and isinstance(expr.function, tree.Defined)):
            return None
        function, names = expr.function.function, expr.names
        given = dict(
            zip(names or (v.name for v, _t in function.parameters), expr.arguments, strict=False)
        )
        values: dict[object, Expr] = {v: given.get(v.name, NULL) for v, _t in function.parameters}
        self._inlinings += 1
        fits = all(type in (Type(), Type(values[v].kind)) for v, type in function.parameters)
        is_plain = (
            fits
            and len(values) == len(expr.arguments)
            and function.itself not in feel.walk(function.body)
        )
        return (
            _replaced(function.body, values)
            if is_plain and self._inlinings < _MOST_INLININGS
            else None
        )

    def variable(self, term: Expr, domain: Domain) -> Name:
        if (term, domain) not in self._variables:
            name = f"`term {len(self._variables)}"  # no input's name has a backtick
            self.domains[name], self.definitions[name] = domain, term
            self._variables[term, domain] = Name(name, domain.kind)
        return self._variables[term, domain]

    def domain(self, term: Expr, widest: Domain, trusts_types: bool) -> Domain:
        nullable = widest.nullable or self._may_be_null(term, trusts_types)
        if not nullable and self._may_be_null(term, trusts_types=False):
            self.assumed.add(term)
        narrow = _values(term, widest.kind) if widest.test is feel.ANYTHING else None
        return replace(narrow or widest, nullable=nullable)

    def inside(self, expr: Expr) -> list[Expr]:
        """The terms that are part of it."""
        parts = feel.walk(expr)
        return [term for term in self.definitions.values() if term in parts]

    def text(self, expr: Expr) -> str:
        """As its author would know it, with no variables."""
        return feel.unparse(
            expr,
            spell=lambda name: (
                self.text(term) if (term := self.definitions.get(name)) else feel.name_text(name)
            ),
        )

    def reads(self, names: Iterable[str]) -> frozenset[str]:
        """The names, and all that their terms read."""
        found = frozenset(names)
        terms = (self.definitions[name] for name in found if name in self.definitions)
        return found.union(*(self.reads(feel.names(term)) for term in terms))

    def _may_be_null(self, expr: Expr, trusts_types: bool) -> bool:
        if isinstance(expr, Name | tree.Variable | tree.Entry) and trusts_types:
            return (
                isinstance(expr, Name)
                and expr.kind is not Kind.ANY
                and self.domains[expr.name].nullable
            )
        is_typed = expr.kind is not Kind.ANY  # else a value of another kind counts as null
        if is_typed and (never_null(expr, self.domains) or self._always(feel.differs(expr, NULL))):
            return False
        match expr:
            case Apply(function, arguments):
                parts = arguments[1:] if function == "if" else arguments
                is_mixed = function == "if" and len({x.kind for x in parts}.difference(UNKNOWN)) > 1
                if is_mixed or not self._has_value(expr, trusts_types):
                    return True
            case tree.Loop(keyword, variables):
                parts = (
                    *(values for _name, values in variables),
                    *[expr.body] * (keyword != "for"),
                )
            case tree.Filter(items) if expr.kind is Kind.LIST:
                parts = (items,)
            case In(subject, test):
                parts = (subject, *feel.operands(test, only_ends=True))
            case _:
                return not (isinstance(expr, tree.Typed) and expr.asks)
        is_untyped = not trusts_types and any(part.kind is Kind.ANY for part in parts)
        return is_untyped or any(self._may_be_null(part, trusts_types) for part in parts)

    def _has_value(self, call: Apply, trusts_types: bool) -> bool:
        last = call.arguments[-1:]
        if call.function in _NEEDS and last[0].kind is Kind.NUMBER:
            return self._always(feel.apply(_NEEDS[call.function], *last, Literal(0)))
        return is_total(call) or (trusts_types and call.function == ".")

    def _always(self, condition: Expr) -> bool:
        with suppress(Undecided):
            if not _has_variables(condition) and self.solver.understands(condition):
                fails = condition, feel.OneOf((Equals(feel.FALSE), Equals(NULL)))
                inputs = self.solver.inputs_of(condition)
                return self.solver.solve([fails], inputs, needs_example=False) is None
        return False


def has_one_value(expr: Expr) -> bool:
    """Whether it can be run, and gives the same value each time in one decision."""
    return can_evaluate(expr, but_for=("today", "now"))


def matches(subject: Expr, test: Test) -> Expr:
    """Whether the subject passes the test, as an expression with no `?`. It is never null."""
    return Apply("===", (_truth(subject, test), TRUE), Kind.BOOLEAN)


def _truth(subject: Expr, test: Test) -> Expr:
    match test:
        case feel.Predicate(condition):
            asked = (x for x in feel.walk(condition) if isinstance(x, Name) and x.name == SUBJECT)
            replaced: Expr = _replaced(condition, dict.fromkeys(asked, subject))
            return replaced
        case feel.OneOf(options):
            return Apply("or", tuple(_truth(subject, option) for option in options), Kind.BOOLEAN)
        case feel.Not(negated, three_valued=True):
            return Apply("not", (_truth(subject, negated),), Kind.BOOLEAN)
        case feel.Not(negated):
            fails = Apply("not", (matches(subject, negated),), Kind.BOOLEAN)
            return Apply("and", (feel.differs(subject, NULL), fails), Kind.BOOLEAN)
    return In(subject, test, three_valued=True)


def _replaced(node: Any, values: Mapping[object, Expr]) -> Any:
    is_leaf = isinstance(node, Name | tree.Variable)
    return values.get(node, node) if is_leaf else feel.mapped(node, lambda x: _replaced(x, values))


def _with_operands(node: tree.Node, change: Callable[[Expr], Expr]) -> tree.Node:
    """A predicate stays as it is, since its `?` has no meaning outside it."""
    if isinstance(node, feel.Predicate):
        return node
    return feel.mapped(
        node, lambda x: change(x) if isinstance(x, Expr) else _with_operands(x, change)
    )


def _has_variables(expr: Expr) -> bool:
    return any(isinstance(part, tree.Variable | tree.Entry) for part in feel.walk(expr))


def _values(term: Expr, kind: Kind) -> Domain | None:
    if (known := results(term)) and all(each.kind is kind for each in known):
        return Domain(kind, feel.one_of([*map(Equals, known)]))
    function = term.function if isinstance(term, Apply) else ""
    if function in _RANGES:
        low, high = map(Literal, _RANGES[function])
        return Domain(kind, Interval(low, high, True, True), whole=True)
    if function in _COUNTS:
        return Domain(kind, Interval(Literal(0), None, includes_low=True), whole=True)
    return None
