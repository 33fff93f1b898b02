"""Editing a table in CSV. A cell that does not change keeps its quotes and its spaces."""

import re

from dtengine.formats.common import Document
from dtengine.formats.common.changes import Changes
from dtengine.formats.common.csv_dialect import escape_formula
from dtengine.formats.sheets.editing.plan import Line
from dtengine.formats.sheets.editing.planner import make_plan
from dtengine.formats.sheets.editing.text_rows import TextRows


def edit(document: Document, changes: Changes) -> bytes:
    plan = make_plan(document, changes)
    separator = plan.block.sheet.separator
    between = re.escape(separator)
    cell = rf'(?: *"(?:[^"]|"")*+")?[^{between}\r\n]*+'
    top = plan.block.sheet.rows[0]
    first = 1 + top.number - top.line  # a line `sep=;` is not counted as a row
    rows = TextRows(document.data, f"{cell}(?:{between}{cell})*+", first)

    def write(row: Line) -> str:
        old = re.findall(f"({cell}){between}", rows.texts[row.old] + separator)
        quotes_all = all(text.lstrip().startswith('"') for text in old if text)
        padding = old[plan.width(row.old) :]
        old += [""] * plan.width(row.old)
        cells = [
            old[column.old] if text is None else _cell(text, old[column.old], separator, quotes_all)
            for column, text in plan.cells(row)
        ]
        return separator.join(cells + padding[max(len(cells) - plan.width(row.old), 0) :])

    return rows.edited(plan, write)


def _cell(text: str, like: str, separator: str, quotes_all: bool) -> str:
    if not re.fullmatch(r"-\d+,\d+", text):
        text = escape_formula(text)
    if separator in text or '"' in text or (quotes_all and like):
        text = '"' + text.replace('"', '""') + '"'
    return text and like[: len(like) - len(like.lstrip(" "))] + text
