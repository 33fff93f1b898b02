"""What refers to a sheet's cells by their addresses. In doubt, a cell counts as referred to."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from openpyxl.utils.cell import range_boundaries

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
_FAR = 2**20


class Area(NamedTuple):
    rows: range
    columns: range

    @classmethod
    def named(cls, name: str) -> "Area":
        left, top, right, bottom = range_boundaries(name)
        return cls(range(top or 1, (bottom or _FAR) + 1), range((left or 1) - 1, right or _FAR))


EVERYWHERE = Area(range(_FAR + 1), range(_FAR))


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
        yield from map(Area.named, found)
        is_computed = _COMPUTED.search(text) and (found or part == own or "INDIRECT(" in text)
        if is_computed or f'sheet="{title}"' in text:
            yield EVERYWHERE


def attached_areas(xml: str) -> list[Area]:
    """Those of merges, validations, conditional formats, links and comments."""
    return [*map(Area.named, _ON_NO_SHEET.findall(" ".join(_ATTACHED.findall(xml))))]
