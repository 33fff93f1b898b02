"""Reads and writes pattern files: kata text, `.cells` and RLE. Start at `loading.py`."""

from dtengine.grid.patterns.loading import (
    PATTERN_FORMS,
    centred,
    load_pattern,
    pattern_file,
    write_pattern,
)
from dtengine.grid.patterns.plaintext import Pattern, grid_rows, read_grid, symbols_of
