"""Reading an OpenDocument workbook, in which one element may stand for many rows or cells."""

import io
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from zipfile import ZipFile

from lxml import etree

from dtengine import limits
from dtengine.formats.common import Document
from dtengine.formats.common.xml_document import Element
from dtengine.formats.sheets import reader, workbook
from dtengine.formats.sheets.doubts import struck_through
from dtengine.formats.sheets.sheet import Row, Sheet
from dtengine.formats.sheets.workbook import Area
from dtengine.i18n import _
from dtengine.model import Guess

_OFFICE, _TABLE, _TEXT, _STYLE, _NUMBER = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "text", "style", "datastyle")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_STRIKES = ("text-line-through-style", "text-line-through-type")
_USED = {*_STRIKES, *(f"border-{side}" for side in workbook.SIDES)}
_LAST_COLUMN = 2**14
_MOST_SPACES = 100  # in one run; a few bytes could ask for gigabytes

Styles = dict[str | None, dict[str, str]]  # by name, the properties that are _USED, and `duration`


def read(data: bytes, file: str) -> Document:
    return Document(file, data, reader.read(_sheets(data, file), file))


def holds_tables(data: bytes, file: str) -> bool:
    return reader.holds_rules(_sheets(data, file))


def _sheets(data: bytes, file: str) -> list[Sheet]:
    with workbook.refusing_damage("ods", file), ZipFile(io.BytesIO(data)) as archive:
        workbook.measure(archive)
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        names = ["content.xml", *{"styles.xml"}.intersection(archive.namelist())]
        parts = [etree.fromstring(archive.read(name), parser) for name in names]
        tables, styles = parts[0].findall(f"*/{_OFFICE}spreadsheet/{_TABLE}table"), _styles(parts)
        return workbook.with_merges(_Page(t, styles).read(file, len(tables) > 1) for t in tables)


def _styles(parts: list[Element]) -> Styles:
    """A style has its parent's properties too. Parents come first."""
    styles: Styles = {}
    durations = _duration_formats(parts)
    for style in (style for part in reversed(parts) for style in part.iter(f"{_STYLE}style")):
        own = {str(k).rpartition("}")[2]: str(v) for child in style for k, v in child.items()}
        inherited = styles.get(style.get(f"{_STYLE}parent-style-name"), {})
        used = inherited | {key: own[key] for key in own.keys() & _USED}
        if number_format := style.get(f"{_STYLE}data-style-name"):
            used["duration"] = "yes" * (number_format in durations)
        styles[style.get(f"{_STYLE}name", "")] = used
    return styles


def _duration_formats(parts: list[Element]) -> set[str]:
    """The names of formats such as `[h]:mm`. One with several sections maps to its first."""
    found: set[str] = set()
    for style in (style for part in reversed(parts) for style in part.iter(f"{_NUMBER}*")):
        sections = {each.get(f"{_STYLE}apply-style-name") for each in style.findall(f"{_STYLE}map")}
        if style.get(f"{_NUMBER}truncate-on-overflow") == "false" or sections & found:
            found.add(style.get(f"{_STYLE}name", ""))
    return found


class _Page:
    def __init__(self, table: Element, styles: Styles) -> None:
        self._table, self._styles = table, styles
        self._merges: list[Area] = []
        self._uncalculated: list[tuple[int, int]] = []
        self._columns: list[Element] = []
        for column in table.iter(f"{_TABLE}table-column"):
            room = _LAST_COLUMN - len(self._columns)
            self._columns += [column] * min(_count(column, "columns-repeated"), room)

    def read(self, file: str, has_others: bool) -> tuple[Sheet, list[Area]]:
        name = self._table.get(f"{_TABLE}name", "")
        sheet = Sheet(file, name, name if has_others else "")
        sheet.fill(self._rows(sheet))
        if self._uncalculated:
            workbook.record_uncalculated(sheet, *self._uncalculated[0], len(self._uncalculated))
        return sheet, self._merges

    def _rows(self, sheet: Sheet) -> Iterator[Row]:
        first, rows, cells = 1, 0, 0
        for line in self._table.iter(f"{_TABLE}table-row"):
            row, count = self._row(line, first, sheet), _count(line, "rows-repeated")
            if row.cells:
                yield row
                # Before the repeats, since a few bytes can ask for minutes of work.
                rows, cells = rows + count, cells + count * len(row.cells)
                limits.SHEET_ROWS.enforce(rows, sheet.position(row))
                limits.SHEET_CELLS.enforce(cells, sheet.position(row))
                if (last := first + count - 1) > workbook.LAST_ROW:
                    raise ValueError(f"row {last}")
                yield from (self._row(line, number, sheet) for number in range(first + 1, last + 1))
            first += count

    def _row(self, line: Element, number: int, sheet: Sheet) -> Row:
        row, first = Row(number, number, []), 0
        for cell in line:
            count = _count(cell, "columns-repeated")
            value = _value(cell) if cell.tag == f"{_TABLE}table-cell" else ""
            if cell.get(f"{_TABLE}formula") and not len(cell) and not _type(cell):
                self._uncalculated.append((number, first))
            for column in range(first, first + count) if value != "" else ():
                if column >= _LAST_COLUMN:
                    raise ValueError(f"column {column + 1}")
                row.cells.extend([""] * (column - len(row.cells)))
                lines = [line, *self._columns[column : column + 1]]
                style = self._style(cell, lines)
                text = workbook.value_text(_as_formatted(value, style))
                is_error = cell.get(f"{_CALC}value-type") == "error"
                sides = [s for s in workbook.SIDES if "double" in style.get(f"border-{s}", "")]
                workbook.add_cell(sheet, row, text, is_error, self._doubt(cell, lines, text), sides)
                height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                if height * width > 1:
                    rows, columns = range(number, number + height), range(column, column + width)
                    self._merges.append(Area(rows, columns))
            first += count
        if row.cells:  # so that a repeated row's empty cells count towards the limit too
            row.cells.extend([""] * (len(line) - len(row.cells)))
        return row

    def _style(self, cell: Element, lines: list[Element]) -> dict[str, str]:
        names = [cell.get(f"{_TABLE}style-name")]
        names += [line.get(f"{_TABLE}default-cell-style-name") for line in lines]
        return self._styles.get(next(filter(None, names), None), {})

    def _doubt(self, cell: Element, lines: list[Element], text: str) -> Guess | None:
        """`lines` are the cell's row and column."""
        if any(line.get(f"{_TABLE}visibility", "visible") != "visible" for line in lines):
            return workbook.hidden()
        runs = [run.get(f"{_TEXT}style-name") for run in cell.iterfind(f"{_TEXT}p//{_TEXT}span")]
        styles = [self._style(cell, lines), *(self._styles.get(name, {}) for name in runs)]
        if any(style.get(key, "none") != "none" for style in styles for key in _STRIKES):
            return struck_through()
        shown = _shown(cell)
        if not shown or not _shows_another(_type(cell), text, shown):
            return None
        message = _("this cell was read as {value}, but it shows `{text}`", value=text, text=shown)
        return workbook.shown_otherwise(message)


def _count(element: Element, of: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{of}", 1)), 1)


def _type(cell: Element) -> str:
    return cell.get(f"{_OFFICE}value-type", "")


def _value(cell: Element) -> object:
    match _type(cell):
        case "float" if _shown(cell) in ("TRUE", "FALSE"):  # as LibreOffice converts an xlsx's
            return _shown(cell) == "TRUE"
        case "float" | "percentage" | "currency":
            return float(cell.attrib[f"{_OFFICE}value"])
        case "boolean":
            return cell.get(f"{_OFFICE}boolean-value") == "true"
        case "date":
            return datetime.fromisoformat(cell.get(f"{_OFFICE}date-value", ""))
        case "time":
            written = cell.get(f"{_OFFICE}time-value", "")
            parts = {unit: float(n) for n, unit in re.findall(r"([\d.]+)([DHMS])", written)}
            days, hours, minutes, seconds = (parts.get(unit, 0) for unit in "DHMS")
            length = timedelta(days, seconds, minutes=minutes, hours=hours)
            return -length if written.startswith("-") else length
    return cell.get(f"{_OFFICE}string-value") or _shown(cell)


def _as_formatted(value: object, style: dict[str, str]) -> object:
    """Only its format tells a time of day from a duration of less than a day."""
    if isinstance(value, timedelta) and not value.days and not style.get("duration"):
        return (datetime.min + value).time()
    return value


def _shown(cell: Element) -> str:
    return "\n".join(map(_text, cell.iterfind(f"{_TEXT}p")))


def _text(element: Element) -> str:
    if element.tag == f"{_TEXT}s":
        return " " * min(int(element.get(f"{_TEXT}c", 1)), _MOST_SPACES)
    if element.tag in (f"{_TEXT}tab", f"{_TEXT}line-break"):
        return " "
    return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)


def _shows_another(kind: str, text: str, shown: str) -> bool:
    """The file keeps what each cell shows, so its digits can be compared with the value's."""
    if kind == "date":
        return len(re.findall(r"\d+|[^\W\d]{3,}", shown)) < 3 and text[:4] not in shown
    if kind not in ("float", "percentage", "currency") or not re.search(r"\d", shown):
        return False
    digits = re.sub(r"\D", "", text)
    return "%" in shown or not re.fullmatch(f"{digits}0*", re.sub(r"\D", "", shown))
