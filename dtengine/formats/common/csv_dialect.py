"""The rows of a CSV file, streamed, whichever separator it has."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from dtengine.errors import TableError
from dtengine.formats.sheets.sheet import Row
from dtengine.i18n import _
from dtengine.position import Position
from dtengine.text import excerpt

SEPARATORS = "\t;,|"

_SAMPLE = 50
_GUARDED = re.compile(r"'*[=+\-@]")
_HARMLESS = re.compile(r"-[\d.]*")
_NUMBER = re.compile(r'"(?:[^"\\]|\\.)*+"|(?<![\w.,])\d++(?:[.,]\d++)++')
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?")


class CsvRows:
    """Iterates once over the rows that are not empty. `lines` keep their line ends."""

    def __init__(self, lines: Iterable[str], file: str) -> None:
        lines = iter(lines)
        sample = list(islice(lines, _SAMPLE))
        stated = re.fullmatch(r"sep=([^\w\s\"]|\t)\W*", sample[0]) if sample else None
        self.file, self._skipped = file, int(bool(stated))
        self.separator = stated[1] if stated else max(SEPARATORS, key=lambda s: _fit(sample, s))
        self._lines = chain(sample[self._skipped :], lines)

    @property
    def decimal_commas(self) -> bool:
        """Spreadsheets save semicolons where the comma is the decimal mark."""
        return self.separator == ";"

    def __iter__(self) -> Iterator[Row]:
        reader = csv.reader(self._lines, delimiter=self.separator, skipinitialspace=True)
        line = 1 + self._skipped
        try:
            for number, cells in enumerate(reader, 1):
                if any(map(str.strip, cells)):
                    yield Row(number, line, [_unguarded(cell.strip()) for cell in cells])
                line = reader.line_num + 1 + self._skipped
        except csv.Error as error:
            message = _("this row is not CSV ({cause}); is a quote left open?", cause=error)
            raise TableError(message, Position(self.file, line)) from None


def with_decimal_points(text: str) -> str:
    """`<= 2,5` as `<= 2.5`, for a file with decimal commas. Quoted text is left alone."""

    def number(found: re.Match[str]) -> str:
        if _THOUSANDS.fullmatch(found[0]):
            message = _(
                "in a file with semicolons, the dot in `{text}` could mark thousands or decimals;"
                " write the number with no dot, and a comma for decimals",
                text=excerpt(found[0]),
            )
            raise TableError(message)
        return found[0].replace(",", ".") if re.fullmatch(r"\d+,\d+", found[0]) else found[0]

    return _NUMBER.sub(number, text)


def guarded(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula. Reading takes it off."""
    return f"'{text}" if _GUARDED.match(text) and not _HARMLESS.fullmatch(text) else text


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _GUARDED.match(text) else text


def _fit(sample: list[str], separator: str) -> tuple[int, int]:
    """How many rows the separator cuts into the same number of cells, and that number."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):  # it is reported when the row is read
        widths.update(map(len, csv.reader(sample, delimiter=separator, skipinitialspace=True)))
    fits = [(rows, width) for width, rows in widths.items() if width > 1]
    return max(fits, default=(0, separator == ","))
