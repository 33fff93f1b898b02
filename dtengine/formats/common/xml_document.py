"""Any XML file: its elements, and where each one stands in the text.

lxml knows only an element's line, so the text is searched for the exact place.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from lxml import etree

from dtengine import limits
from dtengine.errors import TableError
from dtengine.formats.common.document import Document
from dtengine.i18n import _
from dtengine.position import Position, Span

Element = etree._Element

# In well-formed XML, `<` begins a tag unless it is inside one of the first three.
_TAGS = r"""(?s)<(?:!--.*?--|!\[CDATA\[.*?\]\]|\?.*?\?
    |(?P<closes>/?)(?:[\w.-]++:)?{name}(?=[\s/>])(?:[^>"']++|"[^"]*+"|'[^']*+')*+)>"""
_ATTRIBUTE = re.compile(r"""(?s)\s([^\s=]++)\s*=\s*(["'])(.*?)\2""")


class ElementSpan(NamedTuple):
    whole: Span
    content: Span  # between the tags


@dataclass
class XmlText:
    """The text of a well-formed XML file. A table may keep it, which it cannot do with elements."""

    file: str
    text: str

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

    def position(self, span: Span) -> Position:
        """With the whole of the lines that the span touches."""
        first, last = (bisect_right(self._line_starts, at) for at in span)
        start = self._line_starts[first - 1]
        text = "\n".join(self._lines[first - 1 : last])
        return Position(
            self.file, first, text=text, span=Span(span.start - start, span.end - start)
        )

    @cached_property
    def _by_name(self) -> dict[str, list[ElementSpan]]:
        return {}

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self._lines)]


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
            cause = error.msg.rpartition(", line ")[0] or error.msg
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
        name = etree.QName(element).localname
        if name not in self._numbers:
            self._numbers[name] = {e: n for n, e in enumerate(self.root.iter(f"{{*}}{name}"))}
        return name, self._numbers[name][element]

    def span(self, element: Element) -> ElementSpan:
        return self.source.element(*self.address(element))
