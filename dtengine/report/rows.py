"""Drawing some of a table's rows under their questions."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from dtengine.i18n import _
from dtengine.model import Rule, Section, Table
from dtengine.text import excerpt

MOST_COLUMNS = 8  # past this, columns that are all `-` are left out
WIDEST_CELL = 200  # a gap can list hundreds of values; JSON and `complete` have them all


class Line(NamedTuple):
    label: str
    cells: Sequence[str]
    tail: str = ""


def rule_line(rule: Rule) -> Line:
    action = rule.action.text if rule.action else "?" if rule.section is Section.MISSING else "?!"
    tail = f"* {excerpt(' '.join(action.split()))}" + (f" -- {rule.note}" if rule.note else "")
    return Line(_("row {n}", n=rule.number), [cell.text for cell in rule.cells], tail)


def draw(table: Table, lines: Sequence[Line]) -> list[str]:
    """A staircase if all the columns are yes/no, as at the dojo; else a line of headings."""
    columns = list(range(len(table.conditions)))
    if len(columns) > MOST_COLUMNS:
        columns = [c for c in columns if any(line.cells[c] != "-" for line in lines)]
    headings = [excerpt(" ".join(table.conditions[c].heading.split())) for c in columns]
    cells = [
        [excerpt(" ".join(line.cells[c].split()), WIDEST_CELL) for c in columns] for line in lines
    ]
    narrow = all(len(cell) == 1 for row in cells for cell in row)
    if narrow and all(table.conditions[c].is_yes_no for c in columns):
        top = ["| " * step + heading for step, heading in enumerate(headings)]
        body = [" ".join(row) for row in cells]
    else:
        widths = [max(map(len, column)) for column in zip(headings, *cells, strict=True)]
        heading, *body = (" | ".join(map(str.ljust, row, widths)) for row in (headings, *cells))
        top = [heading]
    margin = max(len(line.label) + 2 if line.label else 0 for line in lines)
    return [(" " * margin + text).rstrip() for text in top] + [
        f"{line.label:<{margin}}{text} {line.tail}".rstrip()
        for line, text in zip(lines, body, strict=True)
    ]


def beside(left: Sequence[str], right: Sequence[str], least: int = 0) -> list[str]:
    width = max([least, *(len(line) + 4 for line in left)])
    return [
        f"{one:<{width}}{other}".rstrip() for one, other in zip_longest(left, right, fillvalue="")
    ]
