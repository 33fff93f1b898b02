"""The row, `cells * action -- note`, as dojo text, YAML and XML all read and write it."""

import re
from collections.abc import Sequence
from functools import reduce

from dtengine import limits
from dtengine.errors import TableError
from dtengine.feel import unparse_test, yes_or_no
from dtengine.formats.common.document import RawRow
from dtengine.i18n import _, ngettext
from dtengine.model import Action, Cell, Rule, Section, Table, action_from
from dtengine.position import Position, Span
from dtengine.text import excerpt

DASHES = ("-", "–", "—", "−", "‐", "‑")  # editors and web pages swap one for another
WILDCARDS = (".", "*", "x", "×", "_", "?", "...", "…", "any", "qualquer", "cualquiera")  # for `-`

QUOTED = r'"(?:[^"\\]|\\.)*+"'  # a pattern for text in double quotes
_IN_ANY_QUOTES = re.compile(QUOTED + r"|“[^“”]*+”|`[^`]*+`")
_INNERMOST = re.compile(
    r"[\[(\]](?=[^\[\]()|]*?\.\.)[^\[\]()|]*+[\])\[]"  # a range, whose brackets need not pair
    r"|\([^\[\]()]*+\)|\[[^\[\]()]*+\]|\{[^{}]*+\}"
)
# Each starts with its mark and then looks back, since a search for a character is much quicker.
_NOTE = re.compile(r"[-–]{2}(?<!\S..)(?!\S)")
_NOTE_IN_ACTION = re.compile(r"(?<!\S)—(?!\S)")  # what a word processor makes of `--`
_STAR = re.compile(r"[*•](?<![^\s|].)(?!\S)")
_MARK, _BRACKET, _QUOTE = map(re.compile, (r"[*•–]|--", r"[\[\](){}]", '["`“]'))
_OPEN_QUOTE = re.compile(r'(?<!\d)"|“')
_WORD = re.compile(r"\S+")


def masked(text: str) -> str:
    """The text with all that is inside quotes and brackets blanked out, at the same length."""
    limits.ROW_LENGTH.enforce(len(text))
    text = _IN_ANY_QUOTES.sub(_blank, text)
    for _depth in range(limits.NESTING.most):
        text, changes = _INNERMOST.subn(_blank, text)
        if not changes:
            break
    return text


def _blank(found: re.Match[str]) -> str:
    return "_" * len(found[0])


def refuse_open_quote(text: str) -> None:
    """For text that may stand without quotes. After a digit, `"` is inches."""
    if _OPEN_QUOTE.search(text) and (quote := _OPEN_QUOTE.search(masked(text))):
        message = _("a quote is never closed in `{text}`", text=excerpt(text))
        raise TableError(message, Position(text=text, span=Span(*quote.span())))


def split_outside(text: str, separator: str) -> list[str]:
    """Splits at each separator that is outside quotes and brackets."""
    if separator == "|" and not _QUOTE.search(text):  # a bar means nothing inside brackets
        return [*map(str.strip, text.split(separator))]
    parts, start = [], 0
    for part in masked(text).split(separator):
        parts.append(text[start : start + len(part)].strip())
        start += len(part) + 1
    return parts


def words(text: str) -> list[str]:
    return [text[word.start() : word.end()] for word in _WORD.finditer(masked(text))]


def is_yes_no_cell(word: str) -> bool:
    return word in DASHES or yes_or_no(word) is not None


def read_row(line: str, section: Section, position: Position) -> RawRow:
    """Cuts off the note and the action. The cells are cut once the columns are known."""
    limits.ROW_LENGTH.enforce(len(line))
    # With no quote, and no bracket after the first mark, no mark is inside one. Most rows are so.
    first = _MARK.search(line)
    is_plain = not _QUOTE.search(line) and not (first and _BRACKET.search(line, first.start()))
    mask, start = (line, first.start() if first else len(line)) if is_plain else (masked(line), 0)
    star, note = _STAR.search(mask, start), _NOTE.search(mask, max(start - 1, 0))
    if star and not note:
        note = _NOTE_IN_ACTION.search(mask, star.end())
    end, remark = (note.start(), line[note.end() :].strip()) if note else (len(line), "")
    if star and star.start() < end:
        when, then = line[: star.start()], line[star.end() : end].strip()
        return RawRow(section, position, when.strip(), then, remark, in_block=True)
    return RawRow(section, position, line[:end].strip(), None, remark, in_block=True)


def cells_and_action(row: RawRow, width: int, all_yes_no: bool) -> tuple[list[str], str | None]:
    may_hold_action = row.in_block and row.then is None and all_yes_no
    cells, action = row.when, row.then
    if isinstance(cells, str):
        text, cells = cells, split_outside(cells, "|")
        if len(cells) > 1:
            cells = cells[not cells[0] : len(cells) - (not cells[-1])]
        elif width != 1 or may_hold_action:
            cells = words(text)
    if may_hold_action and cells[width:] and not is_yes_no_cell(cells[width].partition(" ")[0]):
        cells, action = cells[:width], " ".join(cells[width:])
    if len(cells) != width:
        raise TableError(_miscount(cells, width, row, all_yes_no))
    if "" in cells:
        raise TableError(_("cell {n} is empty; write `-` for any value", n=cells.index("") + 1))
    return cells, action


def position_in_row(row: RawRow, width: int, all_yes_no: bool, column: int) -> Position:
    """The position of a row's cell, or past the last cell, of its action."""
    if row.locate:
        return row.locate(column)
    cells, action = cells_and_action(row, width, all_yes_no)
    when = row.locate_part("when") if row.locate_part else row.position
    rest = reduce(Position.after, cells[:column], when)
    if column < width:
        return rest.find(cells[column])
    if not action:
        return row.position
    return (row.locate_part("then") if row.locate_part else row.action_line or rest).find(action)


def _miscount(cells: list[str], width: int, row: RawRow, all_yes_no: bool) -> str:
    message = ngettext(
        "this row has {n} cell, but the table asks for {width}",
        "this row has {n} cells, but the table asks for {width}",
        len(cells),
        width=width,
    )
    if len(cells) < width and _STAR.search(row.then or ""):
        return _("{message}; write `-` for any value", message=message)
    if len(cells) > width and row.in_block and row.then is None:
        return _("{message}; if it has an action, put ` * ` before that", message=message)
    if len(cells) > width and not all_yes_no and "|" not in row.when:
        return _("{message}; put `|` between cells that hold spaces", message=message)
    return message


def write_cells(table: Table, rows: Sequence[Sequence[str]]) -> list[str]:
    """Cells in aligned columns: between spaces if all are yes/no, as at the dojo, else bars."""
    yes_no = all(condition.is_yes_no for condition in table.conditions)
    between = " " if yes_no and not any(" " in cell for row in rows for cell in row) else " | "
    widths = [min(max(map(len, column)), 30) for column in zip(*rows, strict=True)]
    return [between.join(map(str.ljust, row, widths)) for row in rows]


def write_rows(table: Table, rows: Sequence[Rule]) -> list[str]:
    cells = write_cells(table, [[cell_text(cell) for cell in row.cells] for row in rows])
    actions = [_starred_action(table, row) for row in rows]
    width = max((len(a) for a, row in zip(actions, rows, strict=True) if row.note), default=0)
    return [
        (f"{when}{action:<{width}} -- {row.note}" if row.note else when + action).strip()
        for row, when, action in zip(rows, cells, actions, strict=True)
    ]


def cell_text(cell: Cell) -> str:
    """As it was typed, unless that could not stand in a row."""
    return unparse_test(cell.test) if _breaks_row(cell.text, "|", _STAR) else cell.text


def action_text(action: Action) -> str:
    if not _breaks_row(action.text, "—", _NOTE):
        return action.text
    return action_from(action.assignments).text


def _breaks_row(text: str, separator: str, mark: re.Pattern[str]) -> bool:
    if not text.isprintable():
        return True
    if not re.search(r'[|*•—"`“]|[-–]{2}', text):
        return False
    mask = masked(text)
    has_open_quote = any(quote in mask for quote in '"`“')
    return bool(has_open_quote or separator in mask or mark.search(mask) or _NOTE.search(mask))


def _starred_action(table: Table, row: Rule) -> str:
    if row.action:
        return f" * {action_text(row.action)}"
    if row.section is Section.MISSING:
        return " * ?"
    # A lone cell such as `red` would look like prose.
    return " * ?!" if len(table.conditions) < 2 else ""
