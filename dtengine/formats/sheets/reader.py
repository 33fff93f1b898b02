"""The tables in a file's sheets, and which of them are decision tables."""

from collections import Counter
from collections.abc import Sequence

from dtengine.errors import DtengineError, Position, TableError
from dtengine.formats.draft import Draft, NoTableError, Text
from dtengine.formats.sheets.drafting import draft_of
from dtengine.formats.sheets.layout import Layout, lay_out
from dtengine.formats.sheets.preamble import Block, blocks
from dtengine.formats.sheets.sheet import Sheet
from dtengine.formats.sheets.signs import is_announced, shows_rules
from dtengine.i18n import _


def read(sheets: Sequence[Sheet], file: str) -> list[Draft]:
    """Those that show rules. If none does, all are read, for whoever named the file."""
    every = [block for sheet in sheets for block in blocks(sheet)]
    found = [(block, lay_out(block)) for block in every if _has_header(block)]
    signs = [shows_rules(block, layout) for block, layout in found]
    if not any(signs):
        return _doubtful(sheets, found, file)
    drafts = _drafts([table for table, shows in zip(found, signs, strict=True) if shows])
    drafts[0].assumptions += [
        _(
            "the table at {where} shows no sign of rules, and was passed over; to have it checked,"
            " head its output `* name`",
            where=block.sheet.position(block.rows[0]),
        )
        for (block, _layout), shows in zip(found, signs, strict=True)
        if not shows
    ]
    return drafts


def _has_header(block: Block) -> bool:
    if is_announced(block) and not block.rows:
        message = _("these settings have no table under them, with two columns or more")
        raise block.sheet.fault or TableError(message, block.sheet.position(block.settings[0][2]))
    return bool(block.rows)


def _doubtful(sheets: Sequence[Sheet], found: list[tuple[Block, Layout]], file: str) -> list[Draft]:
    try:
        drafts = _drafts(found)
    except DtengineError as error:
        raise NoTableError(error.message, error.position) from None
    if not drafts:
        fault = next((sheet.fault for sheet in sheets if sheet.fault), None)
        message = _("there is no table here, with a header of two columns or more")
        raise NoTableError(*(fault.message, fault.position) if fault else (message, Position(file)))
    for draft in drafts:
        draft.is_doubtful = True
    return drafts


def _drafts(found: list[tuple[Block, Layout]]) -> list[Draft]:
    drafts = []
    titles = Counter(block.sheet.title for block, _layout in found)
    for block, layout in found:
        if block.sheet.fault:
            raise block.sheet.fault
        drafts.append(draft := draft_of(block, layout))
        if len(found) > 1 and block.sheet.title and titles[block.sheet.title] == 1:
            draft.settings.setdefault("name", Text(block.sheet.title, draft.position))
    return drafts
