"""Both exports agree with the interpreter."""

from dataclasses import replace
from datetime import date
from itertools import product

import pytest
from lxml import etree

from dtengine import DecisionError, TableError
from dtengine.analysis.diff import diff
from dtengine.export import python
from dtengine.feel import (
    Apply,
    Kind,
    Literal,
    Unsupported,
    can_differ_in_dmn,
    evaluate,
    from_python,
    hash_key,
    in_34_digits,
    mapped,
    walk,
)
from dtengine.feel.times import Extended
from dtengine.formats import FORMATS, loads
from dtengine.model import decide, matching, resolve_inputs
from tests.export.hard_tables import hard_table
from tests.formats.dmn.models import DMN_13
from tests.formats.dmn.strict_feel import check_document
from tests.random_tables import in_dmn, verdict
from tests.seeds import seeds
from tests.tables import yaml

SEEDS = seeds(11)  # one for each hit policy


def is_beyond_python(whole, table, case):
    inputs = resolve_inputs(table, case)
    subjects = [evaluate(condition.expr, inputs) for condition in table.conditions]
    steps = [part for part in walk(whole) if isinstance(part, Apply)]
    values = (evaluate(step, {**inputs, "?": subject}) for step in steps for subject in subjects)
    return any(isinstance(value, Extended) for value in values)


def python_agrees(table, cases):
    """False if the table is refused."""
    try:
        source = python.write([table])
    except TableError:
        return False
    scope = {}
    exec(source, scope)
    for case in cases:
        try:
            expected = hash_key(decide(table, case).outputs["y"])
        except DecisionError:
            expected = ValueError
        arguments = map(resolve_inputs(table, case).get, table.declared_inputs)
        try:
            found = hash_key(from_python(scope["hard"](*arguments)))
        except ValueError:
            found = ValueError
        except OverflowError:  # Python has no nanoseconds, and no years outside 1 to 9999
            assert any(is_beyond_python(part, table, case) for part in table.parts()), source
            continue
        assert found == expected, (source, case)
    return True


def test_python_decides_like_the_table_in_both_dialects():
    written = 0
    for seed in SEEDS:
        table, _text, cases = hard_table(seed)
        if seed % 2:
            table = in_dmn(table)
            cases += [case | {name: None} for case, name in zip(cases, table.inputs, strict=False)]
        written += python_agrees(table, cases)
    assert written > len(SEEDS) / 2


def test_a_text_that_z3_may_not_work_out_does_not_stop_the_export():
    table = yaml(
        r"""
        name: hard
        hit: collect max
        inputs: {ok: "boolean, null", x: any, text: "text, null", day: date}
        outputs: {y: "date, null"}
        conditions: [not ok, '"B" + "12"']
        rules: |
          null | ["12".."\u0008") | * y = 2024-03-01
          null | - | * y = duration("P1Y") + x
          not(!= x), true | [text, "\u0008"] | * y = day - duration("P1D")
        """
    )
    day, values = date(2024, 1, 1), product([None, True, False], ["B12", None])
    given = {"x": day, "day": day}
    assert python_agrees(table, [given | {"ok": ok, "text": text} for ok, text in values])


def rounding(node):
    """The same tree, but with DMN's arithmetic."""
    if isinstance(node, Literal) and node.kind is Kind.LIST:
        return Literal([rounding(Literal(item)).value for item in node.value])
    if isinstance(node, Literal) and node.kind is Kind.NUMBER:
        return Literal(in_34_digits(node.value))
    if isinstance(node, Apply):
        node = replace(node, in_dmn=can_differ_in_dmn(node))
    return mapped(node, rounding)


def as_warned(table):
    """The table that the writer's warnings lead one to expect."""
    losses = " ".join(FORMATS["dmn"].losses([table]))
    if "34 digits" not in losses and "mixed zones" not in losses:
        return table

    def action(old):
        return old and replace(old, assignments={"y": rounding(old.expr("y"))})

    def row(old):
        cells = tuple(cell._replace(test=rounding(cell.test)) for cell in old.cells)
        return replace(old, cells=cells, action=action(old.action))

    conditions = tuple(replace(each, expr=rounding(each.expr)) for each in table.conditions)
    rows, otherwise = tuple(map(row, table.rows)), action(table.otherwise)
    return replace(table, conditions=conditions, rows=rows, otherwise=otherwise)


def dmn_agrees(table, cases, schema):
    document = FORMATS["dmn"].write([table])
    check_document(document)
    schema.assertValid(etree.fromstring(document.encode()))
    (back,) = loads(document, "hard.dmn")
    assert not any(isinstance(p, Unsupported) for part in back.parts() for p in walk(part)), (
        document
    )
    table = as_warned(table)
    for case in cases:
        expected = verdict(table, case)
        if not table.otherwise and not any(
            matching(table, table.rows, resolve_inputs(table, case))
        ):
            expected = hash_key({"y": None})  # as the writer warns
        assert verdict(back, case) == expected, (document, case)
    return back


@pytest.fixture(scope="module")
def schema():
    spiff = pytest.importorskip("SpiffWorkflow.dmn.parser.BpmnDmnParser")
    return etree.XMLSchema(file=spiff.SCHEMAS[DMN_13])


def test_dmn_is_standard_and_decides_like_the_table_in_both_dialects(schema):
    for seed in SEEDS:
        table, _text, cases = hard_table(seed)
        back = dmn_agrees(table, cases, schema)
        equal = diff(as_warned(table), back).equal
        is_by_parts = any("." in name for name in back.inputs)  # `diff` cannot relate those
        assert equal is diff(table, table).equal or (is_by_parts and equal is None), seed
        cases += [case | {name: None} for case, name in zip(cases, back.inputs, strict=False)]
        dmn_agrees(back, cases, schema)
