import random
from itertools import combinations, product

import pytest

from dtengine import check, compile, load
from dtengine.analysis import UndecidedError
from dtengine.analysis.diff import diff
from dtengine.analysis.rewrite import complete, simplify, size
from dtengine.formats import FORMATS, loads
from dtengine.model import HitPolicy
from tests.benchmarks.large_tables import pigeonhole, tree
from tests.formats.dmn import models
from tests.random_tables import verdict
from tests.tables import dojo, model, one_column, yaml


def cells(rows):
    return [" ".join(cell.text for cell in row.cells) for row in rows]


def test_completing_the_dojos_first_table_gives_its_third():
    completed = complete(load("dojo28::1", otherwise="unchanged")).table
    assert model(completed)[1:] == model(load("dojo28::3"))[1:]
    assert "---- regras que faltam\n0 1 0 0 0 * célula = 0 -- fica igual" in FORMATS["dojo"].write(
        [completed]
    )


def test_simplifying_the_dojos_first_table_gives_its_second():
    smaller, is_minimum = simplify(load("dojo28::1", otherwise="0"))
    assert model(smaller)[1:] == model(load("dojo28::2", otherwise="0"))[1:]
    assert is_minimum


def test_complete_finds_the_impossible_years_and_then_has_nothing_to_add(root):
    text = (root / "examples/leap.dt").read_text()
    completed = complete(dojo(text.partition("----")[0])).table
    assert sorted(cells(completed.impossible)) == ["- 0 1", "0 1 -"]
    assert model(complete(completed).table) == model(completed)


def test_new_rows_are_spelled_like_the_old():
    completed = complete(dojo("A?\n| B?\nS N * a\nN - * b")).table
    assert FORMATS["dojo"].write([completed]).endswith("---- missing rules\nS S * ?\n")


def test_otherwise_is_folded_only_where_it_is_constant():
    table = yaml(
        "inputs: {x: integer, b: boolean}\nrules: |\n  not(3) | 1 * y = 0\n  > 9 | 0 * y = 0\n"
        "otherwise: y = x * 2"
    )
    actions = {row.action.text for row in complete(table).table.missing}
    assert "y = x * 2" in actions
    assert [
        row.action.text
        for row in complete(
            one_column("integer", "not(3) * y = 0", more="otherwise: y = x * 2")
        ).table.missing
    ] == ["y = 6"]


def test_too_hard_to_complete_is_undecided():
    with pytest.raises(UndecidedError):
        complete(yaml(pigeonhole(7)), steps=50_000)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("hit", ["any", "unique"])
def test_a_minimum_is_one(seed, hit):
    points = list(product("01", repeat=3))
    wanted = set(random.Random(seed).sample(points, 3 + seed % 4))
    rows = "".join(f"{' '.join(point)} * yes\n" for point in sorted(wanted))
    smaller, is_minimum = simplify(dojo(f"@hit {hit}\n@otherwise no\nA?\n| B?\n| | C?\n{rows}"))

    boxes = {
        box: {p for p in points if all(c in (v, "-") for c, v in zip(box, p, strict=True))}
        for box in product("01-", repeat=3)
    }
    inside = [box for box, held in boxes.items() if held <= wanted]
    covers = (
        (count, sum(3 - box.count("-") for box in cover))
        for count in range(1, 5)
        for cover in combinations(inside, count)
        if set().union(*map(boxes.get, cover)) == wanted
        and (hit == "any" or sum(len(boxes[box]) for box in cover) == len(wanted))
    )
    assert (size(smaller), is_minimum) == (min(covers), True)


def test_under_first_the_order_is_put_to_use():
    table = one_column("0..9", "< 3 * a", "[3..5] * b", "> 5 * a", hit="first")
    assert size(simplify(table).table) == (2, 1)


def test_a_table_too_large_to_search_is_still_made_smaller():
    text = tree(99, 8).replace("unique", "any")
    for outcome in range(2, 10):
        text = text.replace(f"y = {outcome}", "y = 0")
    smaller, is_minimum = simplify(yaml(text))
    assert (len(smaller.rows) < 50, is_minimum) == (True, False)


def test_simplify_keeps_notes_and_a_domain_that_a_cell_had_made():
    table = yaml(
        "inputs: {x: integer, b: boolean}\nrules: |\n  null | - * a -- none\n"
        "  < 3 | - * a -- few\n  >= 3 | - * y = x"
    )
    assert {row.note for row in simplify(table).table.rows} == {"none; few", ""}
    table = one_column("integer", "null * a", "> 3 * b", more="otherwise: a")
    again = yaml(FORMATS["yaml"].write([simplify(table).table]))
    assert (len(again.rows), diff(table, again).equal) == (1, True)


@pytest.mark.parametrize(
    ("other", "otherwise"), [("life", None), ("B3/S23", None), ("dojo28::2", "0")]
)
def test_the_dojos_third_table_is_life(other, otherwise):
    assert diff(load("dojo28::3"), load(other, otherwise=otherwise)).equal is True


def test_highlife_differs_in_one_case():
    (difference,) = diff(load("dojo28::3"), load("B36/S23")).differences
    assert difference.example == {"cell": 0, "neighbours": 6}
    assert ([*difference.a.outputs.values()], [*difference.b.outputs.values()]) == ([0], [1])


def test_states_are_compared_by_number():
    table = yaml(
        """
        states: {muerta: "-", viva: o}
        conditions: [cell, neighbours.viva, neighbours.muerta]
        rules: |
          -    | 3 | - * celda = viva
          viva | - | 6 * unchanged
        otherwise: muerta
        """
    )
    assert diff(load("life"), table).equal is diff(table, load("life")).equal is True
    assert diff(table, load("B3/S23V")).mismatch == "they have different neighbourhoods"


def test_different_questions_about_all_integers(root):
    one_liner = dojo(
        "year: integer\nyear % 400\n0 * leap = true\n"
        "not(0) * leap = year % 4 = 0 and year % 100 != 0"
    )
    assert diff(load(root / "examples/leap.dt"), one_liner).equal is True
    julian = dojo("year: integer\nyear\n- * leap = year % 4 = 0")
    (difference,) = diff(load(root / "examples/leap.dt"), julian).differences
    assert difference.example["year"] % 400 in (100, 200, 300)


@pytest.mark.parametrize(
    ("other", "value"),
    [("number [0..5]", 0.5), ("0..6", 6), ("0..5, null", None), ("[0, 1, 2, 4, 5]", 3)],
)
def test_an_input_that_only_one_takes_is_a_difference(other, value):
    (difference,) = diff(one_column("0..5", "- * a"), one_column(other, "- * a")).differences
    assert difference.example == {"x": value} or difference.example["x"] % 1 == value


def test_free_columns_with_one_heading_are_not_taken_for_one():
    a, b = (
        dojo(f's: text\nIs it A?  {case} case(s) = "A"\n1 * a\n0 * b')
        for case in ("upper", "lower")
    )
    assert (diff(a, a).equal, diff(a, b).equal) == (True, False)


def test_a_spent_budget_is_not_equality():
    assert diff(yaml(pigeonhole(7)), yaml("rules: '* y = 1'"), steps=50_000).equal is None


def test_a_change_in_a_feeding_decision_is_a_difference(shared):
    text = (shared / "corpus/dmn-tck/0020-vacation-days/0020-vacation-days.dmn").read_text()

    def total(text):
        return next(table for table in loads(text, "t.dmn") if table.name == "Total Vacation Days")

    assert diff(total(text), total(text)).equal is True
    (difference,) = diff(total(text), total(text.replace(">22<", ">23<"))).differences
    (a,), (b,) = difference.a.outputs.values(), difference.b.outputs.values()
    assert b == a + 1


@pytest.mark.parametrize("hit", [hit for hit in HitPolicy if hit.returns_many])
@pytest.mark.parametrize("more", ["", "otherwise: y = 2"])
def test_complete_keeps_the_answer_for_no_match(hit, more):
    table = one_column("0..9", "> 5 * y = 1", hit=hit, more=f"outputs:\n  y: [0, 1, 2]\n{more}")
    completed = complete(table).table
    assert compile(completed)({"x": 0}) == compile(table)({"x": 0})
    assert completed.otherwise == table.otherwise


def test_complete_keeps_dmns_null_for_no_match():
    table = models.one([models.column("x", "number")], ["> 5", "1"])
    completed = complete(table).table
    assert (cells(completed.missing), compile(completed)({"x": 0})) == (["<= 5"], {"y": None})
    assert diff(table, completed).equal is True


def test_an_absent_dmn_input_counts_for_diff_and_simplify():
    column = models.column("x", "string", values='"a","b"')
    table = models.one([column], ['"a"', "1"], ['"b"', "1"])
    (difference,) = diff(table, models.one([column], ["-", "1"])).differences
    assert (difference.example, difference.a.fault) == ({"x": None}, "gap")
    smaller = simplify(table).table
    assert (len(smaller.rows), compile(smaller)({})) == (1, {"y": None})


def test_simplify_keeps_a_null_that_check_left_out():
    table = dojo("n: integer\nround half up(1 / (n + 77), 2) > 0\n1 * a\n0 * a")
    assert verdict(simplify(table).table, {"n": -77}) == "gap"


def test_complete_does_not_make_a_dmn_input_nullable():
    columns = [models.column(text, "number") for text in ("x", "x + 1")]
    completed = complete(models.one(columns, ["> 5", "> 6", "1"])).table
    (back,) = loads(FORMATS["dmn"].write([completed]), "t.dmn")
    assert not back.inputs["x"].nullable
    assert [gap.rules for gap in check(back).findings] == [(row.number,) for row in back.missing]
