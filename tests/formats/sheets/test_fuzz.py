"""Whatever a sheet holds, it is read or refused, and what is read can be written and read again."""

import random

import pytest

from dtengine.errors import DtengineError
from dtengine.formats import FORMATS, loads
from tests.seeds import seeds

PIECES = [*',;|\n"*-:?`\\() X', "<= 2", "1,5", "not(", "..", "Actions", "otherwise", "missing"]
PIECES += ["hit: first\n", "state a: .\n", "input n: 0..3\n", "format: 1\n", "null", "R1", "note"]


def read_or_refuse(data, format):
    file = f"t{format.suffixes[0]}"
    try:
        tables = loads(data, file)
    except DtengineError as error:
        assert error.file == file
        return False
    if not format.losses(tables):
        copies = loads(format.write(tables), file)
        assert [len(copy.rows) for copy in copies] == [len(table.rows) for table in tables]
    return True


@pytest.mark.parametrize(
    ("name", "sample"),
    [
        ("csv", "examples/shipping.csv"),
        ("csv", "tests/format1/sheets.csv"),
        ("markdown", "examples/login.md"),
        ("markdown", "tests/format1/sheets.md"),
    ],
)
def test_mutated_sheets(root, name, sample):
    pick, outcomes = random.Random(1), set()
    for _round in seeds(50):
        text = (root / sample).read_text(encoding="utf-8")
        for _edit in range(pick.randint(1, 4)):
            at = pick.randrange(len(text))
            text = text[:at] + pick.choice(PIECES) + text[at + pick.choice([0, 1, 9]) :]
        outcomes.add(read_or_refuse(text, FORMATS[name]))
    assert outcomes == {True, False}
