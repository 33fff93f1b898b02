import pytest

import dtengine
from dtengine.errors import DtengineError, TableError
from dtengine.formats import loads

ANY = "zone,weight,* price\nlocal,,4\nabroad,<= 2,9\nabroad,> 2,15\n"
ABOVE = "zone,weight,* price\nlocal,<= 2,4\n,> 2,6\nabroad,<= 2,9\n,> 2,15\n"


def cells(text, blank=None):
    (table,) = loads(text, "t.csv", blank=blank)
    return [[cell.text for cell in rule.cells] for rule in table.rows]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "any.csv").write_text(ANY)
    return tmp_path


def test_the_refusal_offers_each_reading():
    with pytest.raises(TableError, match=r"B2.*`--blank any`.*`blank: any`.*`--blank above`"):
        cells(ANY)


def test_any_value():
    assert cells(ANY, "any") == cells("blank: any\n" + ANY) == cells(ANY.replace(",,", ",-,"))


def test_the_same_as_above():
    assert [zone for zone, _weight in cells(ABOVE, "above")] == ["local"] * 2 + ["abroad"] * 2


def test_above_is_the_rule_before_where_rules_are_columns():
    text = "rule,R1,R2,R3\nzone,local,,abroad\nweight,< 2,>= 2,-\n* price,1,2,3\n"
    assert [zone for zone, _weight in cells(text, "above")] == ["local", "local", "abroad"]


def test_the_sheet_knows_best():
    assert cells("Blank: Above\n" + ABOVE, "any") == cells(ABOVE, "above")


@pytest.mark.parametrize(
    ("text", "error"),
    [(ANY, "B2.*no rule comes before"), (ABOVE + ",otherwise,1\n", "A6.*the whole table")],
)
def test_what_cannot_be_repeated(text, error):
    with pytest.raises(TableError, match=error):
        cells(text, "above")


def test_an_empty_output_is_not_repeated_in_silence():
    (table,) = loads("a,b,* x,* y\n1,1,5,5\n,2,,6\n", "t.csv", blank="above")
    assert [g.position.cell for g in table.guesses if g.warning] == ["C3"]


def test_the_choice_ends_with_the_call(folder, cli):
    assert dtengine.load("any.csv", blank="any").name == "any"
    assert cli("check", "--blank", "any", "--format", "none").exit_code == 2
    with pytest.raises(TableError):
        dtengine.load("any.csv")
    with pytest.raises(DtengineError, match="`any` or `above`"):
        dtengine.load("any.csv", blank="all")


@pytest.mark.parametrize(
    "command",
    [
        "check any.csv",
        "check .",
        "check fed.csv",
        "complete any.csv",
        "simplify any.csv --diff",
        "convert any.csv -o any.yaml",
        "diff any.csv any.csv",
        "decide any.csv zone=local weight=1",
        "scenarios any.csv",
        "test t.feature",
    ],
)
def test_commands_take_the_flag_or_the_setting(folder, cli, command):
    (folder / "fed.csv").write_text("price: from any.csv,* dear\n< 9,no\n>= 9,yes\n")
    (folder / "t.feature").write_text(
        'Feature: f\nScenario: s\nGiven the table "any.csv"\nThen the table is complete\n'
    )
    assert cli(*command.split()).exit_code != 0
    assert cli(*command.split(), "--blank", "any").exit_code == 0
    (folder / "dtengine.toml").write_text('blank = "any"')
    assert cli(*command.split()).exit_code == 0


def test_the_pytest_plugin_takes_the_setting(pytester):
    pytester.makefile(".csv", any=ANY)
    pytester.makefile(
        ".feature",
        t='Feature: f\nScenario: s\nGiven the table "any.csv"\nThen the table is complete',
    )
    pytester.makeconftest('pytest_plugins = ["dtengine.bdd.plugin"]')
    pytester.makepyfile('from pytest_bdd import scenarios\nscenarios("t.feature")')
    pytester.makefile(".toml", dtengine='blank = "any"')
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_each_file_has_its_nearest_settings_and_the_flag_wins(folder, cli):
    (folder / "dtengine.toml").write_text('blank = "any"')
    (folder / "team").mkdir()
    (folder / "team/dtengine.toml").write_text('blank = "above"')
    (folder / "team/above.csv").write_text(ABOVE)
    result = cli("check", ".")
    assert result.exit_code == 0
    assert "read as any value" in result.stdout
    assert "the same as in the rule before" in result.stdout
    assert cli("check", ".", "--blank", "any").exit_code == 1


def test_a_wrong_setting(folder, cli):
    (folder / "dtengine.toml").write_text('blank = "all"')
    assert "dtengine.toml:1" in cli("check", "any.csv").stderr


@pytest.mark.parametrize(
    ("command", "blank", "before", "after"),
    [
        ("complete", "any", "a,,1 / b,<2,2", "a,,1 / b,<2,2 / missing rules,, / b,>= 2,?"),
        (
            "simplify",
            "any",
            "a,,1 / b,<2,2 / b,>=2,2 / c,<2,3 / c,>=2,4",
            "a,,1 / b,-,2 / c,<2,3 / c,>=2,4",
        ),
        # The rule that held `b` goes, so the next one must say it.
        ("simplify", "above", "a,-,1 / b,<1,2 / ,<2,2 / ,>=2,3", "a,-,1 / b,<2,2 / ,>=2,3"),
        (
            "simplify",
            "above",
            "a,<2,1 / ,>=2,2 / b,<2,1 / ,>=2,3",
            "-,<2,1 / a,>=2,2 / b,>=2,3",
        ),
    ],
)
def test_editing_keeps_the_meaning(folder, cli, command, blank, before, after):
    path = folder / "t.csv"
    path.write_text("\n".join(["k,n,* y", *before.split(" / "), ""]))
    assert cli(command, path, "--write", "--blank", blank).exit_code == 0
    assert " / ".join(path.read_text().splitlines()[1:]) == after
