"""CSV as people save it, for tables and batches alike: its separator, its rows and its numbers."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from dtengine.errors import TableError
from dtengine.formats.common.rows import QUOTED
from dtengine.i18n import _
from dtengine.text import excerpt

SEPARATORS = "\t;,|"

Lines = Iterator[tuple[int, str]]  # each with its number, and its line end

_FORMULA = re.compile(r"'*[=+\-@]")
_HARMLESS = re.compile(r"-[\d.]*")
_NUMBER = re.compile(QUOTED + r"|(?<![\w.,])\d++(?:[.,]\d++)++")
# Only in brackets, since `1..2,5` and `not(1..2,5)` are a range and a value.
_RANGE_END = re.compile(QUOTED + r"|((?<!\w)(?<!\w )[\[(\]]-?[\d.]+\.\.\d++)[.,](?=\d++[\])\[])")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?")


class CsvRow(NamedTuple):
    line: int  # its first, since a quoted cell can span lines
    cells: list[str]
    error: str = ""  # why it cannot be read


def find_separator(lines: list[str], is_heading: Callable[[str], bool] | None = None) -> str:
    """The one that gives the most known headings, and then the most rows of one width."""

    def fit(separator: str) -> tuple[int, ...]:
        rows = [row.cells for row in read_rows(enumerate(lines), separator)]
        headings = sum(map(is_heading, chain(*rows))) if is_heading else 0
        widths = [(count, width) for width, count in Counter(map(len, rows)).items() if width > 1]
        return headings, *max(widths, default=(0, separator == ","))

    return max(SEPARATORS, key=fit)


def read_rows(lines: Lines, separator: str, strict: bool = False) -> Iterator[CsvRow]:
    """Reads no further than it is asked to. `strict` refuses text after a closing quote.

    A quote that is left open takes in the lines after it. Those are put back, to be rows again.
    """
    put_back: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def next_line() -> str | None:
        line = put_back.popleft() if put_back else next(lines, None)
        if taken and not line:  # the reader asks for more only inside quotes
            raise csv.Error("unexpected end of data")
        taken.extend([line] if line else [])
        return line[1] if line else None

    while True:
        source = iter(next_line, None)
        try:
            for cells in csv.reader(
                source, delimiter=separator, skipinitialspace=True, strict=strict
            ):
                yield CsvRow(taken[0][0], cells)
                taken.clear()
            return
        except csv.Error as error:
            message = _("this row is not CSV ({cause}); is a quote left open?", cause=error)
            yield CsvRow(taken[0][0], [], message)
            put_back.extendleft(reversed(taken[1:]))
            taken.clear()


def has_decimal_commas(separator: str) -> bool:
    """Spreadsheets save semicolons where the comma is the decimal mark."""
    return separator == ";"


def escape_formula(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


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

    return _with_range_end(_NUMBER.sub(number, text), ".")


def with_decimal_commas(text: str) -> str:
    """The reverse of `with_decimal_points`."""
    text = _with_range_end(text, ",")
    return _NUMBER.sub(lambda found: re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", found[0]), text)


def _with_range_end(text: str, mark: str) -> str:
    return _RANGE_END.sub(lambda found: found[1] + mark if found[1] else found[0], text)
