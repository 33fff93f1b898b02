"""The XML of one sheet in a workbook, as cells that can be copied and written."""

import re
from collections import defaultdict
from collections.abc import Mapping
from xml.sax.saxutils import escape

from openpyxl.utils.cell import coordinate_to_tuple

from dtengine.formats.common.xml_document import Element, XmlDocument
from dtengine.formats.common.xml_editor import XmlEditor, attributes_text, tag_name
from dtengine.formats.sheets.editing.plan import Line
from dtengine.formats.sheets.editing.xlsx_references import Address
from dtengine.formats.sheets.sheet import letters
from dtengine.formats.sheets.workbook import Area
from dtengine.formats.sheets.xlsx_reader import area_of
from dtengine.position import Span

_NUMBER = re.compile(r"(?!.{16})-?(0|[1-9]\d*)(\.\d*[1-9])?", re.ASCII)  # a sheet keeps 15 digits


class Page(XmlEditor):
    def __init__(self, document: XmlDocument) -> None:
        super().__init__(document)
        root = document.root
        self.rows: dict[int, Element] = {}
        self.cells: dict[int, dict[int, Element]] = defaultdict(dict)
        self.formulas: list[Area] = []
        number = 0
        for row in root.iterfind("{*}sheetData/{*}row"):
            number, at = int(row.get("r", number + 1)), -1  # an address may be left out
            self.rows[number] = row
            for cell in row.iterfind("{*}c"):
                at = coordinate_to_tuple(name)[1] - 1 if (name := cell.get("r")) else at + 1
                self.cells[number][at] = cell
                for formula in cell.iterfind("{*}f"):  # one formula can fill many cells
                    self.formulas.append(area_of(formula.get("ref", address_text((number, at)))))
        self.merges = [area_of(merge.get("ref", "")) for merge in root.iter("{*}mergeCell")]
        self.hides_columns = any(c.get("hidden") in ("1", "true") for c in root.iter("{*}col"))

    def cell(self, old: Address, text: str | None) -> str:
        """The markup of an old cell, or of one in its style with another text."""
        like = self.cells[old[0]].get(old[1])
        if text is None:
            return "" if like is None else self[self.span(like)]
        c, v, inline, t = (tag_name(self.document.root, name) for name in ("c", "v", "is", "t"))
        style = attributes_text({"s": s} if like is not None and (s := like.get("s")) else {})
        if _NUMBER.fullmatch(text):
            return f"<{c}{style}><{v}>{text}</{v}></{c}>"
        if text:
            return f'<{c}{style} t="inlineStr"><{inline}><{t}>{escape(text)}</{t}></{inline}></{c}>'
        return style and f"<{c}{style}/>"

    def write(self, cells: Mapping[Address, str], lines: Mapping[int, Line]) -> None:
        """`lines` has what each row now holds. A row that is not in it was cleared."""
        by_row: dict[int, dict[int, str]] = defaultdict(dict)
        for (number, at), markup in sorted(cells.items()):
            by_row[number][at] = markup
        for number, written in by_row.items():
            markup = self._row(number, written, lines.get(number))
            if number in self.rows:
                self.replace(self.span(self.rows[number]), markup)
            else:
                at = self.span(self.rows[max(n for n in self.rows if n < number)]).end
                self.replace(Span(at, at), markup)
        for dimension in self.document.root.iterfind("{*}dimension"):
            kept = ((n, at) for n, row in self.cells.items() for at in row if (n, at) not in cells)
            numbers, columns = zip(*kept, *filter(cells.get, cells), strict=True)
            corners = (min(numbers), min(columns)), (max(numbers), max(columns))
            set_attribute(self, dimension, "ref", ":".join(map(address_text, corners)))

    def _row(self, number: int, written: dict[int, str], line: Line | None) -> str:
        """A row's height and style go with its cells."""
        name = tag_name(self.document.root, "row")
        start = f"<{name}>"
        if line:
            whole, content = self.document.span(self.rows[line.old])
            stale = "spans|hidden" if line.is_new else "spans"
            start = re.sub(rf"\s({stale})=.[^\"']*.", "", self[Span(whole.start, content.start)])
        cells = {at: self[self.span(cell)] for at, cell in self.cells[number].items()} | written
        placed = (_addressed(c, address_text((number, at))) for at, c in sorted(cells.items()) if c)
        return f"{_addressed(start, str(number))}{''.join(placed)}</{name}>"


def address_text(cell: Address) -> str:
    return f"{letters(cell[1])}{cell[0]}"


def set_attribute(editor: XmlEditor, element: Element, name: str, value: str) -> None:
    span = editor.document.source.attributes(editor.document.span(element))[name]
    editor.replace(span, escape(value, {'"': "&quot;", "'": "&apos;"}))


def _addressed(markup: str, address: str) -> str:
    changed, count = re.subn(r"""^([^>]*?\sr=["'])\w+""", rf"\g<1>{address}", markup)
    return changed if count else re.sub(r"^<[\w:]+", rf'\g<0> r="{address}"', markup)
