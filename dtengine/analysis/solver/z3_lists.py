"""A list, for z3: a length, and functions from a position to the item that is there."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import z3

from dtengine.analysis import BeyondAnalysis, Segments
from dtengine.analysis.solver.z3_terms import Formula, Read, Term, sort_of, value_from
from dtengine.analysis.solver.z3_texts import Text
from dtengine.feel import ORDERED, Expr, Kind, Literal, Type, Value
from dtengine.model import Domain

ITEM_KINDS = (Kind.NUMBER, Kind.TEXT, Kind.BOOLEAN, Kind.DATE)
MOST_QUESTIONS = 24  # of `some` and `every` about one list. z3 gets slow, so more stay opaque
_LONGEST_EXAMPLE = 2_000
_FACTORS = (1, 0, 2, 10, 100, 1_000)
_NULL = -1  # an item's tag is this, or its place in ITEM_KINDS, or else it is of another kind


class Member(NamedTuple):
    """`list contains` with a fixed value is a yes/no variable, so a table can have hundreds."""

    holds: Formula
    name: str
    is_the_item: Callable[[], Formula]


class Items:
    def __init__(
        self, type: Type, context: Formula, within: Callable[[Term, Domain], Formula]
    ) -> None:
        self.length, self.position = z3.FreshInt(ctx=context), z3.FreshInt(ctx=context)
        self.within = within
        self.facts: list[Formula] = [self.length >= 0]
        self.terms: list[Term] = []  # all that was asked of an item
        self.texts: list[Text] = []
        self.questions: set[Expr] = set()
        self.products: dict[frozenset[int], tuple[Formula, Formula, Formula]] = {}
        self.members: dict[Literal, Member] = {}
        self.loose: dict[Literal, Member] = {}  # those that the last question left without meaning
        self.may_be_flat = False  # it is set by one who will report that assumption
        self.is_flat = False  # some answer holds only if no item is a list
        self.item = Item(self, type.item or Type(), z3.BoolVal(False, context))

    def take_as_flat(self) -> None:
        if not self.may_be_flat:
            raise BeyondAnalysis
        self.is_flat = True

    def function(self, sort: Formula) -> Formula:
        return z3.FreshFunction(self.position.sort(), sort)(self.position)

    def some(self, holds: Formula) -> Formula:
        return z3.Exists(
            self.position, z3.And(self.position >= 0, self.position < self.length, holds)
        )

    def admit(self, question: Expr) -> None:
        if question not in self.questions and len(self.questions) == MOST_QUESTIONS:
            raise BeyondAnalysis
        self.questions.add(question)

    def member(self, value: Literal, is_the_item: Callable[[], Formula]) -> Formula:
        if value not in self.members:
            holds = z3.FreshBool(ctx=self.length.ctx)
            self.members[value] = Member(holds, str(holds), cache(is_the_item))
            self.facts.append(z3.Implies(holds, self.length > 0))
        return self.members[value].holds

    def product(self, a: Formula, b: Formula) -> Formula:
        """z3 cannot multiply unknowns for every item, so a proof lets the product be any number."""
        key = frozenset((a.get_id(), b.get_id()))
        if key not in self.products:
            self.products[key] = self.function((a * b).sort()), a, b
        return self.products[key][0]

    def meanings(self, symbols: set[str]) -> list[Formula]:
        """What a question's members mean, if it asks more of the list, and they are few."""
        asked = {value: each for value, each in self.members.items() if each.name in symbols}
        is_exact = str(self.length) in symbols and len(asked) <= MOST_QUESTIONS
        self.loose = {} if is_exact else asked
        return [x.holds == self.some(x.is_the_item()) for x in asked.values() if is_exact]

    def preferences(self) -> list[Formula]:
        """A short list, with no nulls, and plain numbers."""
        numbers = [term.value for term in self.terms if term.kind is Kind.NUMBER]
        reals = [number for number in numbers if number.is_real()]
        each = [z3.Not(term.null) for term in self.terms]
        each += [z3.IsInt(real * scale) for scale in (1, 100, 10**12) for real in reals]
        each += [number >= least for least in (1, 0) for number in numbers]
        for product, a, b in self.products.values():  # it is right where one factor is known
            ways = [z3.And(x == n, product == n * y) for n in _FACTORS for x, y in ((b, a), (a, b))]
            each += ways[0], z3.Or(ways)
        preferences = [self.length <= n for n in (*range(8), *(2**n for n in range(3, 11)))]
        preferences += (z3.Not(member.holds) for member in self.loose.values())
        return preferences + [z3.Not(self.some(z3.Not(preference))) for preference in each]

    def example(self, read: Read) -> list[Value]:
        if (length := read(self.length).as_long()) > _LONGEST_EXAMPLE:
            raise BeyondAnalysis

        def item(n: int) -> Value:
            place = self.position, z3.IntVal(n, self.position.ctx)
            return self.item.example(lambda formula: read(z3.substitute(formula, place)))

        held = [x.value for x, member in self.loose.items() if z3.is_true(read(member.holds))]
        return [*held, *map(item, range(len(held), length))]


class Item:
    """An item, or a part of one. If no type is declared, it may be of any kind."""

    def __init__(self, items: Items, type: Type, is_in_null: Formula) -> None:
        self.items, self.type = items, type
        self.domain: Domain = getattr(type.allows, "domain", Domain(type.kind))
        self.tag = items.function(items.position.sort())
        self.null = z3.Or(is_in_null, self.tag == _NULL)
        self.parts: dict[str, Item] = {}
        self.views: dict[Kind, Term] = {}
        self.text: Text | None = None

    def term(self) -> Term:
        if self.type.kind in ITEM_KINDS:
            return self.view(self.type.kind)
        if self.type.kind not in (Kind.ANY, Kind.CONTEXT):
            raise BeyondAnalysis
        return Term(self, self.null, self.type.kind)

    def part(self, key: str) -> "Item":
        if key not in self.parts:
            has_no_parts = z3.Or(
                self.null, z3.And(self.tag >= 0, self.tag < ITEM_KINDS.index(Kind.DATE))
            )
            self.parts[key] = Item(self.items, dict(self.type.parts).get(key, Type()), has_no_parts)
        return self.parts[key]

    def view(self, kind: Kind) -> Term:
        """As a term of that kind, which is null where the item is of another."""
        if kind not in ITEM_KINDS or self.type.kind not in (kind, Kind.ANY):
            raise BeyondAnalysis
        if kind not in self.views:
            items, is_typed = self.items, self.type.kind is kind
            domain = self.domain if is_typed else Domain(kind)
            null = self.null if is_typed else z3.Or(self.null, self.tag != ITEM_KINDS.index(kind))
            self.views[kind] = term = Term(items.function(sort_of(domain, null.ctx)), null, kind)
            if kind is Kind.TEXT:
                self.text = Text(term.value, items.facts)
                items.texts.append(self.text)
            items.terms.append(term)
            items.facts.append(z3.ForAll(items.position, items.within(term, domain)))
        return self.views[kind]

    def example(self, read: Read) -> Value:
        if z3.is_true(read(self.null)):
            return None
        for kind, term in self.views.items():
            if not z3.is_true(read(term.null)):
                text = self.text if kind is Kind.TEXT else None
                return text.example(read) if text else value_from(read(term.value), kind)
        if self.type.kind is Kind.CONTEXT or self.parts:
            keys = [*dict(self.type.parts), *self.parts]
            return {key: self.part(key).example(read) for key in keys}
        if self.type.kind is Kind.ANY:  # of a kind that nobody asked about
            return 0 if Kind.NUMBER not in self.views else {} if self.text else "other"
        samples = Segments(self.domain).items if self.type.kind in (Kind.BOOLEAN, *ORDERED) else []
        return samples[0].sample if samples else None
