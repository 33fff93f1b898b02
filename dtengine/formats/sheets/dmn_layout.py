"""Tables as DMN draws them: a hit policy in the corner, and a number for each rule.

    Discount                                   Discount
    U  customer       size  discount           customer  shop, person  shop  shop  person
       shop, person                            size                    < 10  >= 10 -
    1  shop           < 10  0.10               discount                0.10  0.15  0.05
    2  shop           >= 10 0.15               U                       1     2     3

One is the other turned over, so both are read as lines: header lines, and a line for each rule.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from dtengine import limits
from dtengine.errors import TableError
from dtengine.formats.common import DASHES, TYPES, masked
from dtengine.formats.sheets.layout import CORNERS, Layout, SheetColumn, assign_roles
from dtengine.formats.sheets.preamble import Block, Role, is_band, role
from dtengine.formats.sheets.sheet import Row, Sheet
from dtengine.i18n import _
from dtengine.model import Section

Cell = tuple[Row, int]

_POLICIES = {name.replace(" ", ""): name for name in CORNERS.values() if name not in ("min", "max")}
_POLICIES |= {f"collect{name}": name for name in ("sum", "min", "max", "count")}
_NUMBER = re.compile(r"(?i)(?:r|rule|#)? ?(\d{1,9})(?:\.0?)?")
_VALUES = re.compile(r'[,"“]|\.\.|^[<>≤≥\d]')
_MOST_HEADER_LINES = 3  # a name for all outputs, the headings, and the allowed values


@dataclass
class Drawing:
    """Where a table's parts are. A line is a row's index, or a column where rules are columns."""

    sheet: Sheet
    rows: list[Row]
    corner: Cell
    header: Sequence[int]
    rules: Sequence[int]
    fields: Sequence[int]  # places along a line
    by_columns: bool = False

    def cell(self, line: int, field: int) -> Cell:
        return (self.rows[field], line) if self.by_columns else (self.rows[line], field)

    def text(self, line: int, field: int) -> str:
        row, column = self.cell(line, field)
        return row.at(column)


def policy(text: str) -> str:
    """From its letter, or its name."""
    word = re.sub(r"[ _():-]", "", text[:30])
    return CORNERS.get(word.upper()) or _POLICIES.get(word.lower(), "")


def find_drawings(block: Block) -> list[tuple[Block, Drawing]]:
    """Each with a block of its own, since a sheet may hold one such table under another."""
    rows, start = block.every_row(), 0
    found: list[tuple[Block, Drawing]] = []
    while drawing := _next_drawing(block, rows, start):
        top = rows.index(drawing.rows[0], start)
        found.append((Block(block.sheet, [], rows[start:top], rows=drawing.rows), drawing))
        limits.SHEET_TABLES.enforce(len(found))
        start = top + len(drawing.rows)
    if found:
        found[-1][0].footer = rows[start:]
        for setting in block.settings:
            below = (own for own, _drawing in found if own.rows[-1].number > setting[2].number)
            next(below, found[-1][0]).settings.append(setting)
    return found


def _next_drawing(block: Block, rows: list[Row], start: int) -> Drawing | None:
    top = next((at for at in range(start, len(rows)) if not _is_title(block, rows, at)), len(rows))
    for at in range(top, min(top + limits.COLUMNS.most, len(rows))):
        row = rows[at]
        if not policy(row.at(row.left)):
            continue
        is_first = at == top or (at == top + 1 and is_band(rows[top]))
        by_rows = is_first and _by_rows(block.sheet, rows, top, at)
        if drawing := by_rows or _by_columns(block.sheet, rows, top, at):
            return drawing
    return None


def _is_title(block: Block, rows: list[Row], at: int) -> bool:
    """One text, or a short row such as `Exported, 2024-01-31` that stands apart."""
    row, *below = rows[at : at + 2]
    if len(row.texts) == 1 or not below or policy(row.at(row.left)):
        return len(row.texts) == 1
    is_apart = below[0].number > row.number + 1 or len(below[0].texts) == 1
    is_over_corner = policy(below[0].at(below[0].left)) and len(row.texts) < len(below[0].texts)
    return row in block.titles[:10] and bool(is_apart or is_over_corner)


def _by_rows(sheet: Sheet, rows: list[Row], top: int, at: int) -> Drawing | None:
    corner, left = rows[at], rows[at].left
    if corner.at(left + 1) == chr(ord(corner.at(left)[0]) + 1):  # the headings A, B, C
        return None
    lines = range(at, min(top + _MOST_HEADER_LINES, len(rows)))
    first = at + len([*takewhile(lambda n: rows[n].at(left) in ("", corner.at(left)), lines)])
    labels = (rows[n].at(left) for n in range(first, len(rows)))
    numbers, letter = rule_numbers(labels), corner.at(left)
    is_lone = is_lone_letter(letter, corner.cells[left + 1 :])
    is_distinct = len(set(numbers)) == len(numbers)
    is_numbered = _is_numbering(numbers, is_lone) or (first > at + 1 and is_distinct)
    size = len(numbers) if is_numbered or (is_lone and letter == "U") else 0
    own = rows[top : first + size]
    filled = {column for row in own for column, text in enumerate(row.cells) if text}
    if not size or len(filled) < 3 or min(filled) < left:
        return None
    header, rules = range(first - top), range(first - top, len(own))
    return Drawing(sheet, own, (corner, left), header, rules, sorted(filled)[1:])


def _by_columns(sheet: Sheet, rows: list[Row], top: int, at: int) -> Drawing | None:
    """The standard has the numbers in the last row, and people also put them in the first."""
    corner, left = rows[at], rows[at].left
    first = len([*takewhile(lambda text: text in ("", corner.at(left)), corner.cells)])
    numbers = rule_numbers(corner.cells[first:])
    rules = range(first, first + len(numbers))
    if len(rules) < 2 or rules.stop < len(corner.cells) or first - left > _MOST_HEADER_LINES:
        return None
    end = at + 1
    while at == top and end < len(rows) and not _begins_table(rows, end):
        end += 1
    own = rows[top:end]
    is_inside = all(row.left >= left and len(row.cells) <= rules.stop for row in own)
    has_ended = end == len(rows) or len(rows[end].texts) == 1 or _begins_table(rows, end)
    is_lone = is_lone_letter(corner.at(left), (row.at(left) for row in own if row is not corner))
    if len(own) < 3 or not is_inside or not has_ended or not _is_numbering(numbers, is_lone):
        return None
    fields = [n for n, row in enumerate(own) if row is not corner]
    return Drawing(sheet, own, (corner, left), range(left, first), rules, fields, by_columns=True)


def _begins_table(rows: list[Row], at: int) -> bool:
    row = rows[at]
    is_apart = row.number > rows[at - 1].number + 1
    return is_apart and (len(row.texts) == 1 or bool(policy(row.at(row.left))))


def rule_numbers(labels: Iterable[str]) -> list[int]:
    """Up to the first label that is not like `3` or `R3`."""
    return [int(found[1]) for found in takewhile(bool, map(_NUMBER.fullmatch, labels)) if found]


def is_lone_letter(corner: str, names: Iterable[str]) -> bool:
    """Whether it is a policy's letter, and not one name of several such as `R, G, B`."""
    return corner in CORNERS and not any(len(name) == 1 and name.isupper() for name in names)


def nearly_counts(numbers: list[int]) -> bool:
    """As 1, 2, 3 do after rules were moved or deleted."""
    return len(set(numbers)) == len(numbers) and max(numbers, default=0) <= 2 * len(numbers) + 3


def _is_numbering(numbers: list[int], has_lone_letter: bool) -> bool:
    is_from_one = 1 in numbers[:1] and len(set(numbers)) == len(numbers)
    return is_from_one or (has_lone_letter and nearly_counts(numbers))


def read_drawing(block: Block, drawing: Drawing) -> Layout:
    sheet, (corner, left) = drawing.sheet, drawing.corner
    limits.SHEET_CELLS.enforce(len(drawing.rules) * len(drawing.fields), sheet.position(corner))
    sections = [Section.RULES] * len(drawing.rules)
    layout = Layout([], sections, [], hit=policy(corner.at(left)), by_columns=drawing.by_columns)
    layout.kind = "dmn"
    if drawing.by_columns:
        layout.labels = [sheet.position(corner, column) for column in drawing.rules]
    else:
        layout.places, layout.label_column = [drawing.rows[n].number for n in drawing.rules], left
    *names, values = drawing.header
    has_values = bool(names) and _holds_values(drawing, names[-1], values)
    names = names if has_values else [*names, values]
    for at, marked in zip(drawing.fields, _marked_roles(drawing, names), strict=True):
        named = [line for line in names if drawing.text(line, at)] or names
        cells = [drawing.cell(line, at) for line in drawing.rules]
        field = column_of(sheet, drawing.cell(named[-1], at), cells, sections, marked)
        if has_values and drawing.text(values, at) != field.heading:
            allow(field, drawing.cell(values, at))
        layout.fields.append(field)
    name_after_title(block, layout)
    _find_outputs(layout)
    layout.error = _stray_cell(block, drawing, layout, names)
    return layout


def column_of(
    sheet: Sheet, heading: Cell, cells: list[Cell], sections: list[Section], marked: Role | None
) -> SheetColumn:
    texts = [row.at(column) for row, column in cells]
    rows, columns = [row for row, _at in cells], [column for _row, column in cells]
    name = heading[0].at(heading[1])
    return SheetColumn(name, heading, texts, sheet, rows, columns, sections, marked)


def allow(field: SheetColumn, values: Cell) -> None:
    """DMN's allowed values are a domain. There, one value alone is a list too."""
    text = values[0].at(values[1])
    if text and text not in DASHES:
        field.heading += f": [{text}]" if _is_one_value(text) else f": {text}"
        field.domain_cell = values


def _is_one_value(text: str) -> bool:
    return text.lower() not in TYPES and not re.search(r"^[<>≤≥\[(\]]|,|\.\.", masked(text))


def _holds_values(drawing: Drawing, above: int, line: int) -> bool:
    """Else the line has headings, under a name for several of them."""
    texts = [t for at in drawing.fields if (t := drawing.text(line, at)) != drawing.text(above, at)]
    texts = [text for text in texts if text]
    return not texts or any(_VALUES.search(text) or text.lower() in TYPES for text in texts)


def _marked_roles(drawing: Drawing, names: list[int]) -> list[Role | None]:
    """Double lines part inputs, outputs and annotations. A name over headings marks outputs."""
    lines = drawing.sheet.double_above if drawing.by_columns else drawing.sheet.double_left
    ruled = [
        any((row.number, column) in lines for row, column in cells)
        for at in drawing.fields[1:]
        for cells in [[drawing.cell(line, at) for line in (names[-1], drawing.rules[0])]]
    ]
    parts: tuple[Role, ...] = ("input", "output", "note")
    if 0 < sum(ruled) < len(parts):
        return [parts[sum(ruled[:n])] for n in range(len(drawing.fields))]
    roles: list[Role | None] = []
    group = ""
    for at in drawing.fields:
        upper, lower = drawing.text(names[0], at), drawing.text(names[-1], at)
        group = (upper or group) if lower and lower != upper else ""
        is_note = role(lower) == "note" and "output" in roles
        roles.append((role(group) or "output") if group and not is_note else None)
    return roles


def name_after_title(block: Block, layout: Layout) -> None:
    """The name stands right above the table."""
    for row in block.titles[-1:]:
        if len(row.texts) == 1 and row.number == block.rows[0].number - 1:
            layout.name, block.titles = row.texts[0], block.titles[:-1]


def _find_outputs(layout: Layout) -> None:
    """A lone output may have the table's name, or none. What follows the outputs is annotation."""
    fields = layout.fields
    for field in fields:
        if field.heading.startswith("*"):
            field.heading, field.role = field.heading[1:].strip(), "output"
    layout.is_explicit = bool(layout.having("output"))
    unnamed = [field for field in fields[1:] if not field.name and all(field.cells)]
    namesakes = [field for field in fields[1:] if field.name.lower() == layout.name.lower() != ""]
    for field in [] if layout.is_explicit else (namesakes or unnamed)[:1]:
        field.role = "output"
    for field in layout.having("output")[:1]:
        field.heading = field.heading if field.name else (layout.name or "result") + field.heading
    for before, field in pairwise(fields):
        if before.role in ("output", "note") and not field.role:
            field.role = "note"
    assign_roles(layout)
    for field in layout.having("note"):
        field.heading = field.heading or "note"


def _stray_cell(
    block: Block, drawing: Drawing, layout: Layout, names: list[int]
) -> TableError | None:
    sheet, left = drawing.sheet, drawing.corner[1]
    for at in drawing.fields:
        labels = (drawing.text(line, at) for line in drawing.rules)
        is_apart = not drawing.by_columns and at - 1 not in (left, *drawing.fields)
        if is_apart and any(policy(row.at(at)) for row in drawing.rows) and "1" in labels:
            message = _("this seems to be another table; put it under the first, and not beside it")
            return TableError(message, sheet.position(drawing.rows[0], at))
    if (line := _unnumbered_rule(drawing, layout, names)) is not None:
        message = _("this is neither a heading nor allowed values, and it has no rule number")
        return TableError(message, sheet.position(*drawing.cell(line, drawing.fields[0])))
    for row in block.footer:
        if len(row.texts) > 1 or row.left > left:
            message = _("this row is under the table, but has no rule number")
            return TableError(message, sheet.position(row, row.left))
    return None


def _unnumbered_rule(drawing: Drawing, layout: Layout, names: list[int]) -> int | None:
    """A header line that looks like a rule. Read as allowed values, it would hide gaps."""
    first = [drawing.text(line, drawing.fields[0]) for line in names]
    if names[2:] or (len({*first} - {""}) > 1 and role(first[0]) != "input"):
        return names[1]
    cells = [field.domain_cell for field in layout.having("output") if field.domain_cell]
    gives_values = cells and all(_is_one_value(row.at(column)) for row, column in cells)
    return drawing.header[-1] if gives_values else None
