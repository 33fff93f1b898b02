"""Run-length encoded patterns, as Golly and LifeWiki keep them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from dtengine.errors import GridError, located
from dtengine.formats import OTHER_TOPOLOGY, refuse_unsupported
from dtengine.grid.frame import Cells, Frame, Rectangle, require_size
from dtengine.grid.patterns.plaintext import Pattern, rule_in_comments
from dtengine.grid.patterns.rle_runs import UNKNOWN, runs_of
from dtengine.i18n import _
from dtengine.position import Position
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
# The older place for a rule. `#R` with two numbers is a position.
_RULE_LINE = re.compile(
    r"^[ \t]*#(?:r(?!ule)[ \t]*(?![-\d]+[ \t]+[-\d])|R[ \t]*(?=\S*/))(\S.*)", re.MULTILINE
)
_LETTERS = [".", *(high + low for high in ("", "p") for low in ascii_uppercase[:24])]
_NO_CELL = np.zeros(1, np.uint8)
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
    if not rule and (line := _RULE_LINE.search(text)):
        rule, where = line[1].strip(), Position(file, text.count("\n", 0, line.start()) + 1)
    name, _colon, bounds = rule.partition(":")
    with located(where, GridError):
        refuse_unsupported(name)
    if not (topology := _BOUNDS.fullmatch(bounds)) and bounds:
        raise GridError(_(OTHER_TOPOLOGY, rule=excerpt(rule)), where)
    require_size(*shape, where)
    generation = _GENERATION.search(text)
    cells = _decoded(body.partition("!")[0], shape, states, name, file)
    if "!" not in body and not cells[-1:].any():
        raise GridError(_("the pattern ends early, with no `!`; is the file cut short?"), where)
    pattern = Pattern(cells, "rle", int(generation[1]) if generation else 0)
    pattern = replace(pattern, rule=name or rule_in_comments(text), is_partial=_has_comments(text))
    return _bounded(pattern, topology, text, where) if topology else pattern


def write(pattern: Pattern, states: int) -> str:
    whole = Frame(pattern.cells)
    return write_bands(pattern, states, [whole], whole.bounds)


def write_bands(pattern: Pattern, states: int, bands: Iterable[Frame], bounds: Rectangle) -> str:
    """Takes the cells from bands of rows, top first, so that empty space needs no memory."""
    rows, columns = bounds.shape
    rule = f", rule = {pattern.rule}" if pattern.rule else ""
    if rule and pattern.edges and rows and columns:
        rule += f":{'T' if pattern.edges == 'wrap' else 'P'}{columns},{rows}"
    lines = [f"x = {columns}, y = {rows}{rule}"]
    if pattern.generation:
        lines.insert(0, f"#CXRLE Pos={-(columns // 2)},{-(rows // 2)} Gen={pattern.generation}")
    body = "".join(_encoded(bands, bounds, ["b", "o"] if states == 2 else _LETTERS))
    return "\n".join([*lines, *_LINE.findall(body + "!"), ""])


def _has_comments(text: str) -> bool:
    """Lines that start with `#`, but for those that we write again, and text after the `!`."""
    lines = _COMMENT.findall(text)
    has_lines = any(not (line.startswith("#CXRLE") or _RULE_LINE.match(line)) for line in lines)
    return has_lines or bool(_COMMENT.sub("", text).partition("!")[2].strip())


def _decoded(body: str, shape: tuple[int, int], states: int, rule: str, file: str) -> Cells:
    """Runs may go past the size in the header, so a first pass measures the grid."""
    code, (height, width) = "".join(body.split()).encode("ascii", "replace"), shape
    for runs in runs_of(code):
        if (invalid := np.flatnonzero(runs.states >= states)).size:
            place, state = int(runs.places[invalid[0]]), int(runs.states[invalid[0]])
            where = Position(file, _line_of(body, place + 1))
            raise _invalid_state("".join(body.split())[place], state, states, rule, where)
        height = max(height, int(runs.rows.max(initial=-1)) + 1)
        width = max(width, int(runs.stops.max(initial=0)))
        require_size(height, width, Position(file))
    # Each run steps the state up where it starts and down where it stops; a running sum fills it.
    steps = np.zeros(height * width + 1, np.uint8)
    for runs in runs_of(code):
        steps[runs.rows * width + runs.starts] += runs.states
        steps[runs.rows * width + runs.stops] -= runs.states
    return np.cumsum(steps, dtype=np.uint8, out=steps)[:-1].reshape(height, width)


def _line_of(body: str, characters: int) -> int:
    """The line that holds the character with this number. Spaces are not counted."""
    totals = np.cumsum([len("".join(line.split())) for line in body.split("\n")])
    return int(np.searchsorted(totals, characters)) + 1


def _invalid_state(symbol: str, state: int, states: int, rule: str, where: Position) -> GridError:
    if state == UNKNOWN:
        return GridError(_("unknown symbol `{symbol}` in an RLE pattern", symbol=symbol), where)
    message = _(
        "this pattern, for the rule `{rule}`, uses state {state}, but the table has {count} states",
        rule=excerpt(rule) or "?",
        state=state,
        count=states,
    )
    return GridError(message, where)


def _bounded(pattern: Pattern, found: re.Match[str], text: str, where: Position) -> Pattern:
    """Pads the pattern to its bounds. Golly centres them on 0,0, like a pattern with no `Pos`."""
    columns, rows = int(found[2]), int(found[3] or found[2])
    require_size(rows, columns, where)
    (height, width), place = pattern.cells.shape, _PLACE.search(text)
    origin = (int(place[2]), int(place[1])) if place else (-(height // 2), -(width // 2))
    given = Frame(pattern.cells, origin=origin)
    whole = given.within(Rectangle.at((-(rows // 2), -(columns // 2)), (rows, columns)))
    if whole.population != given.population:
        raise GridError(
            _("the pattern lies outside its bounds, `{bounds}`", bounds=found[0]), where
        )
    return replace(pattern, cells=whole.cells, edges="wrap" if found[1] in "Tt" else "dead")


def _encoded(bands: Iterable[Frame], bounds: Rectangle, letters: list[str]) -> Iterator[str]:
    def run(length: int, letter: str) -> str:
        return f"{length}{letter}" if length > 1 else letter * length

    previous = bounds.top
    for cells, _generation, (top, left) in bands:
        for number in np.flatnonzero(cells.any(axis=1)).tolist():
            yield run(top + number - previous, "$")
            # An empty cell on each side starts the first run, and leaves a last empty run out.
            row, previous = np.concatenate([_NO_CELL, cells[number], _NO_CELL]), top + number
            ends = np.flatnonzero(row[:-1] != row[1:])
            lengths = np.diff(ends, prepend=bounds.left - left).tolist()
            yield "".join(map(run, lengths, (letters[state] for state in row[ends].tolist())))
