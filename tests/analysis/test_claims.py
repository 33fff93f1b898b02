"""Claims: how they are read, what they are about, and the step that makes them."""

import pytest

from dtengine import TableError, check, load
from dtengine.analysis.checks import claims_by_table
from dtengine.formats import loads
from tests.formats.dmn import models as dmn
from tests.tables import yaml

SHIPPING = """
name: band
inputs:
  weight: number > 0
rules: |
  <= 2 * light
  > 2  * heavy
---
name: shipping
inputs:
  band: from band
  member: boolean
  weight: number > 0
  sent: date
  gender: [f, m]
conditions: [band, member]
rules: |
  light | -   * price = 5
  heavy | no  * price = 4 + weight * 2
  heavy | yes * price = 8
"""
BAND, PRICE = loads(SHIPPING, "t.yaml")


def verdict(table, claim):
    report = check(table, claims=[claim])
    return "proved" if report.proved_claims else next(f.code for f in report.findings if f.claim)


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("price >= 5", True),
        ("price <= 1000", False),
        ("shipping > 0", True),
        ("if member then price <= 8 else true", True),
        ("if band = light then weight <= 2 else price >= 8", True),
        ("price rises with weight", True),
        ("Price RISES WITH Weight", True),
        ("price sobe com weight", True),
        ("price sube con weight", True),
        ("price falls with weight", False),
        ("price falls with member", True),
        ("price rises with member", False),
        ("price - weight falls with weight", False),
        ("price rises with sent", True),
        ("price ignores gender", True),
        ("price ignores member", False),
        ('" ignores " != "" and price > 0', True),
    ],
)
def test_a_claim_is_proved_or_broken(claim, holds):
    assert verdict(PRICE, claim) == ("proved" if holds else "broken-claim")


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("prize >= 0", "did you mean `price`"),
        ("price ignores gendre", "did you mean `gender`"),
        ("price rises with gender", "cannot rise or fall"),
        ("price", "boolean is needed"),
        ("1 < 2", "names no input and no output"),
        ('price > "a"', "cannot take"),
        ("", "the claim"),
    ],
)
def test_a_claim_that_means_nothing_is_an_error(claim, message):
    with pytest.raises(TableError, match=message):
        check(PRICE, claims=[claim])


def test_a_claim_is_about_the_tables_that_give_its_names():
    claims = ["price > 0", "band != null", "weight > 0"]
    found = claims_by_table([BAND, PRICE], claims)
    assert found == {PRICE: ["price > 0", "weight > 0"], BAND: ["band != null", "weight > 0"]}
    with pytest.raises(TableError, match="did you mean `weight`"):
        claims_by_table([BAND, PRICE], ["price rises with wieght"])


def test_a_name_that_is_an_input_and_an_output_must_say_which():
    table = yaml("inputs:\n  price: 0..9\nrules: |\n  - * price = price + 1\n")
    with pytest.raises(TableError, match=r"input\.price"):
        check(table, claims=["price > 0"])
    assert verdict(table, "output.price > input.price") == "proved"
    assert verdict(table, "price rises with price") == "proved"


def test_what_is_not_proved_is_undecided():
    table = yaml("inputs:\n  x: number > 0\nrules: |\n  - * y = sqrt(x)\n")
    assert verdict(table, "y rises with x") == "undecided"
    assert verdict(table, "y falls with x") == "broken-claim"


@pytest.mark.parametrize("rate", ["0.5", "1", "0.25"])
def test_a_claim_about_a_rate(rate):
    table = yaml(
        f"inputs:\n  w: number > 0\nrules: |\n  <= 2 * y = 6\n  > 2 * y = 4 + w * {rate}\n"
    )
    assert (verdict(table, "y > 4"), verdict(table, "y > 6")) == ("proved", "broken-claim")


def test_a_null_result_breaks_a_claim():
    table = dmn.one([dmn.column("n", "number")], ("> 0", "1"))
    assert verdict(table, "y >= 0") == "broken-claim"


def test_an_input_of_the_file_that_the_decision_never_reads_is_ignored():
    inputs = (
        dmn.structure("tClient", age="number", gender="string"),
        dmn.input_data("client", "tClient"),
    )
    table = dmn.load(*inputs, dmn.decision("d", dmn.literal("client.age * 2")))
    assert verdict(table, "d ignores client.gender") == "proved"
    assert verdict(table, "d ignores client") == "broken-claim"
    whole = dmn.load(*inputs, dmn.decision("d", dmn.literal('get value(client, "gender")')))
    assert verdict(whole, "d ignores client.gender") == "broken-claim"


def test_claims_about_a_grid_table_count_only_real_cells():
    life = load("life")
    assert verdict(life, "if neighbours = 3 then output.cell = alive else true") == "proved"
    assert verdict(life, "cell rises with neighbours") == "broken-claim"
    assert verdict(load("two-strains"), "neighbours.red + neighbours.green <= 8") == "proved"


STEPS = {
    "en": ("Feature", "Scenario", "Given the table", "Then for every input,"),
    "pt": ("Funcionalidade", "Cenário", "Dada a tabela", "Então para toda entrada,"),
    "es": ("Característica", "Escenario", "Dada la tabla", "Entonces para cada entrada,"),
}


@pytest.mark.parametrize(
    ("claim", "status"), [("price rises with weight", 0), ("price in (5, 8)", 1)]
)
def test_the_step(claim, status, tmp_path, cli):
    (tmp_path / "t.yaml").write_text(SHIPPING)
    for language, (feature, scenario, given, then) in STEPS.items():
        lines = f"# language: {language}", f"{feature}: f", f"{scenario}: s"
        text = "\n".join([*lines, f"{given} t.yaml::shipping", f"{then} {claim}"])
        (tmp_path / f"{language}.feature").write_text(text, "utf-8")
    result = cli("test", *tmp_path.glob("*.feature"))
    assert result.exit_code == status
    assert result.stdout.count(": failed: ") == status * len(STEPS)
    assert ("member = false" in result.stdout) == bool(status)


def test_the_step_fails_where_an_input_is_not_decided(tmp_path, cli):
    (tmp_path / "t.yaml").write_text("inputs:\n  n: 0..9\nrules: |\n  < 9 * y = 1\n")
    text = "Feature: f\nScenario: s\nGiven the table t.yaml\nThen for every input, y > 0\n"
    (tmp_path / "t.feature").write_text(text)
    result = cli("test", tmp_path / "t.feature")
    assert result.exit_code == 1 and "n = 9" in result.stdout
    assert (
        "only for the inputs that are decided"
        in cli("check", tmp_path / "t.yaml", "--claim", "y > 0").stdout
    )


def test_a_feeder_that_is_read_by_its_parts_is_not_ignored():
    outputs = '<output name="load"/><output name="band"/>'
    risk = dmn.table(
        [dmn.column("n", "number")], ("< 1", "1", "1"), (">= 1", "2", "1"), outputs=outputs
    )
    table = dmn.load(
        dmn.decision("risk", risk), dmn.decision("d", dmn.literal("100 + risk.load"), "risk")
    )
    assert verdict(table, "d ignores risk") == "broken-claim"
    assert not check(table, claims=["d ignores n"], isolated=True).proved_claims


def test_a_misspelt_part_of_a_structure_is_an_error():
    inputs = dmn.structure("tClient", age="number"), dmn.input_data("client", "tClient")
    table = dmn.load(*inputs, dmn.decision("d", dmn.literal("client.age")))
    with pytest.raises(TableError, match=r"did you mean `client\.age`"):
        check(table, claims=["client.agee != 5"])


def test_a_name_that_is_given_and_fed_must_say_which():
    text = "name: less\ninputs:\n  price: 0..9\nrules: |\n  - * price = price - 1\n---\n"
    table = loads(
        text + "name: fee\ninputs:\n  price: from less\nrules: |\n  - * fee = price\n", "t.yaml"
    )[1]
    with pytest.raises(TableError, match=r"fed\.price"):
        check(table, claims=["fee = price"])
    assert verdict(table, "fee = fed.price and fee < input.price") == "proved"


def test_a_table_that_cannot_take_a_claim_is_not_passed_over():
    base = "name: base\ninputs:\n  n: 0..9\nrules: |\n  - * price = n + 1\n---\n"
    less = "name: less\ninputs:\n  price: from base\nrules: |\n  - * price = price - 5\n"
    with pytest.raises(TableError, match=r"output\.price"):
        claims_by_table(loads(base + less, "t.yaml"), ["price > 0"])
