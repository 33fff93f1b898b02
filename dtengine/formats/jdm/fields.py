"""The values that go from node to node, as expressions over tables' outputs and the request."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from dtengine import feel
from dtengine.feel import FALSE, NULL, ZEN, Apply, Expr, Kind, Literal, Name
from dtengine.formats.common import with_text
from dtengine.formats.jdm.terms import Path, choice, is_defined, is_of, joined, member
from dtengine.model import (
    UNDECLARED,
    Domain,
    HitPolicy,
    Requirement,
    Rule,
    Section,
    Table,
    action_from,
)
from dtengine.position import Position


class Field(NamedTuple):
    """A field that is set to null hides the one below it, and one that is not set does not."""

    value: Expr
    is_set: Expr
    may_be_object: bool = True

    def over(self, below: "Field") -> "Field":
        if self.is_set == FALSE or below.is_set == FALSE:
            return below if self.is_set == FALSE else self._replace(value=self.or_else(NULL))
        top = self
        if self.may_be_object and below.may_be_object and self.value != below.value:
            merged = feel.apply("zen merge", below.value, self.value)
            top = self._replace(value=choice(is_of(self.value, Kind.CONTEXT), merged, self.value))
        is_set = joined("or", [self.is_set, below.is_set])
        return Field(top.or_else(below.value), is_set, self.may_be_object or below.may_be_object)

    def beside(self, other: "Field") -> "Field":
        """From two branches. We cannot tell whether ZEN has kept a null until here."""
        is_there = is_defined(self.value)
        if other.value in (NULL, self.value) or self.is_set == is_there:
            return self.over(other)
        unsure = feel.apply("zen agreed", NULL, other.value)
        return self._replace(value=choice(is_there, self.value, unsure)).over(other)

    def agreed(self, other: "Field") -> "Field":
        """ZEN merges a graph's ends in place, so with three ends, any of them may win."""
        return self._replace(value=feel.apply("zen agreed", self.value, other.value)).over(other)

    def only_if(self, condition: Expr) -> "Field":
        is_set = joined("and", [condition, self.is_set])
        return UNSET if is_set == FALSE else self._replace(is_set=is_set)

    def or_else(self, other: Expr) -> Expr:
        is_plain = other == NULL and self.is_set == is_defined(self.value)
        return self.value if is_plain else choice(self.is_set, self.value, other)


UNSET = Field(NULL, FALSE, may_be_object=False)
Join = Callable[[Field, Field], Field]


def if_defined(value: Expr) -> Field:
    return Field(value, is_defined(value), value.kind in (Kind.ANY, Kind.CONTEXT))


class Result(NamedTuple):
    """What one node gives. Parts that need tables of their own are made only when asked for."""

    fields: Sequence[tuple[Path, Callable[[], Field]]]
    whole: Callable[[], Expr]

    def at(self, path: Path) -> Field:
        near = [(p, field) for p, field in self.fields if p[: len(path)] == path[: len(p)]]
        exact = [field() for p, field in near if p == path]
        if len(near) == len(exact) <= 1:
            return exact[0] if exact else UNSET
        value = member(self.whole(), path)
        return Field(value, joined("or", [is_defined(value), *(each.is_set for each in exact)]))


class Names:
    """What each name in those expressions stands for."""

    def __init__(self, schema: Mapping[str, Domain | None]) -> None:
        self.schema = {name: domain for name, domain in schema.items() if domain}
        self.not_followed = tuple(name for name, domain in schema.items() if not domain)
        self.sources: dict[str, Requirement] = {}  # all other names are fields of the request
        self.tables: list[Table] = []  # all that have been made, listed or not
        self.shadowed: set[str] = set()  # fields of the request that a node may set
        self.wholes: set[str] = set()  # those of them that are read by their parts
        self.rounded: set[Table] = set()  # the tables whose numbers can have endless digits
        self.opaque: set[Table] = set()  # those with a part that is not understood

    def given(self, path: Path) -> Name:
        name = ".".join(path)
        return Name(name, self.schema.get(name, UNDECLARED).kind)

    def is_given(self, value: Expr) -> bool:
        return isinstance(value, Name) and value.name not in self.sources

    def fed(self, table: Table, output: str) -> Name:
        name = f"[{table.name}] {output}".replace("`", "'")
        source = Requirement(table, (output,) * (len(table.outputs) > 1), hides=True)
        while self.sources.setdefault(name, source) != source:
            name += "'"
        return Name(name, Kind.LIST if table.hit.returns_lists else table.output_kind(output))

    def named(self, name: str, expr: Expr, where: Position) -> Expr:
        """The expression as a decision of its own, so that all who read it share it."""
        if isinstance(expr, Literal | Name):
            return expr
        return self.fed(self.formula(name, {name: expr}, where), name)

    def merged(self, path: Path, fields: list[Field], join: Join, where: Position) -> Field:
        """The first is on top."""
        name, fields = ".".join(path), [each for each in fields if each != UNSET]
        values = {each.value for each in fields}
        if len(values) > 1 and self.given(path) in values:
            self.shadowed.add(name)
        found = reduce(lambda below, top: join(top, below), reversed(fields), UNSET)
        value = self.named(name, found.value, where)
        if all(each.is_set == is_defined(each.value) for each in fields):
            return Field(value, is_defined(value), found.may_be_object)
        return Field(value, self.named(f"{name} is set", found.is_set, where), found.may_be_object)

    def formula(self, name: str, outputs: Mapping[str, Expr], where: Position) -> Table:
        rule = Rule(1, Section.RULES, (), action_from(outputs), position=where)
        domains = dict.fromkeys(outputs, UNDECLARED)
        table = Table(name, {}, domains, (), (rule,), HitPolicy.FIRST, position=where, dialect=ZEN)
        return self.with_inputs(table, self.sources)

    def with_inputs(self, table: Table, sources: Mapping[str, Requirement]) -> Table:
        """A table's inputs are the names that it reads."""
        parts = table.nodes()
        read = {x.name: x.kind for x in parts if type(x) is Name and x.name != feel.SUBJECT}
        inputs = {name: Domain(kind, nullable=True) for name, kind in read.items()}
        inputs |= {
            name: self.schema[name]
            for name, kind in read.items()
            if name not in sources and kind is not Kind.ANY
        }
        inputs = {name: with_text(domain) for name, domain in inputs.items()}
        requires = {name: sources[name] for name in read if name in sources}
        self.tables.append(table := replace(table, inputs=inputs, requires=requires))
        if any(type(x) is Apply and x.function in ("/", "mean", "**", "zen power") for x in parts):
            self.rounded.add(table)
        if any(type(x) is feel.Unsupported for x in parts):
            self.opaque.add(table)
        return table
