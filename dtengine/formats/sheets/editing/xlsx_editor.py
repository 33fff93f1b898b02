"""Editing a table in a workbook, by spans of its XML. openpyxl would drop charts and much else."""

import io
import posixpath
import re
from itertools import pairwise
from zipfile import ZipFile

from dtengine.errors import TableError
from dtengine.formats.common import Document
from dtengine.formats.common.changes import Changes
from dtengine.formats.common.xml_document import XmlDocument
from dtengine.formats.common.xml_editor import XmlEditor
from dtengine.formats.sheets import xlsx_reader
from dtengine.formats.sheets.editing.plan import Line, Plan
from dtengine.formats.sheets.editing.planner import make_plan
from dtengine.formats.sheets.editing.xlsx_page import Page, address_text, set_attribute
from dtengine.formats.sheets.editing.xlsx_references import (
    Address,
    attached_areas,
    first_covered,
    read_areas,
)
from dtengine.formats.sheets.preamble import Block
from dtengine.formats.sheets.sheet import Row
from dtengine.formats.sheets.tables import SheetTable
from dtengine.formats.sheets.xlsx_reader import area_of
from dtengine.i18n import N_, _

_ROW_OF_FORMULA = re.compile(r"""\sr=["'][A-Z]+(\d+)[^<>]*+>\s*+<(?:\w+:)?f\b""")


def as_text(data: bytes, file: str) -> str:
    """A line for each row of the sheets that hold tables."""
    sheets = {block.sheet.title: block.sheet for block in _blocks(xlsx_reader.read(data, file))}
    rows = ((title, row) for title, sheet in sheets.items() for row in sheet.rows)
    return "".join(f"{title}: {' | '.join(row.cells)}\n" for title, row in rows)


def edit(document: Document, changes: Changes) -> bytes:
    plan = make_plan(document, changes)
    if len(plan.rows) == len(plan.old_rows) and all(r.stays and plan.is_same(r) for r in plan.rows):
        return document.data
    with ZipFile(io.BytesIO(document.data)) as archive:
        parts = {part: archive.read(part) for part in archive.infolist()}
        comment = archive.comment
    editor = _Editor(document, plan, {part.filename: data for part, data in parts.items()})
    try:
        edited = editor.edited_parts(closes_up=True)
    except TableError:
        if changes.dropped:  # a condition that is all `-` is better than an empty line
            raise
        edited = editor.edited_parts(closes_up=False)
    with ZipFile(result := io.BytesIO(), "w") as archive:
        archive.comment = comment
        for part, data in parts.items():
            archive.writestr(part, edited.get(part.filename, data))
    return result.getvalue()


class _Editor:
    def __init__(self, document: Document, plan: Plan, parts: dict[str, bytes]) -> None:
        self.plan, self.parts, self.sheet = plan, parts, plan.block.sheet
        texts = {n: data.decode(errors="replace") for n, data in parts.items() if n.endswith("xml")}
        self.related = _related_parts(parts, self.sheet.part)
        self.read = [*read_areas(texts, self.sheet.part, self.sheet.title)]
        own = (texts.get(name, "") for name in (self.sheet.part, *self.related))
        self.attached = attached_areas("".join(own))
        self.rules_have_formulas = any(
            {row.number for row in block.rows}
            & {*map(int, _ROW_OF_FORMULA.findall(texts[block.sheet.part]))}
            for block in _blocks(document)
        )

    def edited_parts(self, closes_up: bool) -> dict[str, bytes]:
        plan, page = self.plan, Page(XmlDocument(self.parts[self.sheet.part], self.sheet.file))
        header = plan.block.rows[0].number
        # What stands above the header never moves, and so neither do frozen rows and filters.
        rows = {row: row.old for row in plan.rows if row.place < header}
        old_rows = [number for number in sorted(plan.old_rows) if number >= header]
        rows |= _places([row for row in plan.rows if row not in rows], old_rows, closes_up)
        old_columns = [column.old for column in plan.old_columns]
        columns = _places(plan.columns, old_columns, closes_up and not page.hides_columns)
        cells = {  # at first, every cell is cleared
            (number, at): "" for number in plan.old_rows for at in range(plan.width(number))
        }
        shifted: set[Address] = set()
        for row, number in rows.items():
            for column, text in plan.cells(row):
                old, new = (row.old, column.old), (number, columns.get(column, column.old))
                is_old = row.stays and column.stays
                cells[new] = page.cell(old, text)
                if is_old and old != new:
                    shifted |= {old, new}
                elif is_old and text is None:
                    del cells[new]
        self._require_safe(page, cells, shifted, {*rows.values()})
        page.write(cells, {number: row for row, number in rows.items()})
        tables = [
            XmlEditor(XmlDocument(self.parts[name], name))
            for name in self.related
            if "tables/" in name
        ]
        last = max(number for row, number in rows.items() if row.old not in plan.outside)
        for editor in (page, *tables):
            self._edit_ranges(editor, last)
        for table in tables:
            self._rename_columns(table)
        return {self.sheet.part: page.content()} | {t.document.file: t.content() for t in tables}

    def _require_safe(
        self, page: Page, cells: dict[Address, str], shifted: set[Address], used: set[int]
    ) -> None:
        others = {row.number for row in self.sheet.rows} - self.plan.old_rows.keys()
        filled = [
            (n, at) for n, at in cells if n in self.plan.old_rows and self.plan.old_rows[n].at(at)
        ]
        in_the_way = min((cell for cell in cells if cell[0] in others), default=None)
        self._refuse(in_the_way, N_("there is no room for new rows above {cell}"))
        # A merge within one row does no harm, if that row is left empty.
        merges = (area for area in page.merges if area.rows[1:] or area.rows[0] in used)
        self._refuse(first_covered(cells, merges), N_("{cell} is a merged cell"))
        self._refuse(first_covered(cells, page.formulas), N_("{cell} holds a formula"))
        message = N_("{cell} would have to move, and other parts of the workbook refer to it")
        self._refuse(first_covered(shifted, self.read + self.attached), message)
        if self.rules_have_formulas:
            message = N_("{cell} would change, and a formula in the rules may depend on it")
            self._refuse(first_covered(filled, self.read), message)
        emptied = (cell for cell in filled if cell[0] not in used)
        single = (area for area in self.read if len(area.rows) == len(area.columns) == 1)
        message = N_("{cell} would be emptied, and a formula reads it")
        self._refuse(first_covered(emptied, single), message)

    def _edit_ranges(self, editor: XmlEditor, last: int) -> None:
        """A filter or an Excel table that reached the last rule still does."""
        plan, root = self.plan, editor.document.root
        header, old_last = plan.block.rows[0], plan.block.rows[-1].number
        for element in root.iter("{*}table", "{*}autoFilter", "{*}sortState", "{*}sortCondition"):
            rows, columns = area_of(element.get("ref", "A1"))
            if rows[0] > old_last or rows[-1] < header.number:
                continue
            if plan.columns != plan.old_columns:
                message = N_("the columns of the filter or Excel table at {cell} would change")
                self._refuse((rows[0], columns[0]), message)
            if rows[-1] == old_last or old_last < rows[-1] < last:
                first, end = address_text((rows[0], columns[0])), address_text((last, columns[-1]))
                set_attribute(editor, element, "ref", f"{first}:{end}")

    def _rename_columns(self, table: XmlEditor) -> None:
        """An Excel table repeats its headings, and formulas use those as names."""
        rows, columns = area_of(table.document.root.get("ref", "A1"))
        headings = {(r.old, c.old): t for (r, c), t in self.plan.texts.items() if r.stays}
        for at, element in zip(columns, table.document.root.iter("{*}tableColumn"), strict=False):
            if heading := headings.get(cell := (rows[0], at)):
                if any(f"[{element.get('name')}]".encode() in p for p in self.parts.values()):
                    self._refuse(cell, N_("formulas refer to the heading in {cell}"))
                set_attribute(table, element, "name", heading)

    def _refuse(self, cell: Address | None, message: str) -> None:
        """Raises if there is such a cell."""
        if cell:
            name = self.sheet.position(Row(cell[0], cell[0], []), cell[1]).cell
            raise TableError(_(message, cell=name))


def _blocks(document: Document) -> list[Block]:
    return [raw.block for raw in document.tables if isinstance(raw, SheetTable)]


def _places(lines: list[Line], old: list[int], closes_up: bool) -> dict[Line, int]:
    """Each line's row number or column. Gaps between the old lines are kept, if they can be."""
    steps = {after: after - before for before, after in pairwise(old)}
    places, at = {}, old[0] - 1
    for line in lines:
        if not line.stays:
            at += 1
        else:
            at = at + steps.get(line.old, 1) if closes_up else max(at + 1, line.old)
        places[line] = at
    return places


def _related_parts(parts: dict[str, bytes], part: str) -> list[str]:
    """The sheet's comments, Excel tables and so on."""
    folder, name = posixpath.split(part)
    if (listing := f"{folder}/_rels/{name}.rels") not in parts:
        return []
    targets = (link.get("Target", "") for link in XmlDocument(parts[listing], listing).root)
    names = (posixpath.normpath(posixpath.join(folder, t)).lstrip("/") for t in targets)
    return [name for name in names if name in parts]
