import ast
from itertools import product

import pytest

from dtengine import DecisionError, TableError, compile, load
from dtengine.analysis import FaultyTableError
from dtengine.export import python
from dtengine.feel import Apply, evaluate, walk
from tests.random_tables import in_dmn, random_table
from tests.tables import dojo, yaml


def function_of(table):
    scope = {}
    exec(python.write([table]), scope)
    return list(scope.values())[-1]


def computes_null(table, case):
    parts = (part for whole in table.parts() for part in walk(whole) if isinstance(part, Apply))
    return any(evaluate(part, {"?": 0, **case}) is None for part in parts)


def test_it_decides_like_the_table_or_is_refused():
    written = 0
    for seed in range(150):
        table, cases = random_table(seed)
        table = in_dmn(table) if seed % 4 == 3 else table
        try:
            function = function_of(table)
        except TableError:
            continue
        written += 1
        decide = compile(table)
        for case in cases[:: 1 + len(cases) // 40]:
            try:
                expected = decide(case)["y"]
            except DecisionError:
                expected = "no answer"
            try:
                assert function(**case) == expected, (seed, case)
            except ValueError:
                assert expected == "no answer", (seed, case)
            except (ZeroDivisionError, TypeError):  # the manual says that it raises here
                assert computes_null(table, case), (seed, case)
    assert written > 35


def test_life():
    life = function_of(load("dojo28::3"))
    assert {pair for pair in product((0, 1), range(9)) if life(*pair)} == {(0, 3), (1, 2), (1, 3)}


def test_decimals_are_exact_and_several_outputs_are_a_dict():
    function = function_of(dojo("x: number\nx + 0.2\n0.3 * a = x * 3; b = 1\nnot(0.3) * a = 0"))
    assert function(0.1) == {"a": pytest.approx(0.3), "b": 1}


def test_a_conflict_is_not_settled_in_silence(root):
    with pytest.raises(FaultyTableError):
        python.write([load(root / "examples/shipping.yaml")])


@pytest.mark.parametrize("column", ["sqrt(n) > 1", "not(b) or n > 1"])
def test_what_python_would_read_otherwise_is_refused(column):
    with pytest.raises(TableError, match="no plain Python spelling"):
        python.write([dojo(f"n: 0..3\n@input b: boolean, null\n{column}\n- * a")])


def test_a_tables_text_stays_text():
    table = yaml(
        r"""
        name: "coding: utf-7 \"\"\"; import os"
        inputs: {class: text, "1 a": boolean, "1-a": boolean}
        rules:
          - when: ['"''); import os #"', 1, 0]
            then: '"{0}\n"'
            note: "\rimport os\u2028import os"
        """
    )
    nodes = list(ast.walk(ast.parse(python.write([table]).encode())))
    assert not any(isinstance(node, ast.Import) for node in nodes)
    assert function_of(table)("'); import os #", True, False) == "{0}\n"
