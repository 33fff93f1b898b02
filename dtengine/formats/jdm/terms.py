"""The parts of a translated ZEN expression.

Where FEEL gives null, as for `null > 1`, ZEN fails, and all of the expression fails with it. So
each part is a `Term`: a FEEL value, and what must be true for ZEN to come to that value. The
functions here build such conditions, and work out those that are constant.
"""

from collections.abc import Iterable
from typing import NamedTuple

from dtengine import feel
from dtengine.feel import FALSE, NULL, TRUE, Apply, Equals, Expr, In, Kind, Literal, Test, tree

Path = tuple[str, ...]


class Term(NamedTuple):
    value: Expr
    needs: tuple[Expr, ...] = ()
    when_true: Expr | None = None  # a shorter form of `holds`

    @property
    def works(self) -> Expr:
        return joined("and", self.needs)

    @property
    def holds(self) -> Expr:
        """True if ZEN does not fail, and gives true."""
        is_true = (
            self.value if self.value.kind is Kind.BOOLEAN else passes(self.value, Equals(TRUE))
        )
        return self.when_true or joined("and", [*self.unless_null, is_true])

    @property
    def unless_null(self) -> tuple[Expr, ...]:
        """What it needs besides a value that is not null."""
        return tuple(need for need in self.needs if need != is_defined(self.value))

    def of(self, kind: Kind) -> "Term":
        return self._replace(needs=(*self.needs, is_of(self.value, kind)))


FAILS = Term(NULL, (FALSE,))


def joined(word: str, parts: Iterable[Expr]) -> Expr:
    neutral, decisive = (TRUE, FALSE) if word == "and" else (FALSE, TRUE)
    flat: list[Expr] = []
    for part in parts:
        flat += part.arguments if type(part) is Apply and part.function == word else [part]
    kept = [part for part in dict.fromkeys(flat) if part != neutral]
    if decisive in kept or not kept:
        return decisive if kept else neutral
    return feel.boolean(word, *kept) if kept[1:] else kept[0]


def negated(condition: Expr) -> Expr:
    if condition in (TRUE, FALSE):
        return Literal(condition == FALSE)
    return feel.boolean("not", condition)


def choice(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    if isinstance(condition, Literal) or then == otherwise:
        return then if condition == TRUE else otherwise
    return feel.apply("if", condition, then, otherwise)


def passes(value: Expr, test: Test) -> Expr:
    is_fixed = isinstance(value, Literal) and feel.is_constant(test)
    return Literal(feel.evaluate(In(value, test), {})) if is_fixed else In(value, test)


def is_defined(value: Expr) -> Expr:
    """Where the needs of its term are met."""
    match value:
        case In(three_valued=False) | Apply("[]" | "is defined") | tree.Loop("for"):
            return TRUE
        case Apply("zen flatten" | "count", (items,)) if items.kind is Kind.LIST:
            return is_defined(items)
    return feel.apply("is defined", value)


def is_of(value: Expr, kind: Kind) -> Expr:
    if value.kind is Kind.ANY:
        return tree.Typed(value, feel.Type(kind), asks=True)
    return is_defined(value) if value.kind is kind else FALSE


def member(whole: Expr, path: Iterable[str | int]) -> Expr:
    for key in path:
        whole = feel.apply("zen get", whole, Literal(key))
    return whole


def with_fields(fields: Iterable[tuple[Path, Expr]]) -> Expr:
    """A new object. A later field goes into an earlier one, or takes its place."""
    whole: Expr = Literal({})
    for path, value in fields:
        whole = feel.apply("zen put", whole, Literal(".".join(path)), value)
    return whole
