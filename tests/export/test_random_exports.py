"""Both exports agree with the interpreter."""

import pytest
from lxml import etree

from dtengine import DecisionError, TableError
from dtengine.analysis.diff import diff
from dtengine.export import python
from dtengine.feel import Unsupported, from_python, hash_key, walk
from dtengine.formats import FORMATS, loads
from dtengine.model import decide, matching
from tests.export.hard_tables import hard_table
from tests.formats.dmn.models import DMN_13
from tests.formats.dmn.strict_feel import check_document
from tests.random_tables import in_dmn, verdict

SEEDS = range(33)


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
        try:
            found = hash_key(from_python(scope["hard"](*map(case.get, table.declared_inputs))))
        except ValueError:
            found = ValueError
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


def test_a_text_that_z3_has_not_worked_out_ends_in_a_refusal():
    table, _text, cases = hard_table(1723)
    assert not python_agrees(table, cases)


def dmn_agrees(table, cases, schema):
    document = FORMATS["dmn"].write([table])
    check_document(document)
    schema.assertValid(etree.fromstring(document.encode()))
    (back,) = loads(document, "hard.dmn")
    assert not any(isinstance(p, Unsupported) for part in back.parts() for p in walk(part)), (
        document
    )
    for case in cases:
        expected = verdict(table, case)
        if not table.otherwise and not any(matching(table, table.rows, case)):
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
        assert diff(table, back).equal is diff(table, table).equal, seed
        cases += [case | {name: None} for case, name in zip(cases, back.inputs, strict=False)]
        dmn_agrees(back, cases, schema)
