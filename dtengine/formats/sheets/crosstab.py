"""A crosstab: inputs along the top and down the side, and a rule in each cell between them.

    discount         customer
                     shop      person
    size      < 10   0.10      0.05
              >= 10  0.15      0.05

A side with several inputs is headed `customer, delivery`, and has a line for each.
"""

from collections.abc import Sequence

from dtengine import limits
from dtengine.errors import TableError
from dtengine.formats.common import split_outside
from dtengine.formats.sheets.dmn_layout import Cell, allow, column_of, name_after_title, policy
from dtengine.formats.sheets.layout import Layout, SheetColumn
from dtengine.formats.sheets.preamble import Block
from dtengine.formats.sheets.sheet import Row
from dtengine.i18n import _
from dtengine.model import Section

_MOST_TITLES = 10


def find_crosstab(block: Block) -> tuple[Block, Layout] | None:
    rows = block.every_row()
    end = len(rows)
    while end > 1 and len(rows[end - 1].texts) == 1 and rows[end - 1].left <= rows[0].left:
        end -= 1
    for top, row in enumerate(rows[: min(end, _MOST_TITLES)]):
        first = row.cells.index(row.cells[-1])  # the column of the name along the top
        own = Block(block.sheet, block.settings, rows[:top], None, rows[top:end], rows[end:])
        if first > 1 and len(row.texts) <= 2 and (layout := _read(own, first)):
            return own, layout
        if len(row.texts) > 1 and row not in block.titles:
            break
    return None


def _read(block: Block, first: int) -> Layout | None:
    sheet, (top, *rows) = block.sheet, block.rows
    depth = next((n for n, row in enumerate(rows) if len({*row.cells[:first]} - {""}) > 1), 0)
    head, body = rows[:depth], rows[depth:]
    if not head:
        return None
    left = body[0].left
    name = body[0].at(left)
    if any(row.left < left or row.at(left) not in ("", name) for row in body):
        return None
    columns = sorted({n for row in rows for n in range(first, len(row.cells)) if row.cells[n]})
    across = [[(row, n) for n in columns] for row in head]
    down = [[(row, n) for row in body] for n in range(left + 1, first)]
    top_names, top_values = _side(top.at(first), across)
    side_names, side_values = _side(name, down)
    if not (top_names and side_names) or len(columns) < 2:
        return None
    limits.SHEET_CELLS.enforce(len(body) * len(columns) * (depth + first), sheet.position(top))
    cells = [(row, n) for row in body for n in columns]
    sections = [Section.RULES] * len(cells)
    layout = Layout([], sections, [], hit="unique", kind="crosstab")
    layout.labels = [sheet.position(*cell) for cell in cells]

    def add(name: str, heading: Cell, entries: list[Cell], values: Cell | None) -> None:
        layout.fields.append(field := column_of(sheet, heading, entries, sections, "input"))
        field.heading = name
        if values:
            allow(field, values)

    for each, column in zip(side_names, range(first - len(side_names), first), strict=True):
        add(each, (body[0], left), [(row, column) for row, _n in cells], side_values)
    for each, line in zip(top_names, head[-len(top_names) :], strict=True):
        add(each, (top, first), [(line, n) for _row, n in cells], top_values)
    name_after_title(block, layout)
    layout.fields += _outputs(block, layout, [top, *head], first, cells)
    return layout


def _side(heading: str, lines: Sequence[list[Cell]]) -> tuple[list[str], Cell | None]:
    """Its inputs' names, and the cell of allowed values, which covers a whole line."""
    texts = {row.at(column) for line in lines[:1] for row, column in line} - {""}
    if len(lines) == 2 and len(texts) == 1 and len(split_outside(heading, ",")) == 1:
        return [heading], lines[0][0]
    names = split_outside(heading, ",") if lines[1:] else [heading]
    return (names if len(names) == len(lines) else []), None


def _outputs(
    block: Block, layout: Layout, head: list[Row], first: int, cells: list[Cell]
) -> list[SheetColumn]:
    """The corner names them, and may list the allowed values under that."""
    corner = {text: (row, row.left) for row in head for text in row.cells[:first] if text}
    for text in [*filter(policy, corner)]:
        layout.hit = policy(text)
        del corner[text]
    values = [corner.pop(text) for text in [*corner] if not text.lstrip("* ")[:1].isalpha()]
    label, heading = next(iter(corner.items()), (layout.name or "result", (head[0], first)))
    values += [*corner.values()][1:]
    layout.is_explicit = label.startswith("*")
    names = [name.lstrip("* ") for name in split_outside(label, ",")]
    comma = ", " if block.sheet.decimal_commas else ","
    texts = [row.at(n) or "?" for row, n in cells]  # an empty cell is a missing rule
    parts = [
        [text] * len(names) if text in ("?", "?!") or not names[1:] else split_outside(text, comma)
        for text in texts
    ]
    for cell, own in zip(cells, parts, strict=True):
        if len(own) != len(names):
            message = _("this cell needs one value for each of `{names}`", names=label)
            layout.error = TableError(message, block.sheet.position(*cell))
            return []
    fields = [column_of(block.sheet, heading, cells, layout.sections, "output") for _n in names]
    for at, field in enumerate(fields):
        field.heading, field.cells = names[at], [own[at] for own in parts]
    if values:
        allow(fields[0], values[0])
    return fields
