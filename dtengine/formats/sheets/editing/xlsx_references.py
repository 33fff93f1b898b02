"""What refers to a sheet's cells by their addresses. In doubt, a cell counts as referred to."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping

from dtengine.formats.sheets.workbook import LAST_ROW, Area
from dtengine.formats.sheets.xlsx_reader import area_of

Address = tuple[int, int]  # a row's number, and a column from 0

_RANGE = r"\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+"
_ON_NO_SHEET = re.compile(rf"(?<![\w!:$])({_RANGE})(?![\w(!])")
_FORMULA = re.compile(r"<(?:\w+:)?(?:f|formula\d?|sqref)\b[^>]*+>([^<]++)")
_ATTACHED = re.compile(
    r"<(?:\w+:)?(?:mergeCell|dataValidation|conditionalFormatting|hyperlink|protectedRange|comment)"
    r"""\s[^>]*?\b(?:sq)?ref=["']([^"']++)"""
)
_COMPUTED = re.compile(r"""t=["']shared["']|\b(?:OFFSET|INDIRECT)\(""")  # its cells are not spelled
_BUILT_IN_NAME = re.compile(r"""name=["']_xlnm\.[^<]*+""")  # such as the area to print
EVERYWHERE = Area(range(LAST_ROW + 1), range(LAST_ROW))


def first_covered(cells: Iterable[Address], areas: Iterable[Area]) -> Address | None:
    ordered = sorted(cells)
    for area in areas:
        start, end = (bisect_left(ordered, (n, 0)) for n in (area.rows.start, area.rows.stop))
        for cell in ordered[start:end]:
            if cell[1] in area.columns:
                return cell
    return None


def read_areas(parts: Mapping[str, str], own: str, title: str) -> Iterator[Area]:
    """What formulas, defined names, charts and pivot tables read. `own` is the sheet's part."""
    name = re.escape(title).replace("'", "''")
    on_sheet = re.compile(rf"(?<!\w)(?i:{name})'?!({_RANGE})")
    for part, xml in parts.items():
        text = html.unescape(_BUILT_IN_NAME.sub("", xml))
        found = on_sheet.findall(text)
        if part == own:
            found += _ON_NO_SHEET.findall(" ".join(_FORMULA.findall(xml)))
        yield from map(area_of, found)
        is_computed = _COMPUTED.search(text) and (found or part == own or "INDIRECT(" in text)
        if is_computed or f'sheet="{title}"' in text:
            yield EVERYWHERE


def attached_areas(xml: str) -> list[Area]:
    """Those of merges, validations, conditional formats, links and comments."""
    return [*map(area_of, _ON_NO_SHEET.findall(" ".join(_ATTACHED.findall(xml))))]
