"""Walking two tables side by side, case by case."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from dtengine.analysis import (
    BeyondAnalysis,
    Box,
    Outcome,
    below,
    disagree,
    is_fixed,
    members,
    outside,
)
from dtengine.analysis.solver import Example
from dtengine.analysis.space import Regions, Search, Space
from dtengine.errors import DecisionError, Fault
from dtengine.feel import Expr, Inputs, any_of, hash_key, same
from dtengine.model import HitPolicy, Outputs, Rule, Table, decide_among


class Verdict(NamedTuple):
    """What a table makes of an input: outputs, or a fault."""

    outputs: Outputs
    rules: tuple[int, ...]
    fault: Fault | None = None

    def agrees_with(self, other: "Verdict") -> bool:
        pairs = ((self.outputs.get(n), other.outputs.get(n)) for n in self.outputs | other.outputs)
        return self.fault == other.fault and all(same(*pair) for pair in pairs)


class Difference(NamedTuple):
    example: Example
    a: Verdict
    b: Verdict


def verdict_of(table: Table, rows: Sequence[Rule], inputs: Inputs) -> Verdict:
    try:
        return Verdict(*decide_among(table, rows, inputs))
    except DecisionError as error:
        return Verdict({}, error.rules, error.kind)


class Walk:
    """Cuts the space until the same rows decide throughout each case, in both tables."""

    def __init__(self, a: Table, b: Table, space: Space) -> None:
        self.space, self.a, self.b = space, Regions(a, space), Regions(b, space)
        self.split = len(self.a.rows)  # a set of rows has those of `a` below this bit
        self.outputs = {**a.outputs, **b.outputs}
        self.same_policy = a.hit is b.hit and [*a.outputs.items()] == [*b.outputs.items()]
        self.has_doubts = False

    def differences(self) -> Iterator[Difference]:
        search, seen = Search(self.space, [*self.a.boxes, *self.b.boxes]), set()
        for start in self._changed():
            for box, rows in search.cases(start, search.index.everything, self._matter):
                try:
                    found = self._difference(box, rows & below(self.split), rows >> self.split)
                except BeyondAnalysis:
                    self.has_doubts, found = True, None
                if found and (key := hash_key(found.example)) not in seen:
                    seen.add(key)
                    yield found

    def _changed(self) -> list[Box]:
        """After a small edit, only the inputs under the edited rows can have changed."""
        if self.same_policy:
            old, new = ([_signature(r, at) for at in range(len(r.rows))] for r in (self.a, self.b))
            edits = [
                edit for edit in SequenceMatcher(None, old, new).get_opcodes() if edit[0] != "equal"
            ]
            boxes = [
                box for _tag, i, j, k, m in edits for box in self.a.boxes[i:j] + self.b.boxes[k:m]
            ]
            if len(boxes) * 4 <= self.split:
                return [box for box in boxes if all(box)]
        return [self.space.full]

    def _matter(self, rows: int, containing: int) -> int:
        mine = self.a.deciding(rows & below(self.split), containing)
        return mine | self.b.deciding(rows >> self.split, containing >> self.split) << self.split

    def _difference(self, box: Box, rows_a: int, rows_b: int) -> Difference | None:
        if rows_a & self.a.doubtful or rows_b & self.b.doubtful:
            raise BeyondAnalysis
        ours, theirs = self._outcomes(self.a, rows_a), self._outcomes(self.b, rows_b)
        kinds = [
            [r.rows[at].section for at in members(rows)]
            for r, rows in ((self.a, rows_a), (self.b, rows_b))
        ]
        if self.same_policy and ours == theirs and kinds[0] == kinds[1]:
            return None
        if (example := self.space.example(box)) is None:
            return None
        found = self._compare(example, rows_a, rows_b)
        if not found.a.agrees_with(found.b):
            return found
        if found.a.fault in ("gap", "impossible") or all(map(is_fixed, ours + theirs)):
            return None
        if (example := self.space.example(box, self._varies(ours, theirs))) is None:
            return None
        found = self._compare(example, rows_a, rows_b)
        if found.a.agrees_with(found.b):
            raise BeyondAnalysis
        return found

    def _outcomes(self, regions: Regions, rows: int) -> list[Outcome]:
        actions = (regions.rows[at].action for at in members(rows))
        return [tuple(action.expr(name) for name in self.outputs) for action in actions if action]

    def _compare(self, example: Example, rows_a: int, rows_b: int) -> Difference:
        verdicts: list[Verdict] = []
        shown: Example = {}
        for regions, rows in ((self.a, rows_a), (self.b, rows_b)):
            self.space.budget.spend(10 * len(self.space.full) * (1 + rows.bit_count()))
            inputs = self.space.seen_by(regions.table, example)
            candidates = [regions.rows[at] for at in members(rows & ~regions.otherwise)]
            verdicts.append(verdict_of(regions.table, candidates, inputs))
            shown |= inputs
        if any(verdict.fault == "undecided" for verdict in verdicts):
            raise BeyondAnalysis
        return Difference(shown, *verdicts)

    def _varies(self, ours: list[Outcome], theirs: list[Outcome]) -> Expr:
        """Unless this claim holds somewhere in a case, one input speaks for all of them."""
        a, b = self.a.table, self.b.table
        if not ours or not theirs:
            raise BeyondAnalysis
        adds_up = any(
            t.hit is HitPolicy.SUM and len(side) > 1 for t, side in ((a, ours), (b, theirs))
        )
        if a.hit.returns_many and a.hit is b.hit and len(ours) == len(theirs):
            pairs = list(zip(ours, theirs, strict=True))
        elif adds_up or HitPolicy.COUNT in (a.hit, b.hit):
            raise BeyondAnalysis
        else:
            pairs = [(ours[0], other) for other in ours[1:] + theirs]
        escapes = (
            outside(table, expr, table.outputs[name])
            for table, outcomes in ((a, ours), (b, theirs))
            for outcome in outcomes
            for name, expr in zip(self.outputs, outcome, strict=True)
            if name in table.outputs and not self.same_policy
        )
        return any_of([*(disagree(*pair) for pair in pairs), *escapes])


def _signature(regions: Regions, at: int) -> object:
    """Rows with the same signature match the same inputs, and do the same."""
    row, conditions = regions.rows[at], regions.table.conditions
    doubtful = regions.doubtful >> at & 1
    cells = (
        tuple((c.expr, cell.test) for c, cell in zip(conditions, row.cells, strict=True))
        if doubtful
        else ()
    )
    return row.section, bool(row.number), regions.boxes[at], regions.outcomes[at], cells
