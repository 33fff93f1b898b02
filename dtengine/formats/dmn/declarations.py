"""Writing the types and the inputs that a DMN file declares."""

from collections.abc import Mapping
from dataclasses import replace

from lxml import etree

from dtengine.feel import ANYTHING, Kind, unparse_test
from dtengine.formats.common.xml_document import Element
from dtengine.formats.dmn import elements as xml
from dtengine.model import Domain
from dtengine.standard_feel import allowed_values
from dtengine.text import printable

# DMN 1.3 is the latest version that all the common tools read.
NAMESPACE = "https://www.omg.org/spec/DMN/20191111/MODEL/"

_TYPE_NAMES = {Kind.TEXT: "string", Kind.ANY: "Any", Kind.NULL: "Any"}


def add(parent: Element, tag: str, content: str = "", **attributes: str) -> Element:
    """A new child, in its parent's namespace unless the tag has its own."""
    tag = tag if tag.startswith("{") else f"{{{etree.QName(parent).namespace}}}{tag}"
    element = etree.SubElement(parent, tag, {k: _legal(v) for k, v in attributes.items() if v})
    element.text = _legal(content) or None
    return element


def add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = add(parent, tag, **attributes)
    add(element, "text", text)
    return element


def _type_name(kind: Kind) -> str:
    return _TYPE_NAMES.get(kind, str(kind))


def _legal(text: str) -> str:
    return printable(text).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")


class Declarations:
    """Item definitions go first in the file, and each is written once."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self._names: dict[Domain, str] = {}
        self._count = 0

    def type_of(self, domain: Domain) -> str:
        domain = replace(domain, text="")
        if domain.kind is Kind.ANY or domain == Domain(domain.kind):
            return _type_name(domain.kind)
        if domain not in self._names:
            item = self._item()
            self._describe(item, domain)
            self._names[domain] = item.get("name", "")
        return self._names[domain]

    def add_input(self, name: str, domains: Mapping[str, Domain], id: str) -> None:
        """`domains` has the input under its name, or its parts under their paths."""
        if _parts(name, domains):
            item = self._item()
            self._compose(item, name, domains)
            type = item.get("name", "")
        else:
            type = self.type_of(domains[name])
        add(add(self.root, "inputData", id=id, name=name), "variable", name=name, typeRef=type)

    def _item(self) -> Element:
        item = add(self.root, "itemDefinition", name=f"tType{self._count + 1}")
        self.root.insert(self._count, item)
        self._count += 1
        return item

    def _compose(self, item: Element, path: str, domains: Mapping[str, Domain]) -> None:
        parts = _parts(path, domains)
        for part in parts:
            self._compose(add(item, "itemComponent", name=part), f"{path}.{part}", domains)
        if not parts:
            self._describe(item, domains[path])

    def _describe(self, item: Element, domain: Domain) -> None:
        add(item, "typeRef", _type_name(domain.kind))
        if domain.test is not ANYTHING:
            add_text(item, "allowedValues", unparse_test(allowed_values(domain)))
        if domain.whole:
            item.set(xml.WHOLE, "true")
        if domain.nullable and domain.kind is not Kind.ANY:
            item.set(xml.NULLABLE, "true")


def holder(name: str, domains: Mapping[str, Domain]) -> str:
    """The input that holds this path: its first word, unless that is a plain value itself."""
    first = name.partition(".")[0]
    is_plain = first in domains and domains[first].kind not in (Kind.CONTEXT, Kind.ANY)
    return name if is_plain or not first else first


def _parts(path: str, domains: Mapping[str, Domain]) -> list[str]:
    if path in domains and domains[path].kind is not Kind.CONTEXT:
        return []
    below = (name[len(path) + 1 :] for name in domains if name.startswith(f"{path}."))
    return list(dict.fromkeys(name.partition(".")[0] for name in below))
