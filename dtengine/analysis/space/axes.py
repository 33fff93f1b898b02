"""Turning columns into axes.

Each column is an axis. A cell such as `> limit` is not a mask, so it gets a yes/no axis of its own.
An axis has a variable in the place of each opaque term. A column that cannot be run at all is a
free variable too. A cell that cannot be run has no axis, and its row proves nothing.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from dtengine import feel
from dtengine.analysis import (
    SCALARS,
    AffixSegments,
    Segments,
    Undecided,
    affix_function,
    as_intervals,
    set_of,
)
from dtengine.analysis.solver import Constraint, NullProver, Terms, has_one_value, in_its_range
from dtengine.feel import (
    NULL,
    SUBJECT,
    TRUE,
    Equals,
    Expr,
    In,
    Interval,
    Kind,
    Literal,
    Name,
    Test,
    as_condition,
    has_part,
)
from dtengine.model import YES_OR_NO, Condition, Domain, Table


@dataclass(eq=False)
class Axis:
    expr: Expr
    domain: Domain
    tests: list[Test] = field(default_factory=list)
    variable: str = ""  # the free variable that `expr` names, if the column is opaque
    has_terms: bool = False  # some part of the column is opaque
    is_partial: bool = False  # a yes/no question with only one possible answer
    skips_null: bool = False  # it is null only for a list's odd items, which DMN leaves out
    affix: str = ""  # `starts with` or `ends with`, if cells with that function are masks here
    segments: Segments = field(init=False)

    @property
    def is_free(self) -> bool:
        return bool(self.variable)

    @property
    def is_opaque(self) -> bool:
        return self.is_free or self.has_terms

    def constraint(self, mask: int) -> Constraint:
        return self.expr, self.segments.test(mask)


@dataclass
class Column:
    """A column's cells, by their text. A cell is opaque if it is not fixed and has no own axis."""

    axis: int
    tests: dict[str, Test]
    fixed: dict[str, Test] = field(default_factory=dict)  # cells that are masks on its axis
    own_axes: dict[str, int] = field(default_factory=dict)  # cells such as `> limit`
    has_terms: bool = False  # one of those has an opaque part
    masks: dict[str, tuple[int, int]] = field(default_factory=dict)  # each cell's axis and mask
    spellings: dict[int, str] = field(default_factory=dict)  # a fixed cell for each mask in use


class AxisBuilder:
    """If `independent` (the option `--literal`), each column is a free variable."""

    def __init__(self, terms: Terms, independent: bool) -> None:
        self.solver, self.terms, self.independent = terms.solver, terms, independent
        self.domains = terms.domains
        self.axes: list[Axis] = []
        self._numbers: dict[Expr, int] = {}
        self._taken: set[int] = set()  # by the table being added

    def add(self, table: Table) -> list[Column]:
        self._taken.clear()
        return [self._column(table, column) for column in range(len(table.conditions))]

    def cut(self, columns: Iterable[Column]) -> None:
        """Cuts each axis, and drops the segments that it cannot reach. Add all tables first."""
        for axis in self.axes:
            axis.segments = segments = (
                AffixSegments(axis.domain, axis.tests, axis.affix)
                if axis.affix
                else Segments(axis.domain, axis.tests)
            )
            if not isinstance(axis.expr, Name):
                reached = set_of(n for n in range(len(segments.items)) if self._reaches(axis, n))
                # Yes and no both stay, so that `complete` can call one of them impossible.
                kept = reached | (0b11 if axis.domain.kind is Kind.BOOLEAN else 0)
                axis.is_partial = kept != reached
                axis.skips_null &= bool(kept & segments.null)
                segments.keep(kept & ~segments.null if axis.skips_null else kept)
        for column in columns:
            segments = self.axes[column.axis].segments
            fixed = {text: segments.mask(test) for text, test in column.fixed.items()}
            column.spellings = {mask: text for text, mask in reversed(fixed.items())}
            column.masks = {text: (column.axis, mask) for text, mask in fixed.items()}
            for text, own in column.own_axes.items():
                column.masks[text] = own, self.axes[own].segments.mask(Equals(TRUE))

    def _reaches(self, axis: Axis, segment: int) -> bool:
        with suppress(Undecided):
            constraint, inputs = axis.constraint(1 << segment), self.solver.inputs_of(axis.expr)
            return self.solver.solve([constraint], inputs, needs_example=False) is not None
        return True

    def _column(self, table: Table, number: int) -> Column:
        tests = table.distinct_tests[number]
        column = Column(self._axis(table, number, [*tests.values()]), tests)
        axis = self.axes[column.axis]
        self._taken.add(column.axis)
        column.fixed = _masks_on(axis, table.conditions[number].expr, tests)
        axis.tests += column.fixed.values()
        for text, test in tests.items():
            if text in column.fixed:
                continue
            if self.independent or self.solver.understands(In(axis.expr, test)):
                column.own_axes[text] = self._cell_axis(In(axis.expr, test))
            elif condition := self.terms.abstracted(as_condition(axis.expr, test)):
                column.own_axes[text] = self._cell_axis(condition)
                column.has_terms = True
        return column

    def _axis(self, table: Table, number: int, tests: list[Test]) -> int:
        """Two tables share the axis of an expression. In one table, each column has its own."""
        condition = table.conditions[number]
        expr, known = condition.expr, self._numbers.get(condition.expr)
        own = self.domains[expr.name] if isinstance(expr, Name) and expr.kind in SCALARS else None
        if self.independent and (own is None or known is not None):
            return self._new(self._free(own or _guessed_domain(expr.kind, tests)))
        if known is not None and self.axes[known].is_free:
            if _free_domain(condition, tests).nullable:
                self._allow_null(self.axes[known])
            return known
        if known is not None and known not in self._taken:
            self.axes[known].skips_null &= self._skips_null(table, condition, tests)
            return known
        if isinstance(expr, Name) and (own or expr.kind is Kind.LIST):
            axis = Axis(expr, self.domains[expr.name])
        elif expr.kind in SCALARS and self.solver.understands(expr):
            axis = Axis(expr, in_its_range(expr, Domain(expr.kind, nullable=True)))
        else:
            axis = self._opaque(table, condition, _free_domain(condition, tests))
        axis.skips_null = not axis.is_free and self._skips_null(table, condition, tests)
        self._numbers[expr] = self._new(axis)
        return self._numbers[expr]

    def _skips_null(self, table: Table, condition: Condition, tests: list[Test]) -> bool:
        return (
            table.dialect.null_inputs
            and has_part(condition.expr, feel.Loop)
            and not _free_domain(condition, tests).nullable
            and NullProver(self.solver, trusts_types=True).never_null(condition.expr)
        )

    def _opaque(self, table: Table, condition: Condition, domain: Domain) -> Axis:
        """In DMN, null is left out of the inputs, and so of their items and parts."""
        expr, trusts_types = condition.expr, table.dialect.null_inputs and not domain.nullable
        if isinstance(expr, Name):
            return self._free(
                domain if expr.kind is Kind.ANY else self.domains[expr.name], expr.name
            )
        if not has_one_value(expr):
            return self._free(domain)
        is_plain = expr.kind in SCALARS and replace(domain, nullable=False) == Domain(expr.kind)
        partly = self.terms.abstracted(expr, trusts_types) if is_plain else None
        if partly and not isinstance(partly, Name):
            return Axis(partly, in_its_range(expr, replace(domain, nullable=True)), has_terms=True)
        variable = self.terms.variable(expr, domain, trusts_types)
        return Axis(variable, self.domains[variable.name], variable=variable.name, has_terms=True)

    def _allow_null(self, axis: Axis) -> None:
        self.domains[axis.variable] = axis.domain = replace(axis.domain, nullable=True)
        self.solver.forget()

    def _cell_axis(self, constraint: Expr) -> int:
        if constraint not in self._numbers:
            axis = self._free(YES_OR_NO) if self.independent else Axis(constraint, YES_OR_NO)
            self._numbers[constraint] = self._new(axis)
        return self._numbers[constraint]

    def _free(self, domain: Domain, name: str = "") -> Axis:
        name = name or f"`{len(self.axes)}"  # no input's name has a backtick
        if self.domains.setdefault(name, domain) != domain:
            self.domains[name] = domain
            self.solver.forget()
        return Axis(Name(name, domain.kind), domain, variable=name)

    def _new(self, axis: Axis) -> int:
        self.axes.append(axis)
        return len(self.axes) - 1


def _masks_on(axis: Axis, subject: Expr, tests: dict[str, Test]) -> dict[str, Test]:
    """The cells that can be masks. A text is cut by its order, its start or its end: only one."""
    fixed = {text: test for text, test in tests.items() if is_mask(test, axis.domain.kind)}
    if axis.domain.kind is not Kind.TEXT or not has_one_value(subject):
        return fixed
    others = {
        text: _with_question_mark(subject, test)
        for text, test in tests.items()
        if text not in fixed
    }
    functions = {text: affix_function(test) for text, test in others.items()}
    masks = axis.domain.test, *axis.tests, *fixed.values()
    if not axis.affix and any(has_part(test, Interval) for test in masks):
        starts = (text for text in others if functions[text] == "starts with")
        return fixed | {text: as_intervals(others[text]) for text in starts}
    found = [*filter(None, functions.values())]
    axis.affix = axis.affix or max(dict.fromkeys(found), key=found.count, default="")
    if not axis.affix:
        return fixed
    fixed = {text: test for text, test in fixed.items() if not has_part(test, Interval)}
    return fixed | {text: test for text, test in others.items() if functions[text] == axis.affix}


def _with_question_mark(subject: Expr, node: Test) -> Test:
    """With `?` where a cell repeats its column, as `starts with(code, "A")` does under `code`."""
    mark = Name(SUBJECT, subject.kind)
    return feel.mapped(node, lambda x: mark if x == subject else _with_question_mark(subject, x))


def _free_domain(condition: Condition, tests: list[Test]) -> Domain:
    guess, declared = _guessed_domain(condition.expr.kind, tests), condition.declared
    if declared is None:
        return guess
    domain = guess if declared.kind is Kind.ANY else declared
    return replace(domain, nullable=declared.nullable or guess.nullable)


def _guessed_domain(kind: Kind, tests: list[Test]) -> Domain:
    """The domain of a free column. If its expression has no known type, the cells give one."""
    if kind in (Kind.ANY, Kind.NULL):
        values = (v for test in tests if feel.is_constant(test) for v in feel.constants(test))
        kind = feel.common_kind(map(feel.kind_of, values))
    return Domain(kind, nullable=any(map(feel.names_null, tests)))


def is_mask(test: Test, kind: Kind) -> bool:
    """Whether the test only compares with fixed values, of the kind that the column has."""
    if not feel.is_constant(test):
        return False
    if kind is Kind.LIST and any(
        isinstance(x, Literal) and x.kind is kind for x in feel.walk(test)
    ):
        return False  # `[]` has no items to compare with, and yet it matches the empty list
    if NULL in feel.operands(test, only_ends=True):
        return False  # `> null` is neither true nor false
    if kind is Kind.ANY:
        return not has_part(test, Interval)
    return all(
        v is None or (kind in SCALARS and feel.kind_of(v) is kind) for v in feel.constants(test)
    )
