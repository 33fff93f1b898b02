"""Laying tables out on axes: one for each column, and one for each cell that is no fixed test."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from dtengine.analysis import Segments, Undecided, set_of
from dtengine.analysis.solver import Claim, Solver
from dtengine.feel import (
    ORDERED,
    Expr,
    In,
    Interval,
    Kind,
    Name,
    Test,
    constants,
    is_constant,
    kind_of,
    names_null,
    walk,
)
from dtengine.model import YES_OR_NO, Domain, Table

SCALARS = (Kind.BOOLEAN, *ORDERED)


@dataclass(eq=False)
class Axis:
    expr: Expr
    domain: Domain
    tests: list[Test] = field(default_factory=list)
    is_free: bool = False  # it stands for a column whose expression is beyond analysis
    is_partial: bool = False  # a question with only one possible answer
    segments: Segments = field(init=False)

    def claim(self, mask: int) -> Claim:
        return self.expr, self.segments.test(mask)


@dataclass
class Column:
    """Where a column's cells lie, by their text. A cell that is in neither is beyond analysis."""

    axis: int
    tests: dict[str, Test]
    fixed: list[str] = field(default_factory=list)  # cells that are masks on the column's axis
    own_axes: dict[str, int] = field(default_factory=dict)  # cells such as `> limit`
    spellings: dict[int, str] = field(default_factory=dict)  # a fixed cell for each mask in use


class Layout:
    """Under `literal`, no column knows of another, as on a whiteboard."""

    def __init__(self, domains: dict[str, Domain], solver: Solver, literal: bool) -> None:
        self.domains, self.solver, self.literal = domains, solver, literal
        self.axes: list[Axis] = []
        self._numbers: dict[Expr, int] = {}
        self._taken: set[int] = set()  # by the table being added

    def add(self, table: Table) -> list[Column]:
        self._taken.clear()
        return [self._column(table, column) for column in range(len(table.conditions))]

    def cut(self) -> None:
        """Once all the tables are in: cuts each axis, and drops the segments it cannot reach."""
        for axis in self.axes:
            axis.segments = segments = Segments(axis.domain, axis.tests)
            if not isinstance(axis.expr, Name):
                reached = set_of(n for n in range(len(segments.items)) if self._reaches(axis, n))
                # Yes and no both stay, so that `complete` can call one of them impossible.
                kept = reached | (0b11 if axis.domain.kind is Kind.BOOLEAN else 0)
                axis.is_partial = kept != reached
                segments.keep(kept)

    def _reaches(self, axis: Axis, segment: int) -> bool:
        with suppress(Undecided):
            inputs = self.solver.tied(axis.expr)
            return self.solver.solve([axis.claim(1 << segment)], inputs, show=False) is not None
        return True

    def _column(self, table: Table, number: int) -> Column:
        tests = dict(row.cells[number] for row in table.rows)
        column = Column(self._axis(table, number, [*tests.values()]), tests)
        axis = self.axes[column.axis]
        self._taken.add(column.axis)
        for text, test in tests.items():
            if is_mask(test, axis.domain.kind):
                column.fixed.append(text)
                axis.tests.append(test)
            elif self.literal or self.solver.understands(In(axis.expr, test)):
                column.own_axes[text] = self._claim_axis(In(axis.expr, test))
        return column

    def _axis(self, table: Table, number: int, tests: list[Test]) -> int:
        """Two tables that ask the same share an axis; within a table, each column has its own."""
        expr = table.conditions[number].expr
        known = self._numbers.get(expr)
        own = self.domains[expr.name] if isinstance(expr, Name) and expr.kind in SCALARS else None
        if self.literal and (own is None or known is not None):
            return self._new(self._free(own or _guess(expr.kind, tests)))
        if known is not None and (axis := self.axes[known]).is_free:
            assert isinstance(axis.expr, Name)
            nullable = axis.domain.nullable or any(map(names_null, tests))
            self.domains[axis.expr.name] = axis.domain = replace(axis.domain, nullable=nullable)
            return known
        if known is not None and known not in self._taken:
            return known
        if own or (expr.kind in SCALARS and self.solver.understands(expr)):
            axis = Axis(expr, own or Domain(expr.kind, nullable=True))
        else:
            domain = _guess(expr.kind, tests)
            if declared := table.conditions[number].declared:
                domain = replace(declared, nullable=declared.nullable or domain.nullable)
            axis = self._free(domain, expr.name if isinstance(expr, Name) else "")
        self._numbers[expr] = self._new(axis)
        return self._numbers[expr]

    def _claim_axis(self, claim: In) -> int:
        if claim not in self._numbers:
            axis = self._free(YES_OR_NO) if self.literal else Axis(claim, YES_OR_NO)
            self._numbers[claim] = self._new(axis)
        return self._numbers[claim]

    def _free(self, domain: Domain, name: str = "") -> Axis:
        name = name or f"`{len(self.axes)}"  # no input's name has a backtick
        self.domains[name] = domain
        return Axis(Name(name, domain.kind), domain, is_free=True)

    def _new(self, axis: Axis) -> int:
        self.axes.append(axis)
        return len(self.axes) - 1


def _guess(kind: Kind, tests: list[Test]) -> Domain:
    """The domain of a free column. If its expression has no known type, its cells tell."""
    kinds = {kind_of(v) for test in tests if is_constant(test) for v in constants(test)} - {
        Kind.NULL
    }
    if kind in (Kind.ANY, Kind.NULL):
        kind = kinds.pop() if len(kinds) == 1 else Kind.ANY
    return Domain(kind, nullable=any(map(names_null, tests)))


def is_mask(test: Test, kind: Kind) -> bool:
    """Whether the test only compares with fixed values, of the kind that the column has."""
    if not is_constant(test):
        return False
    if kind is Kind.ANY:
        return not any(isinstance(part, Interval) for part in walk(test))
    return all(v is None or (kind in SCALARS and kind_of(v) is kind) for v in constants(test))
