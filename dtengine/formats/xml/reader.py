"""Our own XML vocabulary, which `table.xsd` defines."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from lxml import etree

from dtengine import limits
from dtengine.errors import TableError
from dtengine.formats.common import (
    NoTableError,
    RawColumn,
    RawRow,
    RawState,
    RawTable,
    Text,
    cell_text,
    check_version,
    write_cells,
    writing,
)
from dtengine.formats.common.xml_document import Element, parse, position
from dtengine.i18n import _
from dtengine.model import Section, Table
from dtengine.position import Position
from dtengine.text import printable


@cache
def schema() -> etree.XMLSchema:
    return etree.XMLSchema(etree.fromstring(Path(__file__).with_name("table.xsd").read_bytes()))


def read(data: bytes, file: str) -> list[RawTable]:
    limits.ROWS.enforce(data.count(b"<rule "), Position(file))
    root = parse(data, file)
    if etree.QName(root).localname not in ("table", "tables"):
        message = _("no table here: the root element is not <table> or <tables>")
        raise NoTableError(message, position(root, file))
    for element in root.iter("table", "tables"):
        check_version(Text(element.get("format", "1"), position(element, file)))
    if not schema().validate(root):
        fault = schema().error_log[0]  # type: ignore[index]
        raise TableError(fault.message, Position(file, fault.line))
    return [_raw_table(table, file) for table in root.iter("table")]


def _raw_table(table: Element, file: str) -> RawTable:
    raw = RawTable(position(table, file))
    raw.settings = {str(key): Text(str(value), raw.position) for key, value in table.items()}
    for part in table:
        if part.tag == "otherwise":
            raw.settings["otherwise"] = Text(part.text or "", position(part, file))
        elif part.tag == "conditions":
            raw.columns = []
        for item in part:
            text, where, name = (
                (item.text or "").strip(),
                position(item, file),
                item.get("name", ""),
            )
            if item.tag == "state":
                raw.states.append(
                    RawState(name, item.get("symbol", ""), item.get("colour", ""), where)
                )
            elif item.tag == "input":
                raw.inputs.append((name, Text(text, where)))
            elif item.tag == "output":
                raw.outputs.append((name, Text(text, where)))
            elif item.tag == "condition" and raw.columns is not None:
                raw.columns.append(RawColumn(item.get("question", ""), text, where))
            else:
                when, then = item.get("when", "").strip(), item.get("then")
                row = RawRow(
                    Section(part.tag), where, when, then and then.strip(), item.get("note", "")
                )
                raw.rows.append(row)
    return raw


def write(tables: Sequence[Table]) -> str:
    root = etree.Element("tables")
    for table in tables:
        _write_table(root, table)
    text = etree.tostring(
        root[0] if len(tables) == 1 else root, encoding="unicode", pretty_print=True
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}'


def _write_table(root: Element, table: Table) -> None:
    settings = writing.settings(table)
    otherwise = settings.pop("otherwise", None)
    element = _add(root, "table", **settings)
    if table.grid:
        states = _add(element, "states")
        for state in table.grid.states:
            _add(states, "state", name=state.name, symbol=state.symbol, colour=state.colour)
    for tag, domains in writing.declarations(table).items():
        part = _add(element, tag)
        for name, domain in domains.items():
            _add(part, tag.removesuffix("s"), domain, name=name)
    if not writing.columns_are_inputs(table):
        part = _add(element, "conditions")
        for condition in table.conditions:
            _add(part, "condition", writing.expression_text(condition), question=condition.question)
    for section in writing.sections(table):
        part, rows = _add(element, section.value), table.section(section)
        cells = write_cells(table, [[cell_text(cell) for cell in row.cells] for row in rows])
        for row, when in zip(rows, cells, strict=True):
            then = row.action.text if row.action else ""
            _add(part, "rule", when=when.strip(), then=then, note=row.note)
    if otherwise:
        _add(element, "otherwise", otherwise)


def _add(parent: Element, tag: str, text: str = "", /, **attributes: str) -> Element:
    try:
        element = etree.SubElement(
            parent, tag, {k: v for k, v in attributes.items() if v or k == "when"}
        )
        element.text = text or None
    except ValueError:
        shown = printable(" ".join((text, *attributes.values())).strip())
        raise TableError(
            _("XML cannot hold the control character in `{text}`", text=shown)
        ) from None
    return element
