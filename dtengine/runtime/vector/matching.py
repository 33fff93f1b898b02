"""Which of a table's rules each row of a block matches.

Here a rule is a row of any section of the table, so that "row" can mean a row of the block.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from dtengine.analysis import below, set_of
from dtengine.feel import ANYTHING, SUBJECT, Expr, Name, Test, Value, passes, truth_of
from dtengine.model import Domain, Table
from dtengine.runtime.column_index import ColumnIndex, fixed_tests
from dtengine.runtime.vector.arithmetic import merged
from dtengine.runtime.vector.block import Block
from dtengine.runtime.vector.columns import Array, Coded, Cuts, coded, groups, mapped
from dtengine.runtime.vector.expressions import cuts_of, evaluate, evaluate_at, is_true

WORD = 64


class Matches(NamedTuple):
    """A word is an array with an integer for each group of rows, and a bit for each of 64 rules."""

    words: list[Array]
    groups: Array | None  # each row's; None if each row is a group

    def rows(self, rule: int) -> Array:
        matches = (self.words[rule // WORD] & 1 << rule % WORD) != 0
        return np.flatnonzero(matches if self.groups is None else matches.take(self.groups))

    def split(self, rules: int) -> tuple["Matches", "Matches"]:
        """Without all but the first of these rules that a row matches, and with only those."""
        first, later, is_open = [], [], np.ones(len(self.words[0]), bool)
        for at, word in enumerate(self.words):
            among = word & _bits(at * WORD, below(WORD), rules)
            later.append(among ^ (among & -among) * is_open)  # `x & -x` is the lowest bit
            first.append(word ^ later[-1])
            is_open &= among == 0
        return Matches(first, self.groups), Matches(later, self.groups)

    def sets(self) -> Coded:
        """Each row's rules as one Python integer."""

        def shifted(word: Array, by: int) -> Coded:
            codes, samples = groups([word])
            return Coded(codes, [bits << by for bits in word[samples].tolist()])

        sets = shifted(self.words[0], 0)
        for at, word in enumerate(self.words[1:], 1):
            rows = np.flatnonzero(word != 0)
            more = mapped(int.__or__, sets.take(rows), shifted(word[rows], at * WORD))
            sets = coded(merged(sets, [(rows, more)]))
        return sets if self.groups is None else sets.take(self.groups)


class Matcher:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns = [
            _Column(table, at)
            for at in range(len(table.conditions))
            if any(row.cells[at].test is not ANYTHING for row in table.rows)
        ]

    def matches(self, block: Block) -> Matches:
        values = [
            block.inputs.get(column.name) or evaluate(column.expr, block) for column in self.columns
        ]
        passed = [
            block.mapped(column.rules_for, coded(value, column.cuts))
            for column, value in zip(self.columns, values, strict=True)
        ]
        matches, size = Matches([], None), len(block)
        is_constant = passed and not any(column.computed for column in self.columns)
        if is_constant and math.prod(len(sets.distinct) for sets in passed) < size:
            codes, samples = groups([sets.codes for sets in passed])
            matches, size = Matches([], codes), len(samples)
            passed = [sets.take(samples) for sets in passed]
        for start in range(0, len(self.table.rows) or 1, WORD):
            every = below(min(WORD, len(self.table.rows) - start))
            word = np.full(size, every, np.min_scalar_type(every))
            for sets in passed:
                word &= sets.array(partial(_bits, start, every), word.dtype)
            matches.words.append(word)
        for column, value in zip(self.columns, values, strict=True):
            for at, truth in column.computed.items():
                if len(rows := matches.rows(at)):
                    holds = is_true(evaluate_at(rows, truth, block.having({SUBJECT: value})))
                    matches.words[at // WORD][rows[~holds]] ^= 1 << at % WORD
        return matches


class _Column:
    """Constant cells are looked up. Each other cell is tried on the rows that are left for it."""

    def __init__(self, table: Table, at: int) -> None:
        self.name, self.expr = table.column_names[at], table.conditions[at].expr
        tests = [row.cells[at].test for row in table.rows]
        cuts = {key: cuts_of([test]) for key, test in {id(t): t for t in tests}.items()}
        self.cuts = Cuts([cut for each in cuts.values() for cut in each or ()])
        self.computed: dict[int, Expr] = {
            rule: truth_of(Name(SUBJECT, self.expr.kind), test)
            for rule, test in enumerate(tests)
            if cuts[id(test)] is None
        }
        constant = [ANYTHING if cuts[id(test)] is None else test for test in tests]
        self.rules_for: Callable[[Value], int] = partial(_passed, constant)
        if constant == fixed_tests(table, at) and any(test is not ANYTHING for test in constant):
            domain = Domain(table.conditions[at].kind, nullable=True)
            self.rules_for = ColumnIndex(domain, constant).rows


def _passed(tests: list[Test], value: Value) -> int:
    return set_of(at for at, test in enumerate(tests) if passes(value, test, {}))


def _bits(start: int, every: int, rules: int | None) -> int:
    return (rules or 0) >> start & every
