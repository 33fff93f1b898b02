"""Reading XML, once it is valid against `table.xsd`."""

import re
from functools import cache, partial
from pathlib import Path

from lxml import etree

from dtengine import limits
from dtengine.errors import TableError
from dtengine.files import as_utf8
from dtengine.formats.common import (
    NoTableError,
    RawColumn,
    RawRow,
    RawState,
    RawTable,
    Text,
    check_version,
)
from dtengine.formats.common.xml_document import Element, XmlDocument
from dtengine.i18n import _
from dtengine.model import Section
from dtengine.position import Position

_SIGN = re.compile(
    rb"(?i)<(?:\w+:)?(?:\w+\s(?=[^<>]*\bwhen\s*=)(?=[^<>]*\bthen\s*=)|rule\s+(?:when|then)\s*="
    rb"|inputEntry\b|decisionTable\b[^<>]*+>\s*+<(?:\w+:)?(?:in|out)put\b"
    rb"|table\b[^<>]*+>\s*+(?:<!--.*?-->\s*+)*+"
    rb"<(?:\w+:)?(?:(?:in|out)puts|states|conditions|rules|impossible|missing|otherwise)\b)",
    re.DOTALL,
)


@cache
def schema() -> etree.XMLSchema:
    return etree.XMLSchema(etree.fromstring(Path(__file__).with_name("table.xsd").read_bytes()))


def holds_tables(data: bytes, _file: str) -> bool:
    """Under any root, since that may be what is wrong. Other XML has <table> and <rule> too."""
    return bool(_SIGN.search(as_utf8(data)))


def read(data: bytes, file: str) -> XmlDocument:
    limits.ROWS.enforce(data.count(b"<rule "), Position(file))
    document = XmlDocument(data, file)
    if etree.QName(root := document.root).localname not in ("table", "tables"):
        message = _("no table here: the root element is not <table> or <tables>")
        raise NoTableError(message, document.position(root))
    for element in root.iter("table", "tables"):
        check_version(Text(element.get("format", "1"), document.position(element)))
    if not schema().validate(root):
        fault = schema().error_log[0]  # type: ignore[index]
        raise TableError(fault.message, Position(file, fault.line))
    document.tables = [_raw_table(document, table) for table in root.iter("table")]
    return document


def _raw_table(document: XmlDocument, table: Element) -> RawTable:
    def content(element: Element) -> Text:
        text, span = (element.text or "").strip(), document.span(element)
        return Text(text, document.source.position(span.content if text else span.whole).find(text))

    raw = RawTable(document.position(table))
    raw.settings = {str(key): Text(str(value), raw.position) for key, value in table.items()}
    for element in table.iter("otherwise"):
        raw.settings["otherwise"] = content(element)
    raw.inputs = [(element.get("name", ""), content(element)) for element in table.iter("input")]
    raw.outputs = [(element.get("name", ""), content(element)) for element in table.iter("output")]
    for state in table.iter("state"):
        name, symbol, colour = (state.get(key, "") for key in ("name", "symbol", "colour"))
        raw.states.append(RawState(name, symbol, colour, document.position(state)))
    for conditions in table.iter("conditions"):
        raw.columns = [RawColumn(each.get("question", ""), *content(each)) for each in conditions]
    for section in table.iter(*Section):
        raw.rows += [_raw_row(document, rule, Section(section.tag)) for rule in section]
    return raw


def _raw_row(document: XmlDocument, rule: Element, section: Section) -> RawRow:
    when, then = rule.get("when", "").strip(), rule.get("then")
    row = RawRow(
        section, document.position(rule), when, then and then.strip(), rule.get("note", "")
    )
    row.locate_part = partial(document.source.attribute_position, document.address(rule))
    return row
