"""What must hold for any content of a file: a result, or an error that says where the fault is."""

import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from click.testing import CliRunner

import dtengine
from dtengine.bdd.gherkin.lint import lint
from dtengine.bdd.gherkin.reader import read_feature
from dtengine.bdd.gherkin.scenarios import scenarios_in
from dtengine.bdd.phrases import Phrasebook, read_phrases
from dtengine.cli import main
from dtengine.dojo.folder import open_folder
from dtengine.files import read_text
from dtengine.formats import FORMATS, loads
from tests.tables import model

ROOT = Path(__file__).parent.parent.parent
FOLDERS = {
    "stored": "tests/format1/0.2",
    "old": "tests/format1",
    "other": "tests/fuzzing/samples",
    "books": "tests/formats/sheets/workbooks",
    "examples": "examples",
    "tables": "tables",
}


def copy_samples(folder):
    for name, source in FOLDERS.items():
        shutil.copytree(ROOT / source, folder / name)


def run(*arguments):
    """A refusal must name a file. In a command that only uses the file, it may be another file."""
    result = CliRunner().invoke(main.dtengine, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code in (0, 1, 2, 3)
    assert "Traceback" not in result.output, result.output
    if result.exit_code == 2:
        assert re.search(r"(?m): error: \S|^\S+:\d+: ", result.output), result.output
        assert not re.search(r"(?m)^error: ", result.output), result.output
    return result.exit_code != 2


def command(line):
    """`FILE` stands for the damaged file."""
    return lambda file: run(*(file if word == "FILE" else word for word in line.split()))


def table(file):
    """What can be read can be checked, and reads back the same once it is written."""
    if not run("check", file, "--notes"):
        return False
    tables = dtengine.load_all(file)
    for format in (FORMATS["dojo"], FORMATS["yaml"], FORMATS["csv"], FORMATS["markdown"]):
        try:
            content = None if format.losses(tables) else format.write(tables)
        except dtengine.DtengineError:
            continue
        if content and file.suffix in (".dt", ".yaml", ".xml", ".csv", ".md"):
            again = loads(content, f"t{format.suffixes[0]}")
            assert [len(each.rows) for each in again] == [len(each.rows) for each in tables]
            if format.name in ("dojo", "yaml") and file.suffix in (".dt", ".yaml", ".xml"):
                assert [*map(model, again)] == [*map(model, tables)]
    return True


def expression(file):
    """The file holds one expression. It is tried as a cell and as an outcome."""
    text = " ".join(file.read_text("utf-8", "replace").split("\n"))
    inputs = "n: 0..9\na b: string\nt: boolean\nxs: any\nc: [red, blue]\nn\n"
    is_read = False
    for row in (f"{text} * y = 1", f"- * y = {text}"):
        (path := file.with_suffix(".dt")).write_text(f"{inputs}{row}\n", "utf-8")
        if table(path):
            is_read = True
            given = {"n": 3, "a b": "text", "t": True, "xs": [1, "a", None], "c": "red"}
            with suppress(dtengine.DtengineError):
                dtengine.compile(dtengine.load(path))(given)
    return is_read


def pattern(file):
    again = file.with_name(f"again{file.suffix}")
    if not run("run", "wireworld", file, "-n", "0", "-o", again):
        return False
    first = again.read_bytes()
    assert run("run", "wireworld", again, "-n", "0", "-o", again)
    assert again.read_bytes() == first
    return True


def reading(read):
    def target(file):
        try:
            read(file)
        except dtengine.DtengineError as error:
            assert error.file, error.message
            return False
        return True

    return target


def read_scenarios(_file):
    """As `dtengine test` reads them, which takes a process of its own."""
    phrasebook = Phrasebook([read_phrases("stored/features/phrases.toml")])
    for name in ("stored/features/parcels.feature", "examples/bissexto.feature"):
        feature = read_feature(read_text(name), name, phrasebook)
        lint(feature)
        for step in (step for scenario in scenarios_in(feature) for step in scenario.steps):
            phrasebook.expand(step.text)


def pack(_file):
    shutil.rmtree("room", ignore_errors=True)
    return run("new", "stored/pack", "room")


class Target(NamedTuple):
    """`function` takes the damaged file, and says whether it was accepted."""

    function: object
    files: str  # patterns, below the folders of FOLDERS
    tries: int = 30  # in the test suite


check_rules = command("check stored/rules")
TARGETS = {
    "expression": Target(expression, "other/*.feel", 50),
    "dojo text": Target(table, "examples/leap.dt old/native.dt stored/rules/*.dt"),
    "yaml": Target(table, "examples/*.yaml old/native.yaml stored/rules/*.yaml"),
    "xml": Target(table, "examples/*.xml old/native.xml"),
    "dmn": Target(table, "other/*.dmn old/*.dmn", 12),
    "jdm": Target(table, "other/graph.json", 8),
    "csv": Target(table, "examples/*.csv old/*.csv other/layout.csv"),
    "drools": Target(table, "other/drools.csv", 12),
    "markdown": Target(table, "examples/*.md old/*.md"),
    "xlsx": Target(table, "old/*.xlsx books/*.xlsx", 15),
    "xls": Target(table, "books/rules.xls books/[de]*.xls"),
    "ods": Target(table, "books/rules.ods books/[de]*.ods", 15),
    "pattern": Target(pattern, "other/wire.*"),
    "batch": Target(command("decide examples/shipping.yaml --batch FILE"), "other/batch.*"),
    "settings": Target(check_rules, "stored/dtengine.toml", 15),
    "baseline": Target(check_rules, "stored/baseline.json", 15),
    "dmn tests": Target(command("test FILE"), "other/loan-test.xml", 6),
    "phrases": Target(reading(read_scenarios), "stored/features/phrases.toml"),
    "gherkin": Target(reading(read_scenarios), "stored/features/p*.feature examples/b*.feature"),
    "steps": Target(command("test FILE"), "examples/*.feature stored/features/*.feature", 2),
    "pack": Target(pack, "stored/pack/*", 10),
    "dojo.yaml": Target(reading(lambda file: open_folder(file.parent)), "stored/dojo/dojo.yaml"),
    "saved game": Target(command("play --replay FILE"), "stored/game.json"),
}


def samples(name):
    """From the working directory, which `copy_samples` has filled."""
    return [file for each in TARGETS[name].files.split() for file in sorted(Path().glob(each))]
