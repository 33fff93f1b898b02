"""A workbook's cells that show something else than what is read from them."""

import re
from typing import Any

from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils.cell import coordinate_to_tuple

from dtengine.formats.common import doubt
from dtengine.formats.sheets.doubts import struck_through
from dtengine.formats.sheets.sheet import Sheet
from dtengine.formats.sheets.workbook import format_doubt, hidden
from dtengine.i18n import _
from dtengine.model import Guess
from dtengine.position import NOWHERE

_HIDDEN = re.compile(rb"""<(?:\w+:)?(row|col)\s(?=[^<>]*\bhidden=["'](?:1|true))([^<>]*)""")
_BOUND = re.compile(rb"""\b(?:r|min|max)=["'](\d+)""")
_STRUCK_RUN = re.compile(
    rb"""(?s)<c\s[^<>]*?\br=["']([A-Z]+\d+)(?:(?!</?c[\s>]).)*?<strike(?! val=["'][0f])"""
)
# A program that cannot calculate saves 0 or nothing, and asks the spreadsheet to calculate later.
_CALCULATED = re.compile(rb"""<(?:\w+:)?calcPr(?![^<>]*fullCalcOnLoad=["'](?:1|true))""")
_PLACEHOLDER = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+\d+)[^<>]*+>\s*+<(?:\w+:)?f\b[^<>]*+>"""
    rb"(?:[^<]*+</(?:\w+:)?f>)?+\s*+<(?:\w+:)?v(?:>0?<|\s*/>)"
)


def cell_doubt(cell: Any) -> Guess | None:
    try:
        font, number_format = cell.font, cell.number_format
    except IndexError:  # the workbook lacks the style that the cell names
        return None
    runs = cell.value if isinstance(cell.value, CellRichText) else ()
    if font.strike or any(isinstance(run, TextBlock) and run.font.strike for run in runs):
        return struck_through()
    return format_doubt(cell.value, number_format)


def record_unseen(sheet: Sheet, page: bytes, workbook: bytes) -> None:
    """What openpyxl's streaming reader does not show: formulas, and some of the styles."""
    message = _("this formula seems never to have been calculated; its saved result was read")
    advice = _("recalculate the workbook in a spreadsheet and save it, or type the value")
    patterns = {_STRUCK_RUN: struck_through()} if b"strike" in page else {}
    if not _CALCULATED.search(workbook):
        patterns[_PLACEHOLDER] = doubt(message, NOWHERE, advice)
    for pattern, guess in patterns.items():
        for address in pattern.findall(page):
            number, column = coordinate_to_tuple(address.decode())
            sheet.doubts.setdefault(number, {})[column - 1] = guess
    if b"hidden=" in page:
        _record_hidden(sheet, page)


def _record_hidden(sheet: Sheet, page: bytes) -> None:
    rows, columns = set(), set()
    for kind, attributes in _HIDDEN.findall(page):
        bounds = [int(bound) for bound in _BOUND.findall(attributes)] or [0]
        if kind == b"row":
            rows.add(bounds[0])
        else:
            columns.add((min(bounds), max(bounds)))
    for row in sheet.rows if rows or columns else ():
        for column, text in enumerate(row.cells):
            if text and (row.number in rows or any(a <= column + 1 <= b for a, b in columns)):
                sheet.doubts.setdefault(row.number, {})[column] = hidden()
