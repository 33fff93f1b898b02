"""The tables in a file's sheets, and which of them are decision tables."""

from collections import Counter
from collections.abc import Sequence

from dtengine import limits
from dtengine.errors import TableError
from dtengine.formats.common import NoTableError, RawTable, Text
from dtengine.formats.sheets.detection import has_table_settings, looks_like_rules
from dtengine.formats.sheets.layout import Layout, find_layout
from dtengine.formats.sheets.preamble import Block, blocks
from dtengine.formats.sheets.sheet import Sheet
from dtengine.formats.sheets.tables import raw_table
from dtengine.i18n import _
from dtengine.model import Guess
from dtengine.position import Position


def holds_rules(sheets: Sequence[Sheet]) -> bool:
    """Whether a search through a folder should read the file. One that breaks early might."""
    broken_early = any(sheet.error and len(sheet.rows) < 3 for sheet in sheets)
    return broken_early or any(looks_like_rules(*table) for table in _layouts(sheets))


def read(sheets: Sequence[Sheet], file: str) -> list[RawTable]:
    """Those that show rules. If none does, all are read, since someone named the file."""
    found = _layouts(sheets)
    for sheet in sheets:
        if sheet.error and (not found or len(sheet.rows) < 3):
            raise sheet.error
    if not found:
        message = _("there is no table here, with a header of two columns or more")
        raise NoTableError(message, Position(file))
    signs = [looks_like_rules(block, layout) for block, layout in found]
    if not any(signs):
        return _raw_tables(found)
    raw_tables = _raw_tables([table for table, shows in zip(found, signs, strict=True) if shows])
    for (block, _layout), shows in zip(found, signs, strict=True):
        if not shows:
            message = _(
                "the table at {where} shows no sign of rules, and was passed over; to have it"
                " checked, head its output `* name`",
                where=(where := block.sheet.position(block.rows[0])),
            )
            raw_tables[0].guesses.append(Guess(message, where))
    return raw_tables


def _layouts(sheets: Sequence[Sheet]) -> list[tuple[Block, Layout]]:
    every = [block for sheet in sheets for block in blocks(sheet)]
    limits.SHEET_TABLES.enforce(len(every))
    return [(block, find_layout(block)) for block in every if _has_header(block)]


def _has_header(block: Block) -> bool:
    if has_table_settings(block) and not block.rows:
        message = _("these settings have no table under them, with two columns or more")
        raise block.sheet.error or TableError(message, block.sheet.position(block.settings[0][2]))
    return bool(block.rows)


def _raw_tables(found: list[tuple[Block, Layout]]) -> list[RawTable]:
    raw_tables = []
    titles = Counter(block.sheet.title for block, _layout in found)
    for block, layout in found:
        if block.sheet.error:
            raise block.sheet.error
        raw_tables.append(raw := raw_table(block, layout))
        if len(found) > 1 and block.sheet.title and titles[block.sheet.title] == 1:
            raw.settings.setdefault("name", Text(block.sheet.title, raw.position))
    return raw_tables
