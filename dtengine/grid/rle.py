"""Run-length encoded patterns, as Golly and LifeWiki keep them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from dtengine.errors import GridError, Position, located
from dtengine.formats.rulestring import refuse_unsupported
from dtengine.grid.frame import Box, Cells, Frame, blank, require_size
from dtengine.grid.text import Pattern
from dtengine.i18n import _
from dtengine.text import excerpt

HEADER = re.compile(r"^[ \t]*x\s*=.*", re.MULTILINE | re.IGNORECASE)
_FIELDS = re.compile(
    r"\s*x\s*=\s*(\d{1,30})\s*,?\s*y\s*=\s*(\d{1,30})\s*,?\s*(?:rule\s*=\s*(.*?))?\s*",
    re.IGNORECASE,
)
_BOUNDS = re.compile(r"([PT])([1-9]\d{0,29})(?:,([1-9]\d{0,29}))?", re.IGNORECASE)
_PLACE = re.compile(r"^#CXRLE.*\bPos\s*=\s*(-?\d{1,30}),\s*(-?\d{1,30})", re.MULTILINE)
_GENERATION = re.compile(r"^#CXRLE.*\bGen\s*=\s*(\d{1,30})", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_RUN = re.compile(r"(\d{0,30})([p-y][A-X]|.)")
_LETTERS = [".", *(high + low for high in ("", *"pqrstuvwxy") for low in ascii_uppercase[:24])]
_STATES = {letter: state for state, letter in enumerate(_LETTERS)} | {"b": 0, "o": 1}
_LINE = re.compile(r".{0,68}[^\dp-y]")  # at most 70 characters, and no run is cut


def read(text: str, states: int, file: str = "") -> Pattern:
    body, shape, rule, where = _COMMENT.sub("", text), (0, 0), "", Position(file)
    if header := HEADER.search(body):
        where = Position(file, body.count("\n", 0, header.start()) + 1)
        fields = _FIELDS.fullmatch(header[0])
        if not fields or body[: header.start()].strip():
            raise GridError(_("an RLE file begins with a line such as `x = 3, y = 2`"), where)
        shape, rule = (int(fields[2]), int(fields[1])), fields[3] or ""
        body = body[: header.start()] + body[header.end() :]
    name, _colon, bounds = rule.partition(":")
    with located(where, GridError):
        refuse_unsupported(name)
        if bounds and not _BOUNDS.fullmatch(bounds):
            refuse_unsupported(rule)
    require_size(*shape, where)
    generation = _GENERATION.search(text)
    cells = _decoded(body.partition("!")[0], shape, states, name, file)
    pattern = Pattern(cells, "rle", int(generation[1]) if generation else 0, rule=name)
    return _bounded(pattern, bounds, text, where) if bounds else pattern


def write(pattern: Pattern, states: int) -> str:
    rows, columns = pattern.cells.shape
    rule = f", rule = {pattern.rule}" if pattern.rule else ""
    if rule and pattern.edges and pattern.cells.size:
        rule += f":{'T' if pattern.edges == 'wrap' else 'P'}{columns},{rows}"
    lines = [f"x = {columns}, y = {rows}{rule}"]
    if pattern.generation:
        lines.insert(0, f"#CXRLE Pos={-(columns // 2)},{-(rows // 2)} Gen={pattern.generation}")
    body = "".join(_encoded(pattern.cells, ["b", "o"] if states == 2 else _LETTERS))
    return "\n".join([*lines, *_LINE.findall(body + "!"), ""])


def _decoded(body: str, shape: tuple[int, int], states: int, rule: str, file: str) -> Cells:
    """Runs past the header's size widen the grid, as they do in Golly."""
    rows: dict[int, bytearray] = {}
    height, width = shape
    row = column = 0
    for run in _RUN.finditer("".join(body.split())):
        length, letter = int(run[1] or 1), run[2]
        if letter == "$":
            row, column = row + length, 0
            continue
        state = _STATES.get(letter)
        if state is None or state >= states:
            raise _stray(letter, states, rule, Position(file, _line_of(body, run.end())))
        column += length
        if state:
            if row >= height or column > width:
                height, width = max(height, row + 1), max(width, column)
                require_size(height, width, Position(file))
            line = rows.setdefault(row, bytearray())
            line += bytes(column - length - len(line)) + bytes([state]) * length
    cells = blank(height, width, Position(file))
    while rows:
        row, line = rows.popitem()
        cells[row, : len(line)] = np.frombuffer(line, np.uint8)
    return cells


def _line_of(body: str, characters: int) -> int:
    """The line on which so many characters, spaces apart, have gone by."""
    totals = np.cumsum([len("".join(line.split())) for line in body.split("\n")])
    return int(np.searchsorted(totals, characters)) + 1


def _stray(letter: str, states: int, rule: str, where: Position) -> GridError:
    if letter not in _STATES:
        return GridError(_("unknown symbol `{symbol}` in an RLE pattern", symbol=letter), where)
    message = _(
        "this pattern, for the rule `{rule}`, uses state {state}, but the table has {count} states",
        rule=excerpt(rule) or "?",
        state=_STATES[letter],
        count=states,
    )
    return GridError(message, where)


def _bounded(pattern: Pattern, bounds: str, text: str, where: Position) -> Pattern:
    """The whole plane or torus. Golly centres it on 0,0, and the pattern too unless it is placed."""
    found = _BOUNDS.fullmatch(bounds)
    assert found
    columns, rows = int(found[2]), int(found[3] or found[2])
    require_size(rows, columns, where)
    (height, width), place = pattern.cells.shape, _PLACE.search(text)
    origin = (int(place[2]), int(place[1])) if place else (-(height // 2), -(width // 2))
    given = Frame(pattern.cells, origin=origin)
    top, left = -(rows // 2), -(columns // 2)
    whole = given.within(Box(top, left, top + rows, left + columns))
    if whole.population != given.population:
        raise GridError(_("the pattern lies outside its bounds, `{bounds}`", bounds=bounds), where)
    return replace(pattern, cells=whole.cells, edges="wrap" if found[1] in "Tt" else "dead")


def _encoded(cells: Cells, letters: list[str]) -> Iterator[str]:
    def run(length: int, letter: str) -> str:
        return f"{length}{letter}" if length > 1 else letter * length

    previous = 0
    for number in np.flatnonzero(cells.any(axis=1)).tolist():
        yield run(number - previous, "$")
        row, previous = cells[number], number
        ends = np.flatnonzero(row != np.append(row[1:], 0))  # so a last empty run is left out
        lengths = np.diff(ends, prepend=-1).tolist()
        yield "".join(map(run, lengths, (letters[state] for state in row[ends].tolist())))
