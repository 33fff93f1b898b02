# A scenario reads best on one line.
# ruff: noqa: E501
"""Features that pytest-bdd alone passes in silence, each through two real pytest sessions:
that of `dtengine test`, and a user's own with the plugin.
"""

import json
import os
import subprocess
import sys
import unicodedata
from xml.etree import ElementTree

import pytest

from dtengine.bdd.runner import run_features

RIGHT = "Given a live cell with 2 neighbours\nWhen 1 generation passes\nThen the cell is alive\n"
WRONG = RIGHT.replace("is alive", "is dead")
ONE = f"Feature: f\nScenario: s\n{RIGHT}"
CERTO = "Funcionalidade: f\nCenário: c\nDada uma celula viva com 2 vizinhos\nQuando passa 1 geracao\nEntão ela sobrevive\n"
GRID = "Given the grid\n| {0} | {0} | {0} |\nWhen 1 generation passes\nThen the grid is\n| . | {0} | . |\n"
OUTLINE = (
    "Feature: f\nScenario Outline: s\nGiven the grid\n{}\nWhen I tick\nThen the grid is empty\n"
)
PLUGIN = 'pytest_plugins = ["dtengine.bdd.plugin"]\n'

# name: text, how many scenarios pass, and what the one failure says
FEATURES = {
    "one_name": (f"Feature: f\nScenario: s\n{WRONG}Scenario: s\n{RIGHT}", 1, "alive, not dead"),
    "no_name": (f"Feature: f\nScenario:\n{WRONG}Scenario:\n{RIGHT}", 1, "alive, not dead"),
    "one_name_in_two_rules": (
        f"Feature: f\nRule: a\nScenario: s\n{WRONG}Rule: b\nScenario: s\n{RIGHT}",
        1,
        "not dead",
    ),
    "lower_case": (f"Feature: f\nScenario: s\n{WRONG.lower()}", 0, "never run"),
    "english_under_pt": (f"# language: pt\nFuncionalidade: f\nCenário: c\n{WRONG}", 0, "Dado"),
    "no_steps": ("Feature: f\nScenario: to do\n", 0, "no steps"),
    "first_step_misspelt": (
        f'Feature: f\nScenario: s\nGvien the table "seeds"\n{RIGHT}',
        0,
        "never run",
    ),
    "background_in_lower_case": (
        f'Feature: f\nBackground:\ngiven the table "seeds"\nScenario: s\n{RIGHT}',
        0,
        "never run",
    ),
    "heading_in_lower_case": (
        f"Feature: f\nscenario: lost\n{WRONG}Scenario: s\n{RIGHT}",
        0,
        "never run",
    ),
    "heading_with_no_colon": (
        f"Feature: f\nScenario lost\n{WRONG}Scenario: s\n{RIGHT}",
        0,
        "never run",
    ),
    "placeholder_in_table": (
        OUTLINE.format("| <cel> |") + "Examples:\n| cell |\n| * |\n",
        0,
        "did you mean `cell`",
    ),
    "placeholder_in_doc_string": (
        OUTLINE.format('"""\n<cel>\n"""') + "Examples:\n| cell |\n| * |\n",
        0,
        "`<cel>`",
    ),
    "no_examples": (OUTLINE.format("| * |"), 0, "no examples"),
    "no_rows_of_examples": (OUTLINE.format("| * |") + "Examples:\n| cell |\n", 0, "rows of values"),
    "column_twice": (
        OUTLINE.format("| <a> |") + "Examples:\n| a | a |\n| ? | * |\n",
        0,
        "two columns",
    ),
    "row_not_closed": (
        OUTLINE.format("| * | * | *").replace(" Outline", ""),
        0,
        "would be dropped",
    ),
    "no_then": (
        "Feature: f\nScenario: s\nGiven the grid\n| * |\nWhen I tick\n",
        0,
        "asserts nothing",
    ),
    "no_scenario": ("Feature: f\nSome day.\n", 0, "no scenario"),
    "too_long": (ONE + "\n" * 15_000, 0, "past the limit"),
    "empty": ("", 0, "no scenario"),
    "unknown_step": (
        ONE.replace("passes", "flies"),
        0,
        "nearest known step: When 1 generation passes",
    ),
    "no_language": (CERTO, 0, "# language: pt"),
    "unknown_language": (f"# language: klingon\n{ONE}", 0, "write en, pt or es"),
    "ragged_table": (OUTLINE.format("| * |\n| * | * |"), 0, "more or fewer cells"),
    "wrong_grid": (
        "Feature: f\nScenario: s\n" + GRID.format("*").replace("| . |\n", "| * |\n"),
        0,
        "underpopulation",
    ),
    "bom": (f"\ufeff# language: pt\n{CERTO}", 1, None),
    "pt_br": (f"# language: pt-BR\n{CERTO}", 1, None),
    "decomposed_accents": (unicodedata.normalize("NFD", f"# language: pt\n{CERTO}"), 1, None),
    "crlf": (ONE.replace("\n", "\r\n"), 1, None),
    "hash_symbol": ("Feature: f\nScenario: s\n" + GRID.format("#"), 1, None),
    "prose": (
        f"Feature: f\nWhen cells meet, things happen.\nScenario: s\nThe rule is short.\n{RIGHT}",
        1,
        None,
    ),
    "and_after_background": (
        'Feature: f\nBackground:\nGiven the table "life"\nScenario: s\n'
        + RIGHT.replace("Given", "And"),
        1,
        None,
    ),
}


def run_pytest(folder, *options):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "--disable-plugin-autoload",
        "-ppytest_bdd.plugin",
        "-pno:cacheprovider",
    ]
    environment = {**os.environ, "LANGUAGE": "en", "PYTEST_ADDOPTS": ""}
    return subprocess.run(
        [*command, *options], cwd=folder, env=environment, capture_output=True, text=True
    )


def binding(name):
    return f'from pytest_bdd import scenarios\nscenarios("{name}.feature")\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("features")
    (folder / "conftest.py").write_text(PLUGIN)
    for name, (text, _passes, _failure) in FEATURES.items():
        (folder / f"{name}.feature").write_bytes(text.encode())
        (folder / f"test_{name}.py").write_text(binding(name))
    return folder


@pytest.fixture(scope="module")
def under_test(folder):
    """By feature, the text of each scenario's failure, or None."""
    results = {name: [] for name in FEATURES}
    for each in run_features([folder]).results:
        failure = None if each.passed else "\n".join([each.message, *each.details])
        results[each.file.rpartition("/")[2].removesuffix(".feature")].append(failure)
    return results


@pytest.fixture(scope="module")
def under_plugin(folder):
    ran = run_pytest(
        folder, "--continue-on-collection-errors", "--junitxml=r.xml", "--cucumberjson=r.json"
    )
    assert ran.returncode == 1, ran.stdout + ran.stderr
    results = {name: [] for name in FEATURES}
    for case in ElementTree.parse(folder / "r.xml").iter("testcase"):
        module = case.get("classname") or case.get("name")
        results[module.removeprefix("test_")].append(case[0].text if len(case) else None)
    return results


@pytest.mark.parametrize("runner", ["under_test", "under_plugin"])
def test_none_passes_in_silence_and_none_fails_for_nothing(runner, request):
    for name, results in request.getfixturevalue(runner).items():
        _text, passes, cause = FEATURES[name]
        assert results.count(None) == passes, (name, results)
        assert [cause in failure for failure in results if failure] == [True] * bool(cause), (
            name,
            results,
        )


@pytest.mark.usefixtures("under_plugin")
@pytest.mark.parametrize("name", ["unknown_step", "no_then"])
def test_cucumbers_report_shows_the_failure_too(folder, name):
    features = json.loads((folder / "r.json").read_text())
    (steps,) = (
        f["elements"][0]["steps"] for f in features if f["uri"].endswith(f"/{name}.feature")
    )
    assert "failed" in [step["result"]["status"] for step in steps]


def test_a_suites_own_steps_come_first_and_mix_with_ours(tmp_path):
    own = 'from pytest_bdd import then\n@then("{}")\ndef _():\n    assert False, "{}"\n'
    (tmp_path / "theirs.py").write_text(own.format("it lives", "from their plugin"))
    conftest = 'pytest_plugins = ["theirs", "dtengine.bdd.plugin"]\n'
    (tmp_path / "conftest.py").write_text(
        conftest + own.format("the cell is alive", "from conftest")
    )
    scenarios = [RIGHT.replace("the cell is alive", then) for then in ("it lives", "it survives")]
    (tmp_path / "a.feature").write_text("Scenario:\n".join([ONE, *scenarios]))
    (tmp_path / "test_a.py").write_text(binding("a"))
    output = run_pytest(tmp_path).stdout
    assert "AssertionError: from their plugin" in output
    assert "AssertionError: from conftest" in output
    assert "2 failed, 1 passed" in output


def test_a_module_that_names_the_plugin_too_late_drops_nothing_in_silence(tmp_path):
    (tmp_path / "a.feature").write_text(FEATURES["one_name"][0])
    (tmp_path / "test_a.py").write_text(PLUGIN + binding("a"))
    ran = run_pytest(tmp_path)
    assert ran.returncode == 1
    assert "share a name" in ran.stdout


def test_a_second_session_in_one_process_never_passes_the_old_text(tmp_path):
    (tmp_path / "conftest.py").write_text(PLUGIN)
    (tmp_path / "a.feature").write_text(ONE)
    (tmp_path / "test_a.py").write_text(binding("a"))
    script = f"""
import pathlib, pytest, sys
run = lambda: int(pytest.main(["-q", "--disable-plugin-autoload", "-ppytest_bdd.plugin"]))
first = run()
pathlib.Path("a.feature").write_text({ONE.replace(RIGHT, WRONG)!r})
stale = run()
del sys.modules["test_a"]
print(first, stale, run())
"""
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.stdout.endswith("0 1 1\n"), ran.stdout + ran.stderr
    assert "has changed since" in ran.stdout
    assert "alive, not dead" in ran.stdout


def test_the_plugin_takes_a_table_and_a_solution(tmp_path):
    (tmp_path / "conftest.py").write_text(PLUGIN)
    (tmp_path / "a.feature").write_text(ONE.replace(RIGHT, WRONG))
    (tmp_path / "test_a.py").write_text(binding("a"))
    (tmp_path / "mine.py").write_text("def fate(alive, neighbours):\n    return alive\n")
    ran = run_pytest(tmp_path, "--dtengine-table=B2/S", "--dtengine-solution=mine.py:fate")
    assert "a.feature:5: wrong code: s" in ran.stdout
