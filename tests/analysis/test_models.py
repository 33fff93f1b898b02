"""`check` and `diff` over a model's inputs: each kind of feeder, and each way to fall back."""

import json

import pytest

from dtengine import DecisionError, check, compile, complete, load
from dtengine.analysis.diff import diff
from dtengine.analysis.testgen import generate_cases
from dtengine.formats import loads
from tests.benchmarks.large_models import as_dmn, layers
from tests.formats.dmn import models as dmn
from tests.formats.dmn.models import column, decision, input_data, literal, table

AGE, N = input_data("age", "number"), input_data("n", "number")


def errors(report):
    return [finding for finding in report.findings if finding.severity == "error"]


def reader(expression, *cells, feeder="f", **options):
    """A decision `d` with a rule for each cell."""
    rules = ((cell, str(number)) for number, cell in enumerate(cells))
    return decision("d", table([column(expression, **options)], *rules), feeder)


def test_a_sum_of_no_hits_is_a_gap():
    score = table([column("n")], ("> 10", "5"), hit='COLLECT" aggregation="SUM')
    d = dmn.load(N, decision("score", score), reader("score", "< 3", ">= 3", feeder="score"))
    (gap,) = errors(check(d))
    assert (gap.code, gap.row, gap.fed) == ("gap", ("null",), {"score": None})
    assert gap.example.keys() == {"n"} and compile(d)(gap.example) == {"y": None}
    assert check(d, isolated=True).complete


def test_a_feeder_gives_only_the_words_of_its_rules():
    band = table([column("n")], ("< 5", '"low"'), (">= 5", '"high"'))
    d = dmn.load(N, decision("f", band), reader("f", '"low"', '"high"'))
    assert check(d).clean and not check(d, isolated=True).complete


def test_fed_inputs_are_tied_by_the_inputs_behind_them():
    rules = ("true", "true", "1"), ("true", "false", "2"), ("false", "false", "3")
    d = dmn.load(
        AGE,
        decision("adult", literal("age >= 18")),
        decision("senior", literal("age >= 65")),
        decision("d", table([column("adult"), column("senior")], *rules), "adult", "senior"),
    )
    assert check(d).clean and not check(d, isolated=True).complete


def test_a_division_in_a_feeder_can_give_null():
    d = dmn.load(N, AGE, decision("f", literal("n / age")), reader("f", "< 1", ">= 1"))
    (gap,) = errors(check(d))
    assert gap.example["age"] == 0


def test_an_untyped_column_is_taken_for_numbers():
    d = dmn.one([column("rent")], ("< 0.7*limit", "1"), (">= 0.7*limit", "2"))
    report = check(d)
    assert report.clean
    assert "`limit` is taken to be of type number, from how it is used" in report.assumptions
    assert check(dmn.one([column("rent")], ("< limit", "1"), (">= limit", "2"))).clean
    (gap,) = errors(check(dmn.one([column("rent")], ("< 0.7*limit", "1"), ("> 0.7*limit", "2"))))
    assert gap.example["rent"] * 10 == gap.example["limit"] * 7


def test_an_input_that_is_used_as_two_types_gets_neither():
    report = check(dmn.one([column("x")], ("1", "1"), ('"a"', "2"), ('not(1, "a")', "3")))
    assert report.clean and not any("taken to be" in text for text in report.assumptions)


def test_a_fed_value_that_the_table_does_not_take_is_a_gap():
    band = table([column("n")], ("< 5", '"low"'), (">= 5", '"top"'))
    d = dmn.load(N, decision("f", band), reader("f", "-", type="string", values='"low", "high"'))
    (gap,) = errors(check(d))
    assert gap.code == "gap" and '"top"' in gap.message
    with pytest.raises(DecisionError, match="outside its domain"):
        compile(d)(gap.example)


@pytest.mark.parametrize("outcome", ['"n/a"', "null"])
def test_an_untyped_feeder_may_give_what_no_cell_expects(outcome):
    mixed = table([column("n")], ("< 5", "1"), ("5", "true"), ("> 5", outcome))
    d = dmn.load(N, decision("f", mixed), reader("f", "< 3", ">= 3", "true"))
    gaps = [finding for finding in check(d).findings if finding.code == "gap"]
    assert gaps and all(compile(d)(gap.example) == {"y": None} for gap in gaps)
    numbers = dmn.load(N, decision("f", mixed), reader("f", "< 3", ">= 3"))
    assert check(numbers).complete is False


def test_complete_adds_a_row_for_each_gap_of_the_model():
    d = dmn.load(N, AGE, decision("f", literal("n / age")), reader("f", "< 1", ">= 1"))
    (row,) = complete(d).missing
    assert [cell.text for cell in row.cells] == ["null"]
    band = table([column("n")], ("< 5", '"low"'), (">= 5", '"high"'))
    assert not complete(dmn.load(N, decision("f", band), reader("f", '"low"', '"high"'))).missing


def test_a_failing_feeder_is_reported_once():
    clash = table([column("n")], ("<= 5", "1"), (">= 5", "2"))
    feeder, d = loads(dmn.model(N, decision("f", clash), reader("f", "1", "2")), "t.dmn")
    (finding,) = errors(check(d))
    assert (finding.code, finding.example) == ("failing-feeder", {"n": 5})
    assert check(d, checked=[feeder, d]).clean


def test_a_feeder_that_cannot_be_run_is_free():
    script = (
        '<literalExpression expressionLanguage="javascript"><text>go()</text></literalExpression>'
    )
    report = check(dmn.load(decision("f", script), reader("f", "< 1", "> 1")))
    (gap,) = errors(report)
    assert gap.perhaps_unreachable and gap.example == {"f": 1}
    assert "decided elsewhere, and checked here as free inputs: f" in report.assumptions


def test_what_is_too_hard_falls_back_to_free_inputs_and_says_so():
    parts = N, decision("f", literal("log(n * n + 1)"))
    report = check(dmn.load(*parts, reader("f", ">= 0", "null")))
    (gap,) = errors(report)
    assert gap.perhaps_unreachable and gap.example["f"] < 0
    assert any("too hard" in text for text in report.assumptions)
    assert check(dmn.load(*parts, reader("f", ">= 0", "< 0", "null"))).complete


def test_a_row_for_a_fed_null_is_not_called_unreachable():
    band = table([column("n")], ("< 5", '"low"'), (">= 5", '"high"'))
    d = dmn.load(N, decision("f", band), reader("f", '"low"', '"high"', "null", '"medium"'))
    assert [(f.code, f.rules) for f in check(d).findings] == [("unreachable", (4,))]
    assert compile(d)({}) == {"y": 2}


def test_a_structure_is_one_value_for_all_who_read_it():
    d = dmn.load(
        dmn.structure("tClient", age="number", city="string"),
        input_data("client", "tClient"),
        dmn.knowledge("is adult", literal("who.age >= 18"), who="tClient"),
        decision("f", literal("is adult(client)")),
        decision(
            "d",
            table(
                [column("f"), column("client.age")], ("true", "> 18", "1"), ("false", "< 18", "2")
            ),
            "f",
        ),
    )
    (gap,) = errors(check(d))
    assert gap.example["client.age"] == 18 and not gap.perhaps_unreachable
    assert compile(d)(gap.example) == {"y": None}


@pytest.mark.parametrize(
    "question", ['list contains(f, "r3")', 'some x in f satisfies x = "r3"', "count(f) > 3"]
)
def test_a_collected_list_is_known_by_its_items(question):
    names = [f"x{number}" for number in range(20)]
    rules = [(*("> 0" if x == y else "-" for y in names), f'"r{n}"') for n, x in enumerate(names)]
    flags = table([*map(column, names)], *rules, ("-",) * 20 + ('"all"',), hit="COLLECT")
    total = " + ".join(f"(if {name} > 0 then 1 else 0)" for name in names)
    same = f"{total} > 2" if "count" in question else "x3 > 0"
    d = table([column(question), column(same)], ("true", "true", "1"), ("false", "false", "2"))
    inputs = (input_data(name, "number") for name in names)
    report = check(dmn.load(*inputs, decision("f", flags), decision("d", d, "f")))
    assert report.complete and not errors(report)


def test_a_large_model_is_proved_through_all_its_layers():
    *_others, last = tables = loads(as_dmn(*layers(sparse=True)), "t.dmn")
    relying = next(t for t in reversed(tables) if len(t.conditions) > 4)
    assert check(relying).complete and not check(relying, isolated=True).complete
    assert check(last).complete


def test_the_lending_example_is_proved_as_a_whole(shared, cli):
    result = cli("check", next(shared.rglob("0004-lending.dmn")), "--format", "json")
    reports = json.loads(result.stdout)["tables"]
    assert all(report["complete"] for report in reports if report["name"] == "Strategy")
    assert not any("too hard" in text for report in reports for text in report["assumptions"])


CHAIN = """
name: band
inputs:
  n: 0..9
rules: |
  < {cut}  * {low}
  >= {cut} * high
---
name: fee
inputs:
  band: from band
rules: |
  high      * 9
  not(high) * 1
"""


def fee(cut=5, low="low"):
    return loads(CHAIN.format(cut=cut, low=low), "t.yaml")[-1]


def test_a_change_to_a_feeder_counts_only_where_it_changes_the_result():
    assert diff(fee(), fee(low="small")).equal
    (difference,) = diff(fee(), fee(cut=6)).differences
    assert difference.example == {"n": 5}
    assert [tuple(bound) for bound in difference.region] == [
        ("band", "high", "a"),
        ("band", "not(high)", "b"),
    ]


def test_cases_that_the_same_rows_decide_are_one_region(tmp_path, cli):
    text = "@hit first\na: 0..9\nb: 0..9\na\n| b\n3 | 3 * 0\n< 7 | - * {}\n- | - * 0\n"
    for name, outcome in (("old.dt", 1), ("new.dt", 2)):
        (tmp_path / name).write_text(text.format(outcome))
    old, new = tmp_path / "old.dt", tmp_path / "new.dt"
    assert len(diff(load(old), load(new)).differences) == 2  # the fewest boxes around a point
    result = json.loads(cli("diff", old, new, "--format", "json").stdout)
    assert all(
        {"column", "cell", "side"} == bound.keys() for bound in result["differences"][0]["region"]
    )


def test_generated_cases_cover_each_of_two_rules_whose_actions_are_written_alike():
    text = (
        "name: f\ninputs: {n: 0..9}\nrules: '- * v = n * 2'\n---\ninputs: {v: from f}\nrules: |\n"
    )
    text += "  < 2 * y = min(v, 15)\n  >= 2 * y = min(v, 15)\n"
    suite = generate_cases(loads(text, "t.yaml")[-1])
    assert suite.are_all and any(case.inputs["v"] > 15 for case in suite.cases)


def with_script(charge):
    """`f` has one rule that cannot be run, and `d` reads `f`."""
    script = '<outputEntry expressionLanguage="javascript"><text>vip()</text></outputEntry>'
    rules = ("true", "-", script), ("false", '"f"', charge), ("false", '"m"', "5")
    f = table([column("vip", "boolean"), column("gender", "string", values='"f", "m"')], *rules)
    return dmn.load(decision("f", f), reader("f", "< 3", ">= 3", type="number"))


def test_a_part_that_cannot_be_run_hides_no_difference_and_proves_no_claim():
    assert diff(with_script("1"), with_script("5")).equal is False
    assert diff(with_script("5"), with_script("6")).equal is None
    for charge, code in (("1", "broken-claim"), ("5", "undecided")):
        findings = check(with_script(charge), claims=["y ignores gender"]).findings
        assert [finding.code for finding in findings if finding.claim] == [code]
    (gap,) = errors(check(with_script("null")))
    assert gap.example == {"vip": False, "gender": "f"}


def test_a_part_of_a_list_is_a_list():
    types = dmn.structure("tItem", price="number"), dmn.item("tItems", "tItem", collection=True)
    total = dmn.load(
        *types, input_data("items", "tItems"), decision("total", literal("sum(items.price)"))
    )
    (broken,) = errors(check(total, claims=["total = max(items.price)"]))
    prices = [item["price"] for item in broken.example["items"]]
    assert broken.code == "broken-claim" and sum(prices) != max(prices)


def test_a_called_table_is_checked_on_what_it_is_given():
    def caller(argument, *parts, values=""):
        rate = table([column("a", "number", values=values)], ("< 3", "1"), (">= 3", "2"))
        call = decision("d", literal(f"rate({argument})"), *["f"] * bool(parts))
        return dmn.load(N, *parts, dmn.knowledge("rate", rate, a="number"), call)

    assert check(caller("n")).clean
    (refused,) = errors(check(d := caller("n", values="[1..9]")))
    with pytest.raises(DecisionError, match="outside its domain"):
        compile(d)(refused.example)
    (gap,) = errors(check(d := caller("f", decision("f", table([column("n")], ("> 10", "5"))))))
    assert gap.code == "gap" and compile(d)(gap.example) == {"d": None}


def test_a_null_that_is_neither_shown_nor_ruled_out_is_undecided():
    f = decision("f", literal("sum(for i in 1..3 return i * n)"))
    assert check(dmn.load(N, f, reader("f", "< 3", ">= 3"))).complete is None


def test_a_difference_is_found_behind_an_opaque_term():
    def model(share):
        instalment = decision("f", literal("1000 / (1 - (1 + n / 12) ** -24)"))
        return dmn.load(N, AGE, instalment, reader(f"age * {share} > f", "true", "false"))

    assert diff(model("0.6"), model("0.61")).equal is False
