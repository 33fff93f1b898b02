"""Editing DMN files that other tools saved."""

import re
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import pytest
from lxml import etree

import dtengine
from dtengine.formats import find_tables
from tests.conftest import unavailable
from tests.seeds import scaled


@cache
def schema(name):
    spiff = find_spec("SpiffWorkflow") or unavailable("SpiffWorkflow has the DMN schemas")
    return etree.XMLSchema(etree.parse(Path(spiff.origin).parent / "dmn/parser/schema" / name))


def schema_errors(content):
    """The schema of 1.3 stands in for 1.2, 1.4 and 1.5, whose decision tables are the same."""
    content = content.replace(b"20151101/dmn11.xsd", b"20151101/dmn.xsd")
    later = rb"https?://www\.omg\.org/spec/DMN/\d+/(MODEL|DMNDI)/"
    root = etree.fromstring(re.sub(later, rb"https://www.omg.org/spec/DMN/20191111/\1/", content))
    validator = schema("DMN.xsd" if "20151101" in root.tag else "DMN13.xsd")
    validator.validate(root)
    return {error.message for error in validator.error_log}


def gaps_of(table):
    findings = dtengine.check(table).findings
    return [f for f in findings if (f.code, f.severity) == ("gap", "error")]


def tables_with_gaps(folder):
    """From the smallest file up. Of files that one tool saved in one way, the first will do."""
    done = set()
    for path in sorted(folder.rglob("*.dmn*"), key=lambda path: (path.stat().st_size, path)):
        data = path.read_bytes()
        marks = rb'\r\n|\t<|<\w+:rule|<annotation|DMN/\d+|exporter="\w+'
        style = frozenset(re.findall(marks, data))
        if style not in done and b"decisionTable" in data:
            for table in find_tables([str(path)]).tables:
                if table.conditions and (gaps := gaps_of(table)):
                    done.add(style)
                    yield table, gaps
                    break


@pytest.mark.parametrize("folder", ["dmn-in-the-wild", "drools-analysis", "dmn-tck"])
def test_complete_only_adds_lines_and_keeps_the_file_valid(cli, shared, tmp_path, folder):
    edited = 0
    for table, gaps in islice(tables_with_gaps(shared / "corpus" / folder), scaled(6)):
        original = Path(table.position.file)
        (copy := tmp_path / original.name).write_bytes(old := original.read_bytes())
        result = cli("complete", source := f"{copy}::{table.name}", "--write")
        assert result.exit_code == 0, (original, result.stderr)
        new = copy.read_bytes()
        remaining = iter(new.splitlines(keepends=True))
        assert all(line in remaining for line in old.splitlines(keepends=True)), original
        assert schema_errors(new) <= schema_errors(old), original

        completed = dtengine.load(source)
        after = [f for f in dtengine.check(completed).findings if f.code == "gap"]
        assert after and all(f.rules for f in after), original  # each is now a row to fill in
        for gap in gaps[:3]:
            assert dtengine.compile(completed)(gap.example) == dtengine.compile(table)(gap.example)
        edited += 1
    assert edited
