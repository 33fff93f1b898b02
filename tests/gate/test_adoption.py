"""A team adopts the gate, on a repository of other people's files."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from lxml import etree

from dtengine.formats import find_tables

FOLDERS = ("dmn-in-the-wild", "dmn-tck", "drools-analysis", "sheets")
DISH = "rules/dmn-in-the-wild/camunda+camunda-bpm-examples/dish-decision.dmn11.xml"
ORDER_FREE = ("UNIQUE", "ANY")


@pytest.fixture
def commit(program):
    git = [program("git"), "-c", "user.name=t", "-c", "user.email=t@example.com"]

    def run():
        for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "rules"]):
            subprocess.run([*git, *step], check=True, capture_output=True)

    return run


def edit(path, change):
    """Calls `change` with each DMN table of the file, and its rules."""
    tree = etree.parse(path)
    for table in tree.iterfind(".//{*}decisionTable"):
        change(table, table.findall("{*}rule"))
    tree.write(path, encoding="utf-8", xml_declaration=True)


def shuffle(table, rules):
    """Under the other policies, moved rules decide differently."""
    if table.get("hitPolicy", "UNIQUE") in ORDER_FREE or table.get("aggregation"):
        table.extend(random.Random(len(rules)).sample(rules, len(rules)))


def delete_winter(table, rules):
    for rule in rules:
        if '"Winter"' in rule.itertext():
            table.remove(rule)


def test_adopting_the_gate(cli, check, write, shared, commit):
    for folder in FOLDERS:
        shutil.copytree(
            shared / "corpus" / folder, f"rules/{folder}", copy_function=shutil.copyfile
        )
    # Each of these takes seconds, four times over. Other tests check them once.
    for slow in ("*/hmcts*/wa-task-[ci]*", "*/*/Prequalification.dmn", "sheets/*/TeamAllocation*"):
        for file in [*Path("rules").glob(slow)]:
            file.unlink()
    first = check("rules")
    assert first.exit_code == 2
    assert {"gap", "conflict", "undecided", "redundant", "bad-outcome"} <= set(first.codes)

    unreadable = sorted({error["file"] for error in first.data["errors"]})
    settings = f'strict = true\nbaseline = "baseline.json"\nexclude = {json.dumps(unreadable)}\n'
    write("dtengine.toml", settings)
    green = check("rules", "--write-baseline", "baseline.json")
    assert (green.exit_code, green.findings) == (0, [])
    verdicts = [table["complete"] for table in green.data["tables"]]
    assert verdicts == [t["complete"] for t in first.data["tables"] if t["file"] not in unreadable]
    commit()

    files = {table["file"] for table in green.data["tables"]}
    for file in (file for file in files if Path(file).suffix in (".dmn", ".xml")):
        edit(file, shuffle)
    (dish,) = find_tables([DISH]).tables
    assert dish.rows[0].cells[0].text != '"Fall"'
    moved = check("rules")
    assert (moved.exit_code, moved.findings, moved.data.get("mended")) == (0, [], None)
    commit()

    edit(DISH, delete_winter)
    red = check("rules")
    assert red.exit_code == 1
    assert [(f["code"], f["row"]) for f in red.findings] == [("gap", ['"Winter"', "<= 8"])]

    changes = cli("diff", "--since", "HEAD")
    assert changes.exit_code == 1
    assert 'season = "Winter"' in changes.stdout
