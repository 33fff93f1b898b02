"""A table's rows as regions of a space: where each one decides, and inputs that show it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, reduce

from dtengine.analysis import (
    BeyondAnalysis,
    Box,
    Budget,
    Outcome,
    OverBudget,
    Progress,
    below,
    corner,
    is_fixed,
    lowest,
    meet,
    members,
    outcome_of,
    set_of,
)
from dtengine.analysis.solver import Example
from dtengine.analysis.space.search import Search
from dtengine.analysis.space.space import Space
from dtengine.feel import ANYTHING, FALSE, TRUE, Expr
from dtengine.model import DASH, HitPolicy, Rule, Section, Table, interpreter


class Regions:
    """A row is known by its place in `rows`, where `otherwise` comes last."""

    def __init__(self, table: Table, space: Space) -> None:
        self.table, self.space, self.budget = table, space, space.budget
        self.rows = list(table.rows)
        self.boxes, self.doubtful_columns = space.boxes(table)
        self.doubtful = set_of(self.doubtful_columns)
        self.rules = self._where(Section.RULES, True)
        self.missing = self._where(Section.MISSING, True)
        self.open = self._where(Section.MISSING, False)  # those marked `?`
        self.impossible = self._where(Section.IMPOSSIBLE, False)
        self.otherwise = 1 << len(self.rows) if table.otherwise else 0
        if table.otherwise:
            cells = (DASH,) * len(table.conditions)
            self.rows.append(
                Rule(0, Section.MISSING, cells, table.otherwise, "", table.otherwise.position)
            )
            self.boxes.append(space.full)
        self.outcomes = [outcome_of(table, row.action) if row.action else () for row in self.rows]
        self.has_doubts = False  # the current check has met a question beyond analysis
        self.is_cut_short = False  # it has stopped listing, with its verdict already sure
        self.only_counts = False  # it has findings enough to show
        self._footholds: dict[int, Box | None] = {}

    @classmethod
    def of(cls, table: Table, literal: bool = False, progress: Progress | None = None) -> "Regions":
        return cls(table, Space([table], table.inputs, Budget(len(table.rows), progress), literal))

    def _where(self, section: Section, acts: bool) -> int:
        rows = enumerate(self.table.rows)
        return set_of(at for at, row in rows if row.section is section and bool(row.action) == acts)

    @cached_property
    def search(self) -> Search:
        return Search(self.space, self.boxes)

    @cached_property
    def proved(self) -> int:
        """The impossible rows that no input can match, as far as the budget goes."""
        found = 0
        with suppress(OverBudget):
            for at in members(self.impossible):
                found |= (not self.space.possible(self.boxes[at])) << at
        return found

    @cached_property
    def assumed(self) -> int:
        """The impossible rows that we take on trust, since they speak of a free column."""
        columns = zip(self.table.conditions, self.space.columns[self.table], strict=True)
        free = [c.is_free or self.space.axes[column.axis].is_free for c, column in columns]
        return set_of(
            at
            for at in members(self.impossible & ~self.proved)
            if self.space.literal
            or any(
                f and c.test is not ANYTHING for f, c in zip(free, self.rows[at].cells, strict=True)
            )
        )

    @cached_property
    def by_outcome(self) -> dict[Outcome, int]:
        """The rules with each outcome."""
        found: dict[Outcome, int] = {}
        for at in members(self.rules):
            found[self.outcomes[at]] = found.get(self.outcomes[at], 0) | 1 << at
        return found

    @cached_property
    def _ranks(self) -> dict[Outcome, tuple[int, int]]:
        """For each fixed outcome, the rules that rank above it, and those that rank with it."""
        fixed = (
            (outcome, rules) for outcome, rules in self.by_outcome.items() if is_fixed(outcome)
        )
        ranks = {
            o: interpreter.rank(self.table, self.rows[lowest(rules)], {}) for o, rules in fixed
        }
        level: dict[tuple[int, ...], int] = {}
        for outcome, rank in ranks.items():
            level[rank] = level.get(rank, 0) | self.by_outcome[outcome]
        above = {rank: sum(rules for r, rules in level.items() if r < rank) for rank in level}
        return {outcome: (above[rank], level[rank]) for outcome, rank in ranks.items()}

    def overriding(self, at: int) -> int:
        """The rows that win over this one wherever they match."""
        row = 1 << at
        if row & self.rules:
            if self.table.hit is HitPolicy.PRIORITY:
                above, level = self._ranks.get(self.outcomes[at], (0, 0))
                return above | (level & below(at))
            return self.rules & below(at) if self.table.hit is HitPolicy.FIRST else 0
        if row & self.missing:
            return self.rules
        return self.rules | self.missing | (self.open if row & self.otherwise else 0)

    def deciding(self, rows: int, containing: int) -> int:
        """Of the rows that touch a box, those with a say in it, given those that contain it."""
        rows &= ~self.proved
        sure = rows & containing & ~self.doubtful
        if sure & self.impossible:
            return 1 << lowest(sure & self.impossible)
        if not sure & self.rules:
            beaten = self.open | self.otherwise if sure & self.missing else 0
            return rows & ~beaten & ~(self.otherwise if sure & self.open else 0)
        sure &= self.rules
        beaten = self.missing | self.open | self.otherwise
        if self.table.hit is HitPolicy.FIRST:
            beaten |= self.rules & ~below(lowest(sure) + 1)
        elif self.table.hit is HitPolicy.PRIORITY:
            beaten |= set_of(at for at in members(rows & self.rules) if self.overriding(at) & sure)
        elif self.table.hit is HitPolicy.ANY:
            beaten |= self.by_outcome[self.outcomes[lowest(sure)]] ^ (1 << lowest(sure))
        return rows & ~beaten

    def touching(self, at: int, rows: int) -> int:
        self.budget.spend(len(self.boxes[at]))
        return self.search.index.touching(self.boxes[at], rows & ~(1 << at))

    def common(self, subjects: int) -> Box:
        return reduce(meet, [self.boxes[at] for at in members(subjects)] or [self.space.full])

    def witness(
        self, subjects: int, outside: int = 0, claim: Expr = TRUE, within: Box | None = None
    ) -> Example | None:
        """An input that matches all of `subjects` and none of `outside`, and bears the claim out.

        None means that there is no such input. If that cannot be known, raises Undecided.
        """
        box, outside = within or self.common(subjects), outside | self.assumed
        if (
            self.only_counts
            and claim is TRUE
            and not (outside or self.doubtful or self.space.linked)
        ):
            self.budget.spend(len(box))
            return {} if all(box) else None
        # An input under a refuted row is real, but `decide` would stop at that row.
        refuted = self.impossible & ~self.proved & ~outside & ~subjects
        for avoided in dict.fromkeys((outside | refuted, outside)):
            if not subjects & self.doubtful and (found := self._first(box, avoided, claim)):
                return self._confirmed(*found, subjects, avoided)
        if (subjects | outside) & self.doubtful and self._first(
            box, outside & ~self.doubtful, claim
        ):
            raise BeyondAnalysis
        return None

    def exists(self, subjects: int, outside: int = 0, claim: Expr = TRUE) -> bool:
        """Like `witness`, but quicker, and False only if that is proved."""
        try:
            holes = self._holes(subjects, outside) if claim != FALSE else ()
            return any(claim == TRUE or self.space.example(h, claim) is not None for h in holes)
        except BeyondAnalysis:
            return True

    def foothold(self, at: int) -> Box | None:
        """A box in which the row decides; None if it is proved that there is none."""
        if at not in self._footholds:
            self._footholds[at] = next(self._holes(1 << at, self.overriding(at)), None)
        return self._footholds[at]

    def is_reached(self, at: int) -> bool:
        return self.foothold(at) is not None

    def _holes(self, subjects: int, outside: int) -> Iterator[Box]:
        box, outside = self.common(subjects), (outside | self.assumed) & ~self.doubtful
        if all(box) and (lucky := self.search.lucky_hole(box, outside)) is not None:
            yield lucky
        yield from self.search.holes(box, outside)

    @contextmanager
    def doubting(self) -> Iterator[None]:
        """Notes a question that is beyond analysis, and lets the check go on to the next."""
        try:
            yield
        except BeyondAnalysis:
            self.has_doubts = True

    def _first(self, box: Box, outside: int, claim: Expr) -> tuple[Box, Example] | None:
        for hole in self.search.holes(box, outside) if claim != FALSE else ():
            if (example := self.space.example(hole, claim)) is not None:
                return hole, example
        return None

    def _confirmed(self, hole: Box, example: Example, subjects: int, outside: int) -> Example:
        """The interpreter tries the example on its subjects, and on the rows next to it."""
        if self.space.literal or self.only_counts:
            return example
        example = self.space.seen_by(self.table, example)
        near = self.search.index.near(corner(hole), outside & ~self.doubtful)
        for at in members(subjects | near):
            self.budget.spend(5 * len(hole))
            matches = interpreter.failing_column(self.table, self.rows[at], example) is None
            if matches != bool(subjects >> at & 1):
                raise BeyondAnalysis
        return example
