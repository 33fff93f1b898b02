# A scenario reads best on one line.
# ruff: noqa: E501
"""Features that pytest-bdd alone passes in silence, each through two real pytest sessions:
that of `dtengine test`, and a user's own with the plugin.
"""

import json
import re
import subprocess
import sys
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

import pytest

from dtengine.bdd.runner import run_features
from tests.bdd.suites import OPTIONS, PLUGIN, run_pytest, run_suite, write

RIGHT = "Given a live cell with 2 neighbours\nWhen 1 generation passes\nThen the cell is alive\n"
WRONG = RIGHT.replace("is alive", "is dead")
ONE = f"Feature: f\nScenario: s\n{RIGHT}"
CERTO = "Funcionalidade: f\nCenário: c\nDada uma celula viva com 2 vizinhos\nQuando passa 1 geracao\nEntão ela sobrevive\n"
GRID = "Given the grid\n| {0} | {0} | {0} |\nWhen 1 generation passes\nThen the grid is\n| . | {0} | . |\n"
OUTLINE = (
    "Feature: f\nScenario Outline: s\nGiven the grid\n{}\nWhen I tick\nThen the grid is empty\n"
)
FEE = "inputs: {weight: number, member: boolean}\nrules: |\n  <= 1.5 | - * fee = 2.5\n  > 1.5 | - * fee = 9\n"
DECIDE = "Given weight is 1\nAnd member is no\nWhen the table decides\n"
CHECKED = f"{DECIDE}Then fee is 2.5\n"
TOTAL = "inputs: {fee: from fee.yaml}\nrules: |\n  - * total = 1\n"
FED = f'Given the table "total.yaml"\nAnd fee is {{}}\n{DECIDE}Then total is 1\n'
PHRASES = """
"a parcel of {w} kg" = ["weight is {w}", "member is no"]
"the customer pays {p}" = ["the table decides", "fee is {p}"]
"life goes on from this" = ["the grid", "1 generation passes"]
"these cells remain" = "the grid is"
"all is well" = []
"it is weighed" = ["the table decides"]
"a heavy parcel" = ["a parcel of 20 kg"]
"a light and heavy parcel" = ["weight is 1", "weight is 20", "member is no"]
"a misspelt parcel" = ["wieght is 1"]
"I am in the {_} shop" = []
"""


def fee(steps, examples="", language="en"):
    start = {
        "en": 'Feature: f\nBackground:\nGiven the table "fee.yaml"\nScenario: s\n',
        "pt": '# language: pt\nFuncionalidade: f\nCenário: c\nDada a tabela "fee.yaml"\n',
        "es": '# language: es\nCaracterística: f\nEscenario: c\nDada la tabla "fee.yaml"\n',
    }
    return start[language] + steps + (examples and f"Examples:\n{examples}")


def with_column(name):
    return fee(CHECKED.replace("is 1", "is <w>"), f"| w | {name} |\n| 1 | 7 |\n")


def weighing(weight, cost, language):
    steps = {
        "en": "Given weight is {}\nAnd member is no\nWhen I decide\nThen fee is {}\n",
        "pt": "Dado que weight é {}\nE member é false\nQuando a tabela decide\nEntão fee é {}\n",
        "es": "Dado que weight es {}\nY member es false\nCuando la tabla decide\nEntonces fee es {}\n",
    }
    return fee(steps[language].format(weight, cost), language=language)


def inline(rule):
    table = (
        f'Given the table\n"""\ninputs: {{n: integer}}\nrules: |\n  {rule}\notherwise: big\n"""\n'
    )
    steps = "And n is 3\nWhen I decide\nThen outcome is <size>\n"
    return f"Feature: f\nScenario: s\n{table}{steps}Examples:\n| limit | size |\n| 4 | small |\n| 3 | big |\n"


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
    "no_break_spaces": (ONE.replace(" ", "\N{NO-BREAK SPACE}"), 1, None),
    "unread_examples": (f"{ONE}Examples:\n| n |\n| 1 |\n", 0, "write `<n>` where a value belongs"),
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
    "unread_output": (with_column("fee"), 0, "no step reads the column `fee`"),
    "unread_input": (with_column("Member"), 0, "no step reads the column `Member`"),
    "unread_expected_output": (with_column("expected fee"), 0, "no step reads the column"),
    "unread_result": (with_column("result"), 0, "no step reads the column"),
    "output_only_in_the_title": (with_column("fee").replace(": s", ": <fee>"), 0, "column `fee`"),
    "unread_comment": (with_column("why"), 1, None),
    "unread_examples_beside_a_less_than": (
        fee("Then for every input, fee < 10\n", "| limit |\n| 1 |\n"),
        0,
        "no step reads these examples",
    ),
    "decision_after_the_last_then": (fee(CHECKED + DECIDE), 0, "no `Then` checks"),
    "given_after_the_last_then": (fee(f"{CHECKED}Given weight is 2\n"), 0, "no `Then` checks"),
    "table_after_the_last_then": (f'{ONE}Given the table "seeds"\n', 0, "no `Then` checks"),
    "tick_after_the_last_then": (
        f"Feature: f\nScenario: s\n{GRID.format('*')}When I tick\n",
        0,
        "no `Then` checks",
    ),
    "decision_replaced": (fee(DECIDE + CHECKED), 0, "replaces what line 7"),
    "decision_lost_with_its_table": (
        fee(f'{DECIDE}Given the table "life"\n{RIGHT}'),
        0,
        "replaces what line 7",
    ),
    "grid_replaced": (
        f"Feature: f\nScenario: s\nGiven the grid\n| * |\nWhen I tick\n{GRID.format('*')}",
        0,
        "replaces what line 5",
    ),
    "grid_beside_a_cell": (
        f"Feature: f\nScenario: s\nGiven the grid\n| * |\n{RIGHT}",
        0,
        "no `Then` checks",
    ),
    "edges_replaced": (
        f"Feature: f\nScenario: s\nGiven the edges wrap\nAnd the edges are dead\n{GRID.format('*')}",
        0,
        "replaces what line 3",
    ),
    "edges_too_late": (
        "Feature: f\nScenario: s\n"
        + GRID.format("*").replace("Then", "Given the edges wrap\nThen"),
        0,
        "before the `When`",
    ),
    "feeders_input_overruled": (fee(FED.format(9)), 0, "make `fee` 2.5"),
    "feeders_input_that_agrees": (fee(FED.format(2.5)), 1, None),
    "then_about_something_else": (
        fee(f"{DECIDE}Then the table is complete\n"),
        0,
        "no `Then` checks",
    ),
    "two_decisions_both_checked": (fee(CHECKED + CHECKED), 1, None),
    "background_that_a_scenario_leaves_unused": (
        fee("Then the table is complete\n").replace("Scenario", "And weight is 1\nScenario"),
        1,
        None,
    ),
    "ignored_doc_string": (fee(f'{CHECKED}"""\n9\n"""\n'), 0, "would not read"),
    "ignored_data_table": (fee(f"{CHECKED}| 9 |\n"), 0, "would not read"),
    "data_table_and_doc_string": (
        f'Feature: f\nScenario: s\n{GRID.format("*")}"""\n.*.\n"""\n',
        0,
        "",  # older versions of Gherkin refuse it themselves
    ),
    "input_with_a_misspelt_keyword": (fee(f"Gvien member is yes\n{CHECKED}"), 0, "never run"),
    "placeholder_after_less_than": (inline("< <limit> * small"), 2, None),
    "placeholder_after_less_than_in_a_step": (
        fee("Then for every input, fee < <most>\n", "| most |\n| 10 |\n| 9 |\n"),
        1,
        "`fee < 9` is broken",
    ),
    "misspelt_placeholder_in_a_table": (
        inline("< 4 * <smal>").rpartition("| 3")[0],
        0,
        "no column for `<smal>`",
    ),
    "star_first": (ONE.replace("Given", "*"), 1, None),
    "stars_only": (fee(re.sub("(?m)^\\w+", "*", CHECKED * 2)), 1, None),
    "stars_only_and_wrong": (
        f"Feature: f\nScenario: s\n{re.sub('(?m)^[A-Za-z]+', '*', WRONG)}",
        0,
        "not dead",
    ),
    "stars_with_no_check": (fee(re.sub("(?m)^\\w+", "*", DECIDE)), 0, "asserts nothing"),
    "stars_under_no_heading": (
        f"Feature: f\nScenario lost\n* I tick\nScenario: s\n{RIGHT}",
        0,
        "never run",
    ),
    "stars_in_prose": (
        f"Feature: f\n* a live cell with 2 neighbours\nScenario: s\n{RIGHT}",
        1,
        None,
    ),
    "and_first": (ONE.replace("Given", "And"), 0, "first step"),
    "decimal_comma_pt": (weighing("1,5", "2,5", "pt"), 1, None),
    "decimal_comma_es": (weighing("1,51", "2,5", "es"), 0, "gives fee = 9"),
    "decimal_comma_en": (weighing("1,5", "2.5", "en"), 0, "`1.5`"),
    "comma_that_may_be_thousands": (weighing("1,500", "2,5", "pt"), 0, "`1500`"),
    "comma_is_no_refused_input": (
        weighing("1,5", "9", "en").replace("fee is 9", "the input is refused"),
        0,
        "`1.5`",
    ),
    "phrases": (
        fee("Given I am in the big shop\nAnd A párcel  of 1 kg.\nThen the customer pays 2.5\n"),
        1,
        None,
    ),
    "phrases_in_an_outline": (
        fee(
            "Given a parcel of <w> kg\nThen the customer pays <p>\n",
            "| w | p |\n| 2 | 9 |\n| 1 | 9 |\n",
        ),
        1,
        "gives fee = 2.5, not 9",
    ),
    "phrase_in_a_phrase": (fee("* a heavy parcel\n* the customer pays 9\n"), 1, None),
    "phrases_with_drawings": (
        'Feature: f\nScenario: s\nWhen life goes on from this:\n"""\n***\n"""\nThen these cells remain\n| . | * | . |\n',
        1,
        None,
    ),
    "phrase_that_ignores_a_table": (
        fee("Given a heavy parcel\n| 1 |\nThen the customer pays 9\n"),
        0,
        "would not read",
    ),
    "phrase_that_checks_nothing": (fee(f"{CHECKED}And all is well\n"), 0, "no step that checks"),
    "phrase_that_only_decides": (fee(f"{CHECKED}And it is weighed\n"), 0, "no step that checks"),
    "phrase_that_replaces_itself": (
        fee("Given a light and heavy parcel\nThen the customer pays 9\n"),
        0,
        "replaces",
    ),
    "phrase_with_an_unknown_step": (
        fee("Given a misspelt parcel\nThen the customer pays 9\n"),
        0,
        "phrases.toml:10",
    ),
    "phrase_with_a_misspelt_keyword": (fee(f"Gvien a heavy parcel\n{CHECKED}"), 0, "never run"),
    "phrase_with_words_left_over": (
        fee("Given a parcel of 1 kg or more\nThen the customer pays 2.5\n"),
        0,
        '"a parcel of {x} kg or more" = ',
    ),
}


def binding(name):
    return f'from pytest_bdd import scenarios\nscenarios("{name}.feature")\n'


@pytest.fixture
def features():
    write({"conftest.py": PLUGIN, "fee.yaml": FEE, "total.yaml": TOTAL, "phrases.toml": PHRASES})
    for name, (text, _passes, _failure) in FEATURES.items():
        Path(f"{name}.feature").write_bytes(text.encode())
        write({f"test_{name}.py": binding(name)})


def check_results(results):
    """Each is a feature's name, and the text of one scenario's failure, or None."""
    for name, (_text, passes, cause) in FEATURES.items():
        own = [failure for feature, failure in results if feature == name]
        assert own.count(None) == passes, (name, own)
        expected = [] if cause is None else [True]
        assert [cause in failure for failure in own if failure] == expected, (name, own)


def test_none_passes_in_silence_and_none_fails_for_nothing(features):
    check_results(
        [
            (Path(r.file).stem, None if r.passed else "\n".join([r.message, *r.details]))
            for r in run_features(["."]).results
        ]
    )


def test_the_plugin_agrees_and_cucumbers_report_shows_the_failures_too(features):
    options = "--continue-on-collection-errors", "--junitxml=r.xml", "--cucumberjson=r.json"
    ran = run_pytest(".", *options)
    assert ran.returncode == 1, ran.stdout + ran.stderr
    results = []
    for case in ElementTree.parse("r.xml").iter("testcase"):
        module = case.get("classname") or case.get("name")
        results.append((module.removeprefix("test_"), case[0].text if len(case) else None))
    check_results(results)
    report = {Path(each["uri"]).stem: each for each in json.loads(Path("r.json").read_bytes())}
    for name in ("unknown_step", "no_then"):
        steps = report[name]["elements"][0]["steps"]
        assert "failed" in [step["result"]["status"] for step in steps]


def test_a_suites_own_steps_come_first_and_mix_with_ours():
    own = 'from pytest_bdd import then\n@then("{}")\ndef _():\n    assert False, "{}"\n'
    plugins = 'pytest_plugins = ["theirs", "dtengine.bdd.plugin"]\n'
    scenarios = [RIGHT.replace("the cell is alive", then) for then in ("it lives", "it survives")]
    write(
        {
            "theirs.py": own.format("it lives", "from their plugin"),
            "conftest.py": plugins + own.format("the cell is alive", "from conftest"),
            "a.feature": "Scenario:\n".join([ONE, *scenarios]),
            "test_a.py": binding("a"),
        }
    )
    output = run_pytest(".").stdout
    assert "AssertionError: from their plugin" in output
    assert "AssertionError: from conftest" in output
    assert "2 failed, 1 passed" in output


def test_a_module_that_names_the_plugin_too_late_drops_nothing_in_silence():
    write({"a.feature": FEATURES["one_name"][0], "test_a.py": PLUGIN + binding("a")})
    ran = run_pytest(".")
    assert ran.returncode == 1
    assert "share a name" in ran.stdout


def test_a_second_session_in_one_process_never_passes_the_old_text():
    write({"conftest.py": PLUGIN, "a.feature": ONE, "test_a.py": binding("a")})
    script = f"""
import pathlib, pytest, sys
run = lambda: int(pytest.main({OPTIONS}))
first = run()
pathlib.Path("a.feature").write_bytes({ONE.replace(RIGHT, WRONG).encode()})
stale = run()
del sys.modules["test_a"]
print(first, stale, run())
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert ran.stdout.endswith("0 1 1\n"), ran.stdout + ran.stderr
    assert "has changed since" in ran.stdout
    assert "alive, not dead" in ran.stdout


def test_the_plugin_takes_a_table_and_a_solution():
    code = "def fate(alive, neighbours):\n    return alive\n"
    write({"a.feature": ONE.replace(RIGHT, WRONG), "mine.py": code})
    ran = run_suite("a.feature", "--dtengine-table=B2/S", "--dtengine-solution=mine.py:fate")
    assert "a.feature:5: wrong code: s" in ran.stdout
