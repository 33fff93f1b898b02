"""What xlsx, xls and ods share: values as text, merged cells, and cells that mislead the eye."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from decimal import Decimal
from typing import NamedTuple
from zipfile import ZipFile

from dtengine import limits
from dtengine.errors import DtengineError, TableError
from dtengine.feel import literal
from dtengine.formats.common import doubt
from dtengine.formats.sheets.sheet import Row, Sheet
from dtengine.i18n import _
from dtengine.model import Guess
from dtengine.position import NOWHERE, Position

LAST_ROW = 2**20
SIDES = ("left", "top", "right", "bottom")

_DECORATION = re.compile(r'"[^"]*"|\[[^\]]*\]|[_*].|\\|;.*')  # in a number format
_RESCALED = re.compile(r"%|[0#],+(?![0#,])|E[-+]|0[- )]+[0#]")


class Area(NamedTuple):
    rows: range  # by their numbers
    columns: range


@contextmanager
def refusing_damage(kind: str, file: str) -> Iterator[None]:
    try:
        yield
    except DtengineError:
        raise
    except Exception as error:  # a damaged workbook makes a library raise errors of any class
        message = _(
            "this is not an {kind} workbook, or it is damaged or has a password ({cause})",
            kind=kind,
            cause=error,
        )
        raise TableError(message, Position(file)) from None


def measure(archive: ZipFile) -> None:
    """A part never unpacks past its stated size: zipfile sees to that."""
    limits.UNPACKED_BYTES.enforce(sum(part.file_size for part in archive.infolist()))
    tags = 0
    for part in archive.infolist():
        with archive.open(part) as stream:
            content = stream.read(part.file_size).replace(b"\0", b"")  # UTF-16 hides nothing
        if not content.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<"):
            continue
        if b"<!DOCTYPE" in content:
            raise TableError(_("this workbook has a DOCTYPE, which no spreadsheet writes"))
        tags += content.count(b"<") - content.count(b"</")
        limits.WORKBOOK_ELEMENTS.enforce(tags)


def with_merges(pages: Iterable[tuple[Sheet, Iterable[Area]]]) -> list[Sheet]:
    """A merged cell's text stands for every cell that it covers, in rows that hold anything."""
    sheets, covered = [], 0
    for sheet, merges in pages:
        numbered = {row.number: row for row in sheet.rows}
        for rows, columns in merges:
            covered += columns.stop * max(len(rows), 1)
            limits.SHEET_CELLS.enforce(covered)
            text = numbered[rows.start].at(columns.start) if rows.start in numbered else ""
            for cells in (numbered[number].cells for number in rows if text and number in numbered):
                cells += [""] * (columns.stop - len(cells))
                cells[columns.start : columns.stop] = [text] * len(columns)
        covered += sum(len(row.cells) for row in sheet.rows)
        limits.SHEET_CELLS.enforce(covered)
        sheets.append(sheet)
    return sheets


def value_text(value: object) -> str:
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value)
    if isinstance(value, float):  # a spreadsheet keeps 15 digits; the rest is binary noise
        return format(Decimal(f"{value:.15g}"), "f")
    if isinstance(value, datetime) and value.time() == time.min:
        return value.date().isoformat()
    return literal(value)


def add_cell(
    sheet: Sheet, row: Row, text: str, is_error: bool, doubt: Guess | None, lines: Iterable[str]
) -> None:
    """Puts a cell at the row's end. `lines` are those of its SIDES that have a double line."""
    number, column = row.number, len(row.cells)
    if is_error and not sheet.error:
        message = _("this cell holds the error `{error}`", error=text)
        sheet.error = TableError(message, sheet.position(row, column))
    row.cells.append(text)
    if doubt:
        sheet.doubts.setdefault(number, {})[column] = doubt
    for side in lines:
        cells = sheet.double_left if side in ("left", "right") else sheet.double_above
        cells.add((number + (side == "bottom"), column + (side == "right")))


def record_uncalculated(sheet: Sheet, number: int, column: int, count: int) -> None:
    """For the first of `count` formulas that have no result."""
    sheet.is_nearly_whole = not sheet.error and count < 4
    message = _("this formula has no saved result; open the workbook and save it again")
    sheet.error = TableError(message, sheet.position(Row(number, number, []), column))


def hidden() -> Guess:
    message = _("this is hidden, but was read as part of the table")
    return doubt(message, NOWHERE, _("delete it, or show it"))


def format_doubt(value: object, number_format: str) -> Guess | None:
    if number_format == "General" or not _shows_another(value, number_format):
        return None
    message = _(
        "this cell was read as {value}, but its format `{format}` shows something else",
        value=value_text(value),
        format=number_format,
    )
    return shown_otherwise(message)


def shown_otherwise(message: str) -> Guess:
    advice = _("give it the format General and type the value that you mean, with text in quotes")
    return doubt(message, NOWHERE, advice)


def _shows_another(value: object, number_format: str) -> bool:
    shape = _DECORATION.sub("", number_format)
    if isinstance(value, datetime):  # a spreadsheet makes such a date of `1-5`
        return "y" not in shape.lower()
    if isinstance(value, bool) or not isinstance(value, int | float) or "0" not in shape:
        return False
    whole, _point, decimals = shape.partition(".")
    is_padded = whole.count("0") > len(str(int(abs(value))))
    is_rounded = abs(round(value, len(re.findall("[0#?]", decimals))) - value) > 1e-9
    return bool(_RESCALED.search(shape)) or is_padded or (is_rounded and "/" not in shape)
