"""What programs and stored files rely on. Add to this file, but never take away or change."""

import inspect
import json
import shutil
from datetime import date
from decimal import Decimal
from importlib import import_module
from pathlib import Path

import pytest

import dtengine

# Each callable's parameters, in order. Later releases may add optional ones after them.
API = {
    "load": "source otherwise blank",
    "load_all": "source otherwise blank",
    "check": "table literal notes progress",
    "compile": "table",
    "loads": "text format name otherwise blank",
    "dumps": "table format",
    "simplify": "table",
    "complete": "table",
    "diff": "table other",
    "decide_frame": "table frame errors",
    "Automaton": "table edges seed",
    "Automaton.run": "self cells generations start",
    "Automaton.transition": "self cell inputs",
}
CLASSES = "Table Report Finding DtengineError TableError GridError DecisionError"
CLASSES += " Comparison LossWarning"

FLAGS = {
    "check": "--literal --strict --notes --watch --otherwise --blank --format --no-strict --claim"
    " --isolated --baseline --no-baseline --write-baseline",
    "complete": "--to -o --output --otherwise --blank --write --diff",
    "simplify": "--to -o --output --otherwise --blank --write --diff",
    "diff": "--otherwise --blank --format --since",
    "convert": "--to -o --output --otherwise --blank",
    "decide": "--explain --batch --otherwise --blank --format",
    "run": "-n --generations --edges --size --random --seed --marks --why --animate --fps -o"
    " --output --otherwise --blank --format",
    "judge": "--as-table --shape --edges --timeout --otherwise --blank --budget",
    "test": "--table --solution --shape --timeout --edges --fail-under --coverage --no-coverage"
    " --junit --watch -v --verbose --otherwise --blank --tags -k",
    "scenarios": "-o --output --otherwise --blank --portable",
    "list": "",
    "completion": "",
    "new": "--code --guide --start --otherwise --blank",
    "dojo": "--once --hint --answer --minutes --people",
    "play": "--black --white --size --edges --first --stable --limit --table --seed --step --save"
    " --resume --replay --format",
    "serve": "--port --no-browser --write",
    "classify": "-n --limit --generations --edges --size --seed --otherwise --blank --format",
    "evolve": "--objective -n --generations --budget --population --box --size --edges --seed -o"
    " --output -j --jobs --scheduler --otherwise --blank --format",
    "survey": "--sample --all -n --generations --density --size --edges --seed -o --output -j"
    " --jobs --scheduler --otherwise --blank --format",
}

# A dot goes into an object, or into the first object of a list.
JSON_KEYS = {
    "check dojo28::1 nothing.dt": "errors.file errors.line errors.message tables.file tables.name"
    " tables.complete tables.consistent tables.assumptions tables.omitted tables.cut_short"
    " tables.findings.code tables.findings.severity tables.findings.message tables.findings.line"
    " tables.findings.rules tables.findings.row tables.findings.example",
    "diff life highlife": "equal reason assumptions differences.example differences.a.outputs"
    " differences.a.rules differences.b.fault",
    "decide life cell=1 neighbours=2": "outputs rules",
    "run life glider --marks --why 3,2": "generation population rows origin births deaths changes"
    " why.inputs why.state why.rules why.lines",
    "classify life glider": "kind period displacement heat lifespan population spaceships"
    " generations by_chance",
    "play --black random --white random": "winner reason generation population.black",
    "evolve life --budget 32 --population 16 -n 4 -j 1": "objective generations size edges seed"
    " budget evolution.score evolution.evaluations evolution.rows random.score",
    "survey --sample 12 -n 32 --size 16x16 -j 1": "rules.rule rules.heat rules.block_entropy"
    " rules.rule_use_variance"
    " rules.multi_information rules.randomness rules.time_to_settle rules.settled correlations",
}


def test_the_public_names():
    assert set(dtengine.__all__) == {name for name in API if "." not in name} | {*CLASSES.split()}
    assert all(inspect.isclass(getattr(dtengine, name)) for name in CLASSES.split())
    for error in (dtengine.TableError, dtengine.GridError, dtengine.DecisionError):
        assert issubclass(error, dtengine.DtengineError)


@pytest.mark.parametrize("name", API)
def test_parameters(name):
    owner, _dot, member = name.partition(".")
    function = getattr(getattr(dtengine, owner), member) if member else getattr(dtengine, owner)
    pinned, parameters = API[name].split(), [*inspect.signature(function).parameters.values()]
    assert [parameter.name for parameter in parameters[: len(pinned)]] == pinned
    assert all(added.default is not added.empty for added in parameters[len(pinned) :])


def test_attributes():
    table = dtengine.load("dojo28::1")
    report = dtengine.check(table)
    assert (table.name, report.complete, report.consistent) == ("primeira", False, True)
    assert (report.clean, report.assumptions, report.omitted) == (False, (), 0)
    gap = report.findings[0]
    assert (gap.code, gap.severity, gap.line, gap.rules) == ("gap", "error", 6, ())
    assert (gap.row, gap.example) == (tuple("01000"), {"cell": 0, "neighbours": 0})
    with pytest.raises(dtengine.DecisionError) as caught:
        dtengine.compile(table)(gap.example)
    error = caught.value
    assert (error.kind, error.rules, error.line) == ("gap", (), 6)
    assert str(error) == f"{error.file}:6: {error.message}"


@pytest.mark.parametrize("name", FLAGS)
def test_flags(name):
    parameters = import_module(f"dtengine.cli.{name}").command.params
    flags = {flag for each in parameters for flag in (*each.opts, *each.secondary_opts)}
    assert flags >= {"--lang", *FLAGS[name].split()}


@pytest.mark.parametrize("command", JSON_KEYS)
def test_json_keys(cli, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = json.loads(cli(*command.split(), "--format", "json", "--lang", "pt").stdout)
    for path in JSON_KEYS[command].split():
        value = printed
        for key in path.split("."):
            value = value[0] if isinstance(value, list) else value
            assert key in value, path
            value = value[key]


@pytest.mark.parametrize("suffix", ["dt", "yaml", "xml"])
def test_tables_of_format_1_open_whole(root, suffix):
    parcels, life = dtengine.load_all(root / f"tests/format1/native.{suffix}")
    decide = dtengine.compile(parcels)

    def price(peso, zona, enviado=None, fragile=False):
        try:
            outputs = decide({"peso": peso, "zona": zona, "enviado": enviado, "Frágil": fragile})
        except dtengine.DecisionError as error:
            return error.kind, *error.rules
        return outputs["preço"], outputs["via"]

    assert price(3, "local") == (Decimal("5.5"), "terra")
    assert price(3, "exterior") == price(3, "exterior", date(2024, 1, 1), True) == (20, "via aérea")
    assert price(31, "exterior") == (99, None)
    assert price(31, "local") == ("gap", 5)
    assert price(31, "local", fragile=True) == ("impossible", 4)
    assert (parcels.name, parcels.language, parcels.rows[0].note) == ("parcels", "pt", "perto")
    assert dtengine.Automaton(life).run([[0, 1], [1, 1]]).tolist() == [[1, 1], [1, 1]]


@pytest.fixture
def stored(root, tmp_path, monkeypatch):
    """A team's folder, as version 0.2 wrote it."""
    monkeypatch.chdir(shutil.copytree(root / "tests/format1/0.2", tmp_path / "stored"))


@pytest.mark.parametrize("suffix", ["dt", "xml", "dmn", "csv", "md", "xlsx"])
def test_a_model_written_by_0_2_opens_whole(stored, suffix):
    table = dtengine.load(f"written/parcels.{suffix}::parcels")
    decide = dtengine.compile(table)
    parcels = [(2, False), (4, True), (4, False)]
    assert [decide({"weight": w, "member": m})["price"] for w, m in parcels] == [4, 6, 9]
    assert table.rows[0].note == "a flat rate"


def test_settings_and_a_baseline_of_0_2_still_hold(stored, cli):
    result = cli("check", ".")
    assert result.exit_code == 0
    assert "fare: 2 findings baselined, 1 finding ignored" in result.stdout
    assert "proved: price rises with weight" in result.stdout
    fare = Path("rules/fare.dt")
    fare.write_text(fare.read_text("utf-8").replace("< 12", "< 11"), "utf-8")
    assert cli("check", ".").exit_code == 1


def test_features_and_phrases_of_0_2_still_pass(stored, cli):
    assert cli("test", "features", "--fail-under", 100).stdout.splitlines()[-2:] == [
        "code for parcels: parcels.py:price was tested",
        "8 passed, 0 failed",
    ]


def test_a_dojo_folder_of_0_2_goes_on(stored, cli, program):
    program("node")
    Path("dojo/parking.js").write_text(
        "exports.parking = (hours, resident) => hours <= 2 ? 0 : resident ? 3 : 2 * hours;", "utf-8"
    )
    assert cli("dojo", "dojo", "--once").stdout.startswith("VERDE")


def test_a_pack_and_a_game_of_0_2_open(stored, cli):
    assert cli("new", "pack", "room", "--start", "shorten").exit_code == 0
    assert "def parking_fee(" in Path("room/parking.py").read_text("utf-8")
    assert "Shorten it" in cli("new", "pack", "--guide").stdout
    outcome = json.loads(cli("play", "--replay", "game.json", "--format", "json").stdout)
    assert (outcome["winner"], outcome["population"]) == ("black", {"black": 12, "white": 0})
