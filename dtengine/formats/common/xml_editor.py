"""Editing any XML file by spans, since lxml keeps neither its quoting nor its line breaks."""

import re
from collections.abc import Mapping
from copy import copy
from xml.sax.saxutils import escape, quoteattr

from dtengine.errors import TableError
from dtengine.formats.common.text_editor import TextEditor
from dtengine.formats.common.xml_document import Element, XmlDocument
from dtengine.i18n import _
from dtengine.position import Span


class XmlEditor(TextEditor):
    def __init__(self, document: XmlDocument) -> None:
        self.document = document
        super().__init__(document.data.decode(document.encoding, "replace"), comment=r"<!--.*?-->")
        if self.content() != document.data:
            message = _(
                "text in {encoding} cannot be written back exactly; save the file as UTF-8",
                encoding=document.encoding,
            )
            raise TableError(message)

    def part(self, span: Span) -> "XmlEditor":
        """An editor whose result is only this part of the text, with its own edits."""
        part = copy(self)
        part.mark = ""
        part._edits = [(Span(0, span.start), ""), (Span(span.end, len(self.text)), "")]
        return part

    def span(self, element: Element) -> Span:
        return self.document.span(element).whole

    def replace(self, span: Span, text: str) -> None:
        """Comments in the old text stay."""
        super().replace(span, "".join(c for c in self._comments(span) if c not in text) + text)

    def delete(self, span: Span) -> None:
        if self._comments(span):
            self.replace(span, "")
        else:
            super().delete(span)

    def _comments(self, span: Span) -> list[str]:
        return [*filter(None, re.findall(r"(?s)<!\[CDATA\[.*?\]\]>|(<!--.*?-->)", self[span]))]

    def set_text(self, element: Element, text: str) -> None:
        self.set_content(element, escape(text))

    def set_content(self, element: Element, markup: str) -> None:
        whole, content = self.document.span(element)
        if content.end < whole.end:
            self.replace(content, markup)
        else:  # it is written as <text/>
            slash = whole.start + len(self[whole][:-2].rstrip())
            self.replace(Span(slash, whole.end), f">{markup}</{tag_name(element)}>")

    def append(self, parent: Element, markup: str) -> None:
        if len(parent):
            self.insert_after(self.span(parent[-1]), markup)
        else:
            self.set_content(parent, self[self.document.span(parent).content] + markup)

    def step(self, parent: Element) -> str:
        """One level of indentation, as the element's first child has it."""
        outer, inner = (self.indent(self.span(e)) for e in (parent, next(iter(parent), parent)))
        return inner[len(outer) :]

    def content(self) -> bytes:
        return self.result().encode(self.document.encoding, "xmlcharrefreplace")


def tag_name(like: Element, name: str = "") -> str:
    """The element's name as it is written, or another name with the same prefix."""
    name = name or str(like.tag).rpartition("}")[2]
    return f"{like.prefix}:{name}" if like.prefix else name


def attributes_text(values: Mapping[str, str]) -> str:
    return "".join(f" {name}={quoteattr(value)}" for name, value in values.items())
