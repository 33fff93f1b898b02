"""A table's rows as regions of a space. The checks ask their questions here."""

from collections.abc import Iterator
from contextlib import suppress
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
    intersection,
    is_fixed,
    lowest,
    members,
    outcome_of,
    set_of,
)
from dtengine.analysis.solver import Example
from dtengine.analysis.space.search import Search
from dtengine.analysis.space.space import Space
from dtengine.errors import DtengineError
from dtengine.feel import ANYTHING, FALSE, TRUE, Expr
from dtengine.model import DASH, HitPolicy, Rule, Section, Table, interpreter

MOST_FAILURES = 20
_MOST_REMEMBERED = 20_000  # rows for which we keep the rows that they touch


class Regions:
    """`at` is a row's index in `rows`, where `otherwise` comes last.

    A set of rows is an integer with bit `at` set for each, so `1 << at` is the set of one row.
    Two rows *touch* if their boxes overlap. The main question is `witness`.
    """

    def __init__(self, table: Table, space: Space) -> None:
        self.table, self.space, self.budget = table, space, space.budget
        self.rows = list(table.rows)
        self.boxes, self.opaque_columns = space.boxes(table)
        self.opaque = set_of(self.opaque_columns)  # rows with a cell beyond analysis
        self.rules = self._rows_in(Section.RULES, True)
        self.missing = self._rows_in(Section.MISSING, True)
        self.unfilled = self._rows_in(Section.MISSING, False)  # those marked `?`
        self.impossible = self._rows_in(Section.IMPOSSIBLE, False)
        self.otherwise = 1 << len(self.rows) if table.otherwise else 0
        if default := table.otherwise:
            cells = (DASH,) * len(table.conditions)
            self.rows.append(Rule(0, Section.MISSING, cells, default, "", default.position))
            self.boxes.append(space.full)
        self.outcomes = [outcome_of(table, row.action) if row.action else () for row in self.rows]
        self.is_undecided = False  # the current check has met a question beyond analysis
        self.doubts: dict[Expr, None] = {}  # the expressions that it could not reason about
        self.is_cut_short = False  # it knows its verdict, and has stopped listing findings
        self.only_counts = False  # it has enough findings to show, and only counts the rest
        self._touching: dict[int, int] = {}
        self._deciding_boxes: dict[int, Box | None] = {}

    @classmethod
    def of(
        cls,
        table: Table,
        independent: bool = False,
        progress: Progress | None = None,
        steps: int | None = None,
    ) -> "Regions":
        budget = Budget(len(table.rows), progress, steps)
        return cls(table, Space([table], table.inputs, budget, independent))

    def _rows_in(self, section: Section, has_action: bool) -> int:
        rows = enumerate(self.table.rows)
        return set_of(at for at, x in rows if x.section is section and bool(x.action) == has_action)

    @cached_property
    def search(self) -> Search:
        return Search(self.space, self.boxes)

    @cached_property
    def proved(self) -> int:
        """The impossible rows that are proved to match no input."""
        found = 0
        with suppress(OverBudget):
            for at in members(self.impossible):
                found |= (not self.space.possible(self.boxes[at])) << at
        return found

    @cached_property
    def assumed(self) -> int:
        """The impossible rows that are only assumed, because they test a free column."""
        columns = zip(self.table.conditions, self.space.columns[self.table], strict=True)
        free = [c.is_free or self.space.axes[column.axis].is_opaque for c, column in columns]
        return set_of(
            at
            for at in members(self.impossible & ~self.proved)
            if self.space.independent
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
        return self.rules | self.missing | (self.unfilled if row & self.otherwise else 0)

    def deciding(self, rows: int, containing: int) -> int:
        """Which of the `rows` that touch a box can decide in it, given those that contain it."""
        rows &= ~self.proved
        sure = rows & containing & ~self.opaque
        if sure & self.impossible:
            return 1 << lowest(sure & self.impossible)
        if not sure & self.rules:
            overridden = self.unfilled | self.otherwise if sure & self.missing else 0
            return rows & ~overridden & ~(self.otherwise if sure & self.unfilled else 0)
        sure &= self.rules
        overridden = self.missing | self.unfilled | self.otherwise
        if self.table.hit is HitPolicy.FIRST:
            overridden |= self.rules & ~below(lowest(sure) + 1)
        elif self.table.hit is HitPolicy.PRIORITY:
            overridden |= set_of(
                at for at in members(rows & self.rules) if self.overriding(at) & sure
            )
        elif self.table.hit is HitPolicy.ANY:
            overridden |= self.by_outcome[self.outcomes[lowest(sure)]] ^ (1 << lowest(sure))
        return rows & ~overridden

    def touching(self, at: int, rows: int) -> int:
        self.budget.spend(len(self.boxes[at]))
        index = self.search.index
        if len(self.rows) > _MOST_REMEMBERED:
            return index.touching(self.boxes[at], rows & ~(1 << at))
        if at not in self._touching:
            self._touching[at] = index.touching(self.boxes[at], index.everything ^ 1 << at)
        return self._touching[at] & rows

    @cached_property
    def are_plain(self) -> bool:
        """Whether rows that touch surely share an input."""
        return not (self.assumed or self.opaque or self.space.is_linked or self.space.sampled)

    @cached_property
    def have_fixed_outcomes(self) -> bool:
        """Whether rules surely disagree if their outcomes are not written alike."""
        return all(map(is_fixed, self.by_outcome)) and not any(row.repeats for row in self.rows)

    def common(self, matching: int) -> Box:
        """The box that the rows share."""
        boxes = [self.boxes[at] for at in members(matching)]
        return reduce(intersection, boxes) if boxes else self.space.full

    def witness(
        self, matching: int, excluded: int = 0, constraint: Expr = TRUE, within: Box | None = None
    ) -> Example | None:
        """An input that matches all of `matching`, none of `excluded`, and the constraint.

        None means that there is no such input. If that cannot be known, raises Undecided.
        """
        box, excluded = within or self.common(matching), excluded | self.assumed
        if self.only_counts and constraint is TRUE and not excluded and self.are_plain:
            self.budget.spend(len(box))
            return {} if all(box) else None
        # Prefer an input that no impossible row matches, since `decide` would stop at that row.
        refuted = self.impossible & ~self.proved & ~excluded & ~matching
        if not matching & self.opaque:
            with suppress(BeyondAnalysis):
                if refuted and (found := self._first_example(box, excluded | refuted, constraint)):
                    return self._confirmed(*found, matching, excluded | refuted)
            if found := self._first_example(box, excluded, constraint):
                return self._confirmed(*found, matching, excluded)
        has_opaque = (matching | excluded) & self.opaque
        if has_opaque and self._first_example(box, excluded & ~self.opaque, constraint):
            raise BeyondAnalysis
        return None

    def try_witness(
        self, matching: int, excluded: int = 0, constraint: Expr = TRUE, within: Box | None = None
    ) -> Example | None:
        """Like `witness`, but a question beyond analysis gives None, and sets `is_undecided`."""
        try:
            return self.witness(matching, excluded, constraint, within)
        except BeyondAnalysis as error:
            self.is_undecided = True
            self.doubts |= dict.fromkeys(error.args)
            return None

    def exists(self, matching: int, excluded: int = 0, constraint: Expr = TRUE) -> bool:
        """Like `witness`, but quicker, and False only if that is proved."""
        try:
            holes = self._holes(matching, excluded) if constraint != FALSE else ()
            return any(
                constraint == TRUE or self.space.example(h, constraint) is not None for h in holes
            )
        except BeyondAnalysis:
            return True

    def deciding_box(self, at: int) -> Box | None:
        """A box in which the row decides; None if it is proved that there is none."""
        if at not in self._deciding_boxes:
            self._deciding_boxes[at] = next(self._holes(1 << at, self.overriding(at)), None)
        return self._deciding_boxes[at]

    def is_reached(self, at: int) -> bool:
        return self.deciding_box(at) is not None

    def _holes(self, matching: int, excluded: int) -> Iterator[Box]:
        box, excluded = self.common(matching), (excluded | self.assumed) & ~self.opaque
        if all(box) and (guess := self.search.guess_hole(box, excluded)) is not None:
            yield guess
        yield from self.search.holes(box, excluded)

    def _first_example(
        self, box: Box, excluded: int, constraint: Expr
    ) -> tuple[Box, Example] | None:
        failures: list[BeyondAnalysis] = []
        for hole in self.search.holes(box, excluded) if constraint != FALSE else ():
            try:
                if (example := self.space.real_example(hole, constraint)) is not None:
                    return hole, example
            except BeyondAnalysis as error:  # another hole may still have an example
                failures.append(error)
                if len(failures) == MOST_FAILURES:
                    break
        if failures:
            raise failures[0]
        return None

    def _confirmed(self, hole: Box, example: Example, matching: int, excluded: int) -> Example:
        """Asks the interpreter to confirm the example, on its rows and on those next to it."""
        if self.space.independent or self.only_counts:
            return example
        example = self.space.inputs_for(self.table, example)
        near = self.search.index.near(corner(hole), excluded & ~self.opaque)
        for at in members(matching | near):
            self.budget.spend(5 * len(hole))
            try:
                matches = interpreter.failing_column(self.table, self.rows[at], example) is None
            except DtengineError:
                raise BeyondAnalysis from None
            if matches != bool(matching >> at & 1):
                raise BeyondAnalysis
        return example
