"""Item definitions, allowed values and type names, as domains."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from dtengine import feel, limits
from dtengine.errors import TableError
from dtengine.feel import DMN, KINDS_BY_NAME, Kind, Scope, as_constant
from dtengine.formats.common import TYPES, with_text
from dtengine.formats.common.xml_document import Element
from dtengine.formats.dmn import elements as xml
from dtengine.i18n import _
from dtengine.model import UNDECLARED, Allowed, Domain, Table
from dtengine.text import excerpt

# Camunda's names for the types that we know by another.
_ALIASES = {"long": "integer", "short": "integer"}
_ALIASES |= {"double": "number", "float": "number", "decimal": "number"}


@dataclass(frozen=True)
class _Recursive:
    """A type inside itself. Its paths stop there, so the checker takes it for untyped."""

    name: str
    known: Mapping[str, "Type"] = field(compare=False)

    def __call__(self) -> feel.Type:
        return self.known[self.name].in_feel._replace(same_as=None)


@dataclass(frozen=True)
class Type:
    domain: Domain = UNDECLARED
    parts: dict[str, "Type"] = field(default_factory=dict)  # of a structure
    item: "Type | None" = None  # of a collection
    result: "Type | None" = None  # of a function
    same_as: "_Recursive | None" = None  # where a type holds itself
    guesses: tuple[str, ...] = ()  # what was declared and not understood, for the report

    @property
    def is_known(self) -> bool:
        return self.domain.kind is not Kind.ANY

    @cached_property
    def in_feel(self) -> feel.Type:
        domain, parts = self.domain, tuple((k, part.in_feel) for k, part in self.parts.items())
        is_narrowed = domain.whole or domain != domain.unlisted
        allows = Allowed(replace(domain, shape=feel.Type())) if is_narrowed else None
        item = self.item.in_feel if self.item else None
        return feel.Type(domain.kind, item, parts, same_as=self.same_as, allows=allows)

    def flattened(self, name: str) -> dict[str, "Type"]:
        """The type under its name, and each part under its path, such as `Client.age`."""
        found = {name: self}
        for key, part in self.parts.items():
            found |= part.flattened(f"{name}.{key}")
            limits.TYPE_PARTS.enforce(len(found))
        return found

    def within(self, allowed: Element | None) -> "Type":
        """Narrowed to `allowedValues`, `inputValues` or `outputValues`."""
        text, kind = xml.text_of(allowed), self.domain.kind
        if text in ("", "-"):
            return self
        if self.item and not re.search(r"\?|\[[^.]*\]", text):  # they are values of its items
            return replace(self, item=self.item.within(allowed))
        try:
            test = as_constant(feel.read_test(text, Scope(dialect=DMN), kind))
        except TableError:
            test = None
        if test is None or feel.names(test) or feel.Mistake in map(type, feel.walk(test)):
            guess = _(
                "the allowed values `{text}` are not understood, so any are allowed",
                text=excerpt(text),
            )
            return replace(self, guesses=(*self.guesses, guess))
        if not feel.is_constant(test):
            guess = _("values outside `{text}` were checked too", text=excerpt(text))
            domain = replace(self.domain, condition=test)
            return replace(self, domain=domain, guesses=(*self.guesses, guess))
        kinds = set(map(feel.kind_of, feel.constants(test))) - {Kind.NULL}
        if kind is Kind.ANY and len(kinds) == 1:
            return Type(Domain(kinds.pop()), guesses=self.guesses).within(allowed)
        nullable = self.domain.nullable or feel.names_null(test)
        return replace(self, domain=replace(self.domain, test=test, nullable=nullable))


def domain_of(type: Type) -> Domain:
    """As a table holds it. No example can have a function or a range, so those may be null."""
    domain = with_text(type.domain)
    if type.item or type.parts:
        return replace(domain, shape=type.in_feel._replace(allows=None))
    return replace(domain, nullable=True) if domain.kind in (Kind.FUNCTION, Kind.RANGE) else domain


def _list_of(item: Type) -> Type:
    return Type(Domain(Kind.LIST), item=item, guesses=item.guesses)


def structure(parts: dict[str, Type]) -> Type:
    return Type(Domain(Kind.CONTEXT), parts)


class Types:
    """The types of one file."""

    def __init__(self, root: Element, imported: Mapping[str, "Types"]) -> None:
        self._imported = imported  # by the name of the import
        self._items = {xml.attribute(e, "name"): e for e in xml.children(root, "itemDefinition")}
        self._known: dict[str, Type] = {}

    def of(self, element: Element | None) -> Type:
        return self._named(xml.attribute(element, "typeRef"), 0)

    def in_feel(self, name: str) -> feel.Type | None:
        found = self._own(name, 0)
        return found.in_feel if found else None

    def names(self) -> Iterator[str]:
        """Those of the types, and of their parts."""
        for item in self._items.values():
            yield from (xml.attribute(e, "name") for e in (item, *item.iter("{*}itemComponent")))
        for types in self._imported.values():
            yield from types.names()

    def _own(self, name: str, depth: int) -> Type | None:
        if name not in self._items:
            found = (
                types._own(name.removeprefix(f"{prefix}."), depth)
                for prefix, types in self._imported.items()
            )
            return next(filter(None, found), None)
        if name not in self._known:
            self._known[name] = Type(same_as=_Recursive(name, self._known))
            self._known[name] = self._defined(self._items[name], depth + 1)
        return self._known[name]

    def _named(self, reference: str, depth: int) -> Type:
        name = reference.rpartition(":")[2]
        if own := self._own(reference, depth) or self._own(name, depth):
            return own
        word = name.lower().removeprefix("feel.") or "any"
        if domain := TYPES.get(_ALIASES.get(word) or KINDS_BY_NAME.get(word, word)):
            return Type(domain)
        return Type(guesses=(_("the type `{name}` is not defined here", name=excerpt(name)),))

    def _defined(self, item: Element, depth: int) -> Type:
        limits.NESTING.enforce(depth)
        components = xml.children(item, "itemComponent")
        parts = {xml.attribute(c, "name"): self._defined(c, depth + 1) for c in components}
        base = xml.content(xml.child(item, "typeRef")) or xml.attribute(item, "typeRef")
        found = structure(parts) if parts else self._named(base, depth)
        if (function := xml.child(item, "functionItem")) is not None:
            result = self._named(xml.attribute(function, "outputTypeRef"), depth + 1)
            found = Type(Domain(Kind.FUNCTION), result=result)
        found = found.within(xml.child(item, "allowedValues"))
        if item.get(xml.WHOLE) == "true" and found.domain.kind is Kind.NUMBER:
            found = replace(found, domain=replace(found.domain, whole=True))
        if item.get(xml.NULLABLE) == "true":
            found = replace(found, domain=replace(found.domain, nullable=True))
        if item.get("isCollection") == "true":
            found = _list_of(found)
        return found.within(xml.child(item, "typeConstraint"))


def type_of(table: Table) -> Type:
    """The type of a table's whole value."""
    if table.hit.returns_many and not table.hit.returns_lists:
        (domain,) = table.outputs.values()
        ranks = table.hit.endswith(("min", "max"))
        return Type(replace(domain, nullable=False) if ranks else Domain(Kind.NUMBER))
    parts = {name: _output_type(table, name) for name in table.outputs}
    one = structure(parts) if len(parts) > 1 else parts.popitem()[1]
    if table.value_kind is not Kind.ANY:  # a list of one comes out of its list
        return _list_of(Type()) if table.value_kind is Kind.LIST else Type()
    return _list_of(one) if table.hit.returns_lists else one


def _output_type(table: Table, name: str) -> Type:
    domain = table.outputs[name]
    if domain.kind is Kind.ANY and (kind := table.output_kind(name)) is not Kind.ANY:
        domain = Domain(kind)
    gives_null = any(action.expr(name).kind is Kind.NULL for action in table.actions())
    return Type(replace(domain, nullable=gives_null or domain.kind is Kind.ANY))
