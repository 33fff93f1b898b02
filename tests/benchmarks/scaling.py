"""Each job at a large size, and at ten times that: python -m tests.benchmarks.scaling [WORD]"""

import json
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.benchmarks.large_tables import tree
from tests.benchmarks.process import cost_of
from tests.oversized import zipped

SUFFIXES = ("dt", "xml", "dmn", "csv", "md", "xlsx")
LEAP = Path("examples/leap.dt").resolve()
JOBS = {f"check, 1,000 x 8 in .{s}": f"check t.{s}" for s in ("yaml", *SUFFIXES)} | {
    "check, 1,000 rules in .ods": "check t.ods",
    "check, 1,000 rules in JDM": "check t.json",
    "check, 1,000 Drools rules": "check drools.csv",
    "check, 50 files with claims": "check team",
    "baseline, write 100 gaps": "check gaps.dt --write-baseline baseline.json",
    "baseline, match 100 gaps": "check gaps.dt --baseline baseline.json",
    "diff, 1,000 x 8": "diff t.yaml t.dt",
    "decide, 10,000 inputs": f"decide {LEAP} --batch years.csv",
    "run, a million cells": "run life grid.txt -n 10 -o out.txt",
    "test, 100 scenarios": "test t.feature",
    "test, 50 phrases": "test words",
    "new, a pack of 20 rules": "new pack room",
}


def save(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, "utf-8")


def bands(count, step=1):
    """A table in dojo text. With a step of 2, it has a gap after each rule."""
    rows = "".join(f"{n * step} * y = {n}\n" for n in range(count))
    return f"x: 0..{count * step - 1}\nx\n{rows}"


def write_other_tools(count):
    save(
        "drools.csv",
        "RuleSet,s\nRuleTable t\nCONDITION,ACTION\n$p: P,$p\nx,setY($param)\nx,y\n"
        + "".join(f"{n},{n}\n" for n in range(count)),
    )
    content = {
        "inputs": [{"id": "x", "field": "x"}],
        "outputs": [{"id": "y", "field": "y"}],
        "rules": [{"x": str(n), "y": str(n)} for n in range(count)],
    }
    nodes = [
        {"id": "in", "type": "inputNode"},
        {"id": "t", "type": "decisionTableNode", "name": "t", "content": content},
    ]
    save("t.json", json.dumps({"nodes": nodes, "edges": [{"sourceId": "in", "targetId": "t"}]}))
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>"
    row = f"<table:table-row>{cell}{cell}</table:table-row>"
    rows = row.format("x", "* y") + "".join(row.format(n, n) for n in range(count))
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    xml = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="t">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    Path("t.ods").write_bytes(zipped({"META-INF/manifest.xml": "", "content.xml": xml}))


def write_features(scale):
    rows = "".join(f"| {n % 4 + 4} |\n" for n in range(100 * scale))
    steps = "When 1 generation passes\nThen the cell is dead\n"
    save(
        "t.feature",
        "Feature: f\nScenario Outline: s\nGiven a live cell with <n> live neighbours\n"
        f"{steps}Examples:\n| n |\n{rows}",
    )
    kinds = range(50 * scale)
    phrase = '"crowd{} of {{n}}" = "a live cell with {{n}} live neighbours"\n'
    save("words/phrases.toml", "".join(map(phrase.format, kinds)))
    scenarios = (f"Scenario: s{n}\nGiven crowd{n} of 5\n{steps}" for n in kinds)
    save("words/t.feature", "Feature: f\n" + "".join(scenarios))


def write(scale):
    save("t.yaml", tree(1_000 * scale, 8))
    for suffix in SUFFIXES:
        assert cost_of("convert", "t.yaml", "-o", f"t.{suffix}").status == 0
    write_other_tools(1_000 * scale)
    write_features(scale)
    names = [f"t{n}.dt" for n in range(50 * scale)]
    for name in names:
        save(f"team/{name}", bands(5))
    save("team/dtengine.toml", "[claims]\n" + "".join(f'"{n}" = ["y >= 0"]\n' for n in names))
    save("gaps.dt", bands(100 * scale, 2))
    save("pack/t.dt", bands(20 * scale))
    save("pack/README.md", "# Bands\n")
    save("years.csv", "year\n" + "".join(f"{n}\n" for n in range(10_000 * scale)))
    save("grid.txt", ("*.." * 333 + "\n") * 1_000 * scale)


def main(word=""):
    costs = {label: [] for label in JOBS if word in label}
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            # Made elsewhere, since a child starts with its parent's peak of memory.
            with ProcessPoolExecutor(1) as maker:
                maker.submit(write, scale).result()
            for label in costs:
                costs[label].append(cost := cost_of(*JOBS[label].split()))
                assert cost.status in (0, 1), label
    for label, (once, tenfold) in costs.items():
        print(f"{label:30}{once}   ten times:{tenfold}")


if __name__ == "__main__":
    main(*sys.argv[1:])
