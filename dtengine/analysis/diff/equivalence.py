"""Comparing two tables case by case."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from dtengine.analysis import (
    BeyondAnalysis,
    Box,
    Outcome,
    Undecided,
    Verdict,
    below,
    contains,
    disagree,
    is_fixed,
    members,
    merged,
    outside_domain,
    verdict_of,
)
from dtengine.analysis.solver import Example
from dtengine.analysis.space import Regions, Search, Space, cells_of, reading_order
from dtengine.feel import ANYTHING, TRUE, Expr, any_of, hash_key, name_text, names
from dtengine.model import DASH, HitPolicy, Section, Table

MOST_CASES = 300  # that are looked at, once it is known that the tables differ
MOST_REGIONS = 50


class Bound(NamedTuple):
    """A column's part of a region."""

    column: str
    cell: str
    side: str = ""  # `a` or `b`, if the column's value is not the same in both


class Difference(NamedTuple):
    example: Example
    a: Verdict
    b: Verdict
    region: tuple[Bound, ...] | None = None  # inputs that the same rows decide
    is_partial: bool = False  # an outcome is computed, so the tables may agree on some of those


class DifferenceSearch:
    """Cuts the space until the same rows decide throughout each case, in both tables."""

    def __init__(
        self, a: Table, b: Table, space: Space, renamed: Mapping[str, str] | None = None
    ) -> None:
        """`renamed` has the inputs with another value in `b`, and the names they have there."""
        self.space, self.a, self.b = space, Regions(a, space), Regions(b, space)
        self.renamed = renamed or {}
        self.split = len(self.a.rows)  # a set of rows has those of `a` below this bit
        self.outputs = {**a.outputs, **b.outputs}
        self.same_policy = a.hit is b.hit and [*a.outputs.items()] == [*b.outputs.items()]
        self.is_cut_short = False  # there may be more differences than were found

    def differences(self) -> Iterator[tuple[Box, int, Difference]]:
        """Each case in which the tables differ, with its rows and an example."""
        search, seen = Search(self.space, [*self.a.boxes, *self.b.boxes]), set()
        try:
            for start in self._changed():
                for box, rows in search.cases(start, search.index.everything, self._relevant):
                    try:
                        found = self._difference(box, *self._sides(rows))
                    except BeyondAnalysis:
                        self.is_cut_short, found = True, None
                    if found and (key := (hash_key(found.example), box)) not in seen:
                        seen.add(key)
                        a, b = shown(self.a.table, found.a), shown(self.b.table, found.b)
                        yield box, rows, Difference(found.example, a, b)
        except Undecided:
            self.is_cut_short = True

    def regions(self) -> list[Difference]:
        """The differences, where cases that the same rows decide are joined."""
        cases = [*islice(self.differences(), MOST_CASES)]
        by_rows: dict[int, dict[Box, Difference]] = {}
        for box, rows, difference in cases:
            by_rows.setdefault(rows, {})[box] = difference
        found: dict[Box, Difference] = {}
        for rows, alike in by_rows.items():
            rows_a, rows_b = self._sides(rows)
            outcomes = self._outcomes(self.a, rows_a) + self._outcomes(self.b, rows_b)
            boxes = merged(alike)
            for box in (b for b in boxes if not any(contains(x, b) for x in boxes if x != b)):
                first = next(d for part, d in alike.items() if contains(box, part))
                found[box] = first._replace(is_partial=not all(map(is_fixed, outcomes)))
        self.is_cut_short |= len(cases) == MOST_CASES or len(found) > MOST_REGIONS
        boxes = sorted(found, key=reading_order)[:MOST_REGIONS]
        return [found[box]._replace(region=self._region(box)) for box in boxes]

    def _sides(self, rows: int) -> tuple[int, int]:
        return rows & below(self.split), rows >> self.split

    def _region(self, box: Box) -> tuple[Bound, ...]:
        found: dict[object, Bound] = {}
        box = self.space.trimmed(box)
        for side, table in (("a", self.a.table), ("b", self.b.table)):
            cells = cells_of(self.space, table, box)
            for column, (text, test) in zip(table.conditions, cells, strict=True):
                read = {*names(column.expr), *names(test)}
                is_own = any(read.intersection(pair) for pair in self.renamed.items())
                for old, new in self.renamed.items():
                    text = text.replace(name_text(new), name_text(old))
                key = column.text or column.question, text
                if test is not ANYTHING:
                    is_one_sided = is_own and key not in found
                    found[key] = Bound(column.heading, text, side if is_one_sided else "")
        order = [bound.column for bound in found.values()]
        return tuple(sorted(found.values(), key=lambda bound: order.index(bound.column)))

    def _changed(self) -> list[Box]:
        """After a small edit, only the inputs under the edited rows can have changed."""
        if self.same_policy and not self.renamed:
            old, new = ([_signature(r, at) for at in range(len(r.rows))] for r in (self.a, self.b))
            boxes: list[Box] = []
            for tag, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
                if tag != "equal":
                    boxes += self.a.boxes[i:j] + self.b.boxes[k:m]
            if len(boxes) * 4 <= self.split:
                return [box for box in boxes if all(box)]
        return [self.space.full]

    def _relevant(self, rows: int, containing: int) -> int:
        mine = self.a.deciding(rows & below(self.split), containing)
        return mine | self.b.deciding(rows >> self.split, containing >> self.split) << self.split

    def _difference(self, box: Box, rows_a: int, rows_b: int) -> Difference | None:
        if rows_a & self.a.opaque or rows_b & self.b.opaque:
            raise BeyondAnalysis
        ours, theirs = self._outcomes(self.a, rows_a), self._outcomes(self.b, rows_b)
        same_sections = _sections(self.a, rows_a) == _sections(self.b, rows_b)
        if self.same_policy and ours == theirs and same_sections:
            return None
        if (example := self.space.example(box)) is None:
            return None
        found = self._compare(example, rows_a, rows_b)
        if not found.a.agrees_with(found.b):
            return self._real_difference(box, TRUE, rows_a, rows_b) if self.space.sampled else found
        if found.a.fault in ("gap", "impossible") or all(map(is_fixed, ours + theirs)):
            return None
        return self._real_difference(box, self._varies(ours, theirs, same_sections), rows_a, rows_b)

    def _real_difference(
        self, box: Box, constraint: Expr, rows_a: int, rows_b: int
    ) -> Difference | None:
        if (example := self.space.real_example(box, constraint)) is None:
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
        given: Example = {}
        for regions, rows in ((self.a, rows_a), (self.b, rows_b)):
            self.space.budget.spend(10 * len(self.space.full) * (1 + rows.bit_count()))
            inputs = self.space.inputs_for(regions.table, example)
            candidates = [regions.rows[at] for at in members(rows & ~regions.otherwise)]
            if self.space.sampled:  # the example's inputs may not give its terms' values
                candidates = [replace(row, cells=(DASH,) * len(row.cells)) for row in candidates]
            verdicts.append(verdict_of(regions.table, candidates, inputs))
            given |= inputs
        if not all(verdict.is_comparable for verdict in verdicts):
            raise BeyondAnalysis
        return Difference(given, verdicts[0], verdicts[1])

    def _varies(self, ours: list[Outcome], theirs: list[Outcome], same_sections: bool) -> Expr:
        """If no input in a case satisfies this, the tables agree on all of it or on none."""
        a, b = self.a.table, self.b.table
        if not ours or not theirs:
            raise BeyondAnalysis
        adds_up = any(
            t.hit is HitPolicy.SUM and len(side) > 1 for t, side in ((a, ours), (b, theirs))
        )
        same_order = self.same_policy or (a.hit is b.hit and a.hit is not HitPolicy.OUTPUT_ORDER)
        if a.hit.returns_many and same_order and same_sections and len(ours) == len(theirs):
            pairs = list(zip(ours, theirs, strict=True))
        elif adds_up or HitPolicy.COUNT in (a.hit, b.hit):
            raise BeyondAnalysis
        else:
            pairs = [(ours[0], other) for other in ours[1:] + theirs]
        faults = (
            outside_domain(table, expr, table.outputs[name])
            for table, outcomes in ((a, ours), (b, theirs))
            for outcome in outcomes
            for name, expr in zip(self.outputs, outcome, strict=True)
            if name in table.outputs and not self.same_policy
        )
        return any_of([*(disagree(*pair) for pair in pairs), *faults])


def shown(table: Table, verdict: Verdict) -> Verdict:
    """DMN's null for no match is shown as a gap, as `check` shows it."""
    has_answer = verdict.rules or verdict.fault or table.otherwise or table.hit.returns_many
    return verdict if has_answer else Verdict({}, (), "gap")


def _sections(regions: Regions, rows: int) -> list[Section]:
    return [regions.rows[at].section for at in members(rows)]


def _signature(regions: Regions, at: int) -> object:
    """Rows with the same signature match the same inputs, and do the same."""
    row, conditions = regions.rows[at], regions.table.conditions
    tests = ((c.expr, cell.test) for c, cell in zip(conditions, row.cells, strict=True))
    cells = tuple(tests) if regions.opaque >> at & 1 else ()
    return row.section, bool(row.number), regions.boxes[at], regions.outcomes[at], cells
