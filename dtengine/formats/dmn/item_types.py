"""Item definitions, allowed values and type names, as domains."""

from dataclasses import dataclass, field, replace

from dtengine import feel, limits
from dtengine.errors import TableError
from dtengine.feel import ANYTHING, DMN, Kind, Scope
from dtengine.formats.common import TYPES
from dtengine.formats.common.xml_document import Element
from dtengine.formats.dmn import elements as xml
from dtengine.i18n import _
from dtengine.model import UNDECLARED, Domain
from dtengine.text import excerpt

# Camunda's names, and those of DMN 1.1, for the types that we know by another.
_ALIASES = {
    "long": "integer",
    "short": "integer",
    "double": "number",
    "float": "number",
    "decimal": "number",
    "datetime": "date and time",
    "daytimeduration": "days and time duration",
    "yearmonthduration": "years and months duration",
}


@dataclass(frozen=True)
class Type:
    domain: Domain = UNDECLARED
    parts: dict[str, "Type"] = field(default_factory=dict)  # of a structure
    item: "Type | None" = None  # of a collection
    guesses: tuple[str, ...] = ()  # what was declared and not understood, for the report

    @property
    def is_known(self) -> bool:
        return self.domain.kind is not Kind.ANY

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
        try:
            test = feel.read_test(text, Scope(dialect=DMN), kind)
        except TableError:
            test = None
        if test is None or not feel.is_constant(test):
            guess = _(
                "the allowed values `{text}` are not understood, so any are allowed",
                text=excerpt(text),
            )
            return replace(self, guesses=(*self.guesses, guess))
        kinds = set(map(feel.kind_of, feel.constants(test))) - {Kind.NULL}
        if kind is Kind.ANY and len(kinds) == 1:
            return Type(Domain(kinds.pop()), guesses=self.guesses).within(allowed)
        nullable = self.domain.nullable or feel.names_null(test)
        return replace(self, domain=replace(self.domain, test=test, nullable=nullable))


def with_text(domain: Domain) -> Domain:
    """With the declaration that a table in one of our own formats would have."""
    words = ["integer" if domain.whole else str(domain.kind)]
    words += [] if domain.test is ANYTHING else [feel.unparse_test(domain.test)]
    says_null = domain.kind is Kind.ANY or feel.names_null(domain.test)
    return replace(domain, text=" ".join(words) + ", null" * (domain.nullable and not says_null))


def list_of(item: Type) -> Type:
    return Type(Domain(Kind.LIST), item=item, guesses=item.guesses)


def structure(parts: dict[str, Type]) -> Type:
    return Type(Domain(Kind.CONTEXT), parts)


class Types:
    """The types of one file."""

    def __init__(self, root: Element) -> None:
        self._items = {xml.attribute(e, "name"): e for e in xml.children(root, "itemDefinition")}
        self._known: dict[str, Type] = {}

    def of(self, element: Element | None) -> Type:
        return self._named(xml.attribute(element, "typeRef"), 0)

    def _named(self, reference: str, depth: int) -> Type:
        name = reference if reference in self._items else reference.rpartition(":")[2]
        if name not in self._items:
            word = name.lower().removeprefix("feel.") or "any"
            if domain := TYPES.get(_ALIASES.get(word, word)):
                return Type(domain)
            return Type(guesses=(_("the type `{name}` is not defined here", name=excerpt(name)),))
        if name not in self._known:
            self._known[name] = Type()  # a recursive type is untyped inside itself
            self._known[name] = self._defined(self._items[name], depth + 1)
        return self._known[name]

    def _defined(self, item: Element, depth: int) -> Type:
        limits.NESTING.enforce(depth)
        components = xml.children(item, "itemComponent")
        parts = {xml.attribute(c, "name"): self._defined(c, depth + 1) for c in components}
        base = xml.content(xml.child(item, "typeRef")) or xml.attribute(item, "typeRef")
        found = structure(parts) if parts else self._named(base, depth)
        found = found.within(xml.child(item, "allowedValues"))
        if item.get(xml.WHOLE) == "true" and found.domain.kind is Kind.NUMBER:
            found = replace(found, domain=replace(found.domain, whole=True))
        if item.get(xml.NULLABLE) == "true":
            found = replace(found, domain=replace(found.domain, nullable=True))
        if item.get("isCollection") == "true":
            found = list_of(found)
        return found.within(xml.child(item, "typeConstraint"))
