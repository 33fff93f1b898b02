"""Other people's DMN files."""

import json

import pytest

import dtengine
from dtengine.analysis.diff import diff
from dtengine.feel import as_json, as_text
from dtengine.formats import FORMATS, find_tables, loads
from dtengine.model import matching, resolve_inputs, with_feeders


@pytest.fixture(scope="module")
def wild(shared):
    """For each file, its reports and its errors."""
    files = sorted((shared / "corpus/dmn-in-the-wild").glob("*/*.dmn*"))
    found = {file: find_tables([str(file)]) for file in files}
    return {file: ([*map(dtengine.check, f.tables)], f.errors) for file, f in found.items()}


def test_the_tck_fails_only_where_it_calls_java(cli, shared):
    result = cli("test", shared / "corpus/tck")
    assert "3373 passed, 18 failed" in result.stdout
    assert result.stdout.count("it is written in Java") == 18
    assert "0050-feel-abs-function" not in result.stderr  # its cases expect those mistakes


def test_drools_analyses(cli, shared):
    folder = shared / "corpus/drools-analysis"
    for file, expected in json.loads((folder / "expected.json").read_text()).items():
        report = json.loads(cli("check", folder / file, "--notes", "--format", "json").stdout)
        findings = [finding for table in report["tables"] for finding in table["findings"]]
        rules = {
            code: sorted(sorted(f["rules"]) for f in findings if f["code"] == code)
            for code in ("gap", "conflict", "overlap", "undecided")
        }
        ours = {
            "has_gaps": bool(rules["gap"]),
            "overlapping_pairs": sorted(rules["conflict"] + rules["overlap"]),
            "unreachable": sorted(f["rules"][0] for f in findings if f["code"] == "unreachable"),
            "note": expected.get("note"),
        }
        assert {key: ours[key] for key in expected} == expected, file
        assert not report["errors"] + rules["undecided"], file


def test_most_files_in_the_wild_are_read_with_nothing_undecided(wild):
    assert len(wild) == 67
    assert all(reports or errors for reports, errors in wild.values())
    assert all(error.line for _reports, errors in wild.values() for error in errors)
    settled = [
        not errors and not any(f.code == "undecided" for r in reports for f in r.findings)
        for reports, errors in wild.values()
    ]
    assert sum(settled) >= 63


def shown(wild):
    for file, (reports, _errors) in wild.items():
        for report in reports:
            yield from (
                (file, report.table, f)
                for f in report.findings
                if f.example is not None and f.severity != "warning"
            )


def test_every_example_reproduces(wild):
    examples = list(shown(wild))
    assert len(examples) > 20
    for file, table, finding in examples:
        if finding.code == "gap":
            assert not list(matching(table, table.rows, resolve_inputs(table, finding.example))), (
                file
            )
            continue
        if finding.code == "bad-outcome" and table.dialect.lists_only_suggest:
            rows = matching(table, table.rows, resolve_inputs(table, finding.example))
            assert finding.rules[0] in {row.number for row in rows}, file
            continue
        with pytest.raises(dtengine.DecisionError) as raised:
            dtengine.compile(table)(finding.example)
        if finding.code in ("conflict", "overlap") and raised.value.kind == "conflict":
            assert set(finding.rules) <= set(raised.value.rules), file
        else:  # another fault may come first, but the rows in question do match
            rows = matching(table, table.rows, resolve_inputs(table, finding.example))
            assert set(finding.rules) <= {row.number for row in rows}, file


def test_examples_reproduce_when_typed_on_the_command_line(cli, wild):
    one_each = {(file, table.name, f.code): f for file, table, f in shown(wild)}
    for (file, name, code), finding in one_each.items():
        pairs = [
            f"{key}={as_json(value) if isinstance(value, str) else as_text(value)}"
            for key, value in finding.example.items()
        ]
        result = cli("decide", f"{file}::{name}", "--format", "json", "--", *pairs)
        if code == "gap":
            assert json.loads(result.stdout)["rules"] == [], file
        elif code == "bad-outcome" and result.exit_code == 0:  # Camunda lets an unlisted value by
            assert finding.rules[0] in json.loads(result.stdout)["rules"], file
        else:
            assert result.exit_code == 1, file


def test_files_in_the_wild_go_out_and_come_back(wild):
    for file, (reports, _errors) in wild.items():
        tables = [report.table for report in reports if len(report.table.rows) < 30]
        if any("untyped" in loss for loss in FORMATS["dmn"].losses(tables)):
            continue
        back = loads(FORMATS["dmn"].write(tables), "t.dmn") if tables else []
        for table, again in zip(tables, back, strict=True):
            losses = " ".join(FORMATS["dmn"].losses(with_feeders(table)))
            is_warned = "no longer converted" in losses
            assert diff(table, again, isolated=True).equal is not False or is_warned, file
            assert diff(table, again).equal is not False or losses, (file, table.name)
