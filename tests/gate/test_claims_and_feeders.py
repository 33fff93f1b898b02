"""Claims and whole models, through the flags, the settings and a baseline."""

import json

import pytest

from tests.formats.dmn import models

PRICE = "weight: 0..20\nweight\n< 5 * price = 9\n>= 5 * price = 7\n"
BAND = 'age: 0..99\nage\n< 18 * "young"\n[18..65) * "adult"\n>= 65 * "old"\n'
FARE = 'band: from band.dt\nband\n"young" * fare = 1\n"adult" * fare = 3\n'
TWO = """\
name: a
inputs: {n: 0..3}
rules: |
  - * x = n
---
name: b
inputs: {n: 0..3}
rules: |
  - * y = n
"""


def test_claims_are_proved_or_broken(check, write):
    claims = "--claim", "price > 0", "--claim", "price rises with weight"
    result = check(write("t.dt", PRICE), *claims)
    (broken,) = result.findings
    assert (result.exit_code, result.data["tables"][0]["proved_claims"]) == (1, ["price > 0"])
    assert (broken["code"], broken["claim"]) == ("broken-claim", "price rises with weight")
    assert sorted(broken[key]["weight"] < 5 for key in ("example", "other")) == [False, True]


def test_the_flag_adds_to_the_settings(check, write):
    write("dtengine.toml", 'claims = { "rules" = ["price > 0"] }')
    result = check(write("rules/t.dt", PRICE), "--claim", "price < 10")
    assert sorted(result.data["tables"][0]["proved_claims"]) == ["price < 10", "price > 0"]


def test_a_claim_that_fits_no_table_is_an_error(cli, write):
    write("t.dt", PRICE), write("band.dt", BAND)
    assert cli("check", ".", "--claim", "price > 0").exit_code == 0
    assert cli("check", ".", "--claim", "prize > 0").exit_code == 2
    write("dtengine.toml", 'exclude = ["t.dt"]')
    assert cli("check", "t.dt", "--claim", "price > 0").exit_code == 2
    write("dtengine.toml", '[claims]\n"*.dt" = [\n"price > 0"]')
    result = cli("check", ".")
    assert result.exit_code == 2
    assert result.stderr.startswith("dtengine.toml:3:2: error: band.dt: the claim `price > 0`")


def test_a_claim_about_a_table_that_was_not_chosen_is_no_error(check, write):
    write("dtengine.toml", 'claims = { "t.yaml" = ["x < 3", "y < 4"] }')
    assert check(write("t.yaml", TWO)).codes == ["broken-claim"]
    result = check("t.yaml::b")
    assert (result.exit_code, result.data["tables"][0]["proved_claims"]) == (0, ["y < 4"])


def test_a_broken_claim_is_known_while_the_table_stays_the_same(check, write):
    old, new = ("--claim", "price < 8"), ("--claim", "price > 8")
    assert check(write("t.dt", PRICE), *old, "--write-baseline", "b.json").exit_code == 0
    assert check("t.dt", *old, "--baseline", "b.json").exit_code == 0
    assert check("t.dt", *new, "--baseline", "b.json").codes == ["broken-claim"]
    write("t.dt", PRICE.replace("5", "6"))
    assert check("t.dt", *old, "--baseline", "b.json").codes == ["broken-claim"]


def test_examples_are_in_the_models_inputs_unless_isolated(check, write):
    write("band.dt", BAND)
    (gap,) = check(write("fare.dt", FARE)).findings
    assert (gap["fed"], gap["example"]["age"] >= 65) == ({"band": "old"}, True)
    (gap,) = check("fare.dt", "--isolated").findings
    assert ("fed" in gap, [*gap["example"]]) == (False, ["band"])


def test_the_new_part_of_a_gap_is_in_the_models_inputs(check, write):
    write("band.dt", BAND)
    check(write("fare.dt", FARE + '"baby" * fare = 0\n'), "--write-baseline", "b.json")
    assert check(write("fare.dt", FARE), "--baseline", "b.json").exit_code == 0
    write("fare.dt", FARE.replace('"young" * fare = 1\n', ""))
    (gap,) = check("fare.dt", "--baseline", "b.json").findings
    assert (gap["row"], gap["fed"], gap["example"]["age"] < 18) == (
        ["young"],
        {"band": "young"},
        True,
    )


def test_a_feeders_fault_is_reported_once_and_may_be_baselined(check, write):
    write("band.dt", BAND.replace(">= 65", "> 65")), write("fare.dt", FARE + '"old" * fare = 2\n')
    assert (check(".").codes, check("fare.dt").codes) == (["gap"], ["failing-feeder"])
    check(".", "--write-baseline", "b.json")
    assert check("fare.dt", "--baseline", "b.json").exit_code == 0
    write("band.dt", BAND.replace(">= 65", "> 66"))
    assert check("fare.dt", "--baseline", "b.json").codes == ["failing-feeder"]


def dmn(values="[0..5]", factor=1):
    """`d` has a gap at 0, and does not take every value of `n`."""
    double = models.knowledge("scaled", models.literal(f"x * {factor}"), x="number")
    feeder = models.decision("n", models.literal("m + 1"))
    fed = models.table([models.column("n", "number", values=values)], ("> 0", "1"))
    link = '<knowledgeRequirement><requiredKnowledge href="#scaled_id"/></knowledgeRequirement>'
    calling = models.table([models.column("scaled(m)", "number")], ("> 10", "1"))
    decisions = feeder, models.decision("d", fed, "n"), models.decision("e", link + calling)
    return models.model(models.input_data("m", "number"), double, *decisions)


@pytest.mark.parametrize(
    ("change", "failing"), [({}, []), ({"values": "[0..4]"}, ["d"]), ({"factor": 0.5}, ["e"])]
)
def test_a_gap_grows_with_a_refused_fed_value_or_a_changed_function(check, write, change, failing):
    assert check(write("t.dmn", dmn())).codes == ["gap", "gap", "gap"]
    check("t.dmn", "--write-baseline", "b.json")
    result = check(write("t.dmn", dmn(**change)), "--baseline", "b.json")
    assert [table["name"] for table in result.data["tables"] if table["findings"]] == failing


def test_sarif_has_the_second_input(cli, write):
    claim = "--claim", "price ignores weight"
    log = json.loads(cli("check", write("t.dt", PRICE), *claim, "--format", "sarif").stdout)
    (result,) = log["runs"][0]["results"]
    assert {"example", "other", "claim"} <= result["properties"].keys()
    assert "other: weight" in result["message"]["text"]
