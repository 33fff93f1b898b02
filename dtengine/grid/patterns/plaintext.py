"""Grids as text: the kata's form, and the `.cells` files of pattern collections."""

import re
from dataclasses import dataclass

import numpy as np

from dtengine import limits
from dtengine.errors import GridError
from dtengine.grid.frame import Cells, blank
from dtengine.i18n import _
from dtengine.model import GridSpec
from dtengine.position import Position

_TITLE = re.compile(r"(generation|gera[cç][aã]o|generaci[oó]n)\s*(\d{1,30})\s*:?", re.IGNORECASE)
_SIZE = re.compile(r"(\d{1,30})(?:\s+|\s*[x×,]\s*)(\d{1,30})")
_RULE_COMMENT = re.compile(
    r"^[ \t]*(?:!|#[CD]?)[ \t]*rule(?:s|string)?\b[ \t:=]*(.*)", re.IGNORECASE | re.MULTILINE
)


@dataclass(frozen=True)
class Pattern:
    """A grid, with the details needed to write it back in the same format."""

    cells: Cells
    form: str = "text"  # or "cells", or "rle"
    generation: int = 0
    title: str = ""  # the word before the generation's number, if it had that line
    sized: bool = False  # whether it had a `4 8` line
    symbols: str = ""  # one for each state, where they are not the table's
    rule: str = ""  # the one that the file states
    edges: str = ""  # from the rule of an RLE file
    is_partial: bool = False  # the file holds more than this, such as comments


def rule_in_comments(text: str) -> str:
    """The rule that a comment states, as in `!Rule: B36/S23` or `#C rule = HighLife`."""
    for comment in _RULE_COMMENT.findall(text):
        words = re.findall(r"[^\s(),;]+", comment.rstrip(". "))
        for word in words:
            if "/" in word or len(words) == 1:  # a rule string, or only a name
                return str(word.partition(":")[0])
    return ""


def symbols_of(spec: GridSpec) -> str:
    return "".join(state.symbol for state in spec.states)


def grid_rows(cells: Cells, spec: GridSpec, symbols: str = "") -> list[str]:
    spelling = dict(enumerate(symbols or symbols_of(spec)))
    return [row.tobytes().decode("latin-1").translate(spelling) for row in cells]


def read_grid(text: str, spec: GridSpec, file: str = "") -> Pattern:
    """The kata's text, with or without its `Generation 1:` and `4 8` lines."""
    lines = [(n, line.strip()) for n, line in _numbered(text, file) if line.strip()]
    title = _TITLE.fullmatch(lines[0][1]) if lines else None
    lines = lines[bool(title) :]
    size = _SIZE.fullmatch(lines[0][1]) if lines else None
    if size and set("".join(size[0].split())) <= set(symbols_of(spec)) and not title:
        size = None  # a row, under a table whose symbols are digits
    rows = [(n, "".join(line.split())) for n, line in lines[bool(size) :]]
    shape = (len(rows), len(rows[0][1]) if rows else 0)
    for line, row in rows:
        if len(row) != shape[1]:
            _states(row, spec, _states_by_symbol(spec, False), Position(file, line))
            message = _(
                "this row has {found} cells, but the first has {wanted}",
                found=len(row),
                wanted=shape[1],
            )
            raise GridError(message, Position(file, line))
    if size:
        found, shape = shape, (int(size[1]), int(size[2]))
        if shape != found and (0 not in shape or any(found)):  # `0 8` needs no rows
            raise _wrong_size(shape, found, Position(file, lines[0][0]))
    cells, symbols = _filled(blank(*shape, Position(file)), rows, spec, False, file)
    word, generation = (title[1], int(title[2])) if title else ("", 0)
    return Pattern(cells, "text", generation, word, bool(size), symbols)


def read_plaintext(text: str, spec: GridSpec, file: str = "") -> Pattern:
    """A `.cells` file: `!` begins a comment, and rows may be short or empty."""
    lines = _numbered(text.rstrip(), file)
    rows = [(n, "".join(line.split())) for n, line in lines if not line.lstrip().startswith("!")]
    width = max((len(row) for _line, row in rows), default=0)
    cells = blank(len(rows) if width else 0, width, Position(file))
    cells, symbols = _filled(cells, rows if width else [], spec, True, file)
    rule, has_comments = rule_in_comments(text), len(rows) < len(lines)
    return Pattern(cells, "cells", symbols=symbols, rule=rule, is_partial=has_comments)


def refuse_spaces_for_cells(text: str, spec: GridSpec, file: str) -> None:
    """Spaces are ignored, but in a grid with no empty symbol they may stand for empty cells."""
    rows = [(n, line) for n, line in enumerate(text.split("\n"), 1) if not line.startswith("!")]
    empty = {symbol for symbol, state in _states_by_symbol(spec, True).items() if not state}
    if any(symbol in row for _line, row in rows for symbol in empty):
        return
    for line, row in rows:
        if any(map(str.isspace, row.rstrip())) and not _TITLE.fullmatch(row.strip()):
            message = _(
                "the drawing has a stray space; write `{symbol}` for an empty cell",
                symbol=spec.states[0].symbol,
            )
            raise GridError(message, Position(file, line))


def write_grid(pattern: Pattern, spec: GridSpec) -> str:
    lines = [f"{pattern.title} {pattern.generation}:"] if pattern.title else []
    lines += ["{} {}".format(*pattern.cells.shape)] if pattern.sized else []
    return "".join(f"{line}\n" for line in lines + grid_rows(pattern.cells, spec, pattern.symbols))


def _numbered(text: str, file: str) -> list[tuple[int, str]]:
    limits.SIDE.enforce(text.count("\n") - 2, Position(file), GridError)
    return list(enumerate(text.split("\n"), 1))


def _wrong_size(size: tuple[int, int], found: tuple[int, int], where: Position) -> GridError:
    message = _(
        "the header says {rows} rows of {columns} cells, but there are {found} rows of {wide}",
        rows=size[0],
        columns=size[1],
        found=found[0],
        wide=found[1],
    )
    return GridError(message, where)


def _states_by_symbol(spec: GridSpec, plaintext: bool) -> dict[str, int]:
    """The table's symbols, and the usual ones where they can mean only one thing."""
    usual = {".": 0, "*": 1, "O": 1} if plaintext or len(spec.states) == 2 else {".": 0}
    return usual | {state.symbol: number for number, state in enumerate(spec.states)}


def _filled(
    cells: Cells, rows: list[tuple[int, str]], spec: GridSpec, plaintext: bool, file: str
) -> tuple[Cells, str]:
    """Fills in the cells, and returns them with the symbols that the rows used."""
    by_symbol, used = _states_by_symbol(spec, plaintext), set[str]()
    for number, (line, row) in enumerate(rows):
        cells[number, : len(row)] = _states(row, spec, by_symbol, Position(file, line))
        used.update(symbol for symbol in ".*O" if symbol in row)
    symbols = list(symbols_of(spec))
    for symbol in sorted(used.difference(symbols)) if len(symbols) == 2 else ():
        symbols[by_symbol[symbol]] = symbol
    return cells, "".join(symbols)


def _states(row: str, spec: GridSpec, by_symbol: dict[str, int], where: Position) -> Cells:
    if unknown := set(row).difference(by_symbol):
        column = min(map(row.index, unknown))
        message = _(
            "unknown symbol `{symbol}` in column {column}; the table has {symbols}",
            symbol=row[column],
            column=column + 1,
            symbols=", ".join(f"`{state.symbol}` ({state.name})" for state in spec.states),
        )
        raise GridError(message, where)
    numbers = row.translate({ord(symbol): state for symbol, state in by_symbol.items()})
    return np.frombuffer(numbers.encode("latin-1"), np.uint8)
