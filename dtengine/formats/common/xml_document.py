"""Parsing any XML file: no entities, no DOCTYPE and no network."""

from lxml import etree

from dtengine import limits
from dtengine.errors import TableError
from dtengine.i18n import _
from dtengine.position import Position

Element = etree._Element


def parse(data: bytes, file: str) -> Element:
    limits.NODES.enforce(data.count(b"<") // 2, Position(file))
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        cause = error.msg.rpartition(", line ")[0] or error.msg
        message = _("this is not well-formed XML: {cause}", cause=cause)
        raise TableError(message, Position(file, error.lineno or 1)) from None
    if root.getroottree().docinfo.doctype:  # type: ignore[union-attr]
        raise TableError(_("XML with a DOCTYPE is not read; remove it"), Position(file, 1))
    return root


def position(element: Element, file: str) -> Position:
    return Position(file, element.sourceline)  # type: ignore[arg-type]
