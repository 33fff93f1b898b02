"""Two pieces of Java that differ never become one, though the table leaves some of it out."""

import pickle

import pytest

import dtengine
from tests.formats.drools.test_drools_sheets import (
    SET,
    as_csv,
    asks,
    decide,
    does,
    found,
    load,
    sheet,
)

AGE, BANDS = asks("age $param"), (["< 18", 1], [">= 18", 2])
BUYER, SELLER = "$b: Buyer", "$s: Seller"


def banded(action=SET, condition=AGE, settings=()):
    return sheet([condition, does(action)], *BANDS, settings=settings)


def compare(a, b):
    return dtengine.diff(load(a), load(b))


@pytest.mark.parametrize("other", ["Silver.LIMIT", "LIMIT", '"LIMIT"', "old.Gold.LIMIT"])
def test_constants_of_two_classes_are_two_values(other):
    table = load(sheet([AGE, does(SET)], ["< 18", "Gold.LIMIT"], ["", other]))
    assert found(table, "conflict")
    assert not found(table, "redundant")


@pytest.mark.parametrize("other", ["!= Us.CODE", "== Us.OTHER", "== CODE"])
def test_a_field_tested_against_two_classes_is_undecided(other):
    table = load(sheet([asks("code $param"), does(SET)], ["== Uk.CODE", 1], [other, 2]))
    assert {finding.position.cell for finding in found(table, "undecided")} == {"A7", "A8"}


def test_a_copied_field_brings_its_class_along():
    rows = ["== Uk.CODE", "$p.getCode()"], ["== Uk.CODE", "Us.CODE"]
    assert not dtengine.check(load(sheet([asks("code $param"), does(SET)], *rows))).clean


def test_each_field_may_have_its_own_enum():
    columns = [asks("risk == Risk.$param"), does("$p.setFee(Fee.$param); log(Level.$param)")]
    table = load(sheet(columns, ["HIGH", "HIGH"], ["LOW", "NONE"]))
    assert decide(table, risk="HIGH") == {"fee": "HIGH", "log": ["Level.HIGH"]}


def test_an_action_uses_the_names_that_its_own_rule_binds():
    columns = [asks("$v: age > $param"), asks("$v: size < $param"), does("$p.setPrice($v)")]
    table = load(sheet(columns, [5, "", "X"], ["", 0, "X"]))
    assert decide(table, age=9, size=1) == {"price": 9}


@pytest.mark.parametrize(
    ("action", "t"),
    [
        ("$p.setS($p.getS() + 1); $p.setT($p.getS())", 11),
        ("$p.setT($p.getS()); $p.setS($p.getS() + 1)", 10),
        ("$p.setS(3); $p.setS($p.getS() * 2); $p.setT($p.s + $old)", 16),
        ("modify($p) { setS(3), setT($p.getS() + 1) }", 4),
        ('m.put("k", 3); $p.setT(m.get("k") + $old)', 13),
        ('log("$p " + $p.getName()); $p.setT($p.getS() + 1)', 11),
    ],
)
def test_an_action_sees_what_its_rule_has_changed(action, t):
    table = load(banded(action, asks("$old: s, age $param")))
    assert decide(table, **dict.fromkeys(table.inputs, 10))["t"] == t


@pytest.mark.parametrize(
    "first",
    [
        "$p.s += 1",
        "$p.setS(f())",
        "$p.setS(1); reset($p)",
        "$p.getItems().clear()",
        "if (x) $p.setS(1)",
        "$p.setU(reset($p))",
        "$p.setS($p.getS() + $p.getS());" * 40,
    ],
)
def test_a_field_that_unread_code_may_have_changed_is_undecided(first):
    table = load(sheet([AGE, does(first), does("$p.setT($p.getS())")], ["", "X", "X"]))
    assert "C7" in [finding.position.cell for finding in found(table, "undecided")]


@pytest.mark.parametrize("other", ["$p.setT($p.getS())", "$p.setS(1)"])
def test_adding_to_a_field_that_another_rule_reads_or_sets_warns(other):
    rows = ["", "$p.setS($p.getS() + 1)"], ["< 5", other]
    assert found(load(sheet([AGE, does("$param")], *rows)), "doubtful")


@pytest.mark.parametrize(
    ("a", "b", "name"),
    [
        ("$p.setD(Status.A)", "$p.setD(Level.A)", "d"),
        ("$p.setD(Status.A)", '$p.setD("A")', "d"),
        ("buyer.setD($param)", "seller.setD($param)", "d"),
        ("$p.setD(a.getN())", "$p.setD(b.getN())", "n"),
        ("$p.setD(1)", "$p.setD(1); update($p)", "update"),
        ("log($p.name)", 'log("$p.name")', "log"),
        ("$p.setD(1); log($p)", "log($p); $p.setD(1)", "ACTION"),
        ("$p.setD(1); log($p); $p.setD(3)", "$p.setD(2); log($p); $p.setD(3)", "ACTION"),
    ],
)
def test_diff_is_undecided_on_actions_that_read_alike(a, b, name):
    result = compare(banded(a), banded(b))
    assert result.equal is None
    assert f"`{name}`" in result.reason


def two_facts(first, second, template="rating > 0", action="$b.setFee($param)"):
    return sheet([asks("age $param", first), asks(template, second), does(action)], ["< 9", "X", 1])


def ordered(*rules):
    return sheet([AGE, does("$param")], *rules, settings=[["Sequential", "true"]])


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (two_facts(BUYER, SELLER), two_facts(SELLER, BUYER)),
        (two_facts(BUYER, SELLER), two_facts(BUYER, SELLER, action="$s.setFee($param)")),
        (two_facts(BUYER, "Claim"), two_facts(BUYER, "exists Claim")),
        (two_facts(BUYER, "a.Claim"), two_facts(BUYER, "b.Claim")),
        (two_facts(BUYER, "Claim", "payer == $b"), two_facts(BUYER, "Claim", "payee == $b")),
        tuple(banded("log($v)", asks(f"$v: {name}, age $param")) for name in ("x", "y")),
        tuple(banded(condition=asks(f"k == {name}.A, age $param")) for name in ("Uk", "Us")),
        tuple(
            sheet([AGE, does(SET), does("$p.setE($param)")], ["< 9", 1, cell], [">= 9", 2, 3])
            for cell in ("null", "")
        ),
        (
            ordered(["", "$p.setD(1)"], ["", "log($p)"]),
            ordered(["", "log($p)"], ["", "$p.setD(1)"]),
        ),
        tuple(sheet([AGE, does(SET), ("NO-LOOP",)], ["", 1, cell]) for cell in ("true", "")),
        tuple(sheet([AGE, does(SET), ("PRIORITY",)], ["", 1, cell]) for cell in ("$a", "$b")),
    ],
)
def test_diff_is_undecided_on_other_facts_and_attributes(a, b):
    assert compare(a, b).equal is None
    assert compare(a, a).equal


@pytest.mark.parametrize(
    "key",
    ["Functions", "Import", "Variables", "Declare", "Queries", "DATE-EXPIRES", "RULEFLOW-GROUP"],
)
def test_diff_is_undecided_on_a_changed_setting(key):
    old, new = (banded(settings=[["Notes", "any", key, text]]) for text in "ab")
    assert f"`{key.upper()}`" in compare(old, new).reason
    assert compare(old, banded()).equal is None
    assert dtengine.diff(pickle.loads(pickle.dumps(load(old))), load(old)).equal


def test_a_harmless_edit_is_still_equal():
    def rules(name, *rows):
        columns = [asks("age $param", f"{name}: Person"), does(f"{name}.setD(Fee.$param)")]
        return sheet(columns, *rows, settings=[["Notes", name], ["NO-LOOP", "true"]])

    old = rules("$p", ["< 18", "LOW"], [">= 18", "HIGH"])
    assert compare(old, rules("$q", [">= 18", "HIGH"], ["< 5", "LOW"], ["< 18", "LOW"])).equal


def test_the_command_names_what_has_changed_in_a_feeder(cli, tmp_path):
    for side in "ab":
        (tmp_path / f"{side}.csv").write_text(as_csv(banded(settings=[["Functions", side]])))
        (tmp_path / f"{side}.yaml").write_text(
            f"inputs:\n  price: from {side}.csv\noutputs:\n  total: number\n"
            "conditions: [price]\nrules: |\n  - * total = price\n"
        )
    for suffix in ("csv", "yaml"):
        result = cli("diff", tmp_path / f"a.{suffix}", tmp_path / f"b.{suffix}")
        assert result.exit_code != 0
        assert "`FUNCTIONS`" in result.stdout, result.stderr
