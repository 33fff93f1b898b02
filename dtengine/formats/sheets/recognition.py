"""Which layout a block has: Camunda's, DMN's, a crosstab, or else the plain one."""

import re
from dataclasses import replace

from dtengine.errors import TableError
from dtengine.formats.common import doubt
from dtengine.formats.sheets.camunda_layout import find_camunda
from dtengine.formats.sheets.crosstab import find_crosstab
from dtengine.formats.sheets.dmn_layout import (
    Drawing,
    find_drawings,
    is_lone_letter,
    nearly_counts,
    policy,
    read_drawing,
    rule_numbers,
)
from dtengine.formats.sheets.layout import Layout, find_layout
from dtengine.formats.sheets.preamble import Block
from dtengine.formats.sheets.tables import raw_table
from dtengine.i18n import _
from dtengine.model import Guess

Layouts = list[tuple[Block, Layout]]

_TEST = re.compile(r'[<>≤≥"“(\[\]]|-$')
_COMMON_NAMES = {*"ACFOPR"}  # the policies' letters that may well be an input or a value


def layouts_in(block: Block) -> Layouts:
    if camunda := find_camunda(block):
        return [camunda]
    drawings = find_drawings(block)
    drawn = [(own, read_drawing(own, drawing)) for own, drawing in drawings]
    if not drawn and (crosstab := find_crosstab(block)):
        return [crosstab]
    plain = find_layout(block)
    _take_rule_numbers(block, plain)
    if not drawn:
        corner, *labels = block.rows[-1].texts  # rules as columns, perhaps with a stray cell
        plain.may_be_dmn = corner == "U" and rule_numbers(labels)[:2] == [1, 2]
        return [(block, plain)]
    if not _is_also_plain(block, plain, *drawings[0]):
        return drawn
    plain.may_be_dmn = _has_lone_letter(drawings[0][1])
    _doubt_difference(plain, drawn[0][1], drawings[0][1])
    return [(block, plain)]


def _take_rule_numbers(block: Block, plain: Layout) -> None:
    """Takes the first column for rule numbers, if it has a policy's letter and is no input."""
    conditions = plain.having("input")
    if plain.by_columns or plain.label_column is not None or len(conditions) < 2:
        return
    first, *others = plain.fields
    letter, numbers = first.heading, rule_numbers(first.cells)
    texts = (text for field in others for text in {field.heading, *field.cells})
    if (
        not is_lone_letter(letter, (field.name for field in others))
        or len(set(numbers)) < max(len(first.cells), 1)
        or any(key == "hit" for key, _value, _row in block.settings)
        or any(letter in re.findall(r"\w+", text) for text in texts)  # a formula may use it
    ):
        return
    are_labels = not any(text[0].isdigit() for text in first.cells)
    has_tests = any(_TEST.match(text) for field in conditions for text in field.cells)
    is_policy = letter not in _COMMON_NAMES or block.titles or has_tests
    if are_labels or (is_policy and nearly_counts(numbers)):
        plain.fields, plain.hit = others, policy(letter)
        plain.label_column, plain.must_count = first.heading_cell[1], not are_labels
        message = _("`{text}` was read as a hit policy, over the rules' numbers", text=letter)
        plain.guesses.append(Guess(message, first.position))


def _has_lone_letter(drawing: Drawing) -> bool:
    (row, column), line = drawing.corner, drawing.header[0 if drawing.by_columns else -1]
    return is_lone_letter(row.at(column), (drawing.text(line, at) for at in drawing.fields))


def _ends_in_rule_numbers(drawing: Drawing, headings: list[str]) -> bool:
    """Whether the row of the corner can hardly be a rule, as `C, 1, 2` can."""
    row, column = drawing.corner
    labels = row.cells[drawing.rules[0] :]
    numbers = rule_numbers(labels)
    is_policy = (
        row.at(column) not in _COMMON_NAMES
        or len(set(headings)) < len(headings)
        or numbers[:3] == [1, 2, 3]
        or not labels[0][0].isdigit()
    )
    return is_policy and _has_lone_letter(drawing) and nearly_counts(numbers)


def _is_also_plain(block: Block, plain: Layout, own: Block, drawing: Drawing) -> bool:
    """A sheet that can be read in the plain way always is, so that it keeps its meaning."""
    headings, is_in_header = [f.heading for f in plain.fields], block.rows[0] is drawing.corner[0]
    if drawing.by_columns:
        if not plain.by_columns and (is_in_header or all(map(_TEST.match, headings[1:]))):
            return False  # its headings would be tests, or the rules' numbers
        if not plain.by_columns and _ends_in_rule_numbers(drawing, headings):
            return False
    elif is_in_header and all(headings) and not (own.footer or drawing.header[1:]):
        return True
    try:
        raw_table(block, replace(plain.copy(), blank="refuse"))
    except TableError:
        return False
    return True


def _doubt_difference(plain: Layout, drawn: Layout, drawing: Drawing) -> None:
    corner, where = drawing.corner[0].at(drawing.corner[1]), drawing.sheet.position(*drawing.corner)
    ours, theirs = ([f.name for f in layout.having("output")] for layout in (plain, drawn))
    if not plain.hit and not corner.islower():  # `p` or `r` may well be an input
        message = _("`{text}` was not read as a hit policy", text=corner)
        advice = _(
            "for a policy, write `hit: {hit}` above the table, and take out the rules' numbers;"
            " otherwise reword it",
            hit=drawn.hit,
        )
        plain.guesses.append(doubt(message, where, advice))
    elif plain.hit and ours != theirs and not plain.is_explicit:
        message = _(
            "`{ours}` was taken as the output, but the table is drawn as if it gave `{theirs}`",
            ours=", ".join(ours),
            theirs=", ".join(theirs),
        )
        plain.guesses.append(doubt(message, where, _("head each output `* name`")))
