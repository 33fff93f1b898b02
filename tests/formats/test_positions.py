"""An error or a finding points at the part of the cell, in every format."""

import json
import pickle

import pytest

import dtengine
from tests.formats.dmn.models import column, decision, input_data, literal, model, table

INPUTS = "n: 0..9\nlimit: 0..9\n"
YAML = "inputs: {n: 0..9, limit: 0..9}\n"
XML = (
    '<table><inputs><input name="n">0..9</input><input name="limit">0..9</input></inputs>\n'
    "<!-- <rule when='limt'/> -->{}</table>"
)
DMN_INPUTS = input_data("n", "number"), input_data("limit", "number")
COLUMNS = [column("n"), column("limit")]

# The part at fault is always the last `limt` in the file.
BROKEN = [
    ("t.dt", f"{INPUTS}n\n| limit\n1 | 1 * a\n  1 |\t> 1 + limt * limit\n"),
    ("t.dt", f"{INPUTS}n\r\n| limit\r\n– | <\xa0limt * y = 1\r\n"),
    ("t.dt", f"{INPUTS}n\n| limit\n1 | 1 * limt = 1; y = n + limt\n"),
    ("t.dt", f"{INPUTS}n\n| limit\n1 | 1\n• y = n + limt\n"),
    ("t.dt", f"{INPUTS}n + limit\n| Over the limt?  n > limt\n1 | 1 * a\n"),
    ("t.dt", "n: integer > limt\nn\n1 * a\n"),
    ("t.dt", f"@otherwise y = 2 * limt\n{INPUTS}n\n1 * y = 1\n"),
    ("t.yaml", f"{YAML}rules: |\n  1 | 1 * a\n  1 | < limt * b\n"),
    ("t.yaml", f"{YAML}rules: [{{when: [1, 1], then: a}}, {{when: [1, '< limt'], then: b}}]\n"),
    ("t.yaml", f"{YAML}rules:\n- note: limt\n  when:\n  - 1\n  - < limt\n  then: b\n"),
    ("t.yaml", f"{YAML}rules:\n- when: [1, 1]\n  then: 'y = \"it''s\" + string(limt)'\n"),
    ("t.yaml", f"{YAML}conditions:\n- Over the limt?: n > limt\nrules: []\n"),
    ("t.yaml", f"{YAML}rules: []\nlimt: 3\n"),
    ("t.xml", XML.format('<rules><rule note="limt"\n  when="1 | &lt; limt" then="a"/></rules>')),
    ("t.xml", XML.format("<rules><rule then='y = n &#60; limt' when='1 | 1'/></rules>")),
    ("t.xml", XML.format("<conditions><condition>\n  n &lt; limt</condition></conditions>")),
    ("t.dmn", model(*DMN_INPUTS, decision("d", table(COLUMNS, ("1", "< 1, limt", "1"))))),
    ("t.dmn", model(*DMN_INPUTS, decision("d", table(COLUMNS, ("1", "1", "n +\n limt"))))),
    ("t.dmn", model(*DMN_INPUTS, decision("d", literal("n < limt"))).replace("\n", "")),
]


def last(text, part):
    """The line and the column at which the part last stands."""
    before = text[: text.rindex(part)].split("\n")
    return len(before), len(before[-1]) + 1


@pytest.fixture
def checked(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(file, text, *options):
        (tmp_path / file).write_bytes(text.encode())
        return cli("check", file, *options)

    return run


def underlined(output):
    lines = output.splitlines()
    at = next(at for at, line in enumerate(lines) if set(line.strip()) == {"^"})
    return "".join(c for c, mark in zip(lines[at - 1], lines[at], strict=False) if mark == "^")


@pytest.mark.parametrize(("file", "text"), BROKEN)
def test_an_error_has_the_column_of_the_part_at_fault(checked, file, text):
    line, column = last(text, "limt")
    result = checked(file, text, "--format", "json")
    (error,) = json.loads(result.stdout)["errors"]
    assert (error["line"], error["column"]) == (line, column)
    assert result.stderr.startswith(f"{file}:{line}:{column}: error: ")
    assert underlined(result.stderr) == "limt"
    assert (
        f"line={line},col={column},endColumn={column + 3},"
        in checked(file, text, "--format", "github").stdout
    )


@pytest.mark.parametrize(
    ("file", "text", "cell"),
    [
        ("t.csv", "n: 0..9,m: 0..9,* y\n1,1,a\n1,> 1 + limt,b\n", "B3"),
        ("t.csv", "n: 0..9,* x: number,* y: number\n1,1,2 * limt\n", "C2"),
        ("t.md", "| n | * y |\n|---|---|\n| \\< 1 + limt | b |\n", "A3"),
    ],
)
def test_in_a_sheet_the_position_is_the_cell(checked, file, text, cell):
    result = checked(file, text, "--format", "json")
    (error,) = json.loads(result.stdout)["errors"]
    assert (error["cell"], "column" in error) == (cell, False)
    assert underlined(result.stderr) == "limt"


def test_a_long_line_is_cut_around_the_part(checked):
    terms = ", ".join(map(str, range(500)))
    result = checked("t.dt", f"n: integer\nn\n{terms}, limt, {terms} * a\n")
    assert underlined(result.stderr) == "limt"
    assert max(map(len, result.stderr.splitlines()[1:])) < 160


@pytest.mark.parametrize(
    ("file", "text", "part"),
    [
        (
            "t.dmn",
            model(decision("d", table(COLUMNS, ("1", "< 1", "1"), ("1", "< max(f(1))", "1")))),
            "f",
        ),
        ("t.dmn", model(decision("d", table(COLUMNS, ("-", "-", '1 + (2 - "a")')))), '2 - "a"'),
        (
            "t.dmn",
            model(decision("d", literal("not(some x in xs satisfies x + 1 + true)"))),
            "x + 1 + true",
        ),
        ("t.dt", "n: 0..9\n@output y: 0..9\nn\n- * y = n + 1\n", "y = n + 1"),
        ("t.dt", f"{INPUTS}n\n| limit\n- | - * a\n1 | > 10 * b\n", "> 10"),
    ],
)
def test_a_finding_about_one_cell_points_at_it(checked, file, text, part):
    assert underlined(checked(file, text).stdout) == part
    findings = dtengine.check(dtengine.load(file)).findings
    (finding,) = (finding for finding in findings if finding.column)
    assert text.split("\n")[finding.line - 1][finding.column - 1 :].startswith(part)


@pytest.mark.parametrize("suffix", ["dt", "yaml", "xml", "dmn", "csv", "md", "xlsx"])
def test_a_table_can_be_pickled_with_its_positions(cli, root, tmp_path, suffix):
    cli("convert", root / "examples/shipping.yaml", "-o", file := tmp_path / f"t.{suffix}")
    original = dtengine.load(file)
    copy = pickle.loads(pickle.dumps(original))
    assert copy.rows[1].position_of(1) == original.rows[1].position_of(1) != copy.rows[1].position
