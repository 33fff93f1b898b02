"""Writing XML."""

from collections.abc import Sequence

from lxml import etree

from dtengine.errors import TableError
from dtengine.formats.common import cell_text, write_cells, writing
from dtengine.formats.common.xml_document import Element
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.text import printable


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
            expression = writing.expression_text(table, condition)
            _add(part, "condition", expression, question=condition.question)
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
        message = _("XML cannot hold the control character in `{text}`", text=shown)
        raise TableError(message) from None
    return element
