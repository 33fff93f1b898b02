"""From ZEN's syntax to terms, which are in FEEL."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from dtengine import feel, limits
from dtengine.errors import TableError
from dtengine.feel import FALSE, NULL, TRUE, Apply, Equals, Expr, In, Kind, Literal, Test, tree
from dtengine.feel.builder import MistakeError
from dtengine.formats.jdm.parser import CLOSURES, Syntax
from dtengine.formats.jdm.terms import (
    FAILS,
    Path,
    Term,
    choice,
    is_defined,
    is_of,
    joined,
    member,
    negated,
    passes,
    with_fields,
)
from dtengine.i18n import _

NUMBER, TEXT, BOOLEAN, LIST, ANY = Kind.NUMBER, Kind.TEXT, Kind.BOOLEAN, Kind.LIST, Kind.ANY

_MOST_NODES = 5_000  # a term repeats its parts in its needs, so nesting can multiply them
# Each has a FEEL function with the same meaning, for arguments of this kind.
_AS_IN_FEEL = {"abs": "abs", "floor": "floor", "ceil": "ceiling"}
_ON_TEXTS = {"upper": "upper case", "lower": "lower case", "trim": "trim"}
_AFFIXES = {"startsWith": "starts with", "endsWith": "ends with"}
_OF_NUMBERS = {"min": "min", "max": "max", "avg": "mean", "median": "median", "sum": "sum"}
_ROUNDINGS = {"round": "round half up", "trunc": "round down"}
_ZENS_OWN = ("len", "flatten", "keys", "values", "date", "time", "type", "number", "string")
_PLAIN_PATTERN = re.compile(r"(?!.*(\(\?|\[\[|-\[|&&|\{(?!\d)|[*+?}]\+))([^\\]|\\[d.+*?()|$^-])*")


def not_translated(name: str) -> TableError:
    return TableError(_("ZEN's `{name}` is not translated, in this form", name=name))


def _strict(function: str, *terms: Term, kind: Kind = ANY) -> Term:
    """For a function that is null just where ZEN's fails."""
    try:
        value = feel.apply(function, *(term.value for term in terms))
    except MistakeError:
        return FAILS
    if isinstance(value, Apply) and value.kind is ANY:
        value = replace(value, kind=kind)
    takes_null = function.startswith("zen")
    needs = (n for term in terms for n in (term.needs if takes_null else term.unless_null))
    return Term(value, (*needs, is_defined(value)))


def _needing(value: Expr, *terms: Term) -> Term:
    return Term(value, tuple(need for term in terms for need in term.needs))


def _equal(one: Expr, other: Expr) -> Expr:
    """Unlike in FEEL, it is never null, and no list or object equals another."""
    one, other = (other, one) if isinstance(one, Literal) else (one, other)
    if isinstance(other, Literal):
        return FALSE if other.kind in (LIST, Kind.CONTEXT) else passes(one, Equals(other))
    is_same = In(feel.boolean("=", one, other), Equals(TRUE))
    return joined("and", [is_same, *_is_single(other if one.kind is ANY else one)])


def _is_single(value: Expr) -> list[Expr]:
    return [negated(is_of(value, kind)) for kind in (LIST, Kind.CONTEXT)]


def listed(items: Expr) -> Test | None:
    match items:
        case Literal([*values]) if values and not {list, dict} & set(map(type, values)):
            return feel.one_of([Equals(Literal(value)) for value in values])
    return None


def _ordered(sign: str, left: Term, right: Term) -> Term:
    """Only numbers have an order."""
    if NUMBER not in (left.value.kind, right.value.kind):
        left, right = left.of(NUMBER), right.of(NUMBER)
    return _strict(sign, left, right)


def logic(word: str, left: Term, right: Term) -> Term:
    """The right side is worked out only where it is needed, and may then be of any type."""
    left = left.of(BOOLEAN)._replace(when_true=left.holds)
    first, last, is_and = left.holds, right.value, word == "and"
    value = joined(word, [first, last])
    if last.kind is not BOOLEAN:
        settled = feel.boolean(word, first, last) if last.kind is ANY else Literal(not is_and)
        value = choice(first, last, settled) if is_and else choice(first, settled, last)
    works = joined("or", [negated(first) if is_and else first, right.works])
    holds = joined(word, [first, joined("and", [TRUE if is_and else left.works, right.holds])])
    return Term(value, (*left.needs, works), holds)


def _arithmetic(sign: str, left: Term, right: Term) -> Term:
    if sign in "+-*":
        return _strict(sign, left, right, kind=ANY if sign == "+" else NUMBER)
    left, right = left.of(NUMBER), right.of(NUMBER)
    if sign == "^":
        is_exact = right.value in (Literal(2), Literal(3))
        return _strict("**" if is_exact else "zen power", left, right)
    if sign == "/":  # a divisor of 0 gives null, and is no error
        return _needing(_strict("/", left, right, kind=NUMBER).value, left, right)
    rest = _strict("modulo", _strict("abs", left, kind=NUMBER), _strict("abs", right, kind=NUMBER))
    is_negative = _strict("<", left, Term(Literal(0))).value
    return _needing(choice(is_negative, _strict("-", rest).value, rest.value), left, right)


@dataclass(frozen=True)
class Translator:
    """Raises TableError for what it cannot translate."""

    read: Callable[[Path], Expr]  # the value of a field
    is_given: Callable[[Expr], bool]  # whether it comes straight from the request
    bound: Mapping[str, Term] = field(default_factory=dict)  # `$` in a cell, `#` in a function
    depth: int = 0

    def term(self, syntax: Syntax) -> Term:
        limits.NESTING.enforce(self.depth)
        return within_limit(replace(self, depth=self.depth + 1)._term(syntax))

    def _term(self, syntax: Syntax) -> Term:
        term = self.term
        if (path := path_of(syntax)) and path[0] not in self.bound:
            return Term(self.read(path))
        match syntax:
            case "value", value:
                return Term(Literal(value))
            case "name", name:
                return self.bound[name]
            case "member", whole, key:
                parts = term(whole), term(key)
                return _needing(feel.apply("zen get", *(part.value for part in parts)), *parts)
            case "list", *items:
                terms = [*map(term, items)]
                return _needing(feel.apply("[]", *(each.value for each in terms)), *terms)
            case "object", *entries if not any("." in key for key, _value in entries):
                values = {key: term(value) for key, value in entries}
                fields = (((key,), each.value) for key, each in values.items())
                return _needing(with_fields(fields), *values.values())
            case "if", asked, then, otherwise:
                asked, then, otherwise = term(asked), term(then), term(otherwise)
                works = choice(asked.holds, then.works, otherwise.works)
                value = choice(asked.holds, then.value, otherwise.value)
                return Term(value, (*asked.of(BOOLEAN).needs, works))
            case "??", first, second:
                first, second = term(first), term(second)
                is_null = passes(first.value, Equals(NULL))
                works = joined("or", [negated(is_null), second.works])
                return Term(choice(is_null, second.value, first.value), (*first.needs, works))
            case "and" | "or" as word, left, right:
                return logic(word, term(left), term(right))
            case "not", operand:
                return _strict("not", term(operand).of(BOOLEAN))
            case "plus", operand:
                return term(operand)
            case "minus", operand:
                return _strict("-", term(operand), kind=NUMBER)
            case "!=" | "not in" as sign, left, right:
                opposite = term(("==" if sign == "!=" else "in", left, right))
                return Term(negated(opposite.value), opposite.needs)
            case "==", left, right:
                left, right = term(left), term(right)
                return _needing(_equal(left.value, right.value), left, right)
            case "in", left, right:
                return self._in(term(left), right)
            case "<" | "<=" | ">" | ">=" as sign, left, right:
                return _ordered(sign, term(left), term(right))
            case "+" | "-" | "*" | "/" | "%" | "^" as sign, left, right:
                return _arithmetic(sign, term(left), term(right))
            case "call", name, items, body if name in CLOSURES:
                return self._closure(name, items, body)
            case "call", name, *arguments:
                return self._call(name, *map(term, arguments))
        raise not_translated(f".{syntax[1]}()" if syntax[0] == "method" else syntax[0])

    def _in(self, left: Term, right: Syntax) -> Term:
        if right[0] == "range":
            low = _ordered(">=" if right[3] else ">", left, self.term(right[1]))
            high = _ordered("<=" if right[4] else "<", left, self.term(right[2]))
            both = _needing(joined("and", [low.value, high.value]), low, high)
            return both._replace(when_true=joined("and", [low.holds, high.holds]))
        items = self.term(right)
        if not (test := listed(items.value)):
            return _strict("zen among", left, items)
        if isinstance(left.value, tree.Variable):  # no proof could rule out a list in a list
            return Term(passes(feel.apply("zen single", left.value), test))
        found = _needing(passes(left.value, test), left, items)
        return Term(found.value, (*found.needs, *_is_single(left.value)), found.holds)

    def _call(self, name: str, *terms: Term) -> Term:
        match terms:
            case [x] if name in _AS_IN_FEEL:
                return _strict(_AS_IN_FEEL[name], x.of(NUMBER), kind=NUMBER)
            case [x] if name in _ROUNDINGS:
                return self._call(name, x, Term(Literal(0)))
            case [x, Term(Literal(int(n))) as places] if name in _ROUNDINGS and 0 <= n <= 28:
                return _strict(_ROUNDINGS[name], x.of(NUMBER), places)
            case [x] if name in _ON_TEXTS:
                return _strict(_ON_TEXTS[name], x.of(TEXT))
            case [x, y] if name in _AFFIXES:
                return _strict(_AFFIXES[name], x.of(TEXT), y.of(TEXT))
            case [x, Term(Literal(str(pattern))) as y] if name == "matches":
                if _PLAIN_PATTERN.fullmatch(pattern):  # elsewhere the two syntaxes differ
                    return _strict(name, x.of(TEXT), y)
            case [x] if name in _OF_NUMBERS:
                return _of_numbers(_OF_NUMBERS[name], x)
            case [x, y] if name == "contains":
                if test := listed(x.value):
                    return _needing(passes(y.value, test), x, y)
                return _strict("zen contains", x, y)
            case [x] if name == "len" and x.value.kind is LIST:
                return _strict("count", x)
            case [Term(Literal("now"))] if name == "date":
                return Term(feel.apply("zen date", feel.apply("now")))
            case [x] if name == "string" and self._has_no_zeros(x.value):
                return _strict("zen text", x)
            case [x] if name in _ZENS_OWN:
                return _strict(f"zen {name}", x)
        raise not_translated(f"{name}()")

    def _has_no_zeros(self, value: Expr) -> bool:
        """Whether ZEN writes it as we do, if it is a number."""
        match value:
            case Apply("count" | "zen len") | Apply("round half up", (_, Literal(0))):
                return True
        return self.is_given(value)

    def _closure(self, name: str, source: Syntax, body: Syntax) -> Term:
        source, alias = source[1:] if source[0] == "as" else (source, "#")
        items, item = self.term(source).of(LIST), tree.Variable(f"x{self.depth}", ANY, self.depth)
        each = replace(self, bound={**self.bound, alias: Term(item)}).term(body)

        def loop(word: str, body: Expr) -> Expr:
            kind = LIST if word == "for" else BOOLEAN
            return tree.Loop(word, ((item, items.value),), None, body, kind)

        def gathered(lists: Expr) -> Expr:
            return feel.apply("zen flatten", loop("for", lists))

        holds, nothing = each.holds, Literal([])
        each = each if name in ("map", "flatMap") else each.of(BOOLEAN)
        works = TRUE if each.works == TRUE else loop("every", each.works)
        if name in ("some", "none", "all") and works != TRUE:  # they stop once they know
            knows = choice(negated(holds) if name == "all" else holds, Literal([True]), nothing)
            first = member(gathered(choice(each.works, knows, Literal([False]))), [0])
            works = joined("or", [works, passes(first, Equals(TRUE))])
        kept = gathered(choice(holds, feel.apply("[]", item), nothing))
        values = {
            "some": loop("some", holds),
            "none": negated(loop("some", holds)),
            "all": loop("every", holds),
            "filter": kept,
            "count": feel.apply("count", kept),
            "one": passes(feel.apply("count", kept), Equals(Literal(1))),
            "map": loop("for", each.value),
            "flatMap": gathered(each.value),
        }
        return Term(values[name], (*items.needs, works))


def _of_numbers(function: str, items: Term) -> Term:
    if isinstance(items.value, Apply) and items.value.function == "[]":
        terms = [Term(x, items.needs).of(NUMBER) for x in items.value.arguments]
        return _strict(function, *terms, kind=NUMBER)
    items = _strict("zen numbers", items)  # FEEL would take `[1]` for the number in it
    if function == "sum":  # of no numbers, it is 0
        items = _strict("append", items, Term(Literal(0)))
    return _strict(function, items, kind=NUMBER)


def within_limit(term: Term) -> Term:
    term = term._replace(needs=tuple(need for need in dict.fromkeys(term.needs) if need != TRUE))
    if sum(len(feel.walk(part)) for part in (term.value, *term.needs)) > _MOST_NODES:
        raise TableError(_("this ZEN expression is too large to be translated; split it"))
    return FAILS if FALSE in term.needs else term


def path_of(syntax: Syntax) -> Path:
    """Of `a.b["c"]`; empty for anything else."""
    match syntax:
        case "name", name:
            return (name,)
        case "member", whole, ("value", str(key)) if path := path_of(whole):
            is_plain = re.fullmatch(r"[^.`]+", key) or path == ("$nodes",)
            return (*path, key) if is_plain else ()
    return ()
