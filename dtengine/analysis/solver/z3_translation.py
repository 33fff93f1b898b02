"""Translates expressions and tests for z3. It must agree with `evaluate` and `cell_matches`."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import partial, reduce

import z3

from dtengine import feel
from dtengine.analysis import BeyondAnalysis
from dtengine.analysis.solver.z3_calendar import Calendar
from dtengine.analysis.solver.z3_lists import ITEM_KINDS, Item, Items
from dtengine.analysis.solver.z3_operations import BY_KINDS, FOLDS, ON_NUMBERS
from dtengine.analysis.solver.z3_terms import Formula, Term, connected, constant, value_from
from dtengine.analysis.solver.z3_texts import TEXT_TESTS, Fragment, Text
from dtengine.feel import SUBJECT, Apply, Expr, Kind, Literal, Test, Value, tree
from dtengine.feel.functions import CLOCK_KINDS, COMPARISONS, UNKNOWN, forms, result_kind
from dtengine.standard_feel import is_rounded

# The value of such a term is no formula, but the `Items` of a list, or one `Item`.
_COMPOUND = (Kind.LIST, Kind.CONTEXT, Kind.ANY)
_ARITHMETIC = ("+", "-", "*", "/", "**", "modulo", "sum")


class Translator:
    """Raises BeyondAnalysis for what it cannot translate."""

    def __init__(self, context: Formula, variable: Callable[[str], Term]) -> None:
        self.context, self.variable = context, variable
        self.takes_dmn_values = False  # even exact arithmetic may be given a rounded number
        self.errors: dict[int, tuple[Formula, Formula]] = {}  # a value, and what rounding adds
        self.yes, self.no = z3.BoolVal(True, context), z3.BoolVal(False, context)
        self.calendar = Calendar()
        self.texts: dict[int, Text] = {}  # by their values
        self.loops: list[Items] = []  # around the part that is being translated

    def expression(self, expr: Expr, bound: Mapping[str, Term]) -> Term:
        """Its value is a formula, unless it is the literal `null`."""
        if (term := self.operand(expr, bound)).kind in _COMPOUND:
            raise BeyondAnalysis(expr)
        return term

    def operand(self, expr: Expr, bound: Mapping[str, Term]) -> Term:
        match expr:
            case Literal(None):
                return Term(None, self.yes, Kind.NULL)
            case Literal([]):
                return Term(None, self.no, Kind.LIST)
            case Literal(value):
                formula = constant(value, expr.kind, self.context)
                return Term(formula, self.no, expr.kind, _is_long(value))
            case tree.Name(name):
                return bound[name] if name in bound else self.variable(name)
            case tree.Variable() if expr.key in bound:
                return bound[expr.key]
            case tree.Mistake(inner):
                return self.operand(inner, bound)
            case tree.In(subject, test):
                truth = self.truth(self.operand(subject, bound), test, bound)
                return truth if expr.three_valued else self.boolean(self.has_answer(truth, True))
            case tree.Loop("some" | "every", [(variable, source)], only_booleans=False):
                return self.quantified(
                    expr,
                    source,
                    lambda x: self.operand(expr.body, {**bound, variable.key: x}),
                    bound,
                )
            case Apply("list contains", (_, _)):
                return self.list_contains(expr, bound)
            case Apply(".", (whole, Literal(key))):
                if isinstance(item := self.operand(whole, bound).value, Item):
                    return item.part(key).term()
            case Apply():
                return self.call(expr, [self.operand(part, bound) for part in expr.arguments])
        raise BeyondAnalysis(expr)

    def call(self, expr: Apply, terms: list[Term]) -> Term:
        function = expr.function
        if expr.in_dmn and function in ("=", "!="):
            terms = [*map(_in_milliseconds, terms)]
        if (expr.in_dmn or self.takes_dmn_values) and function in _ARITHMETIC:
            terms = [*map(self.with_error, terms)]
        term = self.logic(function, terms) or self.strict(function, terms)
        inherits = any(each.is_rounded for each in terms) and term.kind is Kind.NUMBER
        rounds = expr.in_dmn and function == "/" and is_rounded(expr)
        return term._replace(is_rounded=inherits or rounds)

    def list_contains(self, expr: Apply, bound: Mapping[str, Term]) -> Term:
        source, value = expr.arguments
        is_wanted = partial(self.same, self.operand(value, bound))
        if (
            isinstance(source, tree.Name)
            and isinstance(value, Literal)
            and value.kind in ITEM_KINDS
        ):
            items, null, *_rest = self.operand(source, bound)
            if isinstance(items, Items) and feel.conforms(value.value, items.item.type):
                holds = items.member(value, partial(self.of_an_item, items, is_wanted))
                return Term(holds, null, Kind.BOOLEAN)
        return self.quantified(expr, source, lambda item: self.boolean(is_wanted(item)), bound)

    def of_an_item(self, items: Items, translate: Callable[[Term], Formula]) -> Formula:
        self.loops.append(items)
        try:
            return translate(items.item.term())
        finally:
            self.loops.pop()

    def quantified(
        self, expr: Expr, source: Expr, body: Callable[[Term], Term], bound: Mapping[str, Term]
    ) -> Term:
        """`some` is an `or` over the items, and `every` is an `and`."""
        is_some = not isinstance(expr, tree.Loop) or expr.keyword == "some"
        if source.kind is Kind.LIST and (listed := _items(source)) and listed != [source]:
            return self.three_valued(is_some, [body(self.expression(x, bound)) for x in listed])
        items, null, *_rest = self.operand(source, bound)
        if not isinstance(items, Items) or items in self.loops:
            raise BeyondAnalysis
        items.admit(expr)
        answer = self.of_an_item(items, lambda item: self.three_valued(is_some, [body(item)]))
        settled = items.some(self.has_answer(answer, is_some))
        unknown = self.no if answer.null is self.no else items.some(answer.null)
        return Term(settled == is_some, z3.Or(null, z3.And(z3.Not(settled), unknown)), Kind.BOOLEAN)

    def boolean(self, formula: Formula) -> Term:
        return Term(formula, self.no, Kind.BOOLEAN)

    def with_error(self, term: Term) -> Term:
        """Adds an unknown rounding error. It shows in `x / 3 * 3`, or beside a long number."""
        if not term.is_rounded:
            return term
        if self.loops:
            raise BeyondAnalysis  # each item would need an error of its own
        new = term.value, z3.Real(f"error{len(self.errors)}", self.context)
        _value, error = self.errors.setdefault(term.value.get_id(), new)
        is_small = z3.Abs(error) * 10**33 <= z3.Abs(term.value)
        return term._replace(value=term.value + z3.If(is_small, error, 0))

    def comparable(self, a: Term, b: Term) -> tuple[Term, Term]:
        return (self.with_error(a), self.with_error(b)) if a.is_rounded and b.is_rounded else (a, b)

    def text_test(self, function: str, value: Formula, fragment: Formula) -> Formula:
        in_loops = {text.value.get_id(): text for items in self.loops for text in items.texts}
        text = self.texts.get(value.get_id()) or in_loops.get(value.get_id())
        if text and z3.is_string_value(fragment):
            return text.test(Fragment(function, value_from(fragment, Kind.TEXT)))
        return TEXT_TESTS[function](value, fragment)

    def has_answer(self, term: Term, answer: bool) -> Formula:
        term = _as(Kind.BOOLEAN, term)
        if term.kind is not Kind.BOOLEAN:
            return self.no
        value = term.value if answer else self.negated(term.value)
        return value if term.null is self.no else self.all([self.negated(term.null), value])

    def all(self, parts: list[Formula]) -> Formula:
        return connected("and", parts, self.context)

    def any(self, parts: list[Formula]) -> Formula:
        """Most terms are never null, so most conditions for null need no formula."""
        parts = [part for part in parts if part is not self.no] or [self.no]
        return connected("or", parts, self.context) if parts[1:] else parts[0]

    def negated(self, part: Formula) -> Formula:
        return connected("not", [part], self.context)

    def same(self, a: Term, b: Term) -> Formula:
        both_null = z3.And(a.null, b.null)
        a, b = self.comparable(_as(b.kind, a), _as(a.kind, b))
        if Kind.NULL in (a.kind, b.kind):
            equal = self.no
        elif a.kind is b.kind is Kind.LIST and a.value and b.value is None:
            equal = a.value.length == 0
        elif a.kind in _COMPOUND or b.kind in _COMPOUND:
            raise BeyondAnalysis
        elif a.kind is b.kind is Kind.TEXT:
            equal = self.text_test("=", *sorted((a.value, b.value), key=z3.is_string_value))
        else:
            equal = a.value == b.value if a.kind is b.kind else self.no
        return z3.If(z3.Or(a.null, b.null), both_null, equal)

    def logic(self, function: str, terms: list[Term]) -> Term | None:
        """The operations that have an answer for null."""
        if function == "===":
            return self.boolean(self.same(*terms))
        if function in ("=", "!="):
            a, b = terms
            unlike = self.no if a.kind is b.kind else z3.Not(z3.Or(a.null, b.null))
            if Kind.ANY in (a.kind, b.kind):
                unlike = z3.And(unlike, z3.Or(_as(b.kind, a).null, _as(a.kind, b).null))
            return Term(self.same(a, b) == (function == "="), unlike, Kind.BOOLEAN)
        if function in ("and", "or"):
            return self.three_valued(function == "or", terms)
        if function == "is defined":
            return self.boolean(z3.Not(terms[0].null))
        if function == "if":
            test, yes, no = self.has_answer(terms[0], True), *terms[1:]
            valued = [branch for branch in (yes, no) if branch.kind is not Kind.NULL]
            if len({branch.kind for branch in valued}) != 1 or valued[0].kind in _COMPOUND:
                raise BeyondAnalysis
            value = z3.If(test, valued[0].value, valued[-1].value)
            return Term(value, z3.If(test, yes.null, no.null), valued[0].kind)
        return None

    def strict(self, function: str, terms: list[Term]) -> Term:
        """The operations that are null if any operand is."""
        terms = _fitted(function, terms) if any(t.kind in _COMPOUND for t in terms) else terms
        values, kinds = [term.value for term in terms], tuple(term.kind for term in terms)
        kind = result_kind(function, kinds) or Kind.NULL
        nulls = [term.null for term in terms]
        same_kind = len(set(kinds)) == 1 and kinds[0] is not Kind.NULL
        if function in COMPARISONS and same_kind:
            value = COMPARISONS[function](*(term.value for term in self.comparable(*terms)))
        elif function in COMPARISONS:
            return Term(self.no, self.yes, Kind.BOOLEAN)
        elif function in FOLDS and same_kind and kind is kinds[0]:
            value = reduce(FOLDS[function], values)
        elif same_kind and kinds[0] is Kind.NUMBER and (function, len(terms)) in ON_NUMBERS:
            value = ON_NUMBERS[function, len(terms)](*values)
            if function == "*" and len(self.loops) == 1 and not any(map(_is_number, values)):
                value = self.loops[0].product(*values)
            nulls += [values[1] == 0] if function in ("/", "modulo") else []
        elif (function, kinds) in BY_KINDS:
            value = BY_KINDS[function, kinds](*values)
        elif function in TEXT_TESTS and kinds == (Kind.TEXT, Kind.TEXT):
            value = self.text_test(function, *values)
        elif terms and kind not in UNKNOWN and not self.loops:
            value = self.calendar.apply(function, terms)
        else:
            raise BeyondAnalysis
        return Term(value, self.any(nulls), kind)

    def test(self, subject: Term, test: Test, bound: Mapping[str, Term]) -> Formula:
        return self.has_answer(self.truth(subject, test, bound), True)

    def truth(self, subject: Term, test: Test, bound: Mapping[str, Term]) -> Term:
        match test:
            case tree.Anything():
                return self.boolean(self.yes)
            case tree.Equals(wanted):
                listed = [wanted] if subject.kind is Kind.LIST else _items(wanted)
                items = [self.operand(item, bound) for item in listed]
                _take_as_flat([subject, *items] if wanted.kind is Kind.LIST else items)
                return self.boolean(self.any([self.same(subject, x) for x in items]))
            case tree.Interval():
                sides = [
                    self.strict(sign, [subject, self.operand(end, bound)])
                    for sign, end in test.comparisons()
                ]
                return self.three_valued(False, sides)
            case tree.OneOf(options):
                return self.three_valued(True, [self.truth(subject, x, bound) for x in options])
            case tree.Not(negated, three_valued=True):
                return self.strict("not", [self.truth(subject, negated, bound)])
            case tree.Not(negated):
                return self.boolean(z3.Not(z3.Or(subject.null, self.test(subject, negated, bound))))
            case tree.Predicate(constraint):
                return self.three_valued(
                    True, [self.expression(constraint, {**bound, SUBJECT: subject})]
                )
        raise BeyondAnalysis

    def three_valued(self, decisive: bool, terms: list[Term]) -> Term:
        terms = [_as(Kind.BOOLEAN, term) for term in terms]
        if len(terms) == 1 and terms[0].kind is Kind.BOOLEAN:
            return terms[0]
        settled = self.any([self.has_answer(term, decisive) for term in terms])
        unknown = self.any([term.null if term.kind is Kind.BOOLEAN else self.yes for term in terms])
        null = unknown if unknown is self.no else self.all([self.negated(settled), unknown])
        return Term(settled if decisive else self.negated(settled), null, Kind.BOOLEAN)


def _as(kind: Kind, term: Term) -> Term:
    """An item with no declared type as a term of that kind, which is null if it is of another."""
    return term.value.view(kind) if term.kind is Kind.ANY and kind is not Kind.NULL else term


def _in_milliseconds(term: Term) -> Term:
    """DMN compares times to the millisecond."""
    return term._replace(value=term.value / 1000) if term.kind in CLOCK_KINDS else term


def _fitted(function: str, terms: list[Term]) -> list[Term]:
    """Each such item as the one kind that the function can take there."""
    if function == "count" and isinstance(terms[0].value, Items):
        return terms
    fitting = forms(function, [term.kind for term in terms], (Kind.ANY,))
    if len(fitting) != 1 or any(term.kind in (Kind.LIST, Kind.CONTEXT) for term in terms):
        raise BeyondAnalysis
    _take_as_flat(terms if any(fitting[0].names) else [])  # a function takes `["a"]` for `"a"`
    return [*map(_as, fitting[0].taking(len(terms)), terms)]


def _take_as_flat(terms: list[Term]) -> None:
    for term in terms:
        if term.kind is Kind.ANY:
            term.value.items.take_as_flat()


def _is_number(formula: Formula) -> bool:
    return bool(z3.is_int_value(formula) or z3.is_rational_value(formula))


def _is_long(value: Value) -> bool:
    return isinstance(value, Decimal) and len(value.as_tuple().digits) > 20


def _items(expr: Expr) -> list[Expr]:
    if isinstance(expr, Literal) and expr.kind is Kind.LIST:
        return [Literal(item) for item in expr.value]
    return list(expr.arguments) if isinstance(expr, Apply) and expr.function == "[]" else [expr]
