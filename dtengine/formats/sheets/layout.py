"""Rules as rows, or rules as columns, brought to one shape.

A *field* is a column of the table, with a cell for each rule. A *column* is one of the sheet.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from dtengine import limits
from dtengine.errors import TableError
from dtengine.formats.common import DASHES, masked
from dtengine.formats.dojo import RULED, SECTIONS
from dtengine.formats.sheets.inference import MARKS
from dtengine.formats.sheets.preamble import STARRED, Block, Role, cut_at_colon, role
from dtengine.formats.sheets.sheet import Row, Sheet
from dtengine.i18n import _
from dtengine.model import Guess, Section
from dtengine.position import Position
from dtengine.text import excerpt, normalize

_RULE_LABEL = re.compile(r"(r|rule|regra|regla|case|caso|tc|t) ?#?\d+")
_LABELS = ("", "#", "rule", "rules", "rule #", "rule no", "rule id", "regra", "regla", "no.")
OTHERWISE = ("otherwise", "else", "senao", "caso contrario", "si no", "en otro caso")
# DMN draws the hit policy in the corner, above the rules' numbers.
CORNERS = {"U": "unique", "A": "any", "F": "first", "P": "priority", "C": "collect"}
CORNERS |= {"C+": "sum", "C<": "min", "C>": "max", "C#": "count"}
CORNERS |= {"R": "rule order", "O": "output order"}


@dataclass
class SheetColumn:
    """A column of the table, which is a row of the sheet where rules are columns."""

    heading: str
    heading_cell: tuple[Row, int]
    cells: list[str]
    sheet: Sheet
    rows: Sequence[Row]  # for each rule, the row and the column of its cell in the sheet
    columns: Sequence[int]
    sections: Sequence[Section]
    role: Role | None = None
    domain_cell: tuple[Row, int] | None = None  # if the end of the heading came from another cell

    @property
    def name(self) -> str:
        return cut_at_colon(self.heading)[0]

    @property
    def is_cut_short(self) -> bool:
        """Whether CSV split its heading at a comma inside brackets, as in `zone: [near`."""
        domain, separator = cut_at_colon(self.heading)[1], self.sheet.separator
        return bool(separator) and separator not in domain and masked(domain).startswith("[")

    @property
    def domain_position(self) -> Position:
        return self.sheet.position(*self.domain_cell or self.heading_cell)

    @cached_property
    def position(self) -> Position:
        return self.sheet.position(*self.heading_cell)

    def place(self, rule: int) -> Position:
        return self.sheet.position(self.rows[rule], self.columns[rule])

    def distinct(self) -> dict[str, Position]:
        first: dict[str, int] = {}
        for rule, text in enumerate(self.cells):
            first.setdefault(text, rule)
        return {text: self.place(rule) for text, rule in first.items() if text}

    @property
    def is_marked(self) -> bool:
        cells = set(zip(self.cells, self.sections, strict=True)) - {("?!", Section.RULES)}
        return {normalize(text) for text, _section in cells} - {"", "?", *DASHES} <= set(MARKS)


@dataclass
class Layout:
    fields: list[SheetColumn]
    sections: list[Section]  # for each rule, the one that it stands in
    places: list[int]  # for each rule, its row's number or its column
    is_explicit: bool = False  # the sheet itself says what is a condition and what an action
    hit: str = ""
    labels: list[Position] = field(default_factory=list)  # where rules are columns, their heads
    headed_else: set[int] = field(default_factory=set)
    by_columns: bool = False
    label_column: int | None = None  # where rules are rows
    must_count: bool = False  # the labels are known for labels only because they are 1, 2, 3
    section_rows: dict[int, Section] = field(default_factory=dict)  # by their numbers
    kind: Literal["plain", "dmn", "crosstab", "camunda"] = "plain"
    may_be_dmn: bool = False  # it is read as plain, but has a policy's letter and rule numbers
    name: str = ""  # of the table
    blank: str = ""  # what an empty condition means, if the layout settles that
    guesses: list[Guess] = field(default_factory=list)
    error: TableError | None = None  # it matters only if the table is read

    def copy(self) -> "Layout":
        return replace(self, fields=[replace(each, cells=[*each.cells]) for each in self.fields])

    def having(self, wanted: Role) -> list[SheetColumn]:
        return [field for field in self.fields if field.role == wanted]

    def fallbacks(self) -> set[int]:
        """The rules that say `otherwise`, in their head or their conditions, and ask nothing."""
        rules = zip(*(field.cells for field in self.having("input")), strict=True)
        said = [set(cells) - {"", *DASHES} for cells in rules]
        blank = {at for at, texts in enumerate(said) if not texts and at in self.headed_else}
        return blank | {
            at for at, t in enumerate(said) if len(t) == 1 and normalize(t.pop()) in OTHERWISE
        }


def find_layout(block: Block) -> Layout:
    left = min(row.left for row in block.rows)
    layout = (_by_columns if _rules_are_columns(block, left) else _by_rows)(block, left)
    layout.fields = [field for field in layout.fields if field.heading or any(field.cells)]
    for one in layout.fields:
        if one.heading.startswith("*"):
            one.heading, one.role, layout.is_explicit = one.heading[1:].strip(), "output", True
    assign_roles(layout)
    return layout


def _by_rows(block: Block, left: int) -> Layout:
    header, *body = block.rows
    rules: list[Row] = []
    sections, section, section_rows = [], Section.RULES, {}
    for row in body:
        texts = row.texts
        if len(texts) == 1 and (opened := SECTIONS.get(normalize(texts[0].strip(RULED + " :")))):
            section = section_rows[row.number] = opened[0]
        elif row.cells != header.cells:  # a long table may repeat its header
            rules.append(row)
            sections.append(section)

    def column(at: int) -> SheetColumn:
        above = [text for text in block.band.cells[: at + 1] if text] if block.band else []
        banded = role(above[-1]) if above and role(header.at(at)) != "note" else None
        cells, columns = [row.at(at) for row in rules], [at] * len(rules)
        heading = header.at(at), (header, at)
        return SheetColumn(*heading, cells, block.sheet, rules, columns, sections, banded)

    filled = {at for row in (header, *rules) for at, text in enumerate(row.cells) if text}
    headed = [at for at in sorted(filled) if header.at(at) or at == left]
    limits.SHEET_CELLS.enforce(len(headed) * len(rules), block.sheet.position(header, left))
    stray = sorted(filled.difference(headed))[:1]  # one is enough for the error
    first, *others = fields = [column(at) for at in headed + stray]
    places = [row.number for row in rules]
    layout = Layout(fields, sections, places, bool(block.band), section_rows=section_rows)
    if first.heading in CORNERS and _counts(first.cells):
        layout.fields, layout.hit = others, CORNERS[first.heading]
        layout.label_column, layout.must_count = left, True
    elif normalize(first.heading) in _LABELS and len(others) > 1 and _are_labels(first):
        layout.fields, layout.label_column = others, left
        layout.must_count = not first.heading and _counts([*filter(None, first.cells)])
    return layout


def _counts(cells: list[str]) -> bool:
    return bool(cells) and cells == [str(number) for number in range(1, len(cells) + 1)]


def _are_labels(column: SheetColumn) -> bool:
    """With no heading, they must look like labels: a condition may have lost its name."""
    filled = [text for text in column.cells if text]
    if not column.heading:
        return _counts(filled) or all(_RULE_LABEL.fullmatch(normalize(text)) for text in filled)
    return len(set(filled)) == len(filled)


def _rules_are_columns(block: Block, left: int) -> bool:
    header, *body = block.rows
    corner = normalize(header.at(left))
    labels = [
        text for text in header.cells[left + 1 :] if text and normalize(text) not in OTHERWISE
    ]
    return (
        any(_divider(row, header, left) == "output" for row in body)
        or (len(labels) > 1 and any(_is_starred(row, left) for row in body[1:]))
        or (len(labels) > 1 and _counts(labels) and (corner in _LABELS or role(corner) == "input"))
        or (bool(labels) and all(_RULE_LABEL.fullmatch(normalize(text)) for text in labels))
    )


def _is_starred(row: Row, left: int) -> bool:
    """An output's row, and not a footnote."""
    return bool(STARRED.match(row.at(left))) and len(row.texts) > 1


def _divider(row: Row, header: Row, left: int) -> Role | None:
    """A row such as `Actions`, with nothing after it but perhaps the rules' names again."""
    bare = len(row.texts) == 1 or row.cells[left + 1 :] == header.cells[left + 1 :]
    return role(row.at(left)) if bare else None


def _by_columns(block: Block, left: int) -> Layout:
    header, *body = block.rows
    filled = {at for row in block.rows for at, text in enumerate(row.cells) if text and at > left}
    columns = sorted(filled)
    limits.SHEET_CELLS.enforce(len(columns) * len(body), block.sheet.position(header, left))
    labels = [block.sheet.position(header, at) for at in columns]
    layout = Layout([], [Section.RULES] * len(columns), columns, labels=labels, by_columns=True)

    def line(row: Row, part: Role | None) -> SheetColumn:
        part = "note" if part and role(row.at(left)) == "note" else part
        cells, rows = [row.at(at) for at in columns], [row] * len(columns)
        heading = row.at(left), (row, left)
        return SheetColumn(*heading, cells, block.sheet, rows, columns, layout.sections, part)

    part = None
    for row in body:
        if divider := _divider(row, header, left):
            part, layout.is_explicit = divider, True
        else:
            layout.fields.append(line(row, part))
    layout.headed_else = {
        n for n, at in enumerate(columns) if normalize(header.at(at)) in OTHERWISE
    }
    marks_outputs = layout.having("output") or any(_is_starred(row, left) for row in body)
    layout.must_count = not marks_outputs and any(label.text == "1" for label in labels)
    layout.is_explicit |= role(header.at(left)) == "input"
    return layout


def assign_roles(layout: Layout) -> None:
    """Outputs are as marked; else they are the last before a note, or all that end in X marks."""
    fields = layout.fields
    unmarked = [field for field in fields if not field.role]
    has_room = len(fields) > 2 or bool(layout.having("output"))  # else it is the only output
    for one in unmarked:
        one.role = "note" if role(one.heading) == "note" and has_room else "input"
    if layout.having("output"):
        return
    named = [field for field in fields if field.heading]
    noted = [at for at, field in enumerate(named) if field.role == "note" and at > 1]
    for one in named[noted[0] :] if noted else ():
        one.role = "note"
    candidates = [field for field in named if field.role == "input"]
    while candidates:
        last = candidates.pop()
        last.role = "output"
        before = candidates[-1] if len(candidates) > 1 else None
        if not (before and last.is_marked and before.is_marked and set(before.cells) - {*DASHES}):
            break


def require_headings(layout: Layout) -> None:
    for one in layout.fields:
        if one.is_cut_short and one.role != "note":
            message = _(
                "the `[` in `{text}` is not closed; in CSV, put a heading in double quotes if it"
                " has `{separator}` in it",
                text=excerpt(one.heading),
                separator=one.sheet.separator,
            )
            raise TableError(message, one.domain_position)
        if not one.heading:
            message = _(
                "this cell has no heading; add one, or if a title was taken for the header, leave"
                " an empty row under the title"
            )
            raise TableError(message, next(iter(one.distinct().values()), one.position))
