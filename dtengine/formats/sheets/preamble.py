"""What stands around the rules: settings, titles and the header."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from dtengine.formats.common import HITS, SETTINGS, masked
from dtengine.formats.common.blanks import BLANKS
from dtengine.formats.sheets.inference import is_word
from dtengine.formats.sheets.sheet import Row, Sheet
from dtengine.text import nearest, normalize

Role = Literal["input", "output", "note"]

_ROLES: dict[Role, str] = {
    "input": r"inputs?|conditions?|when|if|entradas?|condic(ao|oes|ion|iones)",
    "output": r"outputs?|actions?|then|saidas?|salidas?|ac(ao|oes)|accion(es)?",
    "note": r"notes?|comments?|remarks?|description|annotations?|notas?|comentarios?|obs\.?"
    r"|observac(ao|oes|ion|iones)|descri(cao|pcion)",
}
STARRED = re.compile(r"\*\s*[^\W\d]")  # the heading of an output, as in `* price`
_KEYS = {key: key for key in SETTINGS} | {"hit policy": "hit", "neighborhood": "neighbourhood"}


@dataclass
class Block:
    """The rows of one table."""

    sheet: Sheet
    settings: list[tuple[str, str, Row]] = field(default_factory=list)
    titles: list[Row] = field(default_factory=list)
    band: Row | None = None  # `Conditions` and `Actions`, above the header
    rows: list[Row] = field(default_factory=list)  # the header, then the rest
    footer: list[Row] = field(default_factory=list)  # under the last numbered rule

    def every_row(self) -> list[Row]:
        """All rows that are not settings."""
        return [*self.titles, *filter(None, [self.band]), *self.rows, *self.footer]


def role(text: str) -> Role | None:
    word = normalize(text).rstrip(":")
    return next((name for name, words in _ROLES.items() if re.fullmatch(words, word)), None)


def cut_at_colon(text: str) -> tuple[str, str]:
    """`age: 0..120` as its two halves."""
    at = masked(text).find(":") if ":" in text else -1
    return (text[:at].strip(), text[at + 1 :].strip()) if at >= 0 else (text, "")


def setting(texts: list[str]) -> tuple[str, str] | None:
    """The key and the value of a row such as `hit: first`, in one cell or two."""
    if len(texts) == 2 and (texts[0].endswith(":") or _names_policy(*texts)):
        key, value = texts[0].rstrip(": "), texts[1]
    elif len(texts) == 1:
        key, value = cut_at_colon(texts[0])
    else:
        return None
    word, _space, name = key.partition(" ")
    if value and name and normalize(word) in ("input", "state"):
        return f"{normalize(word)} {name}", value
    if normalize(key) == "blank" and normalize(value) in BLANKS:
        return "blank", value
    return (_KEYS[normalize(key)], value) if value and normalize(key) in _KEYS else None


def _names_policy(key: str, value: str) -> bool:
    return normalize(key) == "hit policy" and bool(nearest(value, HITS))


def blocks(sheet: Sheet) -> list[Block]:
    """The sheet's tables. A `format:` row begins another."""
    found = [Block(sheet)]
    for row in sheet.rows:
        said = setting(row.texts)
        if said and said[0] == "format" and found[-1].rows:
            found.append(Block(sheet))
        if said:
            found[-1].settings.append((*said, row))
        else:
            found[-1].rows.append(row)
    for block in found:
        _find_header(block)
    return found


def _find_header(block: Block) -> None:
    rows = block.rows
    wide = [at for at, row in enumerate(rows) if len(row.texts) > 1]
    heads = (at for at, below in pairwise(wide) if not _is_title(rows[at], rows[below]))
    lone = [at for at, row in enumerate(rows) if _has_star(row)] if not wide else []
    start = next(heads, (wide[-1:] or lone or [len(rows)])[0])
    if start + 1 < len(rows) and is_band(rows[start]) and _could_head(rows[start + 1]):
        block.band = rows.pop(start)
    block.titles, block.rows = rows[:start], rows[start:]


def _is_title(row: Row, below: Row) -> bool:
    """A row of several cells, such as `Exported, 2024-01-31`, that is still not the header."""
    if _has_star(row) or is_band(row):
        return False
    if _has_star(below) or is_band(below):
        return True
    apart = below.number > row.number + 1
    narrow = len(row.texts) < len(below.texts)
    if not _could_head(row):
        return narrow and (apart or _could_head(below)) and not is_word(row.texts[1])
    return narrow and _could_head(below) and (apart or 2 * len(row.texts) <= len(below.texts))


def is_band(row: Row) -> bool:
    """`condition, action` alone is a header: a band has a role that spans several columns."""
    roles = [role(text) for text in row.texts]
    spans = len(row.texts) < len("".join("x" if c else " " for c in row.cells).strip())
    return spans and all(roles) and "input" in roles and "output" in roles


def _has_star(row: Row) -> bool:
    return any(map(STARRED.match, row.cells))


def _could_head(row: Row) -> bool:
    return all(re.match(r'[*¿#"`]|[^\W\d]', text) for text in row.texts)
