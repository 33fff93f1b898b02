"""Working out formulas for many inputs at once. A set of inputs is one big integer.

If the inputs are all that the formulas can tell apart, a formula that none satisfies is refuted.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, reduce
from operator import and_, or_
from random import Random

from dtengine import feel
from dtengine.analysis import SCALARS, Budget, Segments, Unions, below, lowest
from dtengine.analysis.solver import FAILS, Example, by_value, can_evaluate, values_of
from dtengine.analysis.space import is_mask
from dtengine.analysis.symbolic.candidates import Candidates
from dtengine.analysis.symbolic.formulas import Formula, Formulas, Node, node_named
from dtengine.feel import NULL, Equals, Expr, In, Interval, Kind, Literal, Name, Value
from dtengine.model import Domain

Column = list[tuple[Value, int]]  # each value, and the inputs that have it

MOST_TRIED = 2**16  # if there are no more inputs than this, all are tried
SAMPLES = 2**15
MOST_EVALUATIONS = 2_000  # of one expression
MOST_SAMPLED = 300  # the same, where no proof can come of it


class Simulation:
    def __init__(self, formulas: Formulas, candidates: Mapping[str, Candidates]) -> None:
        self.formulas, self.candidates = formulas, candidates
        count = math.prod(len(each.values) for each in candidates.values())
        self.is_exact = count <= MOST_TRIED and all(c.is_exact for c in candidates.values())
        size = count if count <= MOST_TRIED else SAMPLES
        self.everything = self.valid = below(size)
        self.columns: dict[str, Column] = {}
        self._read: set[str] = set()  # the other inputs do not matter, so they get a plain value
        self._index = cache(self._indexed)
        self._sets: dict[int, int] = {}  # by node; for a variable, 0
        self._budget, random, period = Budget(0), Random(0), 1
        for name, (values, *_rest) in reversed([*candidates.items()]):
            if count <= MOST_TRIED:
                sets = _in_turn(len(values), period, size)
            else:
                sets = _at_random(len(values), self.everything, random)
            self.columns[name] = [*zip(values, sets, strict=True)]
            period *= len(values)
        nulls = (
            bits for column in self.columns.values() for value, bits in column if value is None
        )
        self._without_null = self.everything & ~reduce(or_, nulls, 0)

    def work_out(self, nodes: Iterable[int]) -> None:
        for number in self.formulas.needed(nodes, self._sets):
            self._sets[number] = self._worked_out(number, self.formulas.nodes[number])

    def satisfying(self, formulas: Sequence[Formula]) -> int:
        self.work_out(formulas)
        return reduce(and_, map(self._sets.__getitem__, formulas), self.valid)

    def example(self, inputs: int, variables: Sequence[str]) -> Example:
        """One of these inputs, with no null if there is one; and the variables' values for it."""
        bit = 1 << lowest(inputs & self._without_null or inputs)
        columns = ((name, self.columns[name]) for name in (*self.candidates, *variables))
        found = {name: value for name, column in columns for value, bits in column if bits & bit}
        unread = (name for name in self.candidates if name not in self._read)
        return found | {name: self.candidates[name].values[0] for name in unread}

    def _worked_out(self, number: int, node: Node) -> int:
        sets = [self._sets[formula] for formula in node.formulas]
        if node.operator == "and":
            return reduce(and_, sets) if sets else self.everything
        if node.operator == "or":
            return reduce(or_, sets) if sets else 0
        if node.operator == "not":
            return self.everything ^ sets[0]
        if node.operator == "holds":
            return self._holding(node.exprs[0])
        choices = zip(node.exprs, sets or [self.everything], strict=True)
        pairs = (pair for expr, where in choices for pair in self._column(expr, where))
        self.columns[self.formulas.name_of(number)] = by_value(pairs)
        return 0

    def _holding(self, expr: Expr) -> int:
        """Most conditions are cells, and those are masks."""
        match expr:
            case In(Name(name, kind), test) if (
                kind in SCALARS and feel.is_constant(test) and is_mask(test, kind)
            ):
                self._note_reads(expr)
                segments, unions = self._index(name, kind)
                return unions[segments.mask(test)]
        column = self._column(expr, self.everything)
        return reduce(or_, (bits for value, bits in column if value is True), 0)

    def _indexed(self, name: str, kind: Kind) -> tuple[Segments, Unions]:
        """With a segment for each value in the column."""
        sets = {feel.hash_key(value): bits for value, bits in self.columns[name]}
        values = [Equals(Literal(value)) for value, _bits in self.columns[name]]
        listed = Domain(kind, feel.one_of([Equals(NULL), *values]), nullable=True)
        segments = Segments(listed, [Interval(None, None)])  # which puts text in order too
        return segments, Unions([sets.get(feel.hash_key(x.sample), 0) for x in segments.items])

    def _note_reads(self, expr: Expr) -> None:
        """The simulation stops being exact if the expression can tell more inputs apart."""
        inputs = [name for name in feel.names(expr) if node_named(name) is None]
        self._read.update(inputs)
        self.is_exact = (
            self.is_exact
            and can_evaluate(expr)
            and all(self.candidates[name].suits(name, expr) for name in inputs)
        )

    def _column(self, expr: Expr, within: int) -> Column:
        """The expression is evaluated once for each combination of the values that it reads."""
        self._note_reads(expr)
        groups: list[tuple[Example, int]] = [({}, within & self.valid)]
        for name in feel.names(expr):
            groups = self._split(groups, name)
        results = values_of(expr, [example for example, _bits in groups], self._budget)
        self._drop(bits for (_x, bits), v in zip(groups, results, strict=True) if v is FAILS)
        return [(v, bits) for (_x, bits), v in zip(groups, results, strict=True) if v is not FAILS]

    def _split(self, groups: list[tuple[Example, int]], name: str) -> list[tuple[Example, int]]:
        found: list[tuple[Example, int]] = []
        most = MOST_EVALUATIONS if self.is_exact else MOST_SAMPLED
        for example, bits in groups:
            found += (
                (example | {name: v}, x) for v, has in self.columns[name] if (x := has & bits)
            )
            if len(found) > most:  # go on with so few inputs that this cannot happen
                self._drop([self.valid & ~below(most)])
                return self._split([(x, b & self.valid) for x, b in groups if b & self.valid], name)
        return found

    def _drop(self, sets: Iterable[int]) -> None:
        for bits in sets:
            self.valid, self.is_exact = self.valid & ~bits, False


def _in_turn(count: int, period: int, size: int) -> list[int]:
    """Sets that take turns, each for `period` inputs, as a digit does when counting."""
    first, length = below(period), period * count
    while length < size:
        first, length = first | first << length, length * 2
    return [(first & below(size)) << (period * turn) for turn in range(count)]


def _at_random(count: int, inputs: int, random: Random) -> list[int]:
    if count == 1:
        return [inputs]
    half = inputs & random.getrandbits(SAMPLES)
    first = _at_random(count // 2, half, random)
    return first + _at_random(count - count // 2, inputs ^ half, random)
