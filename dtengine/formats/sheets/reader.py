"""The tables in a file's sheets, and which of them are decision tables."""

from collections import Counter
from collections.abc import Sequence
from importlib import import_module

from dtengine import limits
from dtengine.errors import TableError
from dtengine.formats.common import NoTableError, RawTable, Text, doubt
from dtengine.formats.sheets.detection import (
    has_table_settings,
    is_drools,
    looks_like_miswritten_rules,
    looks_like_rules,
)
from dtengine.formats.sheets.layout import Layout
from dtengine.formats.sheets.other_tools import refuse_other_tools
from dtengine.formats.sheets.preamble import Block, blocks
from dtengine.formats.sheets.recognition import Layouts, layouts_in
from dtengine.formats.sheets.sheet import Sheet
from dtengine.formats.sheets.tables import raw_table
from dtengine.i18n import _
from dtengine.model import Guess
from dtengine.position import Position


def holds_rules(sheets: Sequence[Sheet]) -> bool:
    """Whether a folder search should read the file. It should if an error leaves us unsure."""
    if any(map(is_drools, sheets)):
        return True
    clear, others = _split_off_rules(_layouts(sheets))
    likely = [(block, layout) for block, layout in others if _is_likely(layout, clear)]
    if clear:
        _raw_tables(likely)  # `read` passes over these, which must not hide that one is broken
    return bool(clear or likely) or any(sheet.may_hide_rules for sheet in sheets)


def read(sheets: Sequence[Sheet], file: str) -> list[RawTable]:
    """Reads those that look like rules. If none does, reads all: someone named the file."""
    if drools := [*filter(is_drools, sheets)]:
        rest = [sheet for sheet in sheets if not is_drools(sheet)]
        theirs = import_module("dtengine.formats.drools.reader").read(drools, sheets[0])
        return [*theirs, *(read(rest, file) if holds_rules(rest) else ())]
    found = _layouts(sheets)
    for sheet in sheets:
        if sheet.error and (not found or sheet.may_hide_rules):
            raise sheet.error
    if not found:
        message = _("there is no table here, with a header of two columns or more")
        raise NoTableError(message, Position(file))
    clear, others = _split_off_rules(found)
    raw_tables = _raw_tables(clear or others)
    for block, layout in others if clear else ():
        message = _(
            "the table at {where} shows no sign of rules, and was passed over; to have it"
            " checked, head its output `* name`",
            where=(where := block.sheet.position(block.rows[0])),
        )
        advice = _("if it is not a table of rules, move it to a file of its own")
        guess = (
            doubt(message, where, advice) if _is_likely(layout, clear) else Guess(message, where)
        )
        raw_tables[0].guesses.append(guess)
    return raw_tables


def _split_off_rules(found: Layouts) -> tuple[Layouts, Layouts]:
    """Those that clearly look like decision tables, and the others."""
    clear: Layouts = []
    others: Layouts = []
    for table in found:
        (clear if looks_like_rules(*table) else others).append(table)
    return clear, others


def _is_likely(layout: Layout, clear: Layouts) -> bool:
    """Whether an unclear table probably holds rules, as when it is headed like a clear one."""

    def names(layout: Layout) -> list[str]:
        return [field.name for field in layout.fields]

    is_twin = any(names(layout) == names(other) for _block, other in clear)
    is_drawn = layout.kind == "crosstab" or layout.may_be_dmn
    return is_twin or is_drawn or looks_like_miswritten_rules(layout)


def _layouts(sheets: Sequence[Sheet]) -> Layouts:
    for sheet in sheets:
        refuse_other_tools(sheet)
    every = [block for sheet in sheets for block in blocks(sheet)]
    limits.SHEET_TABLES.enforce(len(every))
    return [table for block in every if _has_header(block) for table in layouts_in(block)]


def _has_header(block: Block) -> bool:
    if has_table_settings(block) and not block.rows:
        message = _("these settings have no table under them, with two columns or more")
        raise block.sheet.error or TableError(message, block.sheet.position(block.settings[0][2]))
    return bool(block.rows)


def _raw_tables(found: Layouts) -> list[RawTable]:
    raw_tables = []
    titles = Counter(block.sheet.title for block, _layout in found)
    for block, layout in found:
        if block.sheet.error:
            raise block.sheet.error
        raw_tables.append(raw := raw_table(block, layout))
        if len(found) > 1 and block.sheet.title and titles[block.sheet.title] == 1:
            raw.settings.setdefault("name", Text(block.sheet.title, raw.position))
    return raw_tables
