"""Finds a pattern by path or shipped name, and detects its format."""

import os
import re
from dataclasses import replace
from pathlib import Path, PurePath

from dtengine.errors import GridError
from dtengine.files import STDIN, display_name, read_text
from dtengine.grid.frame import Cells, Frame, Rectangle
from dtengine.grid.patterns import rle
from dtengine.grid.patterns.plaintext import (
    Pattern,
    read_grid,
    read_plaintext,
    refuse_spaces_for_cells,
    symbols_of,
    write_grid,
)
from dtengine.grid.shipped import shipped_patterns
from dtengine.i18n import _
from dtengine.model import GridSpec
from dtengine.position import Position
from dtengine.text import with_suggestion

PATTERN_FORMS = {".rle": "rle", ".cells": "cells", ".txt": "text"}  # by suffix
_UNSUPPORTED_STARTS = {
    "#Life 1.05": "Life 1.05",
    "#Life 1.06": "Life 1.06",
    "[M2]": "macrocell",
    "#MCell": "MCell",
}
_UNSUPPORTED_SUFFIXES = {".gz": "gzip", ".zip": "zip", ".mc": "macrocell"}
_BARE_RLE = re.compile(r"[\d\sbo$.A-X]*+!")


def pattern_file(name: str) -> str | Path | None:
    """`-` is stdin. A file is preferred to a shipped pattern of the same name."""
    is_own = name == STDIN or os.path.exists(name)
    return name if is_own else shipped_patterns().get(name.lower())


def load_pattern(source: str | Path, spec: GridSpec) -> Pattern:
    path = pattern_file(name := str(source))
    if path == name:
        if format := _UNSUPPORTED_SUFFIXES.get(PurePath(name).suffix.lower()):
            raise _unsupported(format, name)
        return read_pattern(read_text(name), spec, display_name(name))
    if path:
        return Pattern(read_pattern(read_text(path), spec, str(path)).cells, is_partial=True)
    message = _("there is no such file or built-in pattern")
    raise GridError(with_suggestion(message, name, shipped_patterns()), Position(name))


def read_pattern(text: str, spec: GridSpec, file: str = "") -> Pattern:
    start, suffix = text.lstrip(), PurePath(file).suffix.lower()
    for opening, format in _UNSUPPORTED_STARTS.items():
        if start.startswith(opening):
            raise _unsupported(format, file)
    has_comment = start.startswith("!") and "!" not in symbols_of(spec)
    is_rle = suffix == ".rle" or rle.HEADER.search(text) or _is_bare_rle(text, spec)
    if is_rle and not has_comment:
        return rle.read(text, len(spec.states), file)
    read = read_plaintext if has_comment or suffix == ".cells" else read_grid
    pattern = read(text, spec, file)
    if not pattern.sized:
        refuse_spaces_for_cells(text, spec, file)
    return pattern


def write_pattern(pattern: Pattern, spec: GridSpec) -> str:
    if pattern.form == "rle":
        return rle.write(pattern, len(spec.states))
    if pattern.form == "cells":
        symbols = pattern.symbols or (".O" if len(spec.states) == 2 else "")
        pattern = replace(pattern, title="", sized=False, symbols=symbols)
    return write_grid(pattern, spec)


def centred(cells: Cells, rows: int, columns: int) -> Cells:
    """The pattern in the middle of a grid of this size. Empty margins are cut if needed."""
    frame = Frame(cells)
    if cells.shape[0] > rows or cells.shape[1] > columns:
        frame = Frame(frame.cropped().cells)
    height, width = frame.cells.shape
    if height > rows or width > columns:
        message = _(
            "the pattern is {height}x{width}, and does not fit in {rows}x{columns}",
            height=height,
            width=width,
            rows=rows,
            columns=columns,
        )
        raise GridError(message)
    origin = -((rows - height) // 2), -((columns - width) // 2)
    return frame.within(Rectangle.at(origin, (rows, columns))).cells


def _is_bare_rle(text: str, spec: GridSpec) -> bool:
    """RLE with no header is recognised by its closing `!`."""
    body = re.sub(r"(?m)^#.*", "", text)
    return bool(_BARE_RLE.match(body)) and "!" not in symbols_of(spec)


def _unsupported(format: str, file: str) -> GridError:
    message = _("{format} files are not supported; save the pattern as RLE", format=format)
    return GridError(message, Position(file))
