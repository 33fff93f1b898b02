import csv
import io
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt
from openpyxl import load_workbook

from dtengine.analysis.diff import diff
from dtengine.feel import DMN
from dtengine.formats import FORMATS, load, load_all, loads
from tests.random_tables import random_table
from tests.seeds import seeds

AWKWARD = r"""
name: "=cmd|x <b>"
inputs:
  note: text
  a|b: [otherwise, missing, x]
  n: number
outputs:
  "@say": text
  mark: [x, y]
  sum: number
otherwise: '`@say` = "a | b"'
rules:
  - when: ['"<script>*a*_b_ &amp; [l](u) \\ `c`"', otherwise, '= 3']
    then: '`@say` = "=1+1\u001b[0m\n"; mark = x; sum = 5-3'
    note: '=HYPERLINK("a") | <img src=x> **b**'
  - {when: ['-', missing, 18-5-2], then: 'sum = -n', note: "'+1"}
"""


@pytest.fixture(params=["csv", "markdown", "xlsx"])
def format(request):
    return FORMATS[request.param]


def assert_round_trip(tables, format):
    assert format.losses(tables) == []
    copies = loads(format.write(tables), f"copy{format.suffixes[0]}")
    for table, copy in zip(tables, copies, strict=True):
        assert diff(table, copy).equal
        assert (copy.name, copy.hit, copy.grid) == (table.name, table.hit, table.grid)
        assert [(r.section, r.note) for r in copy.rows] == [(r.section, r.note) for r in table.rows]
        assert [c.question for c in copy.conditions] == [c.question for c in table.conditions]
        assert copy.guesses == ()


def test_shipped_tables_and_examples(root, format):
    paths = [*root.glob("tables/*.yaml"), *root.glob("tables/*.dt"), *root.glob("examples/*.yaml")]
    for path in [*paths, root / "examples/leap.dt", root / "examples/login.md"]:
        assert_round_trip(load_all(path), format)


def test_random_tables(format):
    for seed in seeds(11):
        assert_round_trip([random_table(seed)[0]], format)


@pytest.mark.parametrize("text", [AWKWARD, "rules:\n  - {when: [], then: fee = 3}\n"])
def test_awkward_tables(format, text):
    assert_round_trip(loads(text, "t.yaml"), format)


def test_csv_holds_no_formula():
    rows = csv.reader(io.StringIO(FORMATS["csv"].write(loads(AWKWARD, "t.yaml"))))
    cells = [cell for row in rows for cell in row]
    assert "'= 3" in cells
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == ["-"]


def test_xlsx_holds_no_formula():
    page = load_workbook(io.BytesIO(FORMATS["xlsx"].write(loads(AWKWARD, "t.yaml")))).active
    kinds = {cell.value: cell.data_type for row in page for cell in row if cell.value}
    assert kinds["= 3"] == "s"
    assert set(kinds.values()) == {"s"}


def test_markdown_holds_no_markup():
    (table,) = loads(AWKWARD, "t.yaml")
    tokens = MarkdownIt().enable("table").parse(FORMATS["markdown"].write([table]))
    parts = [child for token in tokens for child in token.children or ()]
    assert {part.type for part in parts} == {"text"}
    assert {table.rows[0].note, table.rows[0].cells[0].text} <= {part.content for part in parts}


def test_losses_are_named(root, format):
    table = load(root / "examples/shipping.yaml")
    assert "gives null" in format.losses([replace(table, dialect=DMN)])[0]
    assert "will not read back" in format.losses([replace(table, outputs={})])[0]


def test_format_1_still_opens(root, format):
    life, shipping = load_all(root / f"tests/format1/sheets{format.suffixes[0]}")
    assert diff(life, load("B3/S23")).equal
    assert (shipping.hit, len(shipping.rules), str(shipping.inputs["weight"])) == (
        "unique",
        4,
        "number > 0",
    )
