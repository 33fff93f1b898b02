"""Any XML file: its elements, and where each one stands in the text.

lxml knows only an element's line, so the text is searched for the exact place.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from lxml import etree

from dtengine import limits
from dtengine.errors import TableError
from dtengine.formats.common.document import Document
from dtengine.i18n import N_, _, in_our_language
from dtengine.position import Position, Span

Element = etree._Element

# In well-formed XML, `<` begins a tag unless it is inside one of the first three.
_TAGS = r"""(?s)<(?:!--.*?--|!\[CDATA\[.*?\]\]|\?.*?\?
    |(?P<closes>/?)(?:[\w.-]++:)?{name}(?=[\s/>])(?:[^>"']++|"[^"]*+"|'[^']*+')*+)>"""
_ATTRIBUTE = re.compile(r"""(?s)\s([^\s=]++)\s*=\s*(["'])(.*?)\2""")
_CAUSES = {
    r"(tag mismatch:|in tag) (?P<name>\S+)": N_("the element `{name}` is not closed"),
    "[Ee]ntity|CharRef": N_("an `&` must be written as `&amp;`"),
    "invalid element name|Unescaped '<'": N_("a `<` must be written as `&lt;`"),
    "AttValue|[Aa]ttribute": N_("an attribute is repeated, or lacks its value in quotes"),
    "Start [Tt]ag|'>'": N_("a tag is missing or unfinished"),
    "Extra content": N_("there is text after the last element"),
    "[Nn]amespace": N_("a prefix is not declared"),
    "[Ee]ncoding|UTF-8": N_("the text is not in the encoding that it declares"),
}


class ElementSpan(NamedTuple):
    whole: Span
    content: Span  # between the tags


@dataclass
class XmlText:
    """The text of a well-formed XML file. A table may keep it, which it cannot do with elements."""

    file: str
    text: str
    _by_name: dict[str, list[ElementSpan]] = field(default_factory=dict)
    _lines: dict[tuple[int, int], str] = field(default_factory=dict)

    def elements(self, name: str, within: Span | None = None) -> list[ElementSpan]:
        """Those with this name in any namespace, in the order in which they begin."""
        found, opened = [], []
        pattern = re.compile(_TAGS.format(name=name), re.VERBOSE)
        for tag in pattern.finditer(self.text, *within or (0, len(self.text))):
            if tag["closes"] == "":
                opened.append(tag)
            if tag["closes"] or (tag["closes"] == "" and tag[0].endswith("/>")):
                start = opened.pop()
                content = Span(start.end(), max(start.end(), tag.start()))
                found.append(ElementSpan(Span(start.start(), tag.end()), content))
        return sorted(found)

    def element(self, name: str, number: int) -> ElementSpan:
        if name not in self._by_name:
            self._by_name[name] = self.elements(name)
        return self._by_name[name][number]

    def attributes(self, element: ElementSpan) -> dict[str, Span]:
        """For each attribute, the span of its value between the quotes."""
        found = _ATTRIBUTE.finditer(self.text, element.whole.start, element.content.start)
        return {attribute[1]: Span(*attribute.span(3)) for attribute in found}

    def attribute_position(self, address: tuple[str, int], name: str) -> Position:
        return self.position(self.attributes(self.element(*address))[name])

    def position(self, span: Span) -> Position:
        """With the whole of the lines that the span touches."""
        start, end = self.text.rfind("\n", 0, span.start) + 1, self.text.find("\n", span.end)
        if (start, end) not in self._lines:  # a file may be one long line, which is then shared
            self._lines[start, end] = self.text[start : end if end >= 0 else None]
        line, part = self.text.count("\n", 0, start) + 1, Span(span.start - start, span.end - start)
        return Position(self.file, line, text=self._lines[start, end], span=part)


class XmlDocument(Document):
    """No entity, DOCTYPE or address in the file is ever followed."""

    def __init__(self, data: bytes, file: str) -> None:
        super().__init__(file, data)
        limits.NODES.enforce(data.count(b"<") // 2, Position(file))
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
        )
        try:
            self.root = etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            cause = in_our_language(error.msg.rpartition(", line ")[0] or error.msg, _CAUSES)
            message = _("this is not well-formed XML: {cause}", cause=cause)
            raise TableError(message, Position(file, error.lineno or 1)) from None
        if self.root.getroottree().docinfo.doctype:  # type: ignore[union-attr]
            raise TableError(_("XML with a DOCTYPE is not read; remove it"), Position(file, 1))
        self._numbers: dict[str, dict[Element, int]] = {}

    @cached_property
    def source(self) -> XmlText:
        return XmlText(self.file, self.data.decode(self.encoding, "replace").removeprefix("\ufeff"))

    @property
    def encoding(self) -> str:
        return str(self.root.getroottree().docinfo.encoding)

    def position(self, element: Element) -> Position:
        """The element's whole line."""
        return Position(self.file, element.sourceline)  # type: ignore[arg-type]

    def address(self, element: Element) -> tuple[str, int]:
        """How `XmlText.element` finds it."""
        name = str(element.tag).rpartition("}")[2]
        if name not in self._numbers:
            self._numbers[name] = {e: n for n, e in enumerate(self.root.iter(f"{{*}}{name}"))}
        return name, self._numbers[name][element]

    def span(self, element: Element) -> ElementSpan:
        return self.source.element(*self.address(element))
