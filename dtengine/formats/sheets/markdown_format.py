"""Tables in Markdown.

A Markdown library would drop a row's surplus cells, and take a table with a faulty line of dashes
for prose. Here both must be seen, so the lines are read directly.
"""

import html
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from dtengine import limits
from dtengine.files import as_utf8, decode
from dtengine.formats.common import Document
from dtengine.formats.sheets import reader, writer
from dtengine.formats.sheets.doubts import record_stray_settings
from dtengine.formats.sheets.preamble import setting
from dtengine.formats.sheets.sheet import Row, Sheet
from dtengine.model import Table
from dtengine.position import Position

_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_DELIMITER = re.compile(r"(?=.*\|)(?=.*[-–—])[-–—:|\s]+")
CELL = re.compile(r"((?:[^|\\]|\\.?)*+)(?:\||$)")
_MARKUP = re.compile(r"[*_`&\\]|<[bB]")
_EMPHASIS = re.compile(r"(\*\*|__|\*|_)(?![\s*])(.*[^\s\\])\1(:?)")
_INLINE = re.compile(r"\\([!-/:-@\[-`{-~])|`([^`]++)`|(<br ?/?>)|&#?\w{1,30};", re.I)
_SPECIAL = re.compile(r"[\\|`~$]|\*(?! )|(?<!\w)_|_(?!\w)|<(?![ =\d])|\](?=[(\[])|&(?=#?\w)")


def read(data: bytes, file: str) -> Document:
    lines = _visible_lines(data, file)
    tables = reader.read(_sheets(lines, file), file)
    prose = (_item(line) if len(line) < 200 and "|" not in line else "" for line in lines)
    record_stray_settings(tables, prose)
    return Document(file, data, tables)


def holds_tables(data: bytes, file: str) -> bool:
    return reader.holds_rules(_sheets(_visible_lines(as_utf8(data), file), file))


def _visible_lines(data: bytes, file: str) -> list[str]:
    text = decode(data, file)
    limits.LINES.enforce(text.count("\n"), Position(file))
    limits.SHEET_CELLS.enforce(text.count("|"), Position(file))
    return [*_visible(text), ""]


def _sheets(lines: list[str], file: str) -> list[Sheet]:
    tables = islice(_tables(lines), limits.SHEET_TABLES.most + 1)  # enough to be refused
    return [Sheet(file, title).fill(rows) for title, rows in tables]


def _tables(lines: list[str]) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each table under its heading, with the settings that stand above it."""
    title = ""
    settings: list[Row] = []
    at = 0
    while at < len(lines):
        line = lines[at]
        if _opens_table(lines, at) or _is_boxed(line):
            end = _end(lines, at)
            yield title, _rows(settings, lines, at, end)
            settings, at = [], end
            continue
        if heading := re.match(r"#{1,6}\s+(.*)", line):
            title, settings = _plain(heading[1].rstrip("# ")), []
        elif _may_be_setting(line) and setting([said := _item(line)]):
            settings.append(Row(at + 1, at + 1, [said]))
        at += 1


def _visible(text: str) -> Iterator[str]:
    """The lines, with those of comments, code and front matter left empty."""
    fence, in_comment = "", False
    front = re.match(r"---\n.*?\n---\n", text[:10_000], re.S)
    for number, raw in enumerate(text.split("\n")):
        line = raw.lstrip("> \t") if raw.lstrip().startswith("> |") else raw.strip()
        hidden = bool(fence or in_comment or (front and number < front[0].count("\n")))
        if fence:
            fence = "" if line.startswith(fence) and not line.strip(fence[0]) else fence
        elif in_comment or line.startswith("<!--"):
            hidden, in_comment = True, "-->" not in line
        elif opening := _FENCE.match(line):
            hidden, fence = True, opening[0]
        yield "" if hidden else line.strip()


def _item(line: str) -> str:
    return _plain(re.sub(r"^[-*+]\s+", "", line))


def _may_be_setting(line: str) -> bool:
    return ":" in line[:200] and len(line) <= limits.ROW_LENGTH.most


def _is_boxed(line: str) -> bool:
    return len(line) > 1 and line[0] == line[-1] == "|"


def is_delimiter(line: str) -> bool:
    """A row of `-` cells is none, unless it stands under the header."""
    return "|" in line and bool(_DELIMITER.fullmatch(line))


def _opens_table(lines: list[str], at: int) -> bool:
    return "|" in lines[at] and is_delimiter(lines[at + 1])


def _end(lines: list[str], start: int) -> int:
    """Rows after an empty or a broken line still count, unless they open a table of their own."""
    end = start + 1
    for at in range(end, len(lines)):
        if not lines[at]:
            continue
        touches = at == end and ("|" in lines[at] or _goes_on(lines, at + 1))
        if not (touches or _goes_on(lines, at)):
            break
        end = at + 1
    return end


def _goes_on(lines: list[str], at: int) -> bool:
    return lines[at].startswith("|") and not _opens_table(lines, at)


def _rows(settings: list[Row], lines: list[str], start: int, end: int) -> Iterator[Row]:
    yield from settings
    for at in range(start, end):
        line = lines[at]
        if line and not (is_delimiter(line) and (at == start + 1 or "--" in line)):
            limits.ROW_LENGTH.enforce(len(line))
            cells = CELL.findall(line.removeprefix("|"))
            yield Row(at + 1, at + 1, [_plain(cell.strip()) for cell in cells])


@lru_cache(maxsize=1024)  # a table repeats its cells
def _plain(text: str) -> str:
    """A cell as it shows: without emphasis, code marks and escapes."""

    def shown(found: re.Match[str]) -> str:
        character, code, line_break = found.groups()
        if code:
            return code.replace("\\|", "|")
        return character or (" " if line_break else html.unescape(found[0]))

    if not _MARKUP.search(text):
        return text
    if emphasised := _EMPHASIS.fullmatch(text):
        text = emphasised[2] + emphasised[3]
    return _INLINE.sub(shown, re.sub(r"^\*\*([^*]++)\*\*", r"\1", text))


def write(tables: Sequence[Table]) -> str:
    return "\n".join("".join(f"{line}\n" for line in _lines(table)) for table in tables)


def _lines(table: Table) -> Iterator[str]:
    yield from (f"- {escaped(line)}" for line in writer.preamble(table))
    yield ""
    header, *body = ([escaped(cell) for cell in row] for row in writer.rows(table))
    widths = [min(max(3, *map(len, column)), 40) for column in zip(header, *body, strict=True)]
    for row in (header, ["-" * width for width in widths], *body):
        yield f"| {' | '.join(map(str.ljust, row, widths))} |"


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def losses(tables: Sequence[Table]) -> list[str]:
    return writer.losses(tables, lambda table: read(write([table]).encode(), ""))
