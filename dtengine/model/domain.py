"""The values that an input or an output may take."""

from dataclasses import field, replace
from functools import cached_property

from dtengine import feel
from dtengine.feel import ANYTHING, Equals, Interval, Kind, Literal, Test, Type, Value
from dtengine.records import record


@record
class Domain:
    kind: Kind
    test: Test = ANYTHING
    whole: bool = False  # integers only
    nullable: bool = False
    text: str = field(default="", compare=False)  # as declared; empty if it was not
    # What only DMN declares. Proofs leave these out, and so cover more values than there are.
    shape: Type = field(default=Type(), compare=False)  # of a list's items, or a context's parts
    condition: Test = ANYTHING  # such as `string length(?) < 5`

    def __contains__(self, value: Value) -> bool:
        if value is None:
            return self.nullable
        if self.kind not in (Kind.ANY, feel.kind_of(value)):
            return False
        if self.whole and not isinstance(value, int):
            return False
        is_listed = type(value) in (int, str) and value in self._listed_set
        return is_listed or feel.passes(value, self.test, {})

    def allows(self, value: Value) -> bool:
        """Whether it is in the domain, and also has its shape and meets its condition."""
        if value is None or self.is_plain or value not in self:
            return value in self
        return feel.conforms(value, self.shape) and feel.passes(value, self.condition, {})

    @cached_property
    def type(self) -> Type:
        return Type(self.kind) if self.shape.kind is Kind.ANY else self.shape

    @cached_property
    def is_plain(self) -> bool:
        return self.shape == Type() and self.condition == ANYTHING

    @cached_property
    def unlisted(self) -> "Domain":
        """Any value of the type."""
        text, shape = "integer" * self.whole, _without_lists(self.shape)
        return replace(self, test=ANYTHING, condition=ANYTHING, text=text, shape=shape)

    def __str__(self) -> str:
        return self.text or self.kind

    @cached_property
    def listed(self) -> tuple[Value, ...]:
        """The values in their declared order, if the domain is a list of them."""
        choices = feel.options(self.test)
        values = [
            c.value for c in choices if isinstance(c, Equals) and isinstance(c.value, Literal)
        ]
        if len(values) < len(choices):
            return ()
        return tuple(literal.value for literal in values if literal.value is not None)

    @cached_property
    def _listed_set(self) -> frozenset[int | str]:
        """It spares most values a walk through a long list, such as one of countries."""
        return frozenset(value for value in self.listed if type(value) in (int, str))


@record
class Allowed:
    """A type's allowed values. Unlike a bound method, it equals that of another file's type."""

    domain: Domain

    def __call__(self, value: Value) -> bool:
        return self.domain.allows(value)


def _without_lists(type: Type) -> Type:
    """With no list of allowed values, for its items and parts too."""
    allows = Allowed(type.allows.domain.unlisted) if isinstance(type.allows, Allowed) else None
    parts = tuple((key, _without_lists(part)) for key, part in type.parts)
    return type._replace(allows=allows, item=type.item and _without_lists(type.item), parts=parts)


def domain_for(type: Type) -> Domain:
    domain = type.allows.domain if isinstance(type.allows, Allowed) else Domain(type.kind)
    return replace(domain, shape=type._replace(allows=None)) if type.item or type.parts else domain


UNDECLARED = Domain(Kind.ANY, nullable=True)
YES_OR_NO = Domain(Kind.BOOLEAN)


def up_to(most: int) -> Domain:
    test = Interval(Literal(0), Literal(most), True, True)
    return Domain(Kind.NUMBER, test, whole=True, text=f"0..{most}")
