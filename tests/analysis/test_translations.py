"""`cell_matches` says whether a cell matches. Masks and z3 are faster forms, and must agree."""

import random
from itertools import product

from dtengine.analysis import Budget, Segments
from dtengine.analysis.solver.z3_prover import Prover
from dtengine.analysis.space import is_mask
from dtengine.feel import Equals, In, Literal, Name
from dtengine.model import Domain, cell_matches, column_value
from tests.random_tables import in_dmn, random_table


def cells_and_cases(seed):
    table, cases = random_table(seed)
    table = in_dmn(table) if seed % 2 else table
    cases = random.Random(seed).sample(cases, min(len(cases), 8))
    for column in range(len(table.conditions)):
        tests = dict.fromkeys(row.cells[column].test for row in table.rows)
        yield table, column, list(tests), cases


def test_a_mask_has_the_segments_that_the_cell_matches():
    answers = []
    for seed in range(100):
        for table, column, tests, cases in cells_and_cases(seed):
            kind = table.conditions[column].expr.kind
            tests = [test for test in tests if is_mask(test, kind)]
            for case in cases:
                # A cut at the value gives it a segment of its own.
                point = Equals(Literal(column_value(table, column, case)))
                segments = Segments(Domain(kind, nullable=True), [*tests, point])
                for test in tests:
                    answers.append(cell_matches(table, column, test, case))
                    assert bool(segments.mask(test) & segments.mask(point)) == answers[-1], seed
    assert min(answers.count(True), answers.count(False)) > 500


def test_z3_finds_an_input_just_where_the_cell_matches():
    answers = []
    for seed in range(20):
        for table, column, tests, cases in cells_and_cases(seed):
            prover, expr = Prover(table.inputs, Budget(0)), table.conditions[column].expr
            for test, case in product(tests, cases):
                if prover.understands(In(expr, test)):
                    given = [
                        (Name(n, d.kind), Equals(Literal(case[n]))) for n, d in table.inputs.items()
                    ]
                    found = prover.solve([*given, (expr, test)], list(table.inputs), False)
                    answers.append(cell_matches(table, column, test, case))
                    assert (found is not None) == answers[-1], (seed, test, case)
    assert min(answers.count(True), answers.count(False)) > 100
