"""Reads a grid that a scenario draws in a data table or a doc string."""

import re
from collections.abc import Sequence
from functools import cache, partial
from textwrap import dedent

from dtengine.bdd.support.context import StepArgument
from dtengine.bdd.support.failures import StepFailure
from dtengine.bdd.support.values import find_state
from dtengine.errors import GridError
from dtengine.grid.frame import Cells
from dtengine.grid.patterns import read_grid, symbols_of
from dtengine.i18n import _
from dtengine.model import GridSpec
from dtengine.text import excerpt

_KATA_HEADER = re.compile(
    r"(?:\s*[^\W\d]{4,} *\d+ *:? *\n)?"  # Generation 1:
    r"(?:\s*[1-9]\d*(?: +| *x *)[1-9]\d* *\n(?= *[^\s\d]))?"  # 4 8
)


def read_drawing(spec: GridSpec, drawing: StepArgument) -> Cells:
    """Replaces each cell with the table's own symbol, and reads the result as a plain grid."""
    header = ""
    if isinstance(drawing, str) and (found := _KATA_HEADER.match(drawing)):
        header, drawing = found[0], drawing[found.end() :]
    symbol = cache(partial(_symbol, spec))
    rows = ["".join(map(symbol, words)) for words in _words(spec, drawing)]
    if not rows or not all(rows):
        raise StepFailure(_("the drawing has no cells, or an empty line"))
    try:
        return read_grid(header + "\n".join(rows), spec).cells
    except GridError as error:
        raise StepFailure(_("in the drawing, {cause}", cause=error.message)) from None


def _words(spec: GridSpec, drawing: StepArgument) -> Sequence[Sequence[str]]:
    if isinstance(drawing, str):
        lines = dedent(drawing).strip("\n").splitlines()
        return [_line_words(spec, line.rstrip()) for line in lines]
    if len(drawing[0]) == 1 and any(find_state(spec, row[0]) is None for row in drawing):
        return [_line_words(spec, row[0]) for row in drawing]  # a whole row in each cell
    return drawing


def _line_words(spec: GridSpec, line: str) -> Sequence[str]:
    """Spaces may separate all the cells, but a space is never a cell."""
    if line.startswith("|") and find_state(spec, "|") is None:
        return [word.strip() for word in line[1:].removesuffix("|").split("|")]
    if placeholder := re.search(r"<\w+>", line):
        return [placeholder[0]]
    return line[::2] if set(line[1::2]) == {" "} else line


def _symbol(spec: GridSpec, word: str) -> str:
    if word.isspace():
        symbol = spec.states[0].symbol
        raise StepFailure(
            _("the drawing has a stray space; write `{symbol}` for an empty cell", symbol=symbol)
        )
    if (state := find_state(spec, word)) is None:
        values = {"word": excerpt(word), "symbols": " ".join(symbols_of(spec))}
        raise StepFailure(
            _("the drawing has `{word}`, which is no state; the table has {symbols}", **values)
        )
    return spec.states[state].symbol
