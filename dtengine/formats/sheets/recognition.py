"""Which layout a block has: Camunda's, DMN's, a crosstab, or else the plain one."""

import re
from dataclasses import replace

from dtengine.errors import TableError
from dtengine.formats.common import doubt
from dtengine.formats.sheets.camunda_layout import find_camunda
from dtengine.formats.sheets.crosstab import find_crosstab
from dtengine.formats.sheets.dmn_layout import Drawing, find_drawings, read_drawing
from dtengine.formats.sheets.layout import Layout, find_layout
from dtengine.formats.sheets.preamble import Block
from dtengine.formats.sheets.tables import raw_table
from dtengine.i18n import _

Layouts = list[tuple[Block, Layout]]

_TEST = re.compile(r'[<>≤≥"“(\[\]]|-$')


def layouts_in(block: Block) -> Layouts:
    if camunda := find_camunda(block):
        return [camunda]
    drawings = find_drawings(block)
    drawn = [(own, read_drawing(own, drawing)) for own, drawing in drawings]
    if not drawn:
        return [find_crosstab(block) or (block, find_layout(block))]
    plain = find_layout(block)
    if not _is_also_plain(block, plain, *drawings[0]):
        return drawn
    _doubt_difference(plain, drawn[0][1], drawings[0][1])
    return [(block, plain)]


def _is_also_plain(block: Block, plain: Layout, own: Block, drawing: Drawing) -> bool:
    """A sheet that can be read in the plain way always is, so that it keeps its meaning."""
    headings, is_in_header = [f.heading for f in plain.fields], block.rows[0] is drawing.corner[0]
    if drawing.by_columns:
        if not plain.by_columns and (is_in_header or all(map(_TEST.match, headings[1:]))):
            return False  # its headings would be tests, or the rules' numbers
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
