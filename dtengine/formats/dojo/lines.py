"""Telling the lines of dojo text apart: steps of a staircase, headings, rows and prose."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from dtengine import limits
from dtengine.errors import located
from dtengine.formats.common import (
    DASHES,
    Text,
    is_yes_no_cell,
    masked,
    read_row,
    split_outside,
    words,
)
from dtengine.model import Section
from dtengine.position import Position
from dtengine.text import normalize

# The first spelling is the one that we write.
HEADINGS = {
    "en": {
        Section.RULES: ("rules",),
        Section.IMPOSSIBLE: ("impossible rules", "impossible rows", "impossible"),
        Section.MISSING: ("missing rules", "missing rows", "missing"),
    },
    "pt": {
        Section.RULES: ("regras",),
        Section.IMPOSSIBLE: ("regras impossíveis", "impossíveis"),
        Section.MISSING: ("regras que faltam", "regras faltantes", "regras em falta"),
    },
    "es": {
        Section.RULES: ("reglas",),
        Section.IMPOSSIBLE: ("reglas imposibles", "imposibles"),
        Section.MISSING: ("reglas que faltan", "reglas faltantes"),
    },
}
SECTIONS = {
    normalize(spelling): (section, language)
    for language, sections in HEADINGS.items()
    for section, spellings in sections.items()
    for spelling in spellings
}
RULED = "".join(DASHES) + "=_"

_PASTED = str.maketrans({"\xa0": " ", "\u202f": " ", "\u200b": "", "│": "|"})  # from a web page
_STEP = re.compile(r"((?:\|\s*)+)([^|]*)")
_TEST = re.compile(
    r'-?\d+(\.\d+)?,?$|\d{4}-\d\d-|[<>≤≥"=]|!=|[\[(\]]\s*[-\d]|null,?$|not\(|\d+\.\.'
)


class Line(NamedTuple):
    text: str
    mask: str  # the text, less what is in quotes and brackets
    position: Position
    touches: bool  # no empty line parts it from the one above

    @property
    def heading(self) -> tuple[Section, str] | None:
        """The section that it opens, and its language."""
        if len(self.text) >= 200:
            return None
        return SECTIONS.get(normalize(self.text.strip(RULED + ":# \t")))

    @property
    def step(self) -> tuple[int, str] | None:
        """For a step of the staircase, its number of bars and its text."""
        found = _STEP.fullmatch(self.mask)
        if not found or (_TEST.match(self.text[found.end(1) :]) and "?" not in self.mask):
            return None
        return found[1].count("|"), self.text[found.end(1) :]

    @property
    def declaration(self) -> tuple[str, Text] | None:
        name, colon, domain = self.mask.partition(":")
        if not (name and colon and domain.strip()):
            return None
        name, domain = self.text[: len(name)].strip(), self.text[len(name) + 1 :].strip()
        return name.strip("`"), Text(domain, self.position.after(name).find(domain))

    @property
    def has_action(self) -> bool:
        return read_row(self.text, Section.RULES, self.position).then is not None


def lines(text: str, file: str) -> Iterator[Line]:
    """All but the empty lines, the ruled ones and the comments."""
    limits.LINES.enforce(text.count("\n"), Position(file))
    raws, touches = text.split("\n"), False
    limits.ROWS.enforce(len(raws) - raws.count(""), Position(file))  # before the slow part
    for number, raw in enumerate(raws, 1):
        bare = raw.translate(_PASTED).strip()
        if not bare.strip(RULED) and bare not in DASHES:
            touches = False
            continue
        with located(position := Position(file, number, text=raw)):
            line = Line(bare, masked(bare), position, touches)
        if line.heading or not re.match(r"#|//|--\s", bare):
            yield line
            touches = True


def is_cell(word: str, values: Collection[str]) -> bool:
    return is_yes_no_cell(word) or bool(_TEST.match(word)) or normalize(word.rstrip(",")) in values


def is_row(line: Line, width: int | None, inside: bool, values: Collection[str]) -> bool:
    """In doubt, yes: prose that is taken for a row gives an error, but the reverse loses a rule.

    `width` is that of the last table, and `inside` says that one of its lines is right above.
    """
    row = read_row(line.text, Section.RULES, line.position)
    when, starred = str(row.when), row.then is not None
    barred = split_outside(when, "|")
    if len(barred) > 1:
        return (
            starred or inside or len(barred) == width or not barred[0] or is_cell(barred[0], values)
        )
    cells = [is_cell(word, values) for word in words(when)]
    if not cells:
        return starred and (inside or width == 0 or "=" in line.text)
    if starred:
        return inside or cells[0] or width in (1, len(cells)) or sum(cells) * 2 > len(cells)
    if when.endswith(("?", ".", ":", "!")) or line.declaration:
        return len(cells) > 1 and all(cells[:2])
    fits = inside and (cells[0] or len(cells) == width)
    return fits or all(cells[:2]) or sum(cells) * 2 > len(cells)
