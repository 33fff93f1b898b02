"""An edit keeps the table's meaning, and every byte outside the rows that change."""

import re
from collections import Counter
from itertools import count, islice

import pytest

from dtengine import load
from tests.editing.documents import KEEP, SHEET_STYLES, STYLES, document
from tests.random_tables import random_table, verdict
from tests.seeds import scaled


def is_subsequence(part, whole):
    remaining = iter(whole)
    return all(item in remaining for item in part)


def content(row):
    return row.section, tuple(cell.text for cell in row.cells), row.action and row.action.text


def assert_edited_well(cli, command, file, parts, cases):
    """Gives the exit status. A table may be refused for its own faults, but not for --write."""
    before, middle, after = parts
    file.write_bytes(b"".join(parts))
    old = load(source := f"{file}::2")
    result = cli(command, source, "--write")
    written = file.read_bytes()
    if result.exit_code:
        assert written == b"".join(parts)
        is_faulty = result.exit_code == 1
        assert is_faulty or cli(command, source).exit_code == result.exit_code, result.stderr
        return result.exit_code
    new = load(source)
    assert written.startswith(before) and written.endswith(after)
    edited = written[len(before) : -len(after)]
    assert edited.count(KEEP.encode()) == middle.count(KEEP.encode())
    assert (
        edited.count(b"\r")
        == edited.count(b"\r\n")
        == (edited.count(b"\n") if b"\r" in written else 0)
    )

    if old.dialect.null_inputs:
        cases = cases + [case | {name: None} for case in cases[::7] for name in case]
    # An impossible row that can happen is removed, and then no longer hides the input.
    hidden = "can happen" in result.stderr
    for case in cases:
        was = verdict(old, case)
        assert verdict(new, case) == was or (hidden and was == "impossible"), case

    if len(new.conditions) == len(old.conditions):
        kept = {content(row): row for row in reversed(old.rows)}
        notes = Counter((content(row), row.note) for row in new.rows)
        for key in kept.keys() & map(content, new.rows):
            assert notes[key, kept[key].note]
    # Where rows share a line, or stand between commas, a new row has to change a line.
    is_line_by_line = not re.search(rb"><rule|(rules|missing|impossible): \[", middle)
    if command == "complete" and is_line_by_line and not (hidden or old.otherwise):
        if b"Conditions" in middle:  # rules are columns, so each line can only grow
            assert all(map(bytes.startswith, edited.splitlines(), middle.splitlines()))
        else:
            assert is_subsequence(middle.splitlines(), edited.splitlines())
    return 0


@pytest.mark.parametrize("style", STYLES, ids=lambda style: style.__name__)
@pytest.mark.parametrize("command", ["complete", "simplify"])
def test_an_edit_keeps_the_meaning_and_all_else(cli, tmp_path, command, style):
    # Each style gets other tables. The sheets share one mechanism, so they need fewer.
    wanted, edited = scaled(1 if style in SHEET_STYLES else 3), 0
    for seed in islice(count([*STYLES].index(style), len(STYLES)), 6 * wanted):
        table, cases = random_table(seed)
        file = tmp_path / f"{seed}{STYLES[style]}"
        parts = document(style, table, seed)
        edited += assert_edited_well(cli, command, file, parts, cases[::3]) == 0
        if edited == wanted:
            break
    assert edited == wanted
